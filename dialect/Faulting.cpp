#include "dialect/Faulting.h"

#include "dialect/Constants.h"
#include "dialect/Evaluation.h"
#include "dialect/SmallValues.h"
#include "eval/Direct.h"
#include "eval/FloatMode.h"

using namespace mlir;

namespace pleat {
namespace {

bool hasStaticShape(Value value) {
  return staticCountOf(value.getType()).has_value();
}

/// Whether two different operands meet on an axis where one has a `?`.
bool broadcastCanFault(ValueRange operands) {
  for (size_t i = 0; i < operands.size(); ++i) {
    for (Value other : operands.take_front(i)) {
      if (other == operands[i] || staticCountOf(other.getType()) == 1 ||
          staticCountOf(operands[i].getType()) == 1)
        continue;
      MaybeShape a = shapeOf(operands[i].getType());
      MaybeShape b = shapeOf(other.getType());
      if (!a || !b)
        return true;
      for (auto [x, y] : llvm::zip(llvm::reverse(*a), llvm::reverse(*b)))
        if (x != 1 && y != 1 && (x == kDynamic || y == kDynamic))
          return true;
    }
  }
  return false;
}

bool indicesCanFault(GatherOp op, SmallValues &knowledge) {
  MaybeShape source = shapeOf(op.getX().getType());
  Lanes indices = knowledge.lanes(op.getIndices());
  if (!source || indices.empty())
    return true;
  int64_t extent = (*source)[axisOf(op, source->size())];
  return extent == kDynamic ||
         llvm::any_of(indices, [&](const std::optional<Element> &index) {
           return !index || index->toIndex() < -extent ||
                  index->toIndex() >= extent;
         });
}

bool iotaOverflows(Operation *op, const Shape &shape) {
  DefaultFloatMode mode;
  Element last =
      Element::of(std::max<int64_t>(shape[axisOf(op, shape.size())] - 1, 0));
  return evaluateScalar(castOp(ElementType::I64,
                               *elementTypeOf(op->getResult(0).getType()),
                               overflowOf(op)),
                        {&last, 1})
      .fault.has_value();
}

} // namespace

OpFacts factsOf(Operation *op) {
  SmallVector<std::optional<Element>, kMaxArity> known;
  for (Value operand : op->getOperands())
    known.push_back(splatOf(operand));
  return factsOf(typedOpOf(op), known);
}

bool canFault(Operation *op) {
  SmallValues knowledge;
  absl::StatusOr<MaybeShape> inferred = inferShape(op, knowledge);
  absl::StatusOr<MaybeShape> refined = refineShape(op, knowledge);
  // A declared type that says more than the operands do is checked at run time.
  if (!refined.ok() || *inferred != *refined)
    return true;

  if (kindOf(op))
    return broadcastCanFault(op->getOperands()) || factsOf(op).canFault;
  if (isa<ShapeOfOp, TransposeOp, LookupOp>(op))
    return false;
  if (auto gather = dyn_cast<GatherOp>(op))
    return indicesCanFault(gather, knowledge);
  if (!hasKnownBounds(op, knowledge))
    return true;
  if (isa<IotaOp>(op))
    return iotaOverflows(op, **refined);
  return !isa<SliceOp>(op) && !llvm::all_of(op->getOperands(), hasStaticShape);
}

bool canFaultOnElements(Operation *op) {
  if (kindOf(op))
    return factsOf(op).canFault;
  return isa<GatherOp, IotaOp>(op) && canFault(op);
}

Speculation::Speculatability detail::speculatability(Operation *op) {
  return canFault(op) ? Speculation::NotSpeculatable
                      : Speculation::Speculatable;
}

void FaultKeeper::keep(Value value, OpBuilder &builder) {
  OpBuilder::InsertionGuard guard(builder);
  SmallVector<Value> agenda = {value};
  while (!agenda.empty()) {
    Value next = agenda.pop_back_val();
    Operation *op = next.getDefiningOp();
    if (!op || op->hasTrait<OpTrait::ConstantLike>() ||
        !isMemoryEffectFree(op) || !seen.insert(op).second)
      continue;
    bool mayFault = isValueOp(op)
                        ? canFault(op)
                        : isa<CustomOp>(op) || op->getNumRegions() != 0;
    if (!mayFault) {
      llvm::append_range(agenda, op->getOperands());
    } else if (checkSupported(next.getType()).ok() &&
               llvm::none_of(next.getUsers(), llvm::IsaPred<KeepOp>)) {
      builder.setInsertionPointAfter(op);
      KeepOp::create(builder, op->getLoc(), next);
    }
  }
}

} // namespace pleat
