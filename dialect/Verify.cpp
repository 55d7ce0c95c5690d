#include "dialect/Constants.h"
#include "dialect/Inference.h"
#include "semantics/Errors.h"

#include "mlir/IR/RegionKindInterface.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace pleat {
namespace {

LogicalResult verifySupported(Operation *op, Type type) {
  absl::Status status = checkSupported(type);
  return status.ok() ? success() : op->emitOpError(messageOf(status));
}

/// Whether the declared element type will do. An elementwise op may spell it as
/// any of its operands does, so the sum of an `i32` and an `si32` may be
/// either.
bool matches(Operation *op, Type inferred, Type declared) {
  auto hasElements = [&](Type element) {
    return llvm::any_of(op->getOperandTypes(), [&](Type type) {
      return getElementTypeOrSelf(type) == element;
    });
  };
  return inferred == declared ||
         (kindOf(op) && elementTypeOf(inferred) == elementTypeOf(declared) &&
          hasElements(declared));
}

/// MLIR lets a graph region, such as a module's body, have cycles.
LogicalResult verifyOrder(Operation *op) {
  Region *region = op->getParentRegion();
  if (!region || !region->getParentOp() || !mayBeGraphRegion(*region))
    return success();
  for (Value operand : op->getOperands())
    if (Operation *source = operand.getDefiningOp();
        source && source->getBlock() == op->getBlock() &&
        !source->isBeforeInBlock(op))
      return op->emitOpError("must come after the ops that give its operands");
  return success();
}

} // namespace

LogicalResult detail::verify(Operation *op) {
  if (failed(verifyOrder(op)))
    return failure();
  Type declared = op->getResult(0).getType();
  absl::StatusOr<Type> inferred = inferUnshapedType(op);
  if (faultOf(inferred.status()))
    return op->emitError(messageOf(inferred.status()));
  if (!inferred.ok())
    return op->emitOpError(messageOf(inferred.status()));
  Type element = getElementTypeOrSelf(*inferred);
  if (!matches(op, element, getElementTypeOrSelf(declared)))
    return op->emitOpError() << "gives elements of " << toString(element)
                             << ", but is declared as " << toString(declared);
  bool givesTensor = isa<TensorType>(*inferred);
  if (givesTensor != isa<TensorType>(declared))
    return op->emitOpError()
           << "gives a " << (givesTensor ? "tensor" : "bare scalar")
           << ", but is declared as " << toString(declared);
  if (kindOf(op) && !givesTensor)
    return success();

  absl::Status shape = inferShape(op, op->getOperandTypes()).status();
  return shape.ok() ? success() : op->emitError(messageOf(shape));
}

LogicalResult ConstantOp::verify() {
  if (failed(verifySupported(*this, getType())))
    return failure();
  if (!isSupportedConstant(getValue()))
    return emitOpError("needs an integer, a float, or a dense or "
                       "dense_resource tensor of static shape");
  return success();
}

LogicalResult KeepOp::verify() {
  return verifySupported(*this, getX().getType());
}

} // namespace pleat
