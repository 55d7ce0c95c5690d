// The rest of `Folding`: deciding, evaluating, and telling what came of it.
#include "eval/partial/Folding.h"
#include "eval/plan/Plan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace pleat {
namespace {

/// Finds the parts of a plan that hang together through pending nodes.
class ConnectedParts {
public:
  ConnectedParts(const Graph &graph, const Plan &plan) {
    for (NodeId id : plan.visited) {
      parents[id] = id;
      for (NodeId operand : graph[id].operands)
        if (parents.contains(operand))
          parents[partOf(operand)] = id;
    }
  }

  /// The one node that stands for the part.
  NodeId partOf(NodeId id) {
    while (parents[id] != id) {
      parents[id] = parents[parents[id]];
      id = parents[id];
    }
    return id;
  }

private:
  std::map<NodeId, NodeId> parents;
};

std::string textOf(const Symbol &element) {
  if (element.isLiteral())
    return element.literal.toString();
  MaybeDim dim = SymbolicChecker::dimOf(element);
  return dim ? dim->toString() : "?";
}

} // namespace

void Folding::decide() {
  for (size_t i = 0; i < records.size(); ++i) {
    NodeId end =
        i + 1 < records.size() ? records[i + 1].firstNode : graph.size();
    std::optional<Reason> obstacle;
    for (const Fact &result : records[i].results) {
      if (!result.value.isNode() || records[i].isRepeat)
        continue;
      bool hasCore = result.candidate != Fact::kNoCandidate &&
                     candidateOf(result).coreBytes;
      bool coreFailed =
          hasCore && graph[provenances[result.candidate].core].hasFailed();
      if (!values.hasFailed(result.value) && !coreFailed)
        continue;
      if (!obstacle)
        obstacle = obstacleIn(records[i].firstNode, end);
      candidateOf(result).obstacle = *obstacle;
    }
  }
  decisions = pleat::decide(candidates, options);
}

NodeId Folding::storedNodeOf(uint32_t candidate) const {
  const Provenance &from = provenances[candidate];
  return decisions[candidate].storesCore ? from.core : from.node;
}

PartialValue Folding::storedValueOf(const Fact &fact) const {
  if (!decisionOn(fact).storesCore)
    return fact.value;
  return values.ofNode(storedNodeOf(fact.candidate));
}

std::vector<NodeId> Folding::pendingResults() const {
  std::vector<NodeId> pending;
  for (size_t i = 0; i < decisions.size(); ++i)
    if (decisions[i].store && !graph[storedNodeOf(i)].isKnown())
      pending.push_back(storedNodeOf(i));
  return pending;
}

bool Folding::evaluate(ReusableBuffers reusable) {
  for (size_t i = 0; i < decisions.size(); ++i)
    if (!decisions[i].dies)
      reusable.erase(provenances[i].node);
  return values.evaluator.evaluate(
      {.targets = pendingResults(), .reusable = &reusable});
}

bool Folding::evaluateWhatMayFail() {
  std::vector<NodeId> results = pendingResults();
  // Then each batch is planned under the same limits as all together.
  for (NodeId result : results)
    graph.largestStored = std::max(graph.largestStored, graph[result].count);
  Plan plan = makePlan(graph, results);
  if (!plan.refused.empty())
    return values.evaluator.evaluate({.targets = results});

  ConnectedParts parts(graph, plan);
  std::set<NodeId> riskyParts;
  std::vector<NodeId> preconditions;
  for (NodeId id : plan.visited) {
    const Node &node = graph[id];
    if (node.as<PreconditionNode>())
      preconditions.push_back(id);
    else if (graph.canFail(node) && !node.isChecked)
      riskyParts.insert(parts.partOf(id));
  }

  std::vector<NodeId> risky;
  std::map<NodeId, std::shared_ptr<std::vector<NodeId>>> batchOfPart;
  batches.clear();
  for (NodeId result : results) {
    NodeId part = parts.partOf(result);
    if (riskyParts.contains(part)) {
      risky.push_back(result);
      continue;
    }
    auto &batch = batchOfPart[part];
    if (!batch)
      batch = std::make_shared<std::vector<NodeId>>();
    batch->push_back(result);
    batches[result] = batch;
  }
  return values.evaluator.evaluate({.targets = risky, .checks = preconditions});
}

bool Folding::computeWithBatch(PartialValue value) {
  if (!values.isKnown(value) && batches.contains(value.index))
    values.evaluator.evaluate({.targets = *batches.at(value.index)});
  return values.force(value);
}

bool Folding::compute(const Fact &fact) { return computeWithBatch(fact.value); }

