#include "passes/globals/RepeatedOps.h"

#include "dialect/Types.h"

#include "mlir/IR/SymbolTable.h"

using namespace mlir;

namespace pleat {
namespace {

constexpr auto kIgnoreLocations = OperationEquivalence::IgnoreLocations;

/// Equal for the same node, and for equal scalars.
auto identityOf(const Fact &fact) {
  const PartialValue &value = fact.value;
  return std::tuple(value.kind, value.type, value.index, value.bits);
}

llvm::hash_code hashOfComputation(const OpOnConstants &computation) {
  llvm::hash_code hash(0);
  for (const Fact &fact : computation.facts)
    hash = llvm::hash_combine(hash, identityOf(fact));
  computation.op->walk([&](Operation *op) {
    hash = llvm::hash_combine(
        hash, OperationEquivalence::computeHash(
                  op, OperationEquivalence::ignoreHashValue,
                  OperationEquivalence::ignoreHashValue, kIgnoreLocations));
  });
  return hash;
}

/// For two operands of one type that are not read. Such an operand is a tensor,
/// or comes from an op such as `tosa.const_shape`.
bool giveTheSameShape(Value one, Value other) {
  if (isa<TensorType>(one.getType()))
    return staticCountOf(one.getType()).has_value();
  Operation *first = one.getDefiningOp();
  Operation *second = other.getDefiningOp();
  return first && second && first->hasTrait<OpTrait::ConstantLike>() &&
         OperationEquivalence::isEquivalentTo(first, second, kIgnoreLocations);
}

bool computeTheSame(const OpOnConstants &first, const OpOnConstants &second) {
  // In another module, a symbol in a body would stand for something else.
  if (first.op->getParentWithTrait<OpTrait::SymbolTable>() !=
          second.op->getParentWithTrait<OpTrait::SymbolTable>() ||
      first.inputs.size() != second.inputs.size() ||
      !std::ranges::equal(first.facts, second.facts, {}, identityOf,
                          identityOf))
    return false;

  DenseMap<Value, Value> counterparts;
  for (auto [one, other] : llvm::zip_equal(first.inputs, second.inputs))
    counterparts[one] = other;
  DenseSet<Value> readBySecond(second.inputs.begin(), second.inputs.end());
  // A value without a counterpart is an operand that is read only for its
  // shape.
  auto correspond = [&](Value one, Value other) {
    if (counterparts.contains(one))
      return success(counterparts.lookup(one) == other);
    return success(!readBySecond.contains(other) &&
                   llvm::is_contained(first.op->getOperands(), one) &&
                   giveTheSameShape(one, other));
  };
  return OperationEquivalence::isEquivalentTo(
      first.op, second.op, correspond,
      [&](Value one, Value other) { counterparts[one] = other; },
      kIgnoreLocations);
}

} // namespace

void RepeatedOps::remember(OpOnConstants op) {
  llvm::hash_code hash = hashOfComputation(op);
  originals.try_emplace(hash, std::move(op));
}

Operation *RepeatedOps::originalOf(const OpOnConstants &op) const {
  auto found = originals.find(hashOfComputation(op));
  if (found == originals.end() || !computeTheSame(found->second, op))
    return nullptr;
  return found->second.op;
}

} // namespace pleat
