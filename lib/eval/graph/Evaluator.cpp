#include "eval/graph/Evaluator.h"

#include "eval/CustomKernel.h"
#include "eval/Memory.h"
#include "eval/graph/Work.h"
#include "eval/kernels/FloatMode.h"
#include "eval/plan/InPlace.h"
#include "eval/plan/RunCustom.h"
#include "eval/plan/RunGather.h"
#include "eval/plan/RunSweep.h"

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
  return std::visit(
      Overloaded{ofElementwise, ofView, ofAssembly, ofGather, ofPrecondition,
                 [](const ConstantNode &) { return MaybeOutcome(); },
                 [](const IotaNode &) { return MaybeOutcome(); },
                 [](const CustomNode &) { return MaybeOutcome(); }},
      node.payload);
}

/// An input is missing if its allocation failed.
bool hasInputs(const Graph &graph, std::span<const NodeId> inputs) {
  return std::ranges::all_of(inputs, [&](NodeId id) {
    const Node &input = graph[id];
    return input.isKnown() || input.data ||
           (input.as<IotaNode>() && !input.hasFailed());
  });
}

} // namespace

void Evaluator::note(Finding finding) {
  if (finding.isFailure())
    graph[finding.node].state = NodeState::Faulted;
  auto [entry, isNew] = findings.try_emplace(finding.node, finding);
  const Finding &known = entry->second;
  if (!isNew && std::pair(finding.kind, finding.position) <
                    std::pair(known.kind, known.position))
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

/// Fills `storage`, or else new memory if the task stores its node.
void Evaluator::run(Task &task, std::shared_ptr<void> storage) {
  Node &node = graph[task.node];
  task.hasRun = true;
  bool isCounted = task.node >= firstCounted || node.wasComputed;
  node.wasComputed = true;
  if (isCounted)
    work += workOf(graph, task);
  if (node.as<CustomNode>()) {
    if (node.hasFailed())
      return;
    if (std::optional<Finding> finding = runCustom(graph, task.node))
      note(std::move(*finding));
    return;
  }
  if (task.stores && !storage)
    storage = allocateShared(node.denseBytes());
  if (task.stores && !storage) {
    node.state = NodeState::Refused;
    return;
  }
  if (node.as<GatherNode>() && node.count > 0) {
    if (std::optional<Finding> finding = checkGather(graph, task.node)) {
      note(std::move(*finding));
      // Later sweeps still run, to find the faults that are independent of it.
      std::memset(storage.get(), 0, node.denseBytes());
    } else {
      runGather(graph, task.node, storage.get(), options.workers);
    }
  }
  for (Sweep &sweep : task.sweeps) {
    SweepOutcome outcome =
        runSweep(graph, std::move(sweep), storage.get(), options.workers);
    if (isCounted)
      work += kWorkPerRareElement * outcome.rareElements +
              kWorkPerBlock * outcome.blocks;
    for (Finding &finding : outcome.findings)
      note(std::move(finding));
  }
  node.data = storage.get();
  node.storage = std::move(storage);
  node.ownsData = true;
}

bool Evaluator::anyFailed(const Plan &plan) const {
  return std::ranges::any_of(plan.visited,
                             [&](NodeId id) { return graph[id].hasFailed(); });
}

void Evaluator::runTasks(Plan &plan, const EvaluationRequest &request) {
  Lifetimes lifetimes(graph, plan, request);
  auto unchecked = plan.visited.begin();
  bool isSureToSucceed = false;
  for (size_t i = 0; i < plan.tasks.size(); ++i) {
    Task &task = plan.tasks[i];
    // After a failure, some op stays that may need the reusable buffer.
    if (task.overwrites && !isSureToSucceed && anyFailed(plan))
      return;
    isSureToSucceed |= task.overwrites.has_value();
    // A kernel must not see the stand-in values that follow a fault.
    if (graph[task.node].as<CustomNode>())
      while (unchecked != plan.visited.end() && *unchecked <= task.node)
        blockIfOperandFailed(*unchecked++);

    if (task.overwrites) {
      run(task, request.reusable->at(*task.overwrites)());
      graph[*task.overwrites].data = nullptr;
    } else if (hasInputs(graph, lifetimes.inputsOf(i)) ||
               graph[task.node].count == 0) {
      run(task, takeBaseOfUpdate(graph, task, lifetimes.dyingAfter(i)));
    }
    for (NodeId input : lifetimes.inputsOf(i))
      if (options.afterReading && graph[input].isKnown())
        options.afterReading(graph[input]);
    for (NodeId dying : lifetimes.dyingAfter(i))
      graph[dying].dropData();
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
    runTasks(plan, request);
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
