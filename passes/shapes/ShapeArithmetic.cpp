#include "passes/shapes/ShapeArithmetic.h"

#include "dialect/Constants.h"
#include "passes/support/DeadOps.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace pleat {

void ShapeArithmetic::tryFold(Operation *op) {
  if (!isa<ShapeOfOp, tensor::DimOp>(op) &&
      (derived.empty() ||
       llvm::none_of(
           op->getOperands(),
           [&](Value operand) { return derived.contains(operand); }) ||
       !(isValueOp(op) || isTensorGlue(op))))
    return;
  Value result = op->getResult(0);
  Lanes lanes = values.lanes(result);
  if (staticCountOf(result.getType()) != std::ssize(lanes) ||
      (lanes.empty() && !isa<ShapeOfOp>(op)) ||
      llvm::is_contained(lanes, std::nullopt)) {
    derived.insert(result);
    return;
  }
  if (result.use_empty())
    return;

  ElementType type = *elementTypeOf(result.getType());
  std::string bytes;
  for (const std::optional<Element> &lane : lanes)
    bytes += lane->bytes();
  OpBuilder builder(op);
  Value constant = ConstantOp::create(
      builder, op->getLoc(),
      makeDense(result.getType(),
                {type, *shapeOf(result.getType()), {}, bytes.data()}));
  result.replaceAllUsesWith(constant);
  derived.insert(constant);
  for (Value operand : op->getOperands())
    keeper.keep(operand, builder);
}

} // namespace pleat
