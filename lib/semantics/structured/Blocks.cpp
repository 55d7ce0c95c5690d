// Scales that each serve one block of a tensor, as in the MX formats.
#include "semantics/Errors.h"
#include "semantics/shapes/ShapeRules.h"
#include "semantics/structured/Definitions.h"

#include <algorithm>

namespace pleat::structured {
namespace {

/// For 2 scales in blocks of 3, like a tensor of 5: the scales are broadcast to
/// 2 x 3, reshaped to 6, and sliced to 5.
class ExpandBlocks final : public InfallibleOp {
public:
  explicit ExpandBlocks(ShapeRef blocks)
      : blocks(blocks.begin(), blocks.end()) {}

  [[nodiscard]] Role roleOf(size_t operand) const override {
    return operand == 0 ? Role::Data : Role::ShapeOnly;
  }

  [[nodiscard]] absl::StatusOr<OperandType>
  resultType(OperandTypes operands) const override {
    for (int64_t block : blocks)
      if (block < 1)
        return invalid("needs blocks of at least 1, but got {}", block);
    // The meaning splits each axis that has longer blocks in two.
    int64_t splitRank = 2 * rank() - std::ranges::count(blocks, 1);
    if (splitRank > kMaxRank)
      return invalid("splits its result into {} axes, past the limit of {}",
                     splitRank, kMaxRank);
    return OperandType{operands[0].element};
  }

  absl::StatusOr<MaybeIndices> resultShape(ShapeChecker &checker,
                                           Operands operands) const override {
    PLEAT_TRY_ASSIGN(Indices counts, extentsOf(checker, operands[0]));
    PLEAT_TRY_ASSIGN(Indices shape, extentsOf(checker, operands[1]));
    for (int64_t axis = 0; axis < rank(); ++axis) {
      Index needed =
          blocks[axis] == 1 ? shape[axis] : divideUp(shape[axis], blocks[axis]);
      checker.check(
          counts[axis] != needed, FaultKind::ShapeMismatch, [&](Holes &holes) {
            return wording::cannotExpand(holes.list(counts), holes.list(shape),
                                         wording::list(blocks), axis);
          });
    }
    checker.check(countOf(wholeBlocks(counts, shape)).overflowed,
                  FaultKind::ShapeMismatch, [&](Holes &holes) {
                    return wording::blocksOverflow(holes.list(shape),
                                                   wording::list(blocks));
                  });
    return shape;
  }

  [[nodiscard]] TensorId apply(const Application &op) const override {
    const Operand &scales = op.operands[0];
    Indices split;
    IndexMap toSplit;
    for (int64_t axis = 0; axis < rank(); ++axis) {
      toSplit.push_back({std::ssize(split)});
      split.push_back((*scales.shape)[axis]);
      if (blocks[axis] != 1)
        split.push_back(repeatsAlong(axis, op.shape));
    }
    TensorId repeated = op.machine.remap(scales.tensor, split, toSplit);
    TensorId whole =
        op.machine.reshape(repeated, wholeBlocks(*scales.shape, op.shape));
    return op.machine.remap(whole, op.shape, identityMap(rank()));
  }

private:
  [[nodiscard]] int64_t rank() const { return std::ssize(blocks); }

  absl::StatusOr<Indices> extentsOf(ShapeChecker &checker,
                                    const Operand &operand) const {
    Indices extents = operand.shape.value_or(Indices());
    while (!operand.shape && std::ssize(extents) < rank())
      extents.push_back(checker.unknownIndex());
    if (std::ssize(extents) != rank())
      return shapeMismatch("the blocks {} do not have one size for each axis "
                           "of {}",
                           wording::list(blocks),
                           wording::list(toShape(extents)));
    return extents;
  }

  /// A block may be far longer than its axis, and an empty result reads none.
  [[nodiscard]] Index repeatsAlong(int64_t axis, const Indices &shape) const {
    return select(isEmpty(shape), 0, smaller(shape[axis], blocks[axis]));
  }

  /// The shape before the partial blocks are cut short.
  [[nodiscard]] Indices wholeBlocks(Indices counts,
                                    const Indices &shape) const {
    for (int64_t axis = 0; axis < rank(); ++axis)
      if (blocks[axis] != 1)
        counts[axis] = counts[axis] * repeatsAlong(axis, shape);
    return counts;
  }

  Shape blocks;
};

} // namespace

StructuredOpRef expandBlocks(ShapeRef blocks) {
  return std::make_shared<ExpandBlocks>(blocks);
}

} // namespace pleat::structured
