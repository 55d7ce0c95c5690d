// Arithmetic, comparison, logic and bit ops.
#include "onnx/ops/Rules.h"

#include <cfloat>
#include <cmath>

namespace pleat::onnx {
namespace {

using enum OpKind;
using enum ElementType;

Translation directly(OpKind op) {
  return [op](Emitter &e) {
    if (e.has(2))
      return e.apply(op, {e.in(0), e.in(1), e.in(2)});
    return e.has(1) ? e.apply(op, {e.in(0), e.in(1)}) : e.apply(op, {e.in(0)});
  };
}

/// An op that is one of the dialect's.
absl::Status plain(Call &call, OpKind op, DataType type) {
  ONNX_CHECK(broadcastResult(call, type, directly(op), op == Select ? 1 : 0));
  // ONNX Runtime gives 1.
  if (op == Erf)
    call.disputeNanIn(0);
  return absl::OkStatus();
}

absl::Status variadic(Call &call, OpKind op, bool isMean) {
  size_t count = call.node.inputs.size();
  return broadcastResult(call, call.in(0).type, [=](Emitter &e) {
    Term result = e.in(0);
    for (size_t i = 1; i < count; ++i)
      result = e.apply(op, {result, e.in(i)});
    return isMean ? e.apply(Div, {result, e.number(count, result)}) : result;
  });
}

/// A negative power is that of `1 / base`, which truncates to 0 unless the base
/// is 1 or -1, and which faults if it is 0.
Term integerPower(Emitter &e, const Term &x, const Term &y) {
  ElementType type = e.typeOf(x);
  ElementType wide = type == U64 ? U64 : I64;
  Term base = e.cast(x, wide);
  Term one = e.number(1, base);
  Term isNegative = e.apply(Lt, {y, e.number(0, y)});
  Term inverse = e.apply(Div, {one, e.apply(Select, {isNegative, base, one})});
  Term parity = e.apply(BitAnd, {e.cast(y, wide), one});
  // For a negative `y`, any positive exponent of the same parity will do.
  Term standIn = e.apply(Add, {parity, e.number(2, base)});
  Term exponent = e.apply(
      Select, {isNegative, standIn, e.cast(y, wide, Overflow::Saturate)});
  Term factor = e.apply(Select, {isNegative, inverse, base});
  return e.cast(e.apply(Pow, {factor, exponent}), type, e.overflow);
}

/// The result has the base's type, and neither operand is rounded first.
Term power(Emitter &e) {
  Term x = e.in(0);
  Term y = e.in(1);
  ElementType type = e.typeOf(x);
  auto inDoubles = [&](const Term &exponent) {
    return e.cast(e.apply(Pow, {e.cast(x, F64), e.cast(exponent, F64)}), type);
  };
  if (isFloat(type))
    return type == e.typeOf(y) ? e.apply(Pow, {x, y}) : inDoubles(y);
  if (!isFloat(e.typeOf(y)))
    return integerPower(e, x, y);
  Term whole = e.cast(y, I64);
  Term isWhole = e.apply(Eq, {y, whole});
  Term exact =
      integerPower(e, x, e.apply(Select, {isWhole, whole, e.number(0, whole)}));
  Term rounded = inDoubles(e.apply(Select, {isWhole, e.number(0, y), y}));
  return e.apply(Select, {isWhole, exact, rounded});
}

absl::Status isInfinity(Call &call) {
  bool positive = call.flagAttribute("detect_positive", true);
  bool negative = call.flagAttribute("detect_negative", true);
  return broadcastResult(call, toDataType(Bool), [=](Emitter &e) {
    // A small float may have no infinity to compare with.
    Term x = e.in(0).widened();
    if (positive && negative)
      return e.apply(IsInf, {x});
    // Nothing equals a NaN.
    double wanted = positive ? INFINITY : negative ? -INFINITY : NAN;
    return e.apply(Eq, {x, e.number(wanted, x)});
  });
}

/// A missing bound is the type's finite limit, so it clips an infinity.
absl::Status clip(Call &call) {
  double limit = INFINITY;
  if (call.is(0, isFloat))
    limit = largestFiniteOf(call.in(0).element());
  // Before this opset, the bounds are attributes of the type `float`.
  if (call.opset() < 11 && limit == DBL_MAX)
    limit = FLT_MAX;
  double low = -limit;
  double high = limit;
  if (std::optional<float> bound = call.floatAttribute("min"))
    low = std::isinf(*bound) ? *bound : std::max<double>(low, *bound);
  if (std::optional<float> bound = call.floatAttribute("max"))
    high = std::isinf(*bound) ? *bound : std::min<double>(high, *bound);
  call.disputeNanIn(1);
  call.disputeNanIn(2);
  // Exporters give bounds the shape [1], which must not add an axis.
  call.result(call.in(0).type, call.in(0).shape, [=](Emitter &e) {
    Term x = e.in(0);
    auto bound = [&](size_t input, double fallback) {
      return e.has(input) ? e.cast(e.in(input).scalar(), e.typeOf(x))
                          : e.number(fallback, x);
    };
    return e.apply(Clamp, {x, bound(1, low), bound(2, high)});
  });
  return absl::OkStatus();
}

absl::Status modulo(Call &call) {
  bool truncates = call.flagAttribute("fmod");
  ONNX_CHECK(plain(call, truncates ? Rem : Mod, call.in(0).type));
  if (!truncates || !call.is(0, isInteger) || bitsOf(call.in(0).type) < 64)
    return absl::OkStatus();
  // ONNX Runtime takes this remainder of doubles.
  for (size_t input : {0, 1})
    call.disputeWhere("integers that a double cannot hold",
                      [input](Emitter &e) {
                        Term x = e.in(input);
                        return e.apply(Ne, {x, e.cast(x, F64)});
                      });
  return absl::OkStatus();
}

absl::Status bitShift(Call &call) {
  std::optional<std::string> direction = call.stringAttribute("direction");
  if (direction != "LEFT" && direction != "RIGHT")
    return malformed("its direction should be LEFT or RIGHT");
  return plain(call, direction == "LEFT" ? Shl : Shr, call.in(0).type);
}

} // namespace

absl::Status broadcastResult(Call &call, DataType type, Translation translation,
                             size_t firstAlike) {
  std::optional<Shape> shape = Shape();
  for (size_t i = 0; i < call.node.inputs.size(); ++i) {
    const Value &input = call.in(i);
    if (i > firstAlike)
      ONNX_CHECK(call.expectSameType(firstAlike, i));
    if (!shape || !input.shape) {
      shape.reset();
      continue;
    }
    ONNX_LET(wider, call.symbols.broadcast(*shape, *input.shape));
    shape = std::move(wider);
  }
  call.result(type, std::move(shape), std::move(translation));
  return absl::OkStatus();
}

void addElementwiseRules(Rules &rules) {
  using Row = std::pair<const char *, OpKind>;
  auto add = [&](size_t arity, bool givesBool,
                 std::initializer_list<Row> rows) {
    for (const Row &row : rows) {
      rules[row.first] = {arity, arity, 0, [=, op = row.second](Call &call) {
                            return plain(call, op,
                                         givesBool ? toDataType(Bool)
                                                   : call.in(arity - 1).type);
                          }};
      rules[row.first].dialectOp = row.second;
    }
  };
  add(1, false,
      {{"Abs", Abs},     {"Neg", Neg},         {"Sign", Sign},
       {"Floor", Floor}, {"Ceil", Ceil},       {"Round", Round},
       {"Sqrt", Sqrt},   {"Exp", Exp},         {"Log", Log},
       {"Sin", Sin},     {"Cos", Cos},         {"Tan", Tan},
       {"Asin", Asin},   {"Acos", Acos},       {"Atan", Atan},
       {"Sinh", Sinh},   {"Cosh", Cosh},       {"Tanh", Tanh},
       {"Asinh", Asinh}, {"Acosh", Acosh},     {"Atanh", Atanh},
       {"Erf", Erf},     {"Sigmoid", Sigmoid}, {"BitwiseNot", BitNot}});
  add(2, false,
      {{"Add", Add},
       {"Sub", Sub},
       {"Mul", Mul},
       {"Div", Div},
       {"BitwiseAnd", BitAnd},
       {"BitwiseOr", BitOr},
       {"BitwiseXor", BitXor}});
  add(3, false, {{"Where", Select}});
  add(1, true, {{"Not", Not}, {"IsNaN", IsNan}});
  add(2, true,
      {{"Equal", Eq},
       {"Less", Lt},
       {"LessOrEqual", Le},
       {"Greater", Gt},
       {"GreaterOrEqual", Ge},
       {"And", And},
       {"Or", Or},
       {"Xor", Xor}});

  for (const Row &row :
       {Row{"Min", Min}, {"Max", Max}, {"Sum", Add}, {"Mean", Add}})
    rules[row.first] = {1, Rule::kVariadic, 0, [op = row.second](Call &call) {
                          return variadic(call, op, call.node.is("Mean"));
                        }};
  rules["Min"].dialectOp = Min;
  rules["Max"].dialectOp = Max;
  rules["Sum"].dialectOp = Add;
  rules["Mod"] = {2, 2, 0, modulo};
  rules["Pow"] = {2, 2, 0, [](Call &call) {
                    return broadcastResult(call, call.in(0).type, power, 1);
                  }};
  rules["BitShift"] = {2, 2, 0, bitShift};
  rules["IsInf"] = {1, 1, 0, isInfinity};
  rules["Clip"] = {1, 3, 0, clip};
}

} // namespace pleat::onnx
