// Reading: turns ops into candidates for the policy.
#include "eval/partial/Folding.h"

#include "semantics/Errors.h"

#include <algorithm>

namespace pleat {

Fact Folding::addConstant(const Constant &value, const void *key) {
  if (value.shape.empty())
    return {values.constant(value)};
  if (auto known = constants.find(key); key && known != constants.end())
    return known->second;
  Fact fact{values.constant(value)};
  fact.candidate = addCandidate(fact.value.index, {.isStored = true});
  if (key)
    constants[key] = fact;
  return fact;
}

Fact Folding::addScalarOp(OpId op, const Fact &result) {
  Fact fact = result;
  NodeId node = values.nodeOf(result.value);
  fact.candidate = addCandidate(node, {});
  records.push_back({op, {fact}, "", result.needsControlFlow, node});
  return fact;
}

bool Folding::addRepeat(OpId op, const Facts &results) {
  auto isSure = [&](const Fact &result) {
    return result.value.isNode() && !graph[result.value.index].isFallible;
  };
  if (!std::ranges::all_of(results, isSure))
    return false;
  records.push_back({.op = op,
                     .results = results,
                     .firstNode = graph.size(),
                     .isRepeat = true});
  return true;
}

void Folding::noteUse(const Fact &fact, Use use) {
  if (fact.candidate == Fact::kNoCandidate)
    return;
  Candidate &candidate = candidateOf(fact);
  if (use == Use::Returned)
    candidate.isReturned = true;
  else
    candidate.feedsRunTimeOp = true;
}

void Folding::leave(OpId op, std::span<const Fact> operands,
                    std::string reason) {
  for (const Fact &operand : operands)
    noteUse(operand, Use::RunTimeOp);
  records.push_back({op, {}, std::move(reason), false, graph.size()});
}

Facts Folding::blockedResults(std::span<const Fact> operands, size_t count,
                              bool followsDequantize) {
  for (const Fact &operand : operands)
    if (followsDequantize && operand.candidate != Fact::kNoCandidate)
      candidateOf(operand).isDequantizeOperand = true;
  records.back().followsDequantize = followsDequantize;
  hasDequantized |= followsDequantize;
  Fact blocked{.value = {PartialValue::Kind::Blocked},
               .isDequantized = followsDequantize};
  return Facts(count, blocked);
}

Reason Folding::obstacleIn(NodeId first, NodeId end) const {
  Reason obstacle = Reason::DependsOnLeft;
  for (NodeId id = first; id < end; ++id) {
    if (graph[id].state == NodeState::Faulted)
      return Reason::Faults;
    if (graph[id].state == NodeState::Refused)
      obstacle = Reason::PastLimits;
  }
  return obstacle;
}

void Folding::adoptNotices() {
  for (Notice &notice : std::exchange(interpreter.notices, {}))
    notices.push_back({std::move(notice), records.size()});
}

Facts Folding::leaveFailed(const OpRecord &record,
                           std::span<const Fact> operands, size_t resultCount,
                           const absl::Status &status) {
  Cause cause = causeOf(status);
  std::string reason = messageOf(status);
  if (cause == Cause::Blocked) {
    Reason obstacle = obstacleIn(record.firstNode, graph.size());
    reason = explain({}, {.left = obstacle}, options);
  }
  interpreter.discardNodes(record.firstNode);
  if (cause == Cause::Fault || cause == Cause::BrokenPrecondition) {
    Finding::Kind kind = cause == Cause::Fault
                             ? Finding::Kind::Fault
                             : Finding::Kind::BrokenPrecondition;
    FaultKind fault = faultOf(status).value_or(FaultKind::Domain);
    interpreter.notices.push_back(
        {kind, fault, interpreter.lastOrigin, reason});
    reason = kFaults;
  }
  adoptNotices();
  bool dequantizes = reason == kDequantizes;
  leave(record.op, operands, std::move(reason));
  records.back().needsControlFlow = record.needsControlFlow;
  return blockedResults(operands, resultCount, dequantizes);
}

/// The pending nodes that may fail though a result does not need them: the op's
/// own, and its operands.
std::vector<NodeId> Folding::checksOf(const OpRecord &record,
                                      std::span<const Fact> operands,
                                      const PartialValues &results) {
  NodeId first = record.firstNode;
  std::set<NodeId> needed;
  if (results.size() == 1 && results[0].isNode())
    needed.insert(results[0].index);
  auto isUnchecked = [&](NodeId id) {
    return graph[id].isPending() && !graph[id].isChecked;
  };
  std::vector<NodeId> checks;
  for (NodeId id = graph.size(); id-- > first;) {
    const Node &node = graph[id];
    bool isNeeded = needed.erase(id) != 0;
    if (!isUnchecked(id) || (!isNeeded && !graph.canFail(node)))
      continue;
    if (!isNeeded)
      checks.push_back(id);
    needed.insert(node.operands.begin(), node.operands.end());
  }
  for (const Fact &operand : operands) {
    NodeId id = operand.value.index;
    bool mayFail =
        operand.value.isNode() && isUnchecked(id) && graph[id].isFallible;
    if (mayFail && needed.insert(id).second)
      checks.push_back(id);
  }
  return checks;
}

void Folding::addResults(OpRecord &record, std::span<const Fact> operands,
                         const Routine &routine, const PartialValues &results) {
  // A fault anywhere in the op must leave all of it, so each result depends on
  // the op's checks. The outputs of a lone kernel fail together anyway.
  bool isLoneKernel =
      std::holds_alternative<instruction::CallKernel>(routine.code[0].action) &&
      routine.code.size() == 2;
  std::vector<NodeId> checks;
  if (!isLoneKernel)
    checks = checksOf(record, operands, results);
  // One node stands for them all, so that each result needs only one edge.
  if (checks.size() > 1) {
    NodeId placeholder = graph.constant(Constant::of(Element()));
    checks = {graph.forward(placeholder, checks)};
  }

  Candidate candidate;
  for (const Fact &operand : operands)
    if (operand.candidate != Fact::kNoCandidate)
      candidate.operands.push_back(operand.candidate);
  for (const auto &[key, value] : interpreter.loaded)
    candidate.operands.push_back(addConstant(value, key).candidate);

  std::set<NodeId> taken;
  for (PartialValue result : results) {
    Fact &fact = record.results.emplace_back(
        Fact{result, Fact::kNoCandidate, record.needsControlFlow});
    if (!result.isConstant())
      continue;
    NodeId node = values.nodeOf(result);
    // A result needs memory of its own, as the source may free a constant's.
    const Node &found = graph[node];
    bool isBorrowed =
        node < record.firstNode || !taken.insert(node).second ||
        (found.as<ConstantNode>() && found.data && !found.isResult);
    if (isBorrowed || !checks.empty())
      node = graph.forward(node, checks);
    values.evaluator.evaluateCheapNodes();
    if (routine.hasControlFlow && graph[node].isKnown())
      values.evaluator.findSplat(node);
    fact.value = values.ofNode(node);
    fact.candidate = addCandidate(node, candidate);
    classify(fact, record.firstNode, routine.hasControlFlow);
  }
}

absl::StatusOr<Facts> Folding::addOp(OpId op, std::span<const Fact> operands,
                                     size_t resultCount, Reading reading,
                                     bool needsControlFlow) {
  OpRecord record{.op = op, .firstNode = graph.size()};
  record.needsControlFlow =
      needsControlFlow ||
      std::ranges::any_of(operands, &Fact::needsControlFlow);
  PartialValues arguments;
  for (const Fact &operand : operands) {
    if (values.hasFailed(operand.value)) {
      leave(op, operands, std::string(kDependsOnLeft));
      return blockedResults(operands, resultCount, operand.isDequantized);
    }
    arguments.push_back(operand.value);
  }

  Callee callee(std::move(reading));
  PLEAT_TRY(callee.read(values, arguments, op));
  const Routine &routine = *callee.routine;
  record.needsControlFlow |= routine.hasControlFlow;
  absl::StatusOr<PartialValues> results = interpreter.run(routine, arguments);
  // With no result to hang on, what may fail has to be checked now.
  if (results.ok() && resultCount == 0 &&
      !values.evaluator.evaluate({.checks = checksOf(record, operands, {})}))
    results = errorStatus(Cause::Blocked, kDependsOnLeft);

  if (!results.ok()) {
    Cause cause = causeOf(results.status());
    bool isUnreadable = cause == Cause::Malformed ||
                        cause == Cause::Unsupported ||
                        cause == Cause::CorruptData;
    bool isConstant = std::ranges::all_of(arguments, &PartialValue::isConstant);
    if (!isUnreadable && isConstant)
      return leaveFailed(record, operands, resultCount, results.status());
    values.evaluator.truncate(record.firstNode);
    return results.status();
  }
  adoptNotices();
  addResults(record, operands, routine, *results);
  records.push_back(std::move(record));
  return records.back().results;
}

bool Folding::force(const Facts &results) {
  std::vector<NodeId> targets;
  for (const Fact &result : results)
    if (result.value.isNode())
      targets.push_back(result.value.index);
  values.evaluator.evaluate({.targets = targets});
  return !anyFailed(results);
}

bool Folding::anyFailed(const Facts &results) const {
  return std::ranges::any_of(results, [&](const Fact &result) {
    return values.hasFailed(result.value);
  });
}

} // namespace pleat
