// Sliding windows, and the padding that usually comes before them.
#include "semantics/Errors.h"
#include "semantics/shapes/ShapeRules.h"
#include "semantics/structured/Definitions.h"

#include <algorithm>

namespace pleat::structured {
namespace {

/// The distance from the first of `count` elements to just past the last, if
/// they are `step` apart. Both numbers are at least 0.
Count spanOf(const Index &count, const Index &step) {
  if (literalOf(step) == 1)
    return {count, false};
  Count toLast = countOf({select(count == 0, 0, count - 1), step});
  return {select(count == 0, 0, toLast.value + 1),
          toLast.overflowed & (step != 1)};
}

/// `a + b`. A symbol stays the same symbol if nothing is added to it.
Index plus(const Index &a, const Index &b) {
  return literalOf(b) == 0 ? a : a + b;
}

class Windows final : public InfallibleOp {
public:
  explicit Windows(WindowAttributes attributes)
      : written(std::move(attributes)) {}

  [[nodiscard]] Role roleOf(size_t operand) const override {
    return operand == 0 ? Role::Data : Role::Bounds;
  }

  [[nodiscard]] absl::StatusOr<OperandType>
  resultType(OperandTypes operands) const override {
    PLEAT_TRY(checkIntegerList(operands[1], "sizes"));
    for (const MaybeShape &steps : {written.strides, written.dilations}) {
      if (steps && steps->size() != written.axes.size())
        return invalid("needs a stride and a dilation for each of its {} axes",
                       written.axes.size());
      for (int64_t step : steps.value_or(Shape()))
        if (step < 1)
          return invalid("needs strides and dilations of at least 1, but got "
                         "{}",
                         step);
    }
    return OperandType{operands[0].element};
  }

  absl::StatusOr<MaybeIndices> resultShape(ShapeChecker &checker,
                                           Operands operands) const override {
    PLEAT_TRY_ASSIGN(
        Indices sizes,
        entriesOf(checker, operands[1], std::ssize(written.axes), "sizes"));
    sizes = checkNotNegative(checker, sizes);
    if (!operands[0].shape)
      return std::nullopt;
    Indices result = *operands[0].shape;
    PLEAT_TRY_ASSIGN(Shape axes, resolveAxes(written.axes, std::ssize(result)));
    for (size_t i = 0; i < axes.size(); ++i) {
      Index &extent = result[axes[i]];
      auto [span, isHuge] = spanOf(sizes[i], stepAt(written.dilations, i));
      Index room = extent - span;
      Index count =
          quotient(select(room < 0, 0, room), stepAt(written.strides, i)) + 1;
      extent = select(isHuge | (extent < span), 0, count);
    }
    result.insert(result.end(), sizes.begin(), sizes.end());
    return result;
  }

  [[nodiscard]] TensorId apply(const Application &op) const override {
    const Operand &x = op.operands[0];
    IndexMap map = identityMap(x.rank());
    Shape axes = *resolveAxes(written.axes, x.rank());
    for (int64_t i = 0; i < std::ssize(axes); ++i) {
      map[axes[i]].step = stepAt(written.strides, i);
      map[axes[i]].window = {x.rank() + i, stepAt(written.dilations, i)};
    }
    return op.machine.remap(x.tensor, op.shape, map);
  }

  [[nodiscard]] int64_t boundsLength(Operands, int64_t) const override {
    return std::ssize(written.axes);
  }

private:
  static int64_t stepAt(const MaybeShape &steps, size_t i) {
    return steps ? (*steps)[i] : 1;
  }

  WindowAttributes written;
};

/// Its operands are a tensor, the value, and two or three lists.
class Pad final : public InfallibleOp {
public:
  [[nodiscard]] Role roleOf(size_t operand) const override {
    return operand < kLow ? Role::Data : Role::Bounds;
  }

