// The part of the analysis that deals with `If`.
#include "onnx/file/Model.h"
#include "onnx/fold/Analysis.h"

namespace pleat::onnx {
namespace {

/// Whether a result of a branch at opset 13 may be a sequence.
bool mayBeSequence(const Value &value) {
  if (value.declared && value.declared->has_type())
    return !value.declared->type().has_tensor_type();
  if (!value.producer)
    return value.type == 0;
  return std::ranges::any_of(
      std::array{"If", "Loop", "SequenceConstruct", "SequenceEmpty",
                 "SequenceErase", "SequenceInsert", "SplitToSequence"},
      [&](const char *op) { return value.producer->is(op); });
}

/// Inlining turns initializers into `Constant` nodes, and passes the results on
/// through `Identity`.
bool canInline(const Scope &branch) {
  if (!branch.graph->sparse_initializer().empty())
    return false;
  for (const Value *weight : branch.initializers)
    if (branch.opset < firstOpsetWithConstant(weight->source->data_type()))
      return false;
  // `If` took sequences one opset before `Identity` did.
  return branch.opset != 13 ||
         std::ranges::none_of(branch.outputs, [](const Value *output) {
           return mayBeSequence(*output);
         });
}

} // namespace

Scope *Analysis::takenBranch(Node &node) {
  if (!node.is("If") || node.inputs.size() != 1 || !node.inputs[0])
    return nullptr;
  Value &condition = *node.inputs[0];
  if (!condition.isConstant() || condition.denseBytes() != 1)
    return nullptr;
  std::optional<Tensor> known = constants.tensorOf(condition);
  if (!known)
    return nullptr;
  Scope *branch = node.branch(known->at(0).bits != 0);
  if (!branch || canInline(*branch))
    return branch;
  node.whyLeft = "its branch cannot be spelled as plain nodes at this opset";
  return nullptr;
}

std::vector<Node *> Analysis::inlineBranch(Node &node, Scope &branch) {
  Scope &scope = *node.scope;
  removeReads(node);
  std::vector<Node *> nodes;
  for (Value *weight : branch.initializers) {
    Node &constant = graph.addNode(scope, "Constant", {}, {weight});
    addValueAttribute(*constant.message) = *weight->source;
    nodes.push_back(&constant);
  }
  nodes.insert(nodes.end(), branch.nodes.begin(), branch.nodes.end());

  for (Node *inner : nodes) {
    inner->scope = &scope;
    inner->isInlined = true;
    for (Value *output : inner->outputs) {
      if (!output)
        continue;
      output->scope = &scope;
      output->mayLoseName = true;
      if (!scope.names->isUnique(output->name))
        output->name = scope.names->fresh(output->name);
    }
  }
  for (size_t i = 0; i < node.outputs.size(); ++i)
    if (Value *output = node.outputs[i]) {
      nodes.push_back(
          &graph.addNode(scope, "Identity", {branch.outputs[i]}, {output}));
      nodes.back()->onlyRenames = true;
    }
  for (Node *inner : nodes)
    addReads(*inner);
  return nodes;
}

void Analysis::mergeBranches(Node &node) {
  Scope *taken = node.branch(true), *other = node.branch(false);
  for (size_t i = 0; taken && other && i < node.outputs.size(); ++i) {
    const Value &a = *taken->outputs[i], &b = *other->outputs[i];
    Value *output = node.outputs[i];
    if (!output || a.type != b.type)
      continue;
    output->type = a.type;
    if (!a.shape || !b.shape || a.shape->size() != b.shape->size())
      continue;
    output->shape = a.shape;
    for (size_t axis = 0; axis < a.shape->size(); ++axis)
      if ((*a.shape)[axis] != (*b.shape)[axis])
        (*output->shape)[axis] = symbols.fresh();
  }
}

} // namespace pleat::onnx
