// The ops that read no tensor's elements, or make a tensor from a few numbers.
#include "onnx/file/Model.h"
#include "onnx/ops/Rules.h"

#include <cmath>
#include <numbers>

namespace pleat::onnx {
namespace {

using enum OpKind;
using enum ElementType;

absl::Status constant(Call &call) {
  call.ignore({"sparse_value", "value_string", "value_strings"});
  Value &result = call.result(0, std::nullopt);
  if (const proto::TensorProto *value = call.tensorAttribute("value")) {
    result.type = value->data_type();
    result.shape.emplace(value->dims().begin(), value->dims().end());
    result.source = value;
    result.tensor = call.load(*value);
  } else if (auto number = call.intAttribute("value_int")) {
    result.setTensor(Tensor::splat(Scalar::of(*number)));
  } else if (auto real = call.floatAttribute("value_float")) {
    result.setTensor(Tensor::splat(Scalar::of(*real)));
  } else if (auto numbers = call.intsAttribute("value_ints")) {
    result.setTensor(Tensor::of(*numbers));
  } else if (auto reals = call.floatsAttribute("value_floats")) {
    result.setTensor(Tensor::of(*reals));
  }
  return absl::OkStatus();
}

absl::Status constantOfShape(Call &call) {
  const proto::TensorProto *given = call.tensorAttribute("value");
  std::optional<Tensor> value =
      given ? call.load(*given) : Tensor::splat(Scalar::of(0.0F));
  if (given && countOf(Ints(given->dims().begin(), given->dims().end())) != 1)
    return malformed("its value should have one element");
  // A type that Pleat lacks has a message of its own.
  if (!value && toElementType(given->data_type()))
    call.leave("Pleat cannot read its value");
  ONNX_LET(shape, call.shapeOperand(0));
  call.result(given ? given->data_type() : toDataType(F32), shape,
              [=](Emitter &e) {
                return e.builder.broadcastTo(
                    e.builder.constant(Tensor::splat(value->at(0))), e.in(0));
              });
  return absl::OkStatus();
}

absl::Status shape(Call &call) {
  call.node.operandLimit = 0;
  int64_t start = call.intAttribute("start").value_or(0);
  int64_t end = call.intAttribute("end").value_or(INT64_MAX);
  Translation translation = [=](Emitter &e) {
    return e.builder.slice(e.builder.shapeOf(e.in(0)), e.list({start}),
                           e.list({end}));
  };
  if (!call.in(0).shape) {
    call.result(toDataType(I64), Shape{call.symbols.fresh()}, translation);
    return absl::OkStatus();
  }
  ONNX_LET(length, call.symbols.slice(call.rank(0), start, end, 1));
  call.result(toDataType(I64), Shape{length}, translation);
  return absl::OkStatus();
}

absl::Status size(Call &call) {
  call.node.operandLimit = 0;
  Value &result = call.result(toDataType(I64), Shape());
  if (!call.in(0).shape)
    return absl::OkStatus();
  result.translation = [axes = firstAxes(call.rank(0))](Emitter &e) {
    return e.in(0).count(axes).scalar();
  };
  return absl::OkStatus();
}

absl::StatusOr<Dim> rangeLength(Call &call) {
  std::optional<Tensor> start = call.tensor(0);
  std::optional<Tensor> limit = call.tensor(1);
  std::optional<Tensor> delta = call.tensor(2);
  if (call.integer(0) == 0 && call.integer(2) == 1 && !limit)
    if (std::optional<MaybeDims> elements = call.elements(1);
        elements && elements->size() == 1)
      return call.symbols.orFresh(elements->front());
  if (!start || !limit || !delta)
    return call.symbols.fresh();
  if (start->count() != 1 || limit->count() != 1 || delta->count() != 1)
    return malformed("its inputs should be scalars");
  if (delta->at(0).toDouble() == 0)
    return malformed("division by zero: its delta is 0");

  __int128_t length = 0;
  if (isFloat(start->type)) {
    double span = limit->at(0).toDouble() - start->at(0).toDouble();
    double step = delta->at(0).toDouble();
    double steps = std::ceil(span / step);
    // ONNX Runtime rounds the span to the type, and NumPy need not.
    if (start->type == F32 &&
        steps != std::ceil(static_cast<float>(span) / step)) {
      call.leave("its length depends on how a runtime rounds");
      call.importsAnyway = true;
      return call.symbols.fresh();
    }
    length = steps <= 0 ? 0 : steps < 0x1p63 ? __int128_t(steps) : INT64_MAX;
  } else {
    __int128_t step = delta->at(0).toInt64();
    __int128_t span =
        __int128_t{limit->at(0).toInt64()} - start->at(0).toInt64();
    length = (span + step - (step > 0 ? 1 : -1)) / step;
  }
  return Dim(
      static_cast<int64_t>(std::clamp<__int128_t>(length, 0, INT64_MAX)));
}

Term rangeOf(Emitter &e) {
  ElementType type = e.output.element();
  auto input = [&](size_t i, ElementType to) {
    return e.cast(e.in(i).scalar(), to);
  };
  Term length = e.outputShape([&] {
    // Rounding the negated quotient down rounds it up, for integers too.
    ElementType wide = isFloat(type) ? F64 : I64;
    Term back = e.apply(Sub, {input(0, wide), input(1, wide)});
    Term quotient = isFloat(type)
                        ? e.apply(Floor, {e.apply(Div, {back, input(2, wide)})})
                        : e.apply(FloorDiv, {back, input(2, wide)});
    Term steps = e.apply(Neg, {quotient});
    return e.apply(Max, {steps, e.number(0, steps)}).cast(I64).column();
  });
  // Each element fits its type, though a product on the way may not.
  OpModes wrapping{.overflow = Overflow::Wrap};
  Term positions = e.cast(e.builder.iota(I64, length, 0), type);
  Term offsets = e.builder.apply(Mul, {positions, input(2, type)}, wrapping);
  return e.builder.apply(Add, {input(0, type), offsets}, wrapping);
}

absl::Status range(Call &call) {
  ONNX_LET(length, rangeLength(call));
  call.result(call.in(0).type, Shape{length}, rangeOf);
  return absl::OkStatus();
}

/// A window function: `mean - first * cos(t) + second * cos(2 * t)`, where `t`
/// goes once around the circle.
struct CosineSum {
  const char *op;
  double mean, first, second;
};

constexpr CosineSum kCosineSums[] = {{"HannWindow", 0.5, 0.5, 0},
                                     {"HammingWindow", 25.0 / 46, 21.0 / 46, 0},
                                     {"BlackmanWindow", 0.42, 0.5, 0.08}};

absl::Status cosineWindow(Call &call, const CosineSum &sum) {
  bool isPeriodic = call.flagAttribute("periodic", true);
  ONNX_LET(type, call.typeAttribute("output_datatype", toDataType(F32)));
  std::optional<MaybeDims> given = call.elements(0);
  if (given && given->size() != 1)
    return malformed("its size should be a scalar");
  if (!isFloat(toElementType(type).value_or(F32)))
    call.leave("as integers, its values depend on how a runtime rounds");
  Dim size = call.symbols.orFresh(given ? given->front() : std::nullopt);
  call.result(type, Shape{size}, [=](Emitter &e) {
    Expr length = e.in(0).cast(I64).column();
    Expr period = length.cast(F64) - (isPeriodic ? 0 : 1);
    Expr angle = e.iota(length).cast(F64) * (2 * std::numbers::pi) / period;
    Expr waves = (angle * 2)(Cos)*sum.second - angle(Cos) * sum.first;
    return e.narrow(waves + sum.mean);
  });
  return absl::OkStatus();
}

} // namespace

void addSourceRules(Rules &rules) {
  rules["Constant"] = {0, 0, 0, constant};
  rules["ConstantOfShape"] = {1, 1, 0, constantOfShape};
  rules["Shape"] = {1, 1, 0, shape};
  rules["Size"] = {1, 1, 0, size};
  rules["Range"] = {3, 3, 0, range};
  for (const CosineSum &sum : kCosineSums)
    addHeavyRule(rules, {sum.op}, {1, 1, 0, [&](Call &call) {
                                     return cosineWindow(call, sum);
                                   }});
}

} // namespace pleat::onnx
