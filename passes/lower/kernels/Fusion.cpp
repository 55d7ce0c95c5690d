#include "passes/lower/kernels/Fusion.h"

#include "semantics/shapes/ShapeRules.h"

using namespace mlir;

namespace pleat {
namespace {

/// LLVM's time on one loop grows faster than the loop does. These keep the
/// whole compile linear in the number of ops.
constexpr size_t kMaxMembers = 128;
constexpr int kMaxCost = 2000;

constexpr int kLookupCost = 16;

/// Whether two shapes differ only in what their `?` turn out to be.
bool looksAlike(const Indices &a, const Indices &b) {
  return llvm::equal(a, b, [](const Index &x, const Index &y) {
    return literalOf(x) == literalOf(y);
  });
}

} // namespace

bool Fusion::add(Operation *op) {
  if (!isa<ElementwiseOp, LookupOp>(op))
    return !cx.target.isDevice() && addStructured(op);
  addPointwise(op);
  return true;
}

Indices Fusion::resultSizes(Operation *op) {
  auto finishEarlierFaults = [&] { finishFaultingGroup(); };
  cx.status.beforeNextCheck = finishEarlierFaults;
  auto proved = cx.status.skipChecksIf(!cx.proofs.mayFaultOnShapes(op));
  Indices sizes;
  for (Value operand : elementOperandsOf(op)) {
    // Finishing a group moves the views.
    Indices next = values[operand].sizes;
    cx.equalExtents.noteSizes(operand, next);
    sizes = broadcastShapes(cx.status, sizes, next);
  }
  sizes = *meetShapes(cx.status, sizes, *shapeOf(op->getResult(0).getType()));
  cx.status.beforeNextCheck = nullptr;
  for (OpOperand &use :
       op->getOpOperands().take_back(elementOperandsOf(op).size()))
    cx.equalExtents.noteBroadcast(use, values[use.get()].sizes, sizes);
  return sizes;
}

OpFacts Fusion::factsOf(Operation *op) {
  if (isa<LookupOp>(op))
    return {.cost = kLookupCost};
  SmallVector<std::optional<Element>, kMaxArity> literals;
  for (Value operand : op->getOperands()) {
    const std::optional<Symbol> &uniform = values[operand].uniform;
    literals.push_back(uniform && uniform->isLiteral()
                           ? std::optional(uniform->literal)
                           : std::nullopt);
  }
  OpFacts facts = pleat::factsOf(typedOpOf(op), literals);
  facts.canFault &= !cx.proofs.elementFaultsOf(op).isEmpty();
  return facts;
}

/// For an op whose operands are each one value for all elements.
void Fusion::emitAsScalar(Operation *op, const Indices &sizes, bool canFault) {
  Kernel kernel{.steps = {pointwiseStep(cx, op)}};
  Symbols inputs;
  for (Value operand : elementOperandsOf(op)) {
    finish(operand);
    const View &view = values[operand];
    kernel.steps.front().operands.push_back(inputs.size());
    inputs.push_back(
        view.uniform ? *view.uniform
                     : cx.memory.loadIfRunning(view, Indices(view.rank(), 0)));
  }
  if (canFault)
    finishFaultingGroup();
  auto checkFaults = [&](const Kernel::Step &step, const Symbols &operands,
                         const TracedMachine &machine) {
    for (const auto &fault : machine.faults)
      cx.status.check(
          fault.holds & !isEmpty(sizes), fault.kind, [&](Holes &holes) {
            return describeFault(holes, fault.kind,
                                 std::get<TypedOp>(step.action), operands,
                                 Indices(sizes.size(), 0));
          });
  };
  auto compute = [&] {
    return Symbols{
        kernel.trace(cx.emit, inputs, RarePaths::Take, checkFaults).back()};
  };
  Value result = op->getResult(0);
  // A table is in memory, which may be missing after a fault.
  Symbols element =
      isa<LookupOp>(op)
          ? cx.status.ifRunning(*elementTypeOf(result.getType()), compute)
          : compute();
  values.define(result, View::of(element.front(), sizes));
}

bool Fusion::canAbsorb(const Group &group, const Group &producer) {
  const Group::Member &user = group.members.front();
  if (group.members.size() + producer.members.size() > kMaxMembers ||
      group.facts.cost + producer.facts.cost > kMaxCost)
    return false;
  if (cx.target.isDevice() &&
      group.facts.callsLibrary != producer.facts.callsLibrary)
    return false;
  if (!group.isPointwise() || !producer.isPointwise())
    return canAbsorbWithRows(group, producer, user);
  if (cx.status.isSame(group.sizes, producer.sizes))
    return true;
  // The shapes almost surely agree. If they do not, computing an element again
  // for each repeat is still right, as long as it is never stored or checked.
  return looksAlike(group.sizes, producer.sizes) && !producer.facts.canFault &&
         llvm::all_of(producer.members, [&](const Group::Member &member) {
           return llvm::all_of(member.op->getUses(), [&](OpOperand &use) {
             return use.getOwner() == user.op || !values.readsElements(use) ||
                    producer.find(use.getOwner());
           });
         });
}

void Fusion::absorb(GroupRef group, GroupRef producer) {
  for (const Group::Member &member : producer->members)
    groupOf[member.op->getResult(0)] = group;
  if (producer->rowAxes)
    group->rowAxes = producer->rowAxes;
  group->members.append(producer->members);
  group->facts.canFault |= producer->facts.canFault;
  group->facts.hasRarePath |= producer->facts.hasRarePath;
  group->facts.cost += producer->facts.cost;
  if (faulting == producer)
    faulting = group;
  open.erase(producer);
}

void Fusion::addPointwise(Operation *op) {
  Value result = op->getResult(0);
  Indices sizes = resultSizes(op);
  View planned{*elementTypeOf(result.getType()), sizes};
  if (!values.mustCompute(op)) {
    values.define(result, planned);
    return values.release(op);
  }

  if (auto lookup = dyn_cast<LookupOp>(op))
    finish(lookup.getTable());
  OperandRange operands = elementOperandsOf(op);
  OpFacts facts = factsOf(op);
  if (llvm::all_of(operands, [&](Value operand) {
        return values[operand].uniform || values[operand].isOneElement();
      })) {
    emitAsScalar(op, sizes, facts.canFault);
    return values.release(op);
  }

  Group alone{sizes, {{op}}, facts};
  if (!facts.canFault)
    placeAmongRows(alone);
  start(std::move(alone), operands);
  values.define(result, planned);
}

void Fusion::start(Group alone, ValueRange operands) {
  auto group = open.insert(open.end(), std::move(alone));
  Value result = group->members.front().op->getResult(0);
  auto join = [&](GroupRef other) {
    if (canAbsorb(*group, *other))
      absorb(group, other);
    else
      close(other);
  };
  if (group->facts.canFault && faulting)
    join(*faulting);
  for (Value operand : operands)
    if (auto producer = groupOf.find(operand);
        producer != groupOf.end() && producer->second != group)
      join(producer->second);
  if (group->facts.canFault)
    faulting = group;
  // The group whose rows it took may not have fitted. It is then on its own.
  if (group->rowAxes && group->countRowOps() == 0)
    leaveRows(*group);
  groupOf[result] = group;
}

void Fusion::close(GroupRef group) {
  if (faulting == group)
    faulting.reset();
  llvm::sort(group->members,
             [](const Group::Member &a, const Group::Member &b) {
               return a.op->isBeforeInBlock(b.op);
             });
  Location location = cx.emit.getLoc();
  emitGroup(cx, *group);
  for (const Group::Member &member : group->members) {
    groupOf.erase(member.op->getResult(0));
    values.release(member.op);
  }
  open.erase(group);
  cx.memory.freeDeadBuffers();
  cx.emit.setLoc(location);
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
