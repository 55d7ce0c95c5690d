#include "passes/ranges/Guards.h"

#include "dialect/Constants.h"
#include "dialect/Definitions.h"
#include "passes/analysis/ControlFlow.h"
#include "passes/support/ExtentChecks.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Dominance.h"
#include "llvm/ADT/DepthFirstIterator.h"

using namespace mlir;

namespace pleat {
namespace {

/// These bound the work for one branch, and for one use of a value.
constexpr size_t kMaxGuardsInScope = 32;
constexpr int kMaxScopesSearched = 32;
/// A bool is looked for behind this many casts and reshapes.
constexpr int kMaxCopiesOfBool = 32;

bool isOneInteger(Value value) {
  std::optional<ElementType> type = elementTypeOf(value.getType());
  return type && !isFloat(*type) && staticCountOf(value.getType()) == 1;
}

/// The value whose one element `op` passes on, perhaps in another type.
Value sourceOfCopy(Operation *op) {
  bool copies =
      isa<CastOp, BitcastOp, AssumeRangeOp, ReshapeOp, BroadcastToOp,
          tensor::CastOp, tensor::ExtractOp, tensor::FromElementsOp>(op);
  return copies && isOneInteger(op->getOperand(0)) ? op->getOperand(0)
                                                   : nullptr;
}

bool isBool(Value value) {
  return elementTypeOf(value.getType()) == ElementType::Bool;
}

/// The bool that an integer is a copy of, as 0 or 1. JAX branches on such.
Value boolBehind(Value value) {
  for (int left = kMaxCopiesOfBool; value && !isBool(value); --left) {
    Operation *op = value.getDefiningOp();
    value = left > 0 && op && hasDefinition(op) ? sourceOfCopy(op) : nullptr;
  }
  return value;
}

/// Gathers the guards that follow from one condition.
class ConditionReader {
public:
  /// Notes that `value` is `number`, and what follows for the values behind it.
  void addNumber(Value value, int64_t number) {
    if (!add({value, Interval::point(number)}))
      return;
    if (isBool(value))
      return followBool(value, number != 0);
    followCopies(value);
    addBoolBehind(value, {.equal = true}, Interval::point(number));
  }

  std::vector<Guard> guards;

private:
  /// Returns false if there is no use in following the value further.
  bool add(const Guard &guard) {
    if (guards.size() == kMaxGuardsInScope ||
        constantAttributeOf(guard.value) ||
        (!guard.axis && !isOneInteger(guard.value)))
      return false;
    guards.push_back(guard);
    return true;
  }

  void followCopies(Value value) {
    Operation *op = value.getDefiningOp();
    if (!op || !hasDefinition(op))
      return;
    if (auto dim = dyn_cast<tensor::DimOp>(op)) {
      if (std::optional<Element> axis = splatOf(dim.getIndex()))
        add({dim.getSource(), Guard::Copied{value}, axis->toIndex()});
    } else if (Value source = sourceOfCopy(op)) {
      if (add({source, Guard::Copied{value}}))
        followCopies(source);
    }
  }

  void addComparison(Value a, Orderings orderings, Value b) {
    if (!isOneInteger(a) || !isOneInteger(b))
      return;
    if (add({a, Guard::Compared{orderings, b}}))
      followCopies(a);
    if (add({b, Guard::Compared{orderings.mirrored(), a}}))
      followCopies(b);
    if (std::optional<Element> limit = splatOf(b))
      addBoolBehind(a, orderings, Interval::of(*limit));
  }

  void addBoolBehind(Value value, Orderings orderings, const Interval &limit) {
    Interval truths = narrow({0, 1}, orderings, limit);
    if (Value source = boolBehind(value); source && truths.isPoint())
      addNumber(source, truths.low == 0 ? 0 : 1);
  }

