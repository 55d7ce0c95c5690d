#include "passes/lower/gpu/Language.h"

#include <fmt/ranges.h>

#include <cmath>

namespace pleat {
namespace {

constexpr Keywords kOpenClKeywords = {
    .kernel = "__kernel void",
    .global = "__global ",
    .unaliased = "restrict",
    .table = "__constant",
    .helper = "static inline",
    .thread = "get_global_id(0)",
    .threadCount = "get_global_size(0)",
    .atomicMin = "atomic_min",
};

constexpr Keywords kCudaKeywords = {
    .kernel = "extern \"C\" __global__ void",
    .global = "",
    .unaliased = "__restrict__",
    .table = "static __device__ const",
    .helper = "__device__ inline",
    .thread = "(i64)blockIdx.x * blockDim.x + threadIdx.x",
    .threadCount = "(i64)gridDim.x * blockDim.x",
    .atomicMin = "atomicMin",
};

/// ptxas 13.0 negates 16 bits in a register of 32, and forgets to wrap:
/// -(-32768) then compares and widens as 32768. Many a sum can be optimized
/// into a negation, so none of 16 bits is shown to it. See
/// llvm/llvm-project#160482.
constexpr std::string_view kLow16 = R"(
// NVIDIA's compiler may forget to wrap a sum that it can narrow to 16 bits.
{} u16 low16(u32 x) {{
#if defined(__CUDACC__) || defined(__NV_CL_C_VERSION)
  asm("" : "+r"(x));
#endif
  return x;
}}
)";

bool needsLow16(Primitive primitive, ElementType type, ElementType result) {
  using enum Primitive;
  bool narrows = primitive == Convert && isInteger(type) && byteWidth(type) > 2;
  bool isSum = primitive == Add || primitive == Sub || primitive == Mul ||
               primitive == Div || primitive == Shl;
  return byteWidth(result) == 2 && (narrows || isSum);
}

bool isComputedFloat(ElementType type) {
  return isIn(type, kSetOf<float, double>);
}

/// The number whose bits are the integer `bits`.
std::string floatFromBits(Language language, ElementType type,
                          std::string_view bits) {
  bool isDouble = type == ElementType::F64;
  if (language == Language::OpenCl)
    return isDouble ? fmt::format("as_double((u64){})", bits)
                    : fmt::format("as_float((u32){})", bits);
  return isDouble ? fmt::format("__longlong_as_double({})", bits)
                  : fmt::format("__uint_as_float({})", bits);
}

std::string_view bitsOfFloat(Language language, ElementType type) {
  bool isDouble = type == ElementType::F64;
  if (language == Language::OpenCl)
    return isDouble ? "as_ulong" : "as_uint";
  return isDouble ? "__double_as_longlong" : "__float_as_uint";
}

std::string spellFloat(Language language, const Element &value) {
  if (!std::isfinite(value.toDouble()))
    return floatFromBits(language, value.type,
                         fmt::format("{:#x}U", value.bits));
  // The shortest digits that read back the same.
  bool isDouble = value.type == ElementType::F64;
  std::string digits = isDouble ? fmt::format("{}", value.as<double>())
                                : fmt::format("{}", value.as<float>());
  if (digits.find_first_of(".e") == std::string::npos)
    digits += ".0";
  return isDouble ? digits : digits + "f";
}

std::string_view operatorOf(Primitive primitive) {
  switch (primitive) {
  case Primitive::Add:
    return "+";
  case Primitive::Sub:
    return "-";
  case Primitive::Mul:
    return "*";
  case Primitive::Div:
    return "/";
  case Primitive::And:
    return "&";
  case Primitive::Or:
    return "|";
  case Primitive::Xor:
    return "^";
  case Primitive::Shl:
    return "<<";
  case Primitive::Shr:
    return ">>";
  case Primitive::Eq:
    return "==";
  case Primitive::Ne:
    return "!=";
  case Primitive::Lt:
    return "<";
  case Primitive::Le:
    return "<=";
  default:
    __builtin_unreachable();
  }
}

/// nvcc would contract `a * b + c`, but never these. Empty for a primitive that
/// does not round.
std::string cudaIntrinsicFor(Primitive primitive, ElementType type) {
  char letter = type == ElementType::F64 ? 'd' : 'f';
  switch (primitive) {
  case Primitive::Add:
    return fmt::format("__{}add_rn", letter);
  case Primitive::Sub:
    return fmt::format("__{}sub_rn", letter);
  case Primitive::Mul:
    return fmt::format("__{}mul_rn", letter);
  case Primitive::Div:
    return fmt::format("__{}div_rn", letter);
  case Primitive::Sqrt:
    return fmt::format("__{}sqrt_rn", letter);
  case Primitive::Fma:
    return type == ElementType::F64 ? "__fma_rn" : "__fmaf_rn";
  default:
    return "";
  }
}

std::string spellOnFloats(Language language, Primitive primitive,
                          ElementType type, std::span<const std::string> x) {
  auto call = [&](std::string_view function) {
    return fmt::format("{}({})", function, fmt::join(x, ", "));
  };
  if (language == Language::Cuda)
    if (std::string name = cudaIntrinsicFor(primitive, type); !name.empty())
      return call(name);
  switch (primitive) {
  case Primitive::Neg:
    return "-" + x[0];
  case Primitive::Abs:
    return call("fabs");
  case Primitive::Sqrt:
    return call("sqrt");
  case Primitive::Fma:
    return call("fma");
  default:
    return fmt::format("{} {} {}", x[0], operatorOf(primitive), x[1]);
  }
}

std::string spellOnIntegers(Language language, Primitive primitive,
                            ElementType type, std::span<const std::string> x) {
  std::string name = typeName(type);
  // Signed overflow is undefined in C, and a narrow type is promoted to `int`.
  std::string wrapping = byteWidth(type) == 8 ? "u64" : "u32";
  switch (primitive) {
  case Primitive::MulHigh: {
    std::string_view function = "mul_hi";
    if (language == Language::Cuda)
      function = isSigned(type) ? "__mul64hi" : "__umul64hi";
    return fmt::format("{0}(({1}){2}, ({1}){3})", function, name, x[0], x[1]);
  }
  // A literal on the left of a shift would have too few bits.
  case Primitive::Shl:
    return fmt::format("({}){} << {}", wrapping, x[0], x[1]);
  case Primitive::Shr:
    return fmt::format("({}){} >> {}", name, x[0], x[1]);
  case Primitive::Add:
  case Primitive::Sub:
  case Primitive::Mul:
    if (name != wrapping)
      return fmt::format("({0}){1} {2} ({0}){3}", wrapping, x[0],
                         operatorOf(primitive), x[1]);
    [[fallthrough]];
  default:
    return fmt::format("{} {} {}", x[0], operatorOf(primitive), x[1]);
  }
}

} // namespace

