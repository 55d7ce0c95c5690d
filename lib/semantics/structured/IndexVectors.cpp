// The ops that read or write a tensor at vectors of indices.
#include "semantics/Errors.h"
#include "semantics/shapes/ShapeRules.h"
#include "semantics/structured/Definitions.h"

namespace pleat::structured {
namespace {

/// The shape of all the slices of `x` that the vectors in `indices` select.
absl::StatusOr<MaybeIndices> shapeOfSlices(ShapeChecker &checker,
                                           const Operand &x,
                                           const Operand &indices,
                                           int64_t batchAxes) {
  if (!x.shape || !indices.shape)
    return std::nullopt;
  std::string indicesText = wording::list(toShape(*indices.shape));
  if (batchAxes < 0 || batchAxes >= indices.rank())
    return shapeMismatch("indices of the shape {} cannot have {} batch axes "
                         "and then an axis of vectors",
                         indicesText, batchAxes);
  std::optional<int64_t> depth = literalOf(indices.shape->back());
  if (!depth)
    return std::nullopt;
  if (*depth > x.rank() - batchAxes)
    return shapeMismatch("vectors of {} indices do not fit {}, with {} batch "
                         "axes",
                         *depth, wording::list(toShape(*x.shape)), batchAxes);

  Indices result(indices.shape->begin(), indices.shape->end() - 1);
  for (int64_t axis = 0; axis < batchAxes; ++axis) {
    const Index &extent = (*x.shape)[axis];
    checker.check(result[axis] != extent, FaultKind::ShapeMismatch,
                  [&](Holes &holes) {
                    return wording::batchesDiffer(
                        holes.list(*x.shape), holes.list(*indices.shape), axis);
                  });
    result[axis] = betterKnown(result[axis], extent);
  }
  result.insert(result.end(), x.shape->begin() + batchAxes + *depth,
                x.shape->end());
  return result;
}

absl::Status checkIndexVectors(const OperandType &indices) {
  PLEAT_TRY(checkIndexType(indices, kIntegers));
  if (indices.shape && !indices.shape->empty() &&
      indices.shape->back() == kDynamic)
    return invalid("needs a static last axis in its indices, but got {}",
                   indices.toString());
  return absl::OkStatus();
}

class GatherNd final : public StructuredOp {
public:
  explicit GatherNd(int64_t batchAxes) : batchAxes(batchAxes) {}

  [[nodiscard]] Role roleOf(size_t operand) const override {
    return operand == 0 ? Role::Data : Role::Indices;
  }

  [[nodiscard]] absl::StatusOr<OperandType>
  resultType(OperandTypes operands) const override {
    PLEAT_TRY(checkIndexVectors(operands[1]));
    return OperandType{operands[0].element};
  }

  absl::StatusOr<MaybeIndices> resultShape(ShapeChecker &checker,
                                           Operands operands) const override {
    return shapeOfSlices(checker, operands[0], operands[1], batchAxes);
  }

  [[nodiscard]] bool canFaultOnElements(Operands,
                                        const MaybeIndices &) const override {
    return true;
  }

  [[nodiscard]] TensorId apply(const Application &op) const override {
    return op.machine.takeSlices(op.operands[0].tensor, op.operands[1].tensor,
                                 batchAxes, op.shape);
  }

private:
  int64_t batchAxes;
};

/// Its operands are a tensor, the indices and the updates.
class Scatter final : public StructuredOp {
public:
  Scatter(Combiner combiner, Overflow overflow)
      : combiner(combiner), overflow(overflow) {}

  [[nodiscard]] Role roleOf(size_t operand) const override {
    return operand == 1 ? Role::Indices : Role::Data;
  }

  [[nodiscard]] absl::StatusOr<OperandType>
  resultType(OperandTypes operands) const override {
    ElementType type = operands[0].element;
    if (combiner == Combiner::And || combiner == Combiner::Or)
      return invalid("does not take combine<{}>; it takes replace, sum, prod, "
                     "min or max",
                     nameOf(combiner));
    if (combiner != Combiner::Replace)
      PLEAT_TRY(checkTaken(type, kNumbers));
    PLEAT_TRY(checkIndexVectors(operands[1]));
    if (operands[2].element != type)
      return invalid("needs updates of {}, but got {}", nameOf(type),
                     operands[2].toString());
    return OperandType{type};
  }

  absl::StatusOr<MaybeIndices> resultShape(ShapeChecker &checker,
                                           Operands operands) const override {
    PLEAT_TRY_ASSIGN(MaybeIndices slices,
                     shapeOfSlices(checker, operands[0], operands[1], 0));
    const MaybeIndices &updates = operands[2].shape;
    if (!slices || !updates)
      return operands[0].shape;
    if (slices->size() != updates->size())
      return faultStatus(
          FaultKind::ShapeMismatch,
          wording::updatesDiffer(wording::list(toShape(*updates)),
                                 wording::list(toShape(*slices))));
    Condition differs = shapesDiffer(*slices, *updates);
    checker.check(differs, FaultKind::ShapeMismatch, [&](Holes &holes) {
      return wording::updatesDiffer(holes.list(*updates), holes.list(*slices));
    });
    return operands[0].shape;
  }

  [[nodiscard]] bool canFaultOnElements(Operands,
                                        const MaybeIndices &) const override {
    return true;
  }

  [[nodiscard]] TensorId apply(const Application &op) const override {
    std::optional<TypedOp> combine;
    if (combiner != Combiner::Replace)
      combine = combiningOp(combiner, op.type, overflow);
    return op.machine.putSlices(op.operands[0].tensor, op.operands[1].tensor,
                                op.operands[2].tensor, combine, op.shape);
  }

private:
  Combiner combiner;
  Overflow overflow;
};

} // namespace

StructuredOpRef gatherNd(int64_t batchAxes) {
  return std::make_shared<GatherNd>(batchAxes);
}

StructuredOpRef scatter(Combiner combiner, Overflow overflow) {
  return std::make_shared<Scatter>(combiner, overflow);
}

} // namespace pleat::structured
