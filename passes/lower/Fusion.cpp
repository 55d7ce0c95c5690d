#include "passes/lower/Fusion.h"

#include "dialect/Inference.h"
#include "passes/lower/Layout.h"

using namespace mlir;

namespace pleat {
namespace {

/// LLVM's time on one loop grows faster than the loop does. These keep the
/// whole compile linear in the number of ops.
constexpr size_t kMaxMembers = 128;
constexpr int kMaxCost = 2000;

constexpr int kLookupCost = 16;

bool isOneElement(const View &view) {
  return llvm::all_of(view.sizes,
                      [](const Index &i) { return literalOf(i) == 1; });
}

/// Whether two shapes differ only in what their `?` turn out to be.
bool looksAlike(const Indices &a, const Indices &b) {
  return llvm::equal(a, b, [](const Index &x, const Index &y) {
    return literalOf(x) == literalOf(y);
  });
}

} // namespace

Indices Fusion::resultSizes(Operation *op) {
  Indices sizes;
  for (Value operand : elementOperandsOf(op)) {
    Indices next = values[operand].sizes;
    Indices joined(std::max(sizes.size(), next.size()), 1);
    std::copy_backward(sizes.begin(), sizes.end(), joined.end());
    int64_t axis = std::ssize(joined) - std::ssize(next);
    for (const Index &size : next) {
      auto [extent, mismatch] = extents.broadcast(joined[axis], size);
      if (!TracedMachine::isNever(mismatch))
        finishFaultingGroup();
      emit.check(mismatch, FaultKind::ShapeMismatch, [&](Holes &holes) {
        return wording::cannotBroadcast(holes.list(sizes), holes.list(next),
                                        axis);
      });
      joined[axis++] = extent;
    }
    sizes = joined;
  }

  Shape declared = *shapeOf(op->getResult(0).getType());
  if (!llvm::equal(sizes, declared, [](const Index &size, int64_t extent) {
        return extent == kDynamic || literalOf(size) == extent;
      }))
    finishFaultingGroup();
  return layout::declare(emit, sizes, declared);
}

bool Fusion::canAbsorb(const Group &group, const Group &producer,
                       Operation *user) {
  if (group.members.size() + producer.members.size() > kMaxMembers ||
      group.facts.cost + producer.facts.cost > kMaxCost)
    return false;
  if (extents.isSame(group.sizes, producer.sizes))
    return true;
  // The shapes almost surely agree. If they do not, computing an element again
  // for each repeat is still right, as long as it is never stored or checked.
  return looksAlike(group.sizes, producer.sizes) && !producer.facts.canFault &&
         llvm::all_of(producer.members, [&](Operation *member) {
           return llvm::all_of(member->getUses(), [&](OpOperand &use) {
             return use.getOwner() == user || !values.readsElements(use) ||
                    llvm::is_contained(producer.members, use.getOwner());
           });
         });
}

void Fusion::absorb(GroupRef group, GroupRef producer) {
  for (Operation *member : producer->members)
    groupOf[member->getResult(0)] = group;
  group->members.append(producer->members);
  group->facts.canFault |= producer->facts.canFault;
  group->facts.hasRarePath |= producer->facts.hasRarePath;
  group->facts.cost += producer->facts.cost;
  if (faulting == producer)
    faulting = group;
  open.erase(producer);
}

void Fusion::add(Operation *op) {
  Value result = op->getResult(0);
  Indices sizes = resultSizes(op);
  View planned{*elementTypeOf(result.getType()), sizes};
  if (!values.mustCompute(op)) {
    values.define(result, planned);
    return values.release(op);
  }

  bool isLookup = isa<LookupOp>(op);
  if (isLookup)
    finish(op->getOperand(0));
  OperandRange operands = elementOperandsOf(op);
  SmallVector<std::optional<Element>, kMaxArity> literals;
  for (Value operand : operands) {
    const std::optional<Symbol> &uniform = values[operand].uniform;
    literals.push_back(uniform && uniform->isLiteral()
                           ? std::optional(uniform->literal)
                           : std::nullopt);
  }
  OpFacts facts = isLookup ? OpFacts{.cost = kLookupCost}
                           : factsOf(typedOpOf(op), literals);

  if (llvm::all_of(operands, [&](Value operand) {
        return values[operand].uniform || isOneElement(values[operand]);
      })) {
    Symbols elements;
    for (Value operand : operands) {
      finish(operand);
      const View &view = values[operand];
      elements.push_back(
          view.uniform ? *view.uniform
                       : emit.loadIfRunning(view, Indices(view.rank(), 0)));
    }
    if (facts.canFault)
      finishFaultingGroup();
    emitUniform(emit, values, op, sizes, elements);
    return values.release(op);
  }

  auto group = open.insert(open.end(), {sizes, {op}, facts});
  auto join = [&](GroupRef other) {
    if (canAbsorb(*group, *other, op))
      absorb(group, other);
    else
      close(other);
  };
  if (facts.canFault && faulting)
    join(*faulting);
  for (Value operand : operands)
    if (auto producer = groupOf.find(operand);
        producer != groupOf.end() && producer->second != group)
      join(producer->second);
  if (group->facts.canFault)
    faulting = group;
  groupOf[result] = group;
  values.define(result, planned);
}

void Fusion::close(GroupRef group) {
  if (faulting == group)
    faulting.reset();
  llvm::sort(group->members,
             [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });
  Location location = emit.getLoc();
  emitGroup(emit, values, extents, *group);
  for (Operation *member : group->members) {
    groupOf.erase(member->getResult(0));
    values.release(member);
  }
  open.erase(group);
  emit.freeDeadBuffers();
  emit.setLoc(location);
}

void Fusion::finish(Value value) {
  if (auto group = groupOf.find(value); group != groupOf.end())
    close(group->second);
}

void Fusion::finishFaultingGroup() {
  if (faulting)
    close(*faulting);
}

void Fusion::finishAll() {
  while (!open.empty())
    close(open.begin());
}

} // namespace pleat
