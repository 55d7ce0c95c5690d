#include "passes/analysis/ValueFacts.h"

#include "dialect/Constants.h"
#include "dialect/Definitions.h"

using namespace mlir;

namespace pleat {

std::optional<KnownValue> ValueFacts::lookup(Value value) {
  if (auto known = values.find(value); known != values.end())
    return known->second;
  Operation *op = value.getDefiningOp();
  if (auto folded = scalars.find(value); folded != scalars.end()) {
    KnownValue known{folding.addScalarOp(op, folded->second)};
    scalars.erase(folded);
    return values[value] = known;
  }
  // A bare scalar is read from its op, as there may be millions.
  if (!op || op->getNumOperands() != 0 || isa<TensorType>(value.getType()))
    return std::nullopt;
  std::optional<Element> constant = splatOf(value);
  if (!constant)
    return std::nullopt;
  return KnownValue{{PartialValue::of(*constant)}, op};
}

std::optional<Fact> ValueFacts::scalarOf(Value value) {
  if (auto folded = scalars.find(value); folded != scalars.end())
    return folded->second;
  std::optional<KnownValue> known = lookup(value);
  if (!known || !known->fact.value.isScalar())
    return std::nullopt;
  // Reading an attribute costs more than the arithmetic does.
  if (!value.hasOneUse())
    values.try_emplace(value, *known);
  return known->fact;
}

bool ValueFacts::tryScalarOp(Operation *op) {
  if (op->getNumResults() != 1 || isa<TensorType>(op->getResult(0).getType()) ||
      !kindOf(op))
    return false;
  SmallVector<Element, kMaxArity> operands;
  Fact fact;
  for (Value operand : op->getOperands()) {
    std::optional<Fact> scalar = scalarOf(operand);
    if (!scalar)
      return false;
    operands.push_back(scalar->value.scalar());
    fact.needsControlFlow |= scalar->needsControlFlow;
  }
  ScalarResult result = evaluateScalar(typedOpOf(op), operands);
  if (result.fault || result.becameNonFinite)
    return false;
  for (Value operand : op->getOperands())
    if (operand.hasOneUse())
      scalars.erase(operand);
  fact.value = PartialValue::of(result.value);
  scalars[op->getResult(0)] = fact;
  return true;
}

bool ValueFacts::areEqual(const Fact &a, const Fact &b) const {
  if (a.value.isScalar() && b.value.isScalar())
    return a.value.scalar() == b.value.scalar();
  if (!a.value.isNode() || !b.value.isNode())
    return false;
  const Node &one = folding.values.graph[a.value.index];
  const Node &other = folding.values.graph[b.value.index];
  return &one == &other ||
         (one.isKnown() && other.isKnown() && one.splat &&
          one.splat == other.splat && one.shape == other.shape);
}

} // namespace pleat
