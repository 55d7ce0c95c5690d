// Element types and modes.
#include "dialect/Inference.h"
#include "semantics/Errors.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace pleat {
namespace {

using ElementTypes = SmallVector<ElementType, kMaxArity>;

ElementTypes elementTypesOf(ValueRange values) {
  ElementTypes types;
  for (Value value : values)
    types.push_back(*elementTypeOf(value.getType()));
  return types;
}

/// `si32` and `index` are kept when all the integer operands agree on them.
Type spell(ElementType type, ValueRange operands) {
  Type agreed;
  for (Value operand : operands) {
    Type element = getElementTypeOrSelf(operand);
    if (!isInteger(*elementTypeOf(element)))
      continue;
    if (agreed && agreed != element)
      return mlirTypeOf(element.getContext(), type);
    agreed = element;
  }
  return agreed && elementTypeOf(agreed) == type
             ? agreed
             : mlirTypeOf(operands.front().getContext(), type);
}

absl::Status checkIntegerList(Value list, std::string_view role) {
  MaybeShape shape = shapeOf(list.getType());
  if (isInteger(*elementTypeOf(list.getType())) &&
      (!shape || shape->size() == 1))
    return absl::OkStatus();
  return invalid("needs a 1-D integer tensor as its {}, but got {}", role,
                 toString(list.getType()));
}

absl::Status checkShapeOperand(Value shape, Type declared) {
  if (shape)
    return checkIntegerList(shape, "shape");
  if (!staticCountOf(declared))
    return invalid("needs a shape operand, because {} is not static",
                   toString(declared));
  return absl::OkStatus();
}

absl::Status checkBounds(SliceOp op) {
  size_t count = op.getBounds().size();
  if (count == 1 || count > 3)
    return invalid("takes a start, a stop and perhaps a step, but got {} "
                   "operands after the source",
                   count);
  if (count != 0 && (op.getStart() || op.getStop() || op.getStep()))
    return invalid("has its bounds both as operands and as attributes");
  for (Value bound : op.getBounds())
    PLEAT_TRY(checkIntegerList(bound, "bounds"));
  return absl::OkStatus();
}

absl::StatusOr<Type> elementwiseType(Operation *op, OpKind kind) {
  Type declared = getElementTypeOrSelf(op->getResult(0));
  PLEAT_TRY_ASSIGN(
      TypedOp typed,
      typeOp(kind, elementTypesOf(op->getOperands()), elementTypeOf(declared)));
  if (isConversion(kind))
    return declared;
  return spell(typed.result, op->getOperands());
}

} // namespace

bool isValueOp(Operation *op) {
  return isa_and_present<PleatDialect>(op->getDialect()) &&
         (kindOf(op) ||
          isa<LookupOp, BroadcastToOp, ReshapeOp, ShapeOfOp, IotaOp,
              TransposeOp, ConcatOp, SliceOp, GatherOp>(op));
}

std::optional<OpKind> kindOf(Operation *op) {
  if (auto elementwise = dyn_cast<ElementwiseOp>(op))
    return elementwise.getKind();
  return std::nullopt;
}

Overflow overflowOf(Operation *op) {
  if (auto mode = dyn_cast_if_present<OverflowAttr>(
          op->getInherentAttr("overflow").value_or(nullptr)))
    return mode.getValue();
  return defaultOverflow(*elementTypeOf(op->getResult(0).getType()));
}

void readModes(Operation *op, TypedOp &typed) {
  typed.overflow = overflowOf(op);
  if (auto quantize = dyn_cast<QuantizeOp>(op))
    typed.rounding = quantize.getRounding()
                         ? quantize.getRoundingAttr().getValue()
                         : TypedOp().rounding;
}

TypedOp typedOpOf(Operation *op) {
  TypedOp typed{*kindOf(op), {}, *elementTypeOf(op->getResult(0).getType())};
  for (OpOperand &operand : op->getOpOperands())
    typed.operands[operand.getOperandNumber()] =
        *elementTypeOf(operand.get().getType());
  readModes(op, typed);
  return typed;
}

int64_t axisOf(Operation *op, int64_t rank) {
  return *resolveAxis(op->getAttrOfType<IntegerAttr>("axis").getInt(), rank);
}

bool givesTensor(Operation *op) {
  if (auto lookup = dyn_cast<LookupOp>(op))
    return isa<TensorType>(lookup.getQ().getType());
  return !kindOf(op) ||
         llvm::any_of(op->getOperandTypes(), llvm::IsaPred<TensorType>);
}

absl::StatusOr<Type> inferElementType(Operation *op) {
  Type declared = op->getResult(0).getType();
  for (Type type : op->getOperandTypes())
    PLEAT_TRY(checkSupported(type));
  PLEAT_TRY(checkSupported(declared));
  if (std::optional<OpKind> kind = kindOf(op))
    return elementwiseType(op, *kind);

  if (isa<ShapeOfOp>(op))
    return mlirTypeOf(op->getContext(), ElementType::I64);
  if (auto iota = dyn_cast<IotaOp>(op)) {
    PLEAT_TRY(checkShapeOperand(iota.getShape(), declared));
    if (elementTypeOf(declared) == ElementType::Bool)
      return invalid("does not give i1; it gives {}", describe(kNumbers));
    return getElementTypeOrSelf(declared);
  }
  if (isa<ConcatOp>(op)) {
    if (op->getNumOperands() == 0)
      return invalid("needs at least one operand");
    PLEAT_TRY_ASSIGN(ElementType common,
                     promote(elementTypesOf(op->getOperands())));
    return spell(common, op->getOperands());
  }

  Value second = op->getNumOperands() > 1 ? op->getOperand(1) : nullptr;
  if (isa<BroadcastToOp, ReshapeOp>(op)) {
    PLEAT_TRY(checkShapeOperand(second, declared));
  } else if (auto slice = dyn_cast<SliceOp>(op)) {
    PLEAT_TRY(checkBounds(slice));
  } else if (second) {
    TypeSet taken = isa<LookupOp>(op) ? kSetOf<int8_t, uint8_t> : kIntegers;
    ElementType type = *elementTypeOf(second.getType());
    if (!isIn(type, taken))
      return invalid("does not take {} as its indices; it takes {}",
                     nameOf(type), describe(taken));
  }
  return getElementTypeOrSelf(op->getOperand(0));
}

} // namespace pleat
