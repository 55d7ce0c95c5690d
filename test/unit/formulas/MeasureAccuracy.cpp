// Prints the worst error of each inexact function, and fails if one is past its
// bound. It takes minutes, so it is no part of the test run.
#include "eval/kernels/Direct.h"
#include "test/unit/formulas/HardCases.h"
#include "test/unit/formulas/Oracle.h"

#include <absl/strings/numbers.h>
#include <fmt/format.h>

namespace pleat::samples {
namespace {

constexpr std::string_view kUsage =
    R"(usage: pleat-measure-accuracy [--stride N] [FUNCTION | TYPE]...

Prints the worst error, in ULP, of the named functions on the named types (f32
or f64); the default is all. A unary f32 function is checked on all 2^32 inputs,
and the others on a million samples. --stride N checks one input in N.
)";

struct Worst {
  double error = -1;
  Element x;
  Element y;
};

/// Like `ulpError`, with an f64 result as the truth.
double estimateError(float found, double truth) {
  if (std::isnan(truth) || std::isnan(found))
    return std::isnan(truth) && std::isnan(found) ? 0 : INFINITY;
  if (std::signbit(found) != std::signbit(truth))
    return INFINITY;
  if (auto best = static_cast<float>(truth);
      std::isinf(found) || std::isinf(best))
    return found == best ? 0 : INFINITY;
  constexpr uint64_t kExponentField = uint64_t{0x7ff} << 52;
  auto binade =
      std::bit_cast<double>(std::bit_cast<uint64_t>(truth) & kExponentField);
  return std::fabs(found - truth) * 0x1p23 / std::max(binade, 0x1p-126);
}

constexpr size_t kBlock = 1024;
template <class T>
using Block = std::array<T, kBlock>;

template <class T, size_t Size>
std::array<T, Size> valuesAt(OpKind kind, const std::array<T, Size> &inputs) {
  std::array<T, Size> results;
  evaluateArrays({kind, {kTypeOf<T>}, kTypeOf<T>},
                 std::array<const void *, 1>{inputs.data()}, results.data(),
                 Size);
  return results;
}

/// In most binades a function is constant or the identity, even in f64. The
/// ends of a block show that, and spare the slow kernel.
Block<double> truthAt(OpKind kind, const Block<float> &inputs) {
  Block<double> wide;
  std::copy(inputs.begin(), inputs.end(), wide.begin());
  auto binadeOf = [](float x) { return std::bit_cast<uint32_t>(x) >> 23; };
  if (binadeOf(inputs.front()) != binadeOf(inputs.back()))
    return valuesAt(kind, wide);
  std::array ends = {wide.front(), wide.back()};
  std::array values = valuesAt(kind, ends);
  if (isSame(Element::of(values[0]), Element::of(values[1])))
    wide.fill(values[0]);
  else if (values != ends)
    return valuesAt(kind, wide);
  return wide;
}

/// The f64 kernel finds the worst input, and MPFR measures it.
Worst sweepEveryFloat(OpKind kind, uint64_t stride) {
  Worst worst;
  Element worstFound;
  for (uint64_t first = 0; first >> 32 == 0; first += kBlock * stride) {
    Block<float> inputs;
    for (size_t i = 0; i < kBlock; ++i)
      inputs[i] =
          std::bit_cast<float>(static_cast<uint32_t>(first + i * stride));
    Block<float> found = valuesAt(kind, inputs);
    Block<double> truth = truthAt(kind, inputs);
    for (size_t i = 0; i < kBlock; ++i) {
      double error = estimateError(found[i], truth[i]);
      if (error > worst.error) {
        worst = {error, Element::of(inputs[i])};
        worstFound = Element::of(found[i]);
      }
    }
  }
  // The two measures agree unless the f64 kernel is itself wrong.
  worst.error = std::max(worst.error, ulpError(kind, worst.x, {}, worstFound));
  return worst;
}

Worst sweepSamples(const TypedOp &op, uint64_t stride) {
  Columns operands = hardCasesFor(op, 250000 / stride);
  size_t count = operands[0].size();
  std::vector<std::byte> xs = pack(operands.front());
  std::vector<std::byte> ys = pack(operands.back());
  std::array<const void *, 2> pointers = {xs.data(), ys.data()};
  std::vector<std::byte> results(xs.size());
  evaluateArrays(op, std::span(pointers).first(op.arity()), results.data(),
                 static_cast<int64_t>(count));
  Column found = unpack(op.result, results.data(), count);
  Worst worst;
  for (size_t i = 0; i < count; ++i) {
    Element x = operands.front()[i];
    Element y = operands.back()[i];
    if (double error = ulpError(op.kind, x, y, found[i]); error > worst.error)
      worst = {error, x, y};
  }
  return worst;
}

/// Prints a line, and returns whether the function keeps its bound.
bool measure(const OpInfo &info, ElementType type, uint64_t stride) {
  TypedOp op = *typeOp(info.kind, std::vector(info.arity, type));
  Worst worst = type == ElementType::F32 && info.arity == 1
                    ? sweepEveryFloat(op.kind, stride)
                    : sweepSamples(op, stride);
  bool isWithin = worst.error < info.ulpBound;
  fmt::print("{:8}{}  {:.4f} {} {:<3}  at {}{}\n", info.mnemonic, nameOf(type),
             worst.error, isWithin ? "<" : "EXCEEDS", info.ulpBound,
             worst.x.toString(),
             info.arity == 2 ? ", " + worst.y.toString() : "");
  std::fflush(stdout);
  return isWithin;
}

struct Request {
  uint32_t stride = 1;
  std::vector<OpInfo> functions;
  std::vector<ElementType> types;
};

std::optional<Request> parse(const std::vector<std::string_view> &words) {
  std::vector<OpInfo> inexact;
  std::copy_if(kOpTable.begin(), kOpTable.end(), std::back_inserter(inexact),
               [](const OpInfo &info) { return info.ulpBound > 0; });
  Request request;
  for (size_t i = 0; i < words.size(); ++i) {
    auto named = std::ranges::find(inexact, words[i], &OpInfo::mnemonic);
    if (named != inexact.end()) {
      request.functions.push_back(*named);
    } else if (words[i] == "f32" || words[i] == "f64") {
      request.types.push_back(words[i] == "f32" ? ElementType::F32
                                                : ElementType::F64);
    } else if (words[i] == "--stride" && i + 1 < words.size()) {
      std::string text(words[++i]);
      if (!absl::SimpleAtoi(text, &request.stride) || request.stride == 0)
        return std::nullopt;
    } else {
      return std::nullopt;
    }
  }
  if (request.functions.empty())
    request.functions = inexact;
  if (request.types.empty())
    request.types = {ElementType::F32, ElementType::F64};
  return request;
}

} // namespace
} // namespace pleat::samples

int main(int argc, char **argv) {
  using namespace pleat::samples;
  std::vector<std::string_view> words(argv + 1, argv + argc);
  std::optional<Request> request = parse(words);
  if (!request) {
    bool isHelp = words[0] == "--help";
    fmt::print(isHelp ? stdout : stderr, "{}", kUsage);
    return isHelp ? 0 : 1;
  }
  bool allWithin = true;
  for (pleat::ElementType type : request->types)
    for (const pleat::OpInfo &info : request->functions)
      allWithin &= measure(info, type, request->stride);
  return allWithin ? 0 : 1;
}
