#include "passes/fold/Scalars.h"

#include "dialect/Constants.h"
#include "dialect/Inference.h"

using namespace mlir;

namespace pleat {

ScalarFolder::Outcome ScalarFolder::tryFold(Operation *op) {
  if (op->getNumResults() != 1 ||
      isa<RankedTensorType, UnrankedTensorType>(op->getResult(0).getType()) ||
      !isa<ElementwiseOp>(op))
    return {};
  SmallVector<Element, kMaxArity> operands;
  for (Value operand : op->getOperands()) {
    auto folded = values.find(operand);
    std::optional<Element> value =
        folded == values.end() ? splatOf(operand) : folded->second;
    if (!value)
      return {};
    operands.push_back(*value);
  }

  TypedOp typed = typedOpOf(op);
  ScalarResult result = evaluateScalar(typed, operands);
  Outcome outcome{!result.fault, result.fault};
  if (result.fault || result.becameNonFinite)
    outcome.message = describe(result, typed, operands);
  if (result.fault)
    return outcome;

  for (OpOperand &use : op->getOpOperands()) {
    Value operand = use.get();
    use.drop();
    if (operand.use_empty() && (values.erase(operand) || !isPinned(operand)))
      operand.getDefiningOp()->erase();
  }
  values[op->getResult(0)] = result.value;
  return outcome;
}

void ScalarFolder::materialize(Value value) {
  auto folded = values.find(value);
  if (folded == values.end())
    return;
  Operation *op = value.getDefiningOp();
  OpBuilder builder(op);
  value.replaceAllUsesWith(ConstantOp::create(
      builder, op->getLoc(), makeSplat(value.getType(), folded->second)));
  values.erase(folded);
  op->erase();
}

void ScalarFolder::materializeOperands(Operation *op) {
  if (!values.empty())
    for (OpOperand &use : op->getOpOperands())
      materialize(use.get());
}

void ScalarFolder::materializeAll() {
  for (Value value : llvm::to_vector(values.keys()))
    materialize(value);
}

} // namespace pleat