  [[nodiscard]] absl::StatusOr<OperandType>
  resultType(OperandTypes operands) const override {
    const OperandType &value = operands[1];
    if (value.element != operands[0].element ||
        (value.shape && !value.shape->empty()))
      return invalid("needs a scalar {} as its value, but got {}",
                     nameOf(operands[0].element), value.toString());
    for (const OperandType &list : operands.subspan(kLow))
      PLEAT_TRY(checkIntegerList(list, "padding"));
    return OperandType{operands[0].element};
  }

  absl::StatusOr<MaybeIndices> resultShape(ShapeChecker &checker,
                                           Operands operands) const override {
    const Operand &x = operands[0];
    if (operands[1].shape && operands[1].rank() != 0)
      return shapeMismatch("cannot pad with a tensor of the shape {}",
                           wording::list(toShape(*operands[1].shape)));
    if (!x.shape)
      return std::nullopt;
    std::array<Indices, 3> lists = {{{}, {}, Indices(x.rank(), 0)}};
    for (size_t i = kLow; i < operands.size(); ++i) {
      PLEAT_TRY_ASSIGN(lists[i - kLow],
                       entriesOf(checker, operands[i], x.rank(), "padding"));
    }
    Indices result;
    for (int64_t axis = 0; axis < x.rank(); ++axis)
      result.push_back(paddedExtent(checker, axis, (*x.shape)[axis],
                                    lists[0][axis], lists[1][axis],
                                    lists[2][axis]));
    return result;
  }

  [[nodiscard]] TensorId apply(const Application &op) const override {
    const Operand &x = op.operands[0];
    // Negative padding leaves only a part of `x` inside the result.
    IndexMap inside;
    Indices counts;
    Placement placement;
    for (int64_t axis = 0; axis < x.rank(); ++axis) {
      const Index &extent = (*x.shape)[axis];
      const Index &low = op.operands[kLow].entries[axis];
      const Index &high = op.operands[kHigh].entries[axis];
      Index step = 1;
      if (op.operands.size() > kInterior)
        step = stepFor(op.operands[kInterior].entries[axis]);
      Index first = elementsCut(low, step);
      Index count = plus(extent, -(first + elementsCut(high, step)));
      inside.push_back({axis, first});
      counts.push_back(count.rep == extent.rep ? extent
                                               : select(count < 0, 0, count));
      placement.start.push_back(low + first * step);
      placement.steps.push_back(step);
    }
    placement.piece = op.machine.remap(x.tensor, counts, inside);
    TensorId filled = op.machine.remap(op.operands[1].tensor, op.shape, {});
    return op.machine.assemble(op.type, op.shape, filled, {&placement, 1});
  }

private:
  enum List : uint8_t { kLow = 2, kHigh, kInterior };

  /// It is positive even for padding that faults.
  static Index stepFor(const Index &interior) {
    return select(bitsOf(interior) > kMaxElements, 1, interior + 1);
  }

  /// How many elements fall off an end with this padding.
  static Index elementsCut(const Index &padding, const Index &step) {
    return select(padding < 0, quotient(step - 1 - padding, step), 0);
  }

  static Index paddedExtent(ShapeChecker &checker, int64_t axis,
                            const Index &extent, const Index &low,
                            const Index &high, const Index &interior) {
    auto isHuge = [](const Index &x) {
      return (x < -kMaxElements) | (x > kMaxElements);
    };
    Count span = spanOf(extent, stepFor(interior));
    Index padded = plus(span.value, low + high);
    Condition isWrong = isHuge(low) | isHuge(high) | isHuge(interior) |
                        (interior < 0) | span.overflowed | (padded < 0);
    checker.check(isWrong, FaultKind::ShapeMismatch, [&](Holes &holes) {
      return wording::cannotPad(axis, holes(extent), holes(low), holes(high),
                                holes(interior));
    });
    return select(isWrong, 0, padded);
  }
};

} // namespace

StructuredOpRef windows(WindowAttributes attributes) {
  return std::make_shared<Windows>(std::move(attributes));
}

StructuredOpRef pad() { return std::make_shared<Pad>(); }

} // namespace pleat::structured
