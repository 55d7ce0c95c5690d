// Applies the shape rules to ops.
#include "dialect/Inference.h"
#include "semantics/Errors.h"
#include "semantics/Faults.h"

using namespace mlir;

namespace pleat {
namespace {

using Integers = SmallVector<std::optional<int64_t>, 4>;

/// The entries of a 1-D operand, if their number is known.
absl::StatusOr<std::optional<Integers>> integersOf(Value list,
                                                   Knowledge &knowledge) {
  MaybeShape shape = knowledge.shape(list);
  if (shape && shape->size() != 1)
    return invalid("a shape or a bound must be 1-D, but one has the shape {}",
                   wording::list(*shape));
  if (!shape || shape->front() == kDynamic)
    return std::nullopt;
  if (shape->front() > kMaxRank)
    return invalid("a list of {} axes is past the limit of {}", shape->front(),
                   kMaxRank);
  Integers integers(shape->front());
  for (auto [integer, lane] : llvm::zip(integers, knowledge.lanes(list)))
    if (lane)
      integer = lane->toIndex();
  return integers;
}

/// The shape that the op asks for, in its operand or else in its type.
absl::StatusOr<MaybeShape> requestedShape(Operation *op, Value operand,
                                          Knowledge &knowledge) {
  if (!operand)
    return shapeOf(op->getResult(0).getType());
  PLEAT_TRY_ASSIGN(auto integers, integersOf(operand, knowledge));
  if (!integers)
    return std::nullopt;
  Shape shape;
  // No value may pass for `kDynamic`.
  for (std::optional<int64_t> extent : *integers)
    shape.push_back(extent ? std::max(*extent, kDynamic + 1) : kDynamic);
  return shape;
}

absl::StatusOr<int64_t> checkedAxis(Operation *op, size_t rank) {
  return resolveAxis(op->getAttrOfType<IntegerAttr>("axis").getInt(), rank);
}

absl::StatusOr<MaybeShape> broadcastAll(ValueRange operands,
                                        Knowledge &knowledge) {
  Shape result;
  bool isRanked = true;
  for (Value operand : operands) {
    MaybeShape shape = knowledge.shape(operand);
    isRanked &= shape.has_value();
    if (shape && !shape->empty()) {
      PLEAT_TRY_ASSIGN(result, broadcastShapes(result, *shape));
    }
  }
  return isRanked ? MaybeShape(result) : std::nullopt;
}

absl::StatusOr<MaybeShape> concatAll(ConcatOp op, Knowledge &knowledge) {
  MaybeShape result;
  int64_t axis = 0;
  bool hasUnranked = false;
  for (Value piece : op.getPieces()) {
    MaybeShape shape = knowledge.shape(piece);
    if (!shape) {
      hasUnranked = true;
    } else if (result) {
      PLEAT_TRY_ASSIGN(result, concatShapes(*result, *shape, axis));
    } else {
      PLEAT_TRY_ASSIGN(axis, checkedAxis(op, shape->size()));
      result = shape;
    }
  }
  if (result && hasUnranked)
    (*result)[axis] = kDynamic;
  return result;
}

absl::StatusOr<MaybeShape> shapeFromSource(Operation *op, const Shape &source,
                                           Knowledge &knowledge) {
  if (auto gather = dyn_cast<GatherOp>(op)) {
    PLEAT_TRY_ASSIGN(int64_t axis, checkedAxis(op, source.size()));
    MaybeShape indices = knowledge.shape(gather.getIndices());
    return indices ? MaybeShape(gatherShape(source, *indices, axis))
                   : std::nullopt;
  }
  PLEAT_TRY_ASSIGN(auto axes,
                   sliceAxesOf(cast<SliceOp>(op), source.size(), knowledge));
  return sliceShape(source, axes);
}

/// A step of 0 is wrong at every rank.
absl::Status checkWrittenSteps(SliceOp op) {
  ArrayRef<int64_t> axes = op.getAxes().value_or(ArrayRef<int64_t>());
  for (auto [i, step] :
       llvm::enumerate(op.getStep().value_or(ArrayRef<int64_t>())))
    if (step == 0)
      return absl::InvalidArgumentError(wording::zeroStep(
          i < axes.size() ? axes[i] : static_cast<int64_t>(i)));
  return absl::OkStatus();
}

} // namespace

absl::StatusOr<SmallVector<SliceAxis>> sliceAxesOf(SliceOp op, int64_t rank,
                                                   Knowledge &knowledge) {
  // Start, stop, step and axes. One that is missing takes its defaults.
  std::array<std::optional<Integers>, 4> lists;
  std::array attributes = {op.getStart(), op.getStop(), op.getStep(),
                           op.getAxes()};
  std::optional<size_t> count;
  for (size_t i = 0; i < lists.size(); ++i) {
    if (i < op.getBounds().size()) {
      PLEAT_TRY_ASSIGN(lists[i], integersOf(op.getBounds()[i], knowledge));
    } else if (attributes[i]) {
      lists[i].emplace(attributes[i]->begin(), attributes[i]->end());
    }
    if (lists[i] && count && lists[i]->size() != count)
      return invalid("the bounds and axes of a slice have {} and {} entries",
                     *count, lists[i]->size());
    if (lists[i])
      count = lists[i]->size();
  }

  SmallVector<SliceAxis> axes;
  for (size_t i = 0; i < count.value_or(op.getBounds().empty() ? 0 : rank);
       ++i) {
    auto entry = [&](size_t list, int64_t fallback) -> std::optional<int64_t> {
      if (lists[list])
        return (*lists[list])[i];
      if (list < op.getBounds().size())
        return std::nullopt;
      return fallback;
    };
    PLEAT_TRY_ASSIGN(int64_t axis, resolveAxis(*entry(3, i), rank));
    if (llvm::any_of(axes, [&](const SliceAxis &a) { return a.axis == axis; }))
      return invalid("axis {} is sliced twice", axis);
    std::optional<int64_t> step = entry(2, 1);
    bool backwards = step.value_or(1) < 0;
    axes.push_back({axis, entry(0, backwards ? INT64_MAX : 0),
                    entry(1, backwards ? INT64_MIN : INT64_MAX), step});
  }
  return axes;
}

absl::StatusOr<MaybeShape> inferShape(Operation *op, Knowledge &knowledge) {
  if (kindOf(op))
    return broadcastAll(op->getOperands(), knowledge);
  if (auto concat = dyn_cast<ConcatOp>(op))
    return concatAll(concat, knowledge);
  if (auto iota = dyn_cast<IotaOp>(op)) {
    PLEAT_TRY_ASSIGN(MaybeShape shape,
                     requestedShape(op, iota.getShape(), knowledge));
    if (!shape)
      return std::nullopt;
    PLEAT_TRY(checkedAxis(op, shape->size()).status());
    return checkedShape(*shape);
  }

  MaybeShape source = knowledge.shape(op->getOperand(0));
  if (isa<ShapeOfOp>(op))
    return Shape{source ? std::ssize(*source) : kDynamic};
  if (auto lookup = dyn_cast<LookupOp>(op)) {
    if (source != Shape{256})
      return invalid("a table must have the shape [256], but this one is a {}",
                     toString(lookup.getTable().getType()));
    return knowledge.shape(lookup.getQ());
  }
  if (auto transpose = dyn_cast<TransposeOp>(op)) {
    ArrayRef<int64_t> permutation = transpose.getPermutation();
    return transposeShape(source.value_or(Shape(permutation.size(), kDynamic)),
                          permutation);
  }
  if (isa<BroadcastToOp, ReshapeOp>(op)) {
    Value operand = op->getNumOperands() > 1 ? op->getOperand(1) : nullptr;
    PLEAT_TRY_ASSIGN(MaybeShape shape, requestedShape(op, operand, knowledge));
    if (!shape)
      return std::nullopt;
    if (isa<ReshapeOp>(op))
      return reshapeShape(source.value_or(Shape{kDynamic}), *shape);
    return broadcastToShape(source.value_or(Shape()), *shape);
  }
  if (source)
    return shapeFromSource(op, *source, knowledge);
  if (auto slice = dyn_cast<SliceOp>(op))
    PLEAT_TRY(checkWrittenSteps(slice));
  return std::nullopt;
}

absl::StatusOr<MaybeShape> refineShape(Operation *op, Knowledge &knowledge) {
  PLEAT_TRY_ASSIGN(MaybeShape shape, inferShape(op, knowledge));
  MaybeShape declared = shapeOf(op->getResult(0).getType());
  if (shape && declared) {
    PLEAT_TRY_ASSIGN(shape, meetShapes(*shape, *declared));
  }
  if (shape && (std::ssize(*shape) > kMaxRank ||
                (isStatic(*shape) && !elementCount(*shape))))
    return invalid(
        "the shape {} is past the limit of {} axes and 2^60 elements",
        wording::list(*shape), kMaxRank);
  return shape ? shape : declared;
}

} // namespace pleat
