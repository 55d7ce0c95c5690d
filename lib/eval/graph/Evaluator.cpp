#include "eval/graph/Evaluator.h"

#include "eval/CustomKernel.h"
#include "eval/Memory.h"
#include "eval/graph/Work.h"
#include "eval/kernels/FloatMode.h"
#include "eval/plan/InPlace.h"
#include "eval/plan/RunCustom.h"
#include "eval/plan/RunGather.h"
#include "eval/plan/RunRows.h"
#include "eval/plan/RunSlices.h"
#include "eval/plan/RunStage.h"
#include "eval/plan/RunSweep.h"
#include "eval/plan/Stages.h"
#include "pleat/Interrupt.h"

namespace pleat {
namespace {

using MaybeOutcome = std::optional<ElementOutcome>;

/// The one value of all of a node's elements, if that follows from its known
/// operands without reading any tensor.
MaybeOutcome evaluateAsSplat(const Graph &graph, NodeId id) {
  const Node &node = graph[id];
  if (node.count == 0 || node.operands.empty())
    return std::nullopt;
  const Node &first = graph[node.operands[0]];
  auto ofElementwise = [&](const Elementwise &op) -> MaybeOutcome {
    absl::InlinedVector<Element, kMaxArity> values;
    for (NodeId operand : node.operands) {
      if (!graph[operand].splat)
        return std::nullopt;
      values.push_back(*graph[operand].splat);
    }
    DefaultFloatMode mode;
    return evaluateElement(op, values);
  };
  auto ofView = [&](const ViewNode &view) -> MaybeOutcome {
    if (!first.splat && node.count > 1)
      return std::nullopt;
    return ElementOutcome{first.at(view.access.offset)};
  };
  auto ofAssembly = [&](const AssemblyNode &) -> MaybeOutcome {
    std::optional<Element> common;
    for (NodeId operand : node.operands) {
      const Node &piece = graph[operand];
      if (piece.count == 0)
        continue;
      if (!piece.splat || (common && common != piece.splat))
        return std::nullopt;
      common = piece.splat;
    }
    return ElementOutcome{*common};
  };
  auto ofGather = [&](const GatherNode &) -> MaybeOutcome {
    if (!first.splat)
      return std::nullopt;
    return ElementOutcome{*first.splat, checkGather(graph, id)};
  };
  auto ofPrecondition = [&](const PreconditionNode &rule) -> MaybeOutcome {
    if (!first.splat)
      return std::nullopt;
    ElementOutcome outcome{*first.splat};
    if (first.splat->as<bool>())
      outcome.finding = {Finding::Kind::BrokenPrecondition, {}, rule.message};
    return outcome;
  };
  auto ofRows = [&] { return evaluateRowsOfSplats(graph, id); };
  return std::visit(
      Overloaded{ofElementwise, ofView, ofAssembly, ofGather, ofPrecondition,
                 [&](const RowNode &) { return ofRows(); },
                 [&](const MatmulNode &) { return ofRows(); },
                 [](const GatherSlicesNode &) { return MaybeOutcome(); },
                 [](const ScatterNode &) { return MaybeOutcome(); },
                 [](const ConstantNode &) { return MaybeOutcome(); },
                 [](const IotaNode &) { return MaybeOutcome(); },
                 [](const CustomNode &) { return MaybeOutcome(); }},
      node.payload);
}

/// An input is missing if its allocation failed.
bool hasInputs(const Graph &graph, std::span<const Task> stage) {
  auto isAtHand = [&](NodeId id) {
    const Node &input = graph[id];
    return input.isKnown() || input.data ||
           (input.as<IotaNode>() && !input.hasFailed()) ||
           std::ranges::count(stage, id, &Task::node) != 0;
  };
  return std::ranges::all_of(stage, [&](const Task &task) {
    return std::ranges::all_of(inputsOf(graph, task), isAtHand);
  });
}

} // namespace

/// A node keeps one finding. The kind that says most wins, and then the first
/// element.
void Evaluator::note(Finding finding) {
  if (finding.isFailure())
    graph[finding.node].state = NodeState::Faulted;
  auto [entry, isNew] = findings.try_emplace(finding.node, finding);
  const Finding &known = entry->second;
  bool saysMore = std::pair(finding.kind, finding.position) <
                  std::pair(known.kind, known.position);
  if (!isNew && saysMore)
    entry->second = std::move(finding);
}

void Evaluator::blockIfOperandFailed(NodeId id) {
  Node &node = graph[id];
  auto hasFailed = [&](NodeId operand) { return graph[operand].hasFailed(); };
  if (!node.isKnown() && std::ranges::any_of(node.operands, hasFailed)) {
    node.state = NodeState::Blocked;
    findings.erase(id);
  }
}

void Evaluator::findSplat(NodeId id) {
  Node &node = graph[id];
  if (!node.data || node.count == 0 || (!options.findsSplats && node.count > 1))
    return;
  // The elements are all equal if the data equals itself, shifted by one.
  int64_t width = byteWidth(node.type);
  const char *bytes = static_cast<const char *>(node.data);
  if (std::memcmp(bytes, bytes + width, node.denseBytes() - width) != 0)
    return;
  node.splat = node.at(0);
  node.dropData();
}

void Evaluator::truncate(NodeId first) {
  graph.truncate(first);
  findings.erase(findings.lower_bound(first), findings.end());
  nextNewNode = std::min(nextNewNode, first);
}

bool Evaluator::evaluateWithoutPlan(NodeId id) {
  Node &node = graph[id];
  MaybeOutcome outcome = evaluateAsSplat(graph, id);
  if (outcome) {
    node.splat = outcome->value;
    // One row was spelled out and worked through.
    if (node.worksOnRows() && node.count > 0 && id >= firstCounted)
      work += workOnRows(graph, node, /*elements=*/1);
  } else if (options.sharesReshapes && graph.isReshape(node)) {
    node.data = graph[node.operands[0]].data;
    node.storage = graph[node.operands[0]].storage;
  } else {
    return false;
  }
  node.state = NodeState::Known;
  if (outcome && outcome->finding) {
    outcome->finding->node = id;
    note(*std::move(outcome->finding));
  }
  return true;
}

void Evaluator::evaluateCheapNodes() {
  auto isKnown = [&](NodeId operand) { return graph[operand].isKnown(); };
  for (; nextNewNode < graph.size(); ++nextNewNode) {
    NodeId id = nextNewNode;
    const Node &node = graph[id];
    blockIfOperandFailed(id);
    if (!node.isPending() || !std::ranges::all_of(node.operands, isKnown))
      continue;
    if (!evaluateWithoutPlan(id) && node.count <= kMaxRank)
      evaluate(id);
  }
}

/// Returns whether the work on the task counts.
bool Evaluator::startTask(Task &task) {
  Node &node = graph[task.node];
  task.hasRun = true;
  bool isCounted = task.node >= firstCounted || node.wasComputed;
  node.wasComputed = true;
  if (isCounted)
    work += workOf(graph, task);
  return isCounted;
}

/// Gives a node `storage` to be filled, or else new memory. Returns false if
/// there is none.
bool Evaluator::provideStorage(Node &node, std::shared_ptr<void> storage) {
  node.storage =
      storage ? std::move(storage) : allocateShared(node.denseBytes());
  node.data = node.storage.get();
  node.ownsData = true;
  if (!node.data)
    node.state = NodeState::Refused;
  return node.data != nullptr;
}

void Evaluator::noteSweep(SweepOutcome outcome, bool isCounted) {
  if (isCounted)
    work += kWorkPerRareElement * outcome.rareElements +
            kWorkPerBlock * outcome.blocks;
  for (Finding &finding : outcome.findings)
    note(std::move(finding));
}

void Evaluator::runIndexed(NodeId id) {
  Node &node = graph[id];
  void *output = node.storage.get();
  std::optional<Finding> finding;
  if (node.as<ScatterNode>()) {
    finding = runScatter(graph, id, output);
  } else if (node.as<GatherSlicesNode>()) {
    finding = runGatherSlices(graph, id, output, options.workers);
  } else {
    finding = checkGather(graph, id);
    if (!finding)
      runGather(graph, id, output, options.workers);
  }
  if (!finding)
    return;
  // Later sweeps still run, to find the faults that are independent of it.
  if (finding->isFailure())
    std::memset(output, 0, node.denseBytes());
  note(std::move(*finding));
}

/// Fills `storage`, or else new memory if the task stores its node.
void Evaluator::runTask(Task &task, std::shared_ptr<void> storage) {
  Node &node = graph[task.node];
  bool isCounted = startTask(task);
  if (node.as<CustomNode>()) {
    if (node.hasFailed())
      return;
    if (std::optional<Finding> finding = runCustom(graph, task.node))
      note(std::move(*finding));
    return;
  }
  if (task.stores && !provideStorage(node, std::move(storage)))
    return;
  void *output = task.stores ? node.storage.get() : nullptr;
  for (Sweep &sweep : task.sweeps)
    noteSweep(runSweep(graph, std::move(sweep), output, options.workers),
              isCounted);
  if (node.usesIndices() && !graph.isIdle(node))
    runIndexed(task.node);
}

/// Returns whether there was memory for it. If not, nothing has been written.
bool Evaluator::runInBands(std::span<Task> stage) {
  bool isCounted = false;
  for (Task &task : stage) {
    isCounted |= startTask(task);
    if (task.overwrites)
      graph[task.node].data = graph[*task.overwrites].data;
    else if (!task.isHeldInBands() &&
             !provideStorage(graph[task.node], nullptr))
      return false;
  }
  std::optional<SweepOutcome> outcome = runStage(graph, stage, options.workers);
  if (!outcome)
    return false;
  noteSweep(*std::move(outcome), isCounted);
  return true;
}

/// For a stage that did not finish. None of its tasks has a value, so none may
/// keep its memory.
void Evaluator::refuse(std::span<const Task> stage) {
  for (const Task &task : stage)
    graph[task.node].state = NodeState::Refused;
}

/// `dying` is the data that nothing needs after this stage.
void Evaluator::runTasksOfStage(std::span<Task> stage,
                                std::span<const NodeId> dying,
                                const ReusableBuffers *reusable) {
  Task &task = stage.back();
  Node &node = graph[task.node];
  auto takeInput = [&] { return reusable->at(*task.overwrites)(); };
  if (graph.isIdle(node))
    return runTask(task, nullptr);
  if (!hasInputs(graph, stage))
    return;
  if (stage.size() == 1 && !node.worksOnRows()) {
    runTask(task, task.overwrites ? takeInput()
                                  : takeBaseOfUpdate(graph, task, dying));
  } else if (!runInBands(stage)) {
    return refuse(stage);
  } else if (task.overwrites) {
    provideStorage(node, takeInput());
  }
  if (task.overwrites)
    graph[*task.overwrites].data = nullptr;
}

bool Evaluator::anyFailed(const Plan &plan) const {
  return std::ranges::any_of(plan.visited,
                             [&](NodeId id) { return graph[id].hasFailed(); });
}

void Evaluator::runPlan(Plan &plan, const EvaluationRequest &request) {
  Lifetimes lifetimes(graph, plan, request);
  auto unchecked = plan.visited.begin();
  bool isSureToSucceed = false;
  size_t next = 0;
  for (std::span stage : stagesOf(plan.tasks)) {
    const Task &task = stage.back();
    size_t first = std::exchange(next, next + stage.size());
    // After a failure, some op stays that may need the reusable buffer.
    if (task.overwrites && !isSureToSucceed && anyFailed(plan))
      return;
    isSureToSucceed |= task.overwrites.has_value();
    // A kernel must not see the stand-in values that follow a fault.
    if (graph[task.node].as<CustomNode>())
      while (unchecked != plan.visited.end() && *unchecked <= task.node)
        blockIfOperandFailed(*unchecked++);

    runTasksOfStage(stage, lifetimes.dyingAfter(next - 1), request.reusable);
    // The stage may have been cut short.
    if (isInterrupted())
      return refuse(stage);
    for (size_t done = first; done < next; ++done) {
      for (NodeId input : lifetimes.inputsOf(done))
        if (options.afterReading && graph[input].isKnown())
          options.afterReading(graph[input]);
      for (NodeId dying : lifetimes.dyingAfter(done))
        graph[dying].dropData();
    }
  }
}

bool Evaluator::evaluate(const EvaluationRequest &request) {
  for (NodeId target : request.targets)
    if (graph[target].isPending())
      graph.largestStored = std::max(graph.largestStored, graph[target].count);
  Plan plan = makePlan(graph, request.targets, request.checks);
  for (NodeId id : plan.refused)
    graph[id].state = NodeState::Refused;
  if (plan.refused.empty()) {
    if (request.reusable)
      reuseBuffers(graph, plan, *request.reusable);
    runPlan(plan, request);
  }

  bool succeeded = !anyFailed(plan);
  if (succeeded) {
    for (NodeId id : plan.visited)
      graph[id].isChecked = true;
  } else {
    for (NodeId id = plan.visited.front(); id < graph.size(); ++id)
      blockIfOperandFailed(id);
  }

  for (const Task &task : plan.tasks) {
    Node &node = graph[task.node];
    if (!task.isKept || !task.hasRun || node.hasFailed()) {
      node.dropData();
      continue;
    }
    node.state = NodeState::Known;
    // A loop would compare the whole of its buffer on every trip.
    if (!request.firstDisposable || node.count <= kMaxRank)
      findSplat(task.node);
  }
  return succeeded;
}

} // namespace pleat