const Keywords &keywordsOf(Language language) {
  return language == Language::OpenCl ? kOpenClKeywords : kCudaKeywords;
}

std::string preludeOf(Language language, bool needsF64) {
  std::string text;
  if (language == Language::OpenCl) {
    text += "#pragma OPENCL FP_CONTRACT OFF\n";
    if (needsF64)
      text += "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
    text += "\n";
  }
  std::string_view widest = language == Language::OpenCl ? "long" : "long long";
  for (auto [bits, spelling] : {std::pair<int, std::string_view>{8, "char"},
                                {16, "short"},
                                {32, "int"},
                                {64, widest}})
    text +=
        fmt::format("typedef signed {0} i{1};\ntypedef unsigned {0} u{1};\n",
                    spelling, bits);
  text += "typedef float f32;\n";
  if (needsF64)
    text += "typedef double f64;\n";
  return text;
}

std::string low16HelperOf(Language language) {
  return fmt::format(kLow16, keywordsOf(language).helper);
}

std::string typeName(ElementType type) {
  if (type == ElementType::Bool)
    return "bool";
  char letter = 'u';
  if (isComputedFloat(type))
    letter = 'f';
  else if (isSigned(type) && !isSmall(type))
    letter = 'i';
  return fmt::format("{}{}", letter, 8 * byteWidth(type));
}

std::string storedTypeName(ElementType type) {
  return typeName(type == ElementType::Bool ? ElementType::U8 : type);
}

std::string spellLiteral(Language language, const Element &value) {
  constexpr uint64_t kLargestDecimal = 9999;
  if (value.type == ElementType::Bool)
    return value.as<bool>() ? "true" : "false";
  if (isComputedFloat(value.type))
    return spellFloat(language, value);
  // C gives a literal the first type that holds it, and has no negative ones.
  if (isSigned(value.type) && !isSmall(value.type))
    return value.toIndex() == INT64_MIN ? fmt::format("({} - 1)", -INT64_MAX)
                                        : std::to_string(value.toIndex());
  std::string_view suffix = byteWidth(value.type) < 4 ? "" : "U";
  return value.bits <= kLargestDecimal
             ? fmt::format("{}{}", value.bits, suffix)
             : fmt::format("{:#x}{}", value.bits, suffix);
}

std::string spellPrimitive(Language language, Primitive primitive,
                           ElementType type, ElementType result,
                           std::span<const std::string> operands) {
  const std::string &x = operands.front();
  if (needsLow16(primitive, type, result))
    return fmt::format("low16({})", primitive == Primitive::Convert
                                        ? x
                                        : spellOnIntegers(language, primitive,
                                                          type, operands));
  if (primitive == Primitive::Select)
    return fmt::format("{} ? {} : {}", x, operands[1], operands[2]);
  if (primitive == Primitive::Bitcast &&
      isComputedFloat(type) != isComputedFloat(result))
    return isComputedFloat(result)
               ? floatFromBits(language, result, x)
               : fmt::format("{}({})", bitsOfFloat(language, type), x);
  if (primitive == Primitive::Bitcast || primitive == Primitive::Convert)
    return fmt::format("({}){}", typeName(result), x);
  return isComputedFloat(type)
             ? spellOnFloats(language, primitive, type, operands)
             : spellOnIntegers(language, primitive, type, operands);
}

} // namespace pleat
