#include "eval/Evaluator.h"

#include "eval/Direct.h"
#include "eval/Donors.h"
#include "eval/FloatMode.h"
#include "eval/Memory.h"
#include "eval/Plan.h"
#include "eval/RunCustom.h"
#include "eval/RunGather.h"
#include "eval/RunSweep.h"

namespace pleat {
namespace {

/// Replaces data that repeats one element by that element.
void detectSplat(Node &node) {
  if (node.count == 0)
    return;
  int64_t width = byteWidth(node.type);
  const char *bytes = static_cast<const char *>(node.data);
  if (std::memcmp(bytes, bytes + width, node.denseBytes() - width) != 0)
    return;
  node.splat = node.at(0);
  node.data = nullptr;
  node.storage.reset();
}

} // namespace

void Evaluator::note(Finding finding) {
  if (finding.fault)
    graph[finding.node].state = NodeState::Faulted;
  auto [entry, isNew] = found.try_emplace(finding.node, finding);
  auto priority = [](const Finding &f) {
    return std::pair(!f.fault, f.position);
  };
  if (!isNew && priority(finding) < priority(entry->second))
    entry->second = std::move(finding);
}

void Evaluator::blockIfOperandFailed(NodeId id) {
  for (NodeId operand : graph[id].operands) {
    if (graph[operand].hasFailed()) {
      graph[id].state = NodeState::Blocked;
      found.erase(id);
      return;
    }
  }
}

bool Evaluator::evaluateAsSplat(NodeId id) {
  Node &node = graph[id];
  absl::InlinedVector<Element, kMaxArity> values;
  for (NodeId operand : node.operands) {
    if (node.kind == NodeKind::Concat && graph[operand].count == 0)
      continue;
    if (!graph[operand].splat && node.kind != NodeKind::Gather)
      return false;
    if (graph[operand].splat)
      values.push_back(*graph[operand].splat);
  }
  if (node.count == 0 || values.empty() || node.call)
    return false;

  Element value = values.front();
  std::optional<Finding> finding;
  if (node.kind == NodeKind::Elementwise) {
    DefaultFloatMode mode;
    ScalarResult result = evaluateScalar(node.op, values);
    value = result.value;
    if (result.fault || result.becameNonFinite)
      finding = {id, 0, result.fault, describe(result, node.op, values)};
  } else if (node.kind == NodeKind::Gather) {
    if (!graph[node.operands[0]].splat)
      return false;
    finding = checkGather(graph, id);
  } else if (std::count(values.begin(), values.end(), value) !=
             std::ssize(values)) {
    return false;
  }
  node.splat = value;
  node.state = NodeState::Known;
  if (finding)
    note(std::move(*finding));
  return true;
}

void Evaluator::evaluateCheapNodes() {
  for (; nextNewNode < graph.size(); ++nextNewNode) {
    NodeId id = nextNewNode;
    Node &node = graph[id];
    blockIfOperandFailed(id);
    if (node.state == NodeState::Pending &&
        std::all_of(node.operands.begin(), node.operands.end(),
                    [&](NodeId operand) { return graph[operand].isKnown(); }) &&
        !evaluateAsSplat(id) && node.count <= kMaxRank)
      evaluate({&id, 1});
  }
}

void Evaluator::run(Task &task, const Donors &donors) {
  Node &node = graph[task.node];
  if (node.call) {
    if (node.hasFailed())
      return;
    if (std::optional<Finding> finding = runCustom(graph, task.node))
      note(std::move(*finding));
    return;
  }
  std::shared_ptr<void> storage;
  if (task.donor)
    storage = donors.at(*task.donor)();
  else if (task.stores)
    storage = allocateShared(node.denseBytes());
  if (task.stores && !storage) {
    node.state = NodeState::Refused;
    return;
  }
  if (node.kind == NodeKind::Gather && node.count > 0) {
    if (std::optional<Finding> finding = checkGather(graph, task.node)) {
      note(std::move(*finding));
      // Later sweeps still run, to find the faults that are independent of it.
      std::memset(storage.get(), 0, node.denseBytes());
    } else {
      runGather(graph, task.node, storage.get(), workers);
    }
  }
  for (Sweep &sweep : task.sweeps)
    for (Finding &finding :
         runSweep(graph, std::move(sweep), storage.get(), workers))
      note(std::move(finding));
  if (task.donor)
    graph[*task.donor].data = nullptr;
  node.data = storage.get();
  node.storage = std::move(storage);
}

bool Evaluator::anyFailed(const Plan &plan) const {
  return std::any_of(plan.visited.begin(), plan.visited.end(),
                     [&](NodeId id) { return graph[id].hasFailed(); });
}

void Evaluator::runTasks(Plan &plan, const Donors &donors) {
  std::vector<std::vector<NodeId>> inputs;
  std::map<NodeId, size_t> lastReader;
  for (const Task &task : plan.tasks) {
    inputs.push_back(inputsOf(graph, task));
    if (task.stores && !task.isTarget)
      lastReader[task.node] = inputs.size() - 1;
    for (NodeId input : inputs.back())
      if (auto entry = lastReader.find(input); entry != lastReader.end())
        entry->second = inputs.size() - 1;
  }

  auto unchecked = plan.visited.begin();
  for (size_t i = 0; i < plan.tasks.size(); ++i) {
    // The tasks with donors come last. After a failure all results are dropped,
    // and the donors are needed again.
    if (plan.tasks[i].donor && (i == 0 || !plan.tasks[i - 1].donor) &&
        anyFailed(plan))
      return;
    // A kernel must not see the stand-in values that follow a fault.
    if (NodeId id = plan.tasks[i].node; graph[id].call)
      while (unchecked != plan.visited.end() && *unchecked <= id)
        blockIfOperandFailed(*unchecked++);
    // An input is missing if its allocation failed.
    if (std::all_of(inputs[i].begin(), inputs[i].end(),
                    [&](NodeId id) {
                      const Node &input = graph[id];
                      return input.isKnown() || input.data ||
                             (input.kind == NodeKind::Iota &&
                              !input.hasFailed());
                    }) ||
        graph[plan.tasks[i].node].count == 0)
      run(plan.tasks[i], donors);
    inputs[i].push_back(plan.tasks[i].node);
    for (NodeId input : inputs[i]) {
      auto entry = lastReader.find(input);
      if (entry != lastReader.end() && entry->second == i) {
        graph[input].data = nullptr;
        graph[input].storage.reset();
      }
    }
  }
}

bool Evaluator::evaluate(std::span<const NodeId> targets,
                         const Donors &donors) {
  Plan plan = makePlan(graph, targets);
  for (NodeId id : plan.refused)
    graph[id].state = NodeState::Refused;
  if (plan.refused.empty()) {
    assignDonors(graph, plan, donors);
    runTasks(plan, donors);
  }

  bool succeeded = !anyFailed(plan);
  if (!succeeded)
    for (NodeId id = plan.visited.front(); id < graph.size(); ++id)
      blockIfOperandFailed(id);

  for (const Task &task : plan.tasks) {
    Node &node = graph[task.node];
    if (task.isTarget && succeeded) {
      node.state = NodeState::Known;
      detectSplat(node);
    } else {
      node.data = nullptr;
      node.storage.reset();
    }
  }
  return succeeded;
}

} // namespace pleat
