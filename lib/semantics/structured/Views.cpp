// The ops that only read their operand, perhaps in another order.
#include "semantics/Errors.h"
#include "semantics/shapes/ShapeRules.h"
#include "semantics/structured/Definitions.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace pleat::structured {
namespace {

/// An op that gives its first operand a requested shape.
class ShapingOp : public InfallibleOp {
public:
  explicit ShapingOp(MaybeShape written) : requested(1, std::move(written)) {}

  [[nodiscard]] Role roleOf(size_t operand) const final {
    return operand == 0 ? Role::Data : Role::Bounds;
  }

  [[nodiscard]] absl::StatusOr<OperandType>
  resultType(OperandTypes operands) const final {
    PLEAT_TRY(requested.check(operands, operands[0].element));
    return OperandType{operands[0].element};
  }

protected:
  RequestedShape requested;
};

class BroadcastTo final : public ShapingOp {
public:
  using ShapingOp::ShapingOp;

  absl::StatusOr<MaybeIndices> resultShape(ShapeChecker &checker,
                                           Operands operands) const override {
    PLEAT_TRY_ASSIGN(MaybeIndices wanted, requested.read(operands));
    if (!wanted)
      return std::nullopt;
    Indices from = operands[0].shape.value_or(Indices());
    const Indices to = checkNotNegative(checker, *wanted);
    if (to.size() < from.size())
      return shapeMismatch("cannot broadcast {} to {}, which has fewer axes",
                           wording::list(toShape(from)),
                           wording::list(toShape(to)));
    Indices result = to;
    int64_t axis = std::ssize(to) - std::ssize(from);
    for (const Index &extent : from) {
      checker.check((extent != 1) & (extent != to[axis]),
                    FaultKind::ShapeMismatch, [&](Holes &holes) {
                      return wording::cannotBroadcastTo(holes.list(from),
                                                        holes.list(to), axis);
                    });
      if (literalOf(extent) != 1)
        result[axis] = betterKnown(to[axis], extent);
      ++axis;
    }
    return result;
  }

  [[nodiscard]] TensorId apply(const Application &op) const override {
    const Operand &x = op.operands[0];
    return op.machine.remap(x.tensor, op.shape,
                            broadcastMap(op.checker, *x.shape, op.shape));
  }
};

class Reshape final : public ShapingOp {
public:
  using ShapingOp::ShapingOp;

  absl::StatusOr<MaybeIndices> resultShape(ShapeChecker &checker,
                                           Operands operands) const override {
    PLEAT_TRY_ASSIGN(MaybeIndices wanted, requested.read(operands));
    if (!wanted)
      return std::nullopt;
    const MaybeIndices &from = operands[0].shape;
    return reshapeShape(checker, from ? *from : Indices{checker.unknownIndex()},
                        *wanted);
  }

  [[nodiscard]] TensorId apply(const Application &op) const override {
    return op.machine.reshape(op.operands[0].tensor, op.shape);
  }
};

class Transpose final : public InfallibleOp {
public:
  explicit Transpose(ShapeRef permutation)
      : permutation(permutation.begin(), permutation.end()) {}

  [[nodiscard]] Role roleOf(size_t) const override { return Role::Data; }

  [[nodiscard]] absl::StatusOr<OperandType>
  resultType(OperandTypes operands) const override {
    return OperandType{operands[0].element};
  }

  absl::StatusOr<MaybeIndices> resultShape(ShapeChecker &checker,
                                           Operands operands) const override {
    const MaybeIndices &from = operands[0].shape;
    int64_t rank = from ? std::ssize(*from) : std::ssize(permutation);
    bool isPermutation = std::ssize(permutation) == rank;
    for (int64_t axis = 0; isPermutation && axis < rank; ++axis)
      isPermutation = std::ranges::count(permutation, axis) == 1;
    if (!isPermutation)
      return shapeMismatch("{} is not a permutation of {} axes",
                           wording::list(permutation), rank);
    Indices result;
    for (int64_t axis : permutation)
      result.push_back(from ? (*from)[axis] : checker.unknownIndex());
    return result;
  }

  [[nodiscard]] TensorId apply(const Application &op) const override {
    IndexMap map(permutation.size());
    for (int64_t axis = 0; axis < std::ssize(permutation); ++axis)
      map[permutation[axis]].resultAxis = axis;
    return op.machine.remap(op.operands[0].tensor, op.shape, map);
  }

private:
  Shape permutation;
};

class AssumeExtent final : public InfallibleOp {
public:
  AssumeExtent(int64_t axis, ShapeRef range)
      : writtenAxis(axis), range(range.begin(), range.end()) {}

  [[nodiscard]] Role roleOf(size_t) const override { return Role::Data; }

  [[nodiscard]] absl::StatusOr<OperandType>
  resultType(OperandTypes operands) const override {
    if (range.size() != 2 || range[0] < 0 || range[0] > range[1])
      return invalid("needs the lowest extent and then the highest, but got "
                     "[{}]",
                     fmt::join(range, ", "));
    return OperandType{operands[0].element};
  }

  absl::StatusOr<MaybeIndices> resultShape(ShapeChecker &checker,
                                           Operands operands) const override {
    MaybeIndices shape = operands[0].shape;
    if (!shape)
      return std::nullopt;
    PLEAT_TRY_ASSIGN(int64_t axis,
                     resolveAxis(writtenAxis, std::ssize(*shape)));
    int64_t low = range[0];
    int64_t high = range[1];
    Index &extent = (*shape)[axis];
    checker.check((extent < low) | (extent > high), FaultKind::ShapeMismatch,
                  [&](Holes &holes) {
                    return wording::extentNotAsDeclared(holes.list(*shape),
                                                        axis, low, high);
                  });
    extent = low == high ? low : checker.knownToLieIn(extent, low, high);
    return shape;
  }

  [[nodiscard]] TensorId apply(const Application &op) const override {
    const Operand &x = op.operands[0];
    return op.machine.remap(x.tensor, op.shape,
                            identityMap(std::ssize(op.shape)));
  }

private:
  int64_t writtenAxis;
  Shape range;
};

} // namespace

absl::Status RequestedShape::check(OperandTypes operands,
                                   ElementType result) const {
  if (operand < operands.size())
    return checkIntegerList(operands[operand], "shape");
  if (!written || !isStatic(*written))
    return invalid("needs a shape operand, because {} is not static",
                   OperandType{result, true, written}.toString());
  return absl::OkStatus();
}

absl::StatusOr<MaybeIndices> RequestedShape::read(Operands operands) const {
  if (operand < operands.size())
    return entriesOf(operands[operand]);
  return Indices(written->begin(), written->end());
}

StructuredOpRef broadcastTo(MaybeShape written) {
  return std::make_shared<BroadcastTo>(std::move(written));
}

StructuredOpRef reshape(MaybeShape written) {
  return std::make_shared<Reshape>(std::move(written));
}

StructuredOpRef transpose(ShapeRef permutation) {
  return std::make_shared<Transpose>(permutation);
}

StructuredOpRef assumeExtent(int64_t axis, ShapeRef range) {
  return std::make_shared<AssumeExtent>(axis, range);
}

} // namespace pleat::structured