bool Folding::computeCore(const Fact &fact) {
  return computeWithBatch(storedValueOf(fact));
}

void Folding::release(const Fact &fact) {
  PartialValue stored = storedValueOf(fact);
  if (stored.isNode() && batches.contains(stored.index))
    graph[stored.index].dropData();
}

bool Folding::succeeds(const OpRecord &record) {
  std::vector<NodeId> checks;
  for (const Fact &result : record.results)
    if (result.value.isNode() && graph[result.value.index].isFallible)
      checks.push_back(result.value.index);
  if (!checks.empty())
    values.evaluator.evaluate({.checks = checks});
  return !anyFailed(record.results);
}

void Folding::checkTheRest() {
  std::vector<NodeId> nodes;
  nodes.reserve(provenances.size());
  for (const Provenance &from : provenances)
    nodes.push_back(from.node);
  // A round that refuses a node evaluates nothing.
  while (!values.evaluator.evaluate({.checks = nodes})) {
  }
}

Decision Folding::decisionOn(const Fact &fact) const {
  return fact.candidate < decisions.size() ? decisions[fact.candidate]
                                           : Decision();
}

std::string Folding::whyLeft(const OpRecord &record,
                             std::string_view notWritten) const {
  for (const Fact &result : record.results) {
    if (result.candidate == Fact::kNoCandidate)
      continue;
    const Candidate &candidate = candidates[result.candidate];
    Decision decision = decisions[result.candidate];
    // The policy looks only at the values that something uses.
    if (candidate.obstacle != Reason::None &&
        candidate.obstacle != Reason::NotWritten)
      decision.left = candidate.obstacle;
    if (decision.left == Reason::NotWritten)
      return std::string(notWritten);
    if (decision.left != Reason::None)
      return explain(candidate, decision, options);
  }
  return record.whyLeft;
}

bool Folding::isLeftDequantization(const OpRecord &record) const {
  auto isLeftWide = [&](const Fact &result) {
    Reason reason = decisionOn(result).left;
    return reason == Reason::Dequantizes || reason == Reason::Expands;
  };
  return record.followsDequantize ||
         std::ranges::any_of(record.results, isLeftWide);
}

std::vector<OpNotice> Folding::takeNotices() {
  for (const auto &[id, finding] :
       std::exchange(values.evaluator.findings, {})) {
    auto next = std::ranges::upper_bound(records, id, {}, &OpRecord::firstNode);
    size_t record = next - records.begin() - 1;
    notices.push_back({{finding.kind, finding.fault, graph[id].origin,
                        finding.describe(graph[id].shape)},
                       record});
  }
  for (size_t i = 0; i < notices.size(); ++i)
    notices[i].order = i;
  std::ranges::sort(notices, {}, [](const OpNotice &notice) {
    return std::tie(notice.record, notice.kind, notice.order);
  });

  std::vector<OpNotice> chosen;
  for (OpNotice &notice : std::exchange(notices, {})) {
    const OpNotice *last = chosen.empty() ? nullptr : &chosen.back();
    if (last && last->record == notice.record) {
      bool followsFailure = last->kind <= Finding::Kind::Fault;
      bool saysTheSame =
          last->origin == notice.origin && last->kind == notice.kind;
      if (followsFailure || saysTheSame)
        continue;
    }
    chosen.push_back(std::move(notice));
  }
  return chosen;
}

std::string Folding::dump(absl::FunctionRef<std::string(OpId)> nameOf) {
  auto describe = [&](const Fact &fact) {
    PartialValue value = fact.value;
    OperandType type{value.type, true, toShape(values.shapeOf(value))};
    std::string text = fmt::format(
        "{} {}", value.isConstant() ? "known" : "symbolic", type.toString());
    wording::Texts elements;
    if (values.isKnown(value) || values.isSymbolic(value))
      for (const Symbol &element : values.elementsOf(value).value_or(Symbols()))
        elements.push_back(textOf(element));
    if (!elements.empty())
      text += " = " + wording::list(elements);
    if (decisionOn(fact).storesCore)
      return text + ", stored as its core";
    return decisionOn(fact).store ? text + ", stored" : text;
  };
  std::string text;
  for (const OpRecord &record : records) {
    std::string name = nameOf(record.op);
    for (const Fact &result : record.results)
      text += fmt::format("{}: {}\n", name, describe(result));
    if (std::string reason = whyLeft(record, "it is not written as a constant");
        !reason.empty())
      text += fmt::format("{}: left: {}\n", name, reason);
  }
  return text;
}

} // namespace pleat
