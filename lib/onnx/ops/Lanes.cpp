// Arithmetic on shapes, one extent at a time.
#include "onnx/ops/Rules.h"

namespace pleat::onnx {
namespace {

/// Nothing on a fault, which evaluating the whole node will then report.
Lane applyToKnown(OpKind op, const Lanes &operands, ElementType result) {
  std::vector<Scalar> scalars;
  for (const Lane &lane : operands)
    scalars.push_back(Scalar::of(lane->factor));
  absl::StatusOr<Scalar> wide =
      evaluate(op, scalars, {.overflow = Overflow::Check, .to = result});
  if (!wide.ok())
    return std::nullopt;
  absl::StatusOr<Scalar> narrow = evaluate(
      OpKind::Cast, {*wide}, {.overflow = Overflow::Check, .to = result});
  return narrow.ok() ? Lane(narrow->toInt64()) : std::nullopt;
}

Lane compareEqual(const Lane &a, const Lane &b) {
  auto isNegative = [](const Lane &x) { return isKnown(x) && x->factor < 0; };
  if (a && a == b)
    return 1;
  if ((isNegative(a) && isNonNegative(b)) ||
      (isNegative(b) && isNonNegative(a)))
    return 0;
  return std::nullopt;
}

Lane applyToSymbols(Call &call, OpKind op, const Lanes &operands,
                    ElementType result) {
  const Lane &a = operands.front();
  const Lane &b = operands.back();
  if (op == OpKind::Eq)
    return compareEqual(a, b);
  if (op == OpKind::Select)
    return isKnown(a) ? operands[a == 0 ? 2 : 1] : std::nullopt;
  // A narrower type may not hold an extent.
  if (result != ElementType::I64 &&
      !(result == ElementType::I32 && call.assume(kExtentsFitInt32)))
    return std::nullopt;

  auto orExtent = [&](const Lane &exact) -> Lane {
    if (!exact && isNonNegative(a) && isNonNegative(b))
      return call.symbols.fresh();
    return exact;
  };
  switch (op) {
  case OpKind::Cast:
    return a;
  case OpKind::Neg:
    return multiply(a, -1);
  case OpKind::Add:
    return orExtent(add(a, b));
  case OpKind::Sub:
    return add(a, multiply(b, -1));
  case OpKind::Mul:
    return multiply(a, b);
  case OpKind::Div:
    return orExtent(divideExactly(a, b));
  case OpKind::Abs:
  case OpKind::Min:
  case OpKind::Max:
    return orExtent(isNonNegative(a) && a == b ? a : std::nullopt);
  default:
    return std::nullopt;
  }
}

} // namespace

void propagateLanes(Call &call, OpKind op) {
  Value *output = call.node.outputs.front();
  std::optional<ElementType> type = toElementType(output->type);
  if (!type || isFloat(*type) || type == ElementType::U64 || !output->shape ||
      output->shape->size() > 1)
    return;
  std::vector<Lanes> inputs;
  for (size_t i = 0; i < call.node.operands().size(); ++i) {
    std::optional<Lanes> lanes = call.lanes(i);
    if (!lanes || !(call.in(i).lanes || call.in(i).isConstant()))
      return;
    inputs.push_back(*lanes);
  }

  Lanes &results = output->lanes.emplace();
  for (int64_t i = 0; i < *countOf(*output->staticShape()); ++i) {
    Lanes operands;
    for (const Lanes &input : inputs)
      operands.push_back(input[input.size() == 1 ? 0 : i]);
    results.push_back(op != OpKind::Select &&
                              std::ranges::all_of(operands, isKnown)
                          ? applyToKnown(op, operands, *type)
                          : applyToSymbols(call, op, operands, *type));
  }
}

} // namespace pleat::onnx