  void followBool(Value value, bool holds) {
    Operation *op = value.getDefiningOp();
    if (!op || !hasDefinition(op))
      return;
    std::optional<OpKind> kind = kindOf(op);
    if (Value source = sourceOfCopy(op); source && isBool(source)) {
      addNumber(source, holds ? 1 : 0);
    } else if (kind && infoOf(*kind).family == Family::Comparison) {
      Orderings orderings = orderingsOf(*kind);
      addComparison(op->getOperand(0),
                    holds ? orderings : orderings.complement(),
                    op->getOperand(1));
    }
    for (Truth implied : impliedBy({value, holds}))
      addNumber(implied.value, implied.holds ? 1 : 0);
  }
};

} // namespace

SmallVector<Truth, 2> impliedBy(Truth truth) {
  using enum OpKind;
  Operation *op = truth.value.getDefiningOp();
  std::optional<OpKind> kind = op ? kindOf(op) : std::nullopt;
  if (!kind || !llvm::all_of(op->getOperands(), isBool))
    return {};
  Value a = op->getOperands().front();
  Value b = op->getOperands().back();
  // `arith` has no `not`, and writes it as an `xori` with true.
  bool flips =
      (kind == Xor || kind == BitXor) && splatOf(b) == Element::of(true);
  if (kind == Not || kind == BitNot || flips)
    return {{a, !truth.holds}};
  bool isAnd = kind == And || kind == BitAnd;
  bool isOr = kind == Or || kind == BitOr;
  if (truth.holds ? isAnd : isOr)
    return {{a, truth.holds}, {b, truth.holds}};
  return {};
}

SmallVector<Truth, 2> alternativesOf(Truth truth) {
  // If the opposite truth implies both of two things, one of those is false.
  SmallVector<Truth, 2> ways = impliedBy({truth.value, !truth.holds});
  if (ways.size() != 2)
    return {};
  for (Truth &way : ways)
    way.holds = !way.holds;
  return ways;
}

Guards::Guards(Operation *root, ForeignOps foreignOps)
    : foreignOps(foreignOps) {
  for (Region &region : root->getRegions())
    readRegion(region, nullptr);
}

void Guards::readRegion(Region &region, const Scope *scope) {
  if (region.empty())
    return;
  if (region.hasOneBlock())
    return readBlock(region.front(), scope);
  // What holds in a block also holds in those that it dominates.
  DominanceInfo dominance;
  for (DominanceInfoNode *node :
       llvm::depth_first(dominance.getRootNode(&region))) {
    Block *block = node->getBlock();
    if (block->isEntryBlock())
      readBlock(*block, scope);
    else if (Block *only = block->getSinglePredecessor())
      readBlock(*block, scopeOf(&only->back(),
                                block->pred_begin().getSuccessorIndex()));
    else
      readBlock(*block, scopeOf(&node->getIDom()->getBlock()->back()));
  }
}

void Guards::readBlock(Block &block, const Scope *scope) {
  blockScopes[&block] = scope;
  for (Operation &op : block) {
    if (scope != scopeOf(&block))
      scopesAfterAsserts[&op] = scope;
    if (auto check = dyn_cast<cf::AssertOp>(op);
        check && foreignOps == ForeignOps::Trusted && !isExtentCheck(check))
      scope = addScope(scope, check.getArg(), 1);
    readWays(&op, scope);
    if (auto loop = dyn_cast<scf::WhileOp>(op)) {
      readRegion(loop.getBefore(), scope);
      readRegion(loop.getAfter(), scopeOf(loop.getConditionOp(), kGoesOn));
      continue;
    }
    for (Region &region : op.getRegions())
      readRegion(region, scopeOf(&op, region.getRegionNumber()));
  }
}

void Guards::readWays(Operation *op, const Scope *scope) {
  if (auto test = dyn_cast<scf::ConditionOp>(op)) {
    wayScopes[{op, kGoesOn}] = addScope(scope, test.getCondition(), 1);
    wayScopes[{op, kExits}] = addScope(scope, test.getCondition(), 0);
    return;
  }
  std::optional<Choice> choice = choiceOf(op);
  if (!choice)
    return;
  // No two cases share a target.
  for (auto [number, target] : llvm::zip(choice->cases, choice->targets))
    wayScopes[{op, target}] = addScope(scope, choice->selector, number);
  // The default is taken for many numbers, unless it is the other of two
  // truths.
  if (isBool(choice->selector) && choice->cases.size() == 1)
    wayScopes[{op, choice->targets.back()}] =
        addScope(scope, choice->selector, 1 - choice->cases.front());
}

const Scope *Guards::addScope(const Scope *outer, Value selector,
                              int64_t number) {
  ConditionReader reader;
  reader.addNumber(selector, number);
  for (const Guard &guard : reader.guards)
    guarded.insert(guard.value);
  return &scopes.emplace_back(Scope{outer, std::move(reader.guards)});
}

const Scope *Guards::scopeOf(Operation *op, unsigned way) const {
  return wayScopes.lookup_or({op, way}, scopeOf(op));
}

SmallVector<const Guard *> Guards::on(Value value, const Scope *scope) const {
  SmallVector<const Guard *> found;
  if (!guarded.contains(value))
    return found;
  for (int left = kMaxScopesSearched; scope && left > 0; --left) {
    for (const Guard &guard : scope->guards)
      if (guard.value == value)
        found.push_back(&guard);
    scope = scope->outer;
  }
  std::ranges::reverse(found);
  return found;
}

} // namespace pleat
