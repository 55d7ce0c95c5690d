#include "dialect/Ranges.h"

#include "dialect/Constants.h"

using namespace mlir;

namespace pleat {
namespace {

/// What upstream may be told of an op's result. Upstream replaces a result that
/// has one value by a splat. So it hears nothing of a result whose shape is not
/// static, nor of a single value if the op may fault.
std::optional<Interval>
rangeForUpstream(Operation *op, std::span<const ValueRanges> operands) {
  if (!staticCountOf(op->getResult(0).getType()))
    return std::nullopt;
  if (auto constant = dyn_cast<ConstantOp>(op))
    return rangesOf(constant.getValue()).elements;
  OpRanges found = inferRanges(op, operands);
  if (found.mayFault() && found.result.elements.isPoint())
    return std::nullopt;
  return found.result.elements;
}

} // namespace

ValueRanges rangesOf(Type type) {
  return ValueRanges::of(*elementTypeOf(type), shapeOf(type));
}

ValueRanges rangesOf(TypedAttr constant) {
  Type type = constant.getType();
  bool isLarge = staticCountOf(type) > ValueRanges::kMaxScannedElements;
  if (isFloat(*elementTypeOf(type)) || (isLarge && !splatOf(constant)))
    return rangesOf(type);
  absl::StatusOr<Constant> data = readConstant(constant);
  return data.ok() ? ValueRanges::of(*data) : rangesOf(type);
}

OpRanges inferRanges(Operation *op, std::span<const ValueRanges> operands,
                     Operands symbolic) {
  SmallVector<ElementType, kMaxArity> types;
  for (Type type : op->getOperandTypes())
    types.push_back(*elementTypeOf(type));
  return inferRanges(instanceOf(op), operands, types, symbolic);
}

Interval toInterval(const ConstantIntRanges &range, ElementType type) {
  Interval whole = Interval::of(type);
  Interval given =
      isSigned(type)
          ? Interval{range.smin().getSExtValue(), range.smax().getSExtValue()}
          : Interval{range.umin().getZExtValue(), range.umax().getZExtValue()};
  return {given.low <= whole.low ? whole.low : given.low,
          given.high >= whole.high ? whole.high : given.high};
}

ConstantIntRanges toIntRanges(const Interval &range, ElementType type) {
  unsigned width = bitWidth(type);
  auto bitsOf = [&](Bound end) {
    return APInt(64, static_cast<uint64_t>(end.value)).trunc(width);
  };
  return ConstantIntRanges::range(bitsOf(range.low), bitsOf(range.high),
                                  isSigned(type));
}

void detail::inferResultRange(Operation *op, ArrayRef<IntegerValueRange> given,
                              SetIntLatticeFn setResult) {
  SmallVector<ValueRanges, kMaxArity> operands;
  for (auto [type, range] : llvm::zip_equal(op->getOperandTypes(), given)) {
    ValueRanges &operand = operands.emplace_back(rangesOf(type));
    ElementType element = *elementTypeOf(type);
    if (isFloat(element))
      continue;
    // Upstream asks again once it knows more.
    if (range.isUninitialized())
      return;
    operand.elements = toInterval(range.getValue(), element);
  }

  Value result = op->getResult(0);
  ElementType type = *elementTypeOf(result.getType());
  std::optional<Interval> range =
      isFloat(type) ? std::nullopt : rangeForUpstream(op, operands);
  // Upstream has no constant of an unsigned type, and its pass fails if it
  // finds that a branch or a loop gives one.
  if (range && range->isPoint() && isUnsigned(type))
    range = hull(*range, Interval::point(range->low == 0 ? 1 : range->low - 1));
  if (range && !range->isEmpty())
    setResult(result, toIntRanges(*range, type));
  else
    setResult(result, IntegerValueRange::getMaxRange(result));
}

} // namespace pleat
