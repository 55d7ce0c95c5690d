#include "eval/partial/Interpreter.h"

#include "eval/graph/Work.h"
#include "eval/kernels/FloatMode.h"
#include "eval/partial/Decide.h"
#include "pleat/Interrupt.h"
#include "pleat/Limits.h"
#include "semantics/Errors.h"

#include <algorithm>

namespace pleat {
namespace {

// What things cost, such that a step takes about as long whatever it is for.
constexpr int64_t kStepsPerTensorOp = 16;
constexpr int64_t kStepsPerReading = 512;
constexpr int64_t kWorkPerStep = 256;
constexpr int64_t kSlotsPerStep = 16;
constexpr int64_t kCollectedBytesPerStep = 32;

/// An op gets this many steps even when the budget is spent. So an endless loop
/// does not keep the short ones after it from folding.
constexpr int64_t kLeastSteps = 4096;

absl::Status blocked() { return errorStatus(Cause::Blocked, kDependsOnLeft); }
absl::Status pastLimits() { return errorStatus(Cause::Declined, kPastLimits); }

absl::Status needsConstants() {
  return unsupported("its operands are not constant");
}

} // namespace

int64_t Interpreter::stepsTaken() const {
  int64_t evaluated = (values.evaluator.work - workAtStart) / kWorkPerStep;
  return steps + std::max(evaluated, deferredSteps);
}

/// A call's tensors are evaluated only after the run. The program's size bounds
/// that work only until a routine is called again.
void Interpreter::noteDeferredWork(NodeId first) {
  if (!frames.back().isRepeat)
    return;
  for (NodeId id = first; id < graph.size(); ++id)
    if (graph[id].isPending())
      deferredSteps += workOf(graph, graph[id]) / kWorkPerStep;
}

absl::Status Interpreter::spend(int64_t count) {
  steps += count;
  if (isInterrupted())
    return errorStatus(Cause::Declined, "folding was interrupted");
  if (stepsTaken() <= stepLimit)
    return absl::OkStatus();
  std::string reason = fmt::format("it takes more than max-steps, which is {}",
                                   options.maxSteps);
  if (stepLimit < options.maxSteps)
    reason = fmt::format("it takes more than the ops before it have left of "
                         "max-steps, which is {}",
                         options.maxSteps);
  return errorStatus(Cause::Declined, reason);
}

void Interpreter::enter(const Routine &routine,
                        std::shared_ptr<const Routine> owner) {
  size_t first = slots.size();
  frames.push_back(
      {&routine, std::move(owner), 0, first, graph.size(), graph.size()});
  slots.insert(slots.end(), routine.slots.begin(), routine.slots.end());
  std::ranges::copy(operands, slots.begin() + first);
}

absl::StatusOr<PartialValues>
Interpreter::run(const Routine &routine,
                 std::span<const PartialValue> arguments) {
  DefaultFloatMode mode;
  notices.clear();
  noticed.clear();
  loaded.clear();
  called.clear();
  steps = 0;
  deferredSteps = 0;
  stepLimit = std::max(stepsLeft, std::min(options.maxSteps, kLeastSteps));
  workAtStart = values.evaluator.work;
  values.evaluator.firstCounted = graph.size();
  elementLimit = std::max(kMaxIntermediateElements, 4 * graph.largestStored);
  operands.assign(arguments.begin(), arguments.end());
  enter(routine, nullptr);

  absl::Status status;
  while (status.ok() && !frames.empty()) {
    Frame &frame = frames.back();
    const Instruction &current = frame.routine->code[frame.next++];
    // Most steps of a long loop are ops on scalars.
    const auto *compute = std::get_if<instruction::Compute>(&current.action);
    if (compute && computeScalar(*compute, current))
      continue;
    graph.origin = lastOrigin = current.origin;
    readOperands(current);
    status =
        std::visit([&](const auto &action) { return execute(action, current); },
                   current.action);
  }
  if (routine.hasControlFlow)
    stepsLeft -= std::min(stepsLeft, stepsTaken());
  frames.clear();
  slots.clear();
  PLEAT_TRY(status);
  return operands;
}

void Interpreter::readOperands(const Instruction &current) {
  operands.resize(current.operands.size());
  for (size_t i = 0; i < operands.size(); ++i)
    operands[i] = slot(current.operands[i]);
}

absl::Status Interpreter::assign(const Instruction &current,
                                 std::span<const PartialValue> results) {
  for (size_t i = 0; i < results.size(); ++i) {
    if (values.hasFailed(results[i]))
      return blocked();
    slot(current.results[i]) = results[i];
  }
  return absl::OkStatus();
}

/// False if the op is not on scalars, or if there is something to report.
bool Interpreter::computeScalar(const instruction::Compute &compute,
                                const Instruction &current) {
  const auto *op = std::get_if<Elementwise>(&compute.op.definition);
  if (!op || (compute.op.declared && !compute.op.declared->empty()))
    return false;
  std::array<Element, kMaxArity> elements;
  size_t arity = current.operands.size();
  for (size_t i = 0; i < arity; ++i) {
    PartialValue operand = slot(current.operands[i]);
    if (!operand.isScalar())
      return false;
    elements[i] = operand.scalar();
  }
  if (!compute.prepared)
    compute.prepared = std::make_unique<PreparedOp>(op->op);
  ScalarResult result = (*compute.prepared)({elements.data(), arity});
  if (result.fault || (result.becameNonFinite && !compute.hasWarned)) {
    compute.hasWarned = true;
    if (op->wrapsAfterWarning)
      *compute.prepared = PreparedOp(op->wrapping());
    return false;
  }
  slot(current.results.front()) = PartialValue::of(result.value);
  steps += result.tookRarePath ? kWorkPerRareElement / kWorkPerStep : 1;
  return true;
}

absl::Status Interpreter::execute(const instruction::Compute &compute,
                                  const Instruction &current) {
  if (!options.foldDequantize && values.dequantizesWeight(compute.op, operands))
    return errorStatus(Cause::Declined, kDequantizes);
  steps += kStepsPerTensorOp;
  NodeId first = graph.size();
  PLEAT_TRY_ASSIGN(PartialValue result, values.apply(compute.op, operands));
  noteDeferredWork(first);
  return assign(current, {&result, 1});
}

absl::Status Interpreter::execute(const instruction::Load &load,
                                  const Instruction &current) {
  if (load.key && !load.value.splat)
    loaded.try_emplace(load.key, load.value);
  steps += kStepsPerTensorOp / 2;
  PartialValue result = values.constant(load.value);
  return assign(current, {&result, 1});
}

absl::Status Interpreter::execute(const instruction::Require &rule,
                                  const Instruction &) {
  PartialValue isBroken = operands.front();
  if (isBroken.isScalar() && isBroken.bits != 0)
    return errorStatus(Cause::BrokenPrecondition, rule.message);
  if (!isBroken.isNode())
    return absl::OkStatus();
  NodeId node = graph.precondition(isBroken.index, rule.message);
  values.evaluator.evaluateCheapNodes();
  return graph[node].hasFailed() ? blocked() : absl::OkStatus();
}

absl::Status Interpreter::execute(const instruction::CallKernel &kernel,
                                  const Instruction &current) {
  if (!std::ranges::all_of(operands, &PartialValue::isConstant))
    return needsConstants();
  steps += kStepsPerTensorOp * std::ssize(current.results);
  NodeId first = graph.size();
  PLEAT_TRY_ASSIGN(PartialValues results,
                   applyCustomCall(values, *kernel.call, operands, options));
  noteDeferredWork(first);
  return assign(current, results);
}

absl::Status Interpreter::execute(const instruction::Call &call,
                                  const Instruction &current) {
  if (!std::ranges::all_of(operands, &PartialValue::isConstant))
    return needsConstants();
  // Compiled code faults there, so such a call must not get a value.
  if (std::ssize(frames) > kMaxRecursionDepth)
    return errorStatus(
        Cause::Declined,
        fmt::format(
            "its calls are too deep or too many to follow: {} are under way",
            kMaxRecursionDepth));
  Callee &callee = *call.callee;
  if (!callee.isReadFor(values, operands)) {
    // The first reading takes no longer than parsing did.
    steps += callee.routine ? kStepsPerReading : 0;
    PLEAT_TRY(callee.read(values, operands, current.origin));
  }
  PLEAT_TRY(spend(1 + std::ssize(callee.routine->slots) / kSlotsPerStep));
  enter(*callee.routine, callee.routine);
  frames.back().isRepeat = !called.insert(&callee).second;
  return absl::OkStatus();
}

absl::Status Interpreter::execute(const instruction::Return &,
                                  const Instruction &) {
  slots.resize(frames.back().firstSlot);
  frames.pop_back();
  if (frames.empty())
    return absl::OkStatus();
  const Frame &caller = frames.back();
  const Instruction &call = caller.routine->code[caller.next - 1];
  if (operands.size() != call.results.size())
    return invalid("it gives {} results, not {}", operands.size(),
                   call.results.size());
  return assign(call, operands);
}

absl::Status Interpreter::execute(const instruction::Jump &jump,
                                  const Instruction &current) {
  for (size_t i = 0; i < operands.size(); ++i)
    slot(current.results[i]) = operands[i];
  Frame &frame = frames.back();
  uint32_t target = frame.routine->labels[jump.label];
  bool isBackwards = target < frame.next;
  frame.next = target;
  if (!isBackwards)
    return absl::OkStatus();
  if (graph.size() != frame.settledSize)
    PLEAT_TRY(finishTrip());
  return spend(1);
}

absl::Status Interpreter::execute(const instruction::Switch &choice,
                                  const Instruction &) {
  PartialValue selector = operands.front();
  if (!selector.isConstant())
    return needsConstants();
  if (selector.isNode() && graph[selector.index].count != 1)
    return shapeMismatch(
        "a condition must have one element, but has the shape {}",
        wording::list(graph[selector.index].shape));
  if (!values.force(selector))
    return blocked();
  Element value =
      selector.isScalar() ? selector.scalar() : graph[selector.index].at(0);
  auto match = std::ranges::find(choice.cases, value.toIndex());
  Frame &frame = frames.back();
  frame.next =
      frame.routine->labels[choice.labels[match - choice.cases.begin()]];
  return absl::OkStatus();
}

absl::Status Interpreter::execute(const instruction::Collect &collect,
                                  const Instruction &) {
  if (!operands.front().isConstant())
    return needsConstants();
  List &list = frames.back().lists[collect.list];
  Shape shape = toShape(*values.shapeOf(operands.front()));
  if (list.length == 0)
    list = {operands.front().type, shape};
  if (shape != list.shape || operands.front().type != list.type)
    return shapeMismatch(
        "a loop gives {} on one trip, and {} on another",
        OperandType{list.type, true, list.shape}.toString(),
        OperandType{operands.front().type, true, shape}.toString());
  ++list.length;
  bool isTooLarge = *elementCount(shape) > elementLimit / list.length;
  // The joined tensor has one more axis.
  if (isTooLarge || std::ssize(shape) == kMaxRank)
    return pastLimits();
  if (!values.force(operands.front()))
    return blocked();
  Constant tensor = values.valueOf(operands.front());
  for (int64_t i = 0; tensor.splat && i < tensor.count(); ++i)
    list.bytes.append(tensor.splat->bytes());
  if (tensor.data)
    list.bytes.append(static_cast<const char *>(tensor.data), tensor.bytes());
  steps += 1 + tensor.bytes() / kCollectedBytesPerStep;
  return absl::OkStatus();
}

absl::Status Interpreter::execute(const instruction::TakeCollected &take,
                                  const Instruction &current) {
  List list = std::exchange(frames.back().lists[take.list], List());
  if (list.length == 0)
    return errorStatus(Cause::Declined,
                       "it makes no trip, so the shape of what "
                       "it collects is not known");
  list.shape.insert(list.shape.begin(), list.length);
  auto bytes = std::make_shared<std::string>(std::move(list.bytes));
  PartialValue result =
      values.constant({list.type, list.shape, {}, bytes->data(), bytes});
  graph[result.index].isResult = true;
  return assign(current, {&result, 1});
}

absl::Status Interpreter::execute(const instruction::GiveUp &stop,
                                  const Instruction &) {
  return stop.reason;
}

void Interpreter::discardNodes(NodeId first) {
  const auto &findings = values.evaluator.findings;
  for (auto entry = findings.lower_bound(first); entry != findings.end();
       ++entry) {
    const auto &[id, finding] = *entry;
    if (noticed.emplace(graph[id].origin, finding.kind).second)
      notices.push_back({finding.kind, finding.fault, graph[id].origin,
                         finding.describe(graph[id].shape)});
  }
  values.evaluator.truncate(first);
}

/// Of the slots that hold the frame's own nodes, clears those that the next
/// trip does not read, and returns the others.
std::vector<Slot> Interpreter::clearDeadSlots() {
  const Frame &frame = frames.back();
  std::vector<Slot> live;
  for (Slot i = 0; i < frame.routine->slots.size(); ++i) {
    if (!slot(i).isNode() || slot(i).index < frame.firstNode)
      continue;
    if (frame.routine->isLiveAt(i, frame.next))
      live.push_back(i);
    else
      slot(i) = {};
  }
  return live;
}

/// Stores the tensors in the `live` slots, and checks all of the frame's nodes.
absl::Status Interpreter::evaluateTrip(std::span<const Slot> live) {
  NodeId first = frames.back().firstNode;
  std::vector<NodeId> targets;
  targets.reserve(live.size());
  for (Slot i : live)
    targets.push_back(slot(i).index);

  std::vector<NodeId> checks;
  for (NodeId id = first; id < graph.size(); ++id) {
    checks.push_back(id);
    // What comes from outside is stored, or each trip would compute it again.
    for (NodeId operand : graph[id].operands) {
      while (operand < first && graph[operand].isPending() &&
             graph[operand].as<ViewNode>())
        operand = graph[operand].operands.front();
      if (operand < first && graph[operand].isPending())
        targets.push_back(operand);
    }
  }

  auto isTooLarge = [&](NodeId id) {
    return graph[id].isPending() && graph[id].count > elementLimit;
  };
  if (std::ranges::any_of(targets, isTooLarge))
    return pastLimits();
  bool succeeded = values.evaluator.evaluate(
      {.targets = targets, .checks = checks, .firstDisposable = first});
  return succeeded ? absl::OkStatus() : blocked();
}

/// Replaces all of the frame's nodes by constants for those that are live.
absl::Status Interpreter::finishTrip() {
  Frame &frame = frames.back();
  std::vector<Slot> live = clearDeadSlots();
  PLEAT_TRY(evaluateTrip(live));

  std::map<NodeId, Node> kept;
  for (Slot i : live)
    kept.try_emplace(slot(i).index, graph[slot(i).index]);
  discardNodes(frame.firstNode);
  std::map<NodeId, PartialValue> replacements;
  for (auto &[id, node] : kept)
    replacements[id] = values.ofNode(graph.readmit(std::move(node)));
  for (Slot i : live)
    slot(i) = replacements.at(slot(i).index);
  frame.settledSize = graph.size();
  steps += std::ssize(frame.routine->slots) / kSlotsPerStep;
  return absl::OkStatus();
}

} // namespace pleat
