#include "onnx/optimize/Site.h"

#include "onnx/file/Model.h"

namespace pleat::onnx {
namespace {

/// Since this opset, `Split`, `Squeeze` and `Unsqueeze` take their list as an
/// input, and not as an attribute.
constexpr int64_t kOpsetOfListInputs = 13;

} // namespace

bool isRewritable(const Node &node) {
  // Ops broadcast in another way before this opset.
  constexpr int64_t kFirstOpset = 7;
  // The dispute over a `Dropout` is only about its mask.
  bool isDisputed = node.isDisputed && !node.is("Dropout");
  return node.isUnderstood && node.isStandard() && !node.isFaulty &&
         !isDisputed && node.scope->opset >= kFirstOpset &&
         !node.outputs.empty() && node.outputs.front() && !isSharded(node);
}

bool fitsInside(const Value &other, const Value &x) {
  if (&other == &x || (other.shape && other.shape->empty()))
    return true;
  auto fits = [](const Dim &a, const Dim &b) { return a == 1 || a == b; };
  return other.shape && x.shape && other.shape->size() <= x.shape->size() &&
         std::equal(other.shape->rbegin(), other.shape->rend(),
                    x.shape->rbegin(), fits);
}

std::optional<OpKind> Match::dialectOp() const {
  return workspace.analysis.ruleFor(node)->dialectOp;
}

std::optional<Match>
Match::producer(size_t index, std::span<const std::string_view> ops) const {
  Value *value = input(index);
  Node *found = value ? value->producer : nullptr;
  if (!found || !isRewritable(*found) || found->outputs.front() != value)
    return std::nullopt;
  if (!ops.empty() && std::ranges::count(ops, found->opType()) == 0)
    return std::nullopt;
  // To read its inputs would bring back the nodes that folding has removed.
  if (value->isConstant() && !found->hasConstantOperands())
    return std::nullopt;
  return Match(*found, workspace);
}

bool Match::ownsInput(size_t index) const {
  return workspace.knowsReaders && has(index) && in(index).hasOneReader() &&
         in(index).scope == node.scope;
}

bool Match::readsDequantized() const {
  return std::ranges::any_of(node.inputs, [](const Value *value) {
    return value && !value->isConstant() && value->producer &&
           value->producer->opType() == "DequantizeLinear";
  });
}

std::optional<Scalar> Match::splat(size_t index) const {
  Value *value = input(index);
  if (!value || !value->isConstant() || !toElementType(value->type) ||
      value->count() == 0)
    return std::nullopt;
  // Most constants are told from a splat at a glance.
  if (std::optional<Tensor> known = workspace.constants.tensorIfKnown(*value)) {
    if (known->isSplat || known->count() == 1)
      return known->at(0);
    if (known->at(0) != known->at(known->count() - 1))
      return std::nullopt;
  }
  auto extremes = workspace.constants.extremesOf(*value, node);
  if (!extremes || extremes->front() != extremes->back())
    return std::nullopt;
  return extremes->front();
}

Value *Site::add(const std::string &opType, std::vector<Value *> inputs,
                 const NamedAttributes &attributes) {
  Value &result = draft.addValue(fmt::format("{}_{}", output().name, opType));
  Node &added = draft.addNode(opType, std::move(inputs), {&result});
  for (const auto &[name, value] : attributes)
    setAttribute(added, name, value);
  return &result;
}

Value *Site::addLike(const Node &original, std::vector<Value *> inputs,
                     const NamedAttributes &attributes) {
  Value *result = add(original.opType(), std::move(inputs));
  inheritDescription(newest(), original);
  *newest().message->mutable_attribute() = original.message->attribute();
  for (const auto &[name, value] : attributes)
    setAttribute(newest(), name, value);
  return result;
}

Value *Site::addConstant(const Tensor &tensor) {
  return draft.addConstant(tensor, output().name + "_constant");
}

Value *Site::addWithAxes(const char *opType, Value *x, const Ints &axes) {
  if (opset() < kOpsetOfListInputs)
    return add(opType, {x}, {{"axes", axes}});
  return add(opType, {x, addList(axes)});
}

std::vector<Value *> Site::addSplit(Value *x, int64_t axis,
                                    const Ints &lengths) {
  std::vector<Value *> inputs = {x};
  if (opset() >= kOpsetOfListInputs)
    inputs.push_back(addList(lengths));
  std::vector<Value *> parts(lengths.size());
  for (Value *&part : parts)
    part = &draft.addValue(output().name + "_part");
  Node &split = draft.addNode("Split", inputs, parts);
  inheritDescription(split, node);
  setAttribute(split, "axis", axis);
  if (opset() < kOpsetOfListInputs)
    setAttribute(split, "split", lengths);
  return parts;
}

} // namespace pleat::onnx
