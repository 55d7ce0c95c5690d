#include "passes/fold/Scalars.h"

#include "dialect/Constants.h"
#include "dialect/Inference.h"

using namespace mlir;

namespace pleat {

std::optional<Element> ScalarFolder::valueOf(Value value) {
  if (auto folded = values.find(value); folded != values.end())
    return folded->second;
  if (auto read = constants.find(value); read != constants.end())
    return read->second;
  std::optional<Element> constant = splatOf(value);
  if (constant)
    constants[value] = *constant;
  return constant;
}

std::optional<TypedOp> ScalarFolder::typedOpFor(Operation *op) {
  auto [entry, isNew] =
      kinds.try_emplace({op->getName(), op->getResult(0).getType()});
  std::optional<TypedOp> &known = entry->second;
  if (isNew && kindOf(op) && !isa<TensorType>(op->getResult(0).getType()))
    known = typedOpOf(op);
  if (known)
    readModes(op, *known);
  return known;
}

ScalarFolder::Outcome ScalarFolder::tryFold(Operation *op) {
  std::optional<TypedOp> found =
      op->getNumResults() == 1 ? typedOpFor(op) : std::nullopt;
  if (!found)
    return {};
  TypedOp &typed = *found;
  SmallVector<Element, kMaxArity> operands;
  for (OpOperand &use : op->getOpOperands()) {
    std::optional<Element> value = valueOf(use.get());
    if (!value)
      return {};
    typed.operands[operands.size()] = value->type;
    operands.push_back(*value);
  }

  ScalarResult result = evaluateScalar(typed, operands);
  Outcome outcome{!result.fault, result.fault};
  if (result.fault || result.becameNonFinite)
    outcome.message = describe(result, typed, operands);
  if (result.fault)
    return outcome;

  for (OpOperand &use : op->getOpOperands()) {
    Value operand = use.get();
    use.drop();
    if (operand.use_empty() &&
        (values.erase(operand) ||
         (!isPinned(operand) && constants.erase(operand))))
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
