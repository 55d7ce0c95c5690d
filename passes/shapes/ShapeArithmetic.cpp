#include "passes/shapes/ShapeArithmetic.h"

#include "dialect/Constants.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace pleat {

bool readsShape(Operation *op) { return isa<ShapeOfOp, tensor::DimOp>(op); }

bool ShapeArithmetic::tryFold(Operation *op) {
  auto isDerived = [&](Value operand) { return derived.contains(operand); };
  if (!readsShape(op) &&
      (derived.empty() || llvm::none_of(op->getOperands(), isDerived)))
    return false;
  if (!hasDefinition(op))
    return false;
  Value result = op->getResult(0);
  std::optional<Constant> known = values.constantOf(result);
  if (!known || (known->count() == 0 && !readsShape(op))) {
    derived.insert(result);
    return false;
  }
  if (result.use_empty())
    return false;

  OpBuilder builder(op);
  Value constant = ConstantOp::create(builder, op->getLoc(),
                                      makeDense(result.getType(), *known));
  result.replaceAllUsesWith(constant);
  derived.insert(constant);
  // With symbols, `n / n` is 1 wherever it does not fault.
  bool isOnConstants = llvm::all_of(op->getOperands(), [&](Value operand) {
    return values.constantOf(operand).has_value();
  });
  if (kindOf(op) && !isOnConstants) {
    keeper.keep(result, builder);
    return true;
  }
  for (Value operand : op->getOperands())
    keeper.keep(operand, builder);
  return true;
}

bool foldShapeArithmetic(Operation *root) {
  ShapeArithmetic arithmetic;
  bool hasFolded = false;
  root->walk([&](Operation *op) { hasFolded |= arithmetic.tryFold(op); });
  return hasFolded;
}

} // namespace pleat
