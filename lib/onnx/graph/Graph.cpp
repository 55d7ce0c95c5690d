#include "onnx/graph/Graph.h"

#include "onnx/file/Model.h"

namespace pleat::onnx {
namespace {

/// Visits the values that a scope and its subgraphs define.
void forEachValue(Scope &scope, absl::FunctionRef<void(Value &)> visit) {
  for (const auto *values : {&scope.inputs, &scope.initializers})
    for (Value *value : *values)
      visit(*value);
  for (Node *node : scope.nodes) {
    for (Value *output : node->outputs)
      if (output)
        visit(*output);
    for (Scope *body : node->bodies)
      forEachValue(*body, visit);
  }
}

void markBackwards(Scope &scope, bool (*isGone)(const Node &)) {
  for (Value *output : scope.outputs)
    output->isUsed = true;
  for (size_t i = scope.nodes.size(); i-- > 0;) {
    Node &node = *scope.nodes[i];
    bool isNeeded = std::ranges::any_of(
        node.outputs, [](Value *output) { return output && output->isUsed; });
    // A node without outputs can only be there for its effect.
    node.isLive = node.outputs.empty() || (isNeeded && !isGone(node));
    if (!node.isLive)
      continue;
    for (Value *input : node.inputs)
      if (input)
        input->resolved()->isUsed = true;
    for (Scope *body : node.bodies)
      markBackwards(*body, isGone);
  }
}

using VisitRead = absl::FunctionRef<void(Value &, Node *)>;

void forEachRead(Scope &scope, VisitRead visit);

void forEachRead(Node &node, VisitRead visit) {
  if (!node.isLive || node.readsOnlyShape())
    return;
  for (Value *input : node.inputs)
    if (input)
      visit(*input->resolved(), &node);
  for (Scope *body : node.bodies)
    forEachRead(*body, visit);
}

void forEachRead(Scope &scope, VisitRead visit) {
  for (Value *output : scope.outputs)
    visit(*output, nullptr);
  for (Node *node : scope.nodes)
    forEachRead(*node, visit);
}

void addReader(Value &value, Node *reader) { value.readers.insert(reader); }

void removeReader(Value &value, Node *reader) {
  auto found = value.readers.find(reader);
  if (found != value.readers.end())
    value.readers.erase(found);
}

} // namespace

void addReads(Node &node) { forEachRead(node, addReader); }
void addReads(Scope &scope) { forEachRead(scope, addReader); }
void removeReads(Node &node) { forEachRead(node, removeReader); }

void clearReads(Scope &scope) {
  forEachValue(scope, [](Value &value) { value.readers.clear(); });
}

void forEachNode(Scope &scope, absl::FunctionRef<void(Node &)> visit) {
  for (Node *node : scope.nodes) {
    for (Scope *body : node->bodies)
      forEachNode(*body, visit);
    visit(*node);
  }
}

bool givesOnlyConstants(const Node &node) {
  return std::ranges::all_of(node.outputs, [](const Value *output) {
    return !output || !output->isUsed || output->isConstant();
  });
}

bool NodeOrder::operator()(const Node *a, const Node *b) const {
  return (a ? a->number : 0) < (b ? b->number : 0);
}

void markLive(Scope &scope, bool (*isGone)(const Node &)) {
  forEachValue(scope, [](Value &value) { value.isUsed = value.isPinned; });
  forEachNode(scope, [](Node &node) { node.isLive = false; });
  markBackwards(scope, isGone);
}

void markLive(Scope &scope) {
  markLive(scope, [](const Node &) { return false; });
}

void Value::setTensor(Tensor value) {
  type = toDataType(value.type);
  shape.emplace(value.shape.begin(), value.shape.end());
  tensor = std::move(value);
}

void Value::ensureUnpacked() {
  if (unpack)
    tensor = std::exchange(unpack, nullptr)();
}

bool Value::canBeStored() const {
  bool canBeInitializer = scope->isMain() && scope->names->isUnique(name);
  return canBeInitializer || scope->opset >= firstOpsetWithConstant(type);
}

Value *Value::resolved() {
  Value *value = this;
  while (value->alias)
    value = value->alias;
  return value;
}

void Value::redirectTo(Value &other) {
  alias = &other;
  other.isCaptured |= isCaptured || other.scope != scope;
  // A graph that returns it goes on doing so, under its own name.
  auto firstNode = readers.upper_bound(nullptr);
  other.readers.insert(firstNode, readers.end());
  readers.erase(firstNode, readers.end());
}

bool isStandardDomain(const std::string &domain) {
  return domain.empty() || domain == "ai.onnx";
}

std::string qualifiedOpOf(const proto::NodeProto &node) {
  return isStandardDomain(node.domain()) ? node.op_type()
                                         : node.domain() + "." + node.op_type();
}

const std::string &Node::opType() const { return message->op_type(); }

bool Node::isStandard() const { return isStandardDomain(message->domain()); }

bool Node::isRandom() const {
  return (isStandard() && opType().starts_with("Random")) || is("Bernoulli") ||
         is("Multinomial");
}

bool Node::is(std::string_view standardOp) const {
  return opType() == standardOp && isStandard();
}

const proto::AttributeProto *Node::findAttribute(std::string_view name) const {
  for (const proto::AttributeProto &attribute : message->attribute())
    if (attribute.name() == name)
      return &attribute;
  return nullptr;
}

std::string Node::describe() const {
  std::string text = opType() + " node";
  if (!message->name().empty())
    text += fmt::format(" '{}'", message->name());
  if (!message->output().empty())
    text += fmt::format(" (output '{}')", message->output(0));
  if (const proto::FunctionProto *function = scope->outermost().function)
    text += fmt::format(" in function '{}'", function->name());
  return text;
}

std::string disputeOver(std::string_view what) {
  return fmt::format("the specification and ONNX Runtime disagree on {}", what);
}

void Node::dispute(std::string_view what) {
  isDisputed = true;
  whyLeft = disputeOver(what);
}

void Node::resolveInputs() {
  for (Value *&input : inputs)
    input = input ? input->resolved() : nullptr;
}

void Node::addOutput(Value &output) {
  outputs.push_back(&output);
  message->add_output(output.name);
  output.producer = this;
}

bool Node::hasConstantOperands() const {
  return std::ranges::all_of(operands(), [](const Value *operand) {
    return !operand || operand->isConstant();
  });
}

std::vector<Value *> Node::presentOutputs() const {
  std::vector<Value *> present = outputs;
  std::erase(present, nullptr);
  return present;
}

bool Node::readsCallersAttribute() const {
  return std::ranges::any_of(message->attribute(), [](const auto &entry) {
    return !entry.ref_attr_name().empty();
  });
}

Scope *Node::branch(bool condition) const {
  for (Scope *body : bodies)
    if (body->attribute == (condition ? "then_branch" : "else_branch") &&
        body->inputs.empty() && body->outputs.size() == outputs.size())
      return body;
  return nullptr;
}

bool Scope::liesInEvaluatedLoop() const {
  return owner &&
         (owner->isEvaluatedLoop || owner->scope->liesInEvaluatedLoop());
}

ValuesByName Scope::valuesByName() const {
  ValuesByName values;
  for (const auto *sources : {&inputs, &initializers})
    for (Value *source : *sources)
      values[source->name] = source;
  for (const Node *node : nodes)
    for (Value *output : node->presentOutputs())
      values[output->name] = output;
  return values;
}

const Scope &Scope::outermost() const {
  return owner ? owner->scope->outermost() : *this;
}

bool Names::isUnique(const std::string &name) const {
  auto entry = definitions.find(name);
  return entry == definitions.end() || entry->second == 1;
}

std::string Names::fresh(const std::string &stem) {
  std::string name = stem;
  // Starting from the size spares a search through the earlier numbers.
  for (size_t i = definitions.size(); definitions.contains(name); ++i)
    name = fmt::format("{}_{}", stem, i);
  note(name);
  return name;
}

Value &Graph::addValue(Scope &scope, const std::string &name) {
  Value &value = values.emplace_back();
  value.name = name;
  value.scope = &scope;
  return value;
}

Node &Graph::addNode(Scope &scope, proto::NodeProto &message) {
  Node &node = nodes.emplace_back(Node{&message, &scope});
  node.number = nodes.size();
  return node;
}

Node &Graph::addNode(Scope &scope, const std::string &opType,
                     std::vector<Value *> inputs,
                     const std::vector<Value *> &outputs) {
  Node &node = addNode(scope, *model.create<proto::NodeProto>());
  node.inputs = std::move(inputs);
  node.message->set_op_type(opType);
  for (Value *input : node.inputs)
    node.message->add_input(input ? input->name : "");
  for (Value *output : outputs)
    node.addOutput(*output);
  node.isLive = true;
  return node;
}

} // namespace pleat::onnx
