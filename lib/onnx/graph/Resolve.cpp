// Builds scopes from protobuf: resolves the names, and sorts the nodes.
#include "onnx/file/Model.h"
#include "onnx/file/Sharding.h"
#include "onnx/file/Wire.h"
#include "onnx/graph/Graph.h"

namespace pleat::onnx {
namespace {

using google::protobuf::RepeatedPtrField;

int64_t standardOpset(const RepeatedPtrField<proto::OperatorSetIdProto> &sets) {
  for (const proto::OperatorSetIdProto &set : sets)
    if (isStandardDomain(set.domain()))
      return set.version();
  return 0;
}

/// A depth-first search, which leaves sorted nodes in their order.
absl::Status sortNodes(Scope &scope) {
  enum class Mark : uint8_t { New, Open, Done };
  absl::flat_hash_map<Node *, Mark> marks;
  std::vector<Node *> sorted;
  // Each with the number of inputs and captures that have been followed.
  std::vector<std::pair<Node *, size_t>> path;
  for (Node *start : scope.nodes) {
    if (marks[start] == Mark::Done)
      continue;
    marks[start] = Mark::Open;
    path.emplace_back(start, 0);
    while (!path.empty()) {
      Node *node = path.back().first;
      size_t next = path.back().second++;
      size_t inputs = node->inputs.size();
      if (next == inputs + node->captures.size()) {
        marks[node] = Mark::Done;
        sorted.push_back(node);
        path.pop_back();
        continue;
      }
      Value *value =
          next < inputs ? node->inputs[next] : node->captures[next - inputs];
      if (!value || value->scope != &scope || !value->producer)
        continue;
      Mark &mark = marks[value->producer];
      if (mark == Mark::Open)
        return malformed("the graph has a cycle through '{}', which {} reads",
                         value->name, node->describe());
      if (mark == Mark::New) {
        mark = Mark::Open;
        path.emplace_back(value->producer, 0);
      }
    }
  }
  scope.nodes = std::move(sorted);
  return absl::OkStatus();
}

} // namespace

/// Builds one scope. A subgraph gets a resolver of its own, which asks the
/// outer one for the names that it does not define.
class Resolver {
public:
  Resolver(Graph &graph, int64_t opset)
      : graph(graph), scope(graph.scopes.emplace_back()) {
    scope.names = &graph.names.emplace_back();
    scope.opset = opset;
  }

  Resolver(Resolver &outer, Node &owner, const std::string &attribute)
      : graph(outer.graph), scope(graph.scopes.emplace_back()), outer(&outer) {
    scope.names = outer.scope.names;
    scope.opset = outer.scope.opset;
    scope.owner = &owner;
    scope.attribute = attribute;
    scope.position = ++outermost().subgraphCount;
  }

  absl::StatusOr<Scope *> resolve(proto::GraphProto &message) {
    scope.graph = &message;
    for (const proto::ValueInfoProto &input : message.input()) {
      ONNX_LET(value, define(input.name()));
      value->declared = &input;
      scope.inputs.push_back(value);
    }
    for (const proto::TensorProto &tensor : message.initializer())
      ONNX_CHECK(addInitializer(tensor));
    for (const proto::SparseTensorProto &sparse : message.sparse_initializer())
      ONNX_CHECK(addInitializer(sparse.values(), /*isSparse=*/true));
    ONNX_CHECK(addNodes(*message.mutable_node()));
    for (const proto::ValueInfoProto &output : message.output()) {
      ONNX_CHECK(addOutput(output.name()));
      declare(output);
    }
    for (const proto::ValueInfoProto &info : message.value_info())
      declare(info);
    for (const auto &annotation : message.quantization_annotation()) {
      pin(annotation.tensor_name());
      for (const auto &entry : annotation.quant_parameter_tensor_names())
        pin(entry.value());
    }
    return &scope;
  }

  absl::StatusOr<Scope *> resolve(proto::FunctionProto &message) {
    scope.function = &message;
    for (const std::string &input : message.input()) {
      ONNX_LET(value, define(input));
      scope.inputs.push_back(value);
    }
    ONNX_CHECK(addNodes(*message.mutable_node()));
    for (const std::string &output : message.output())
      ONNX_CHECK(addOutput(output));
    return &scope;
  }

  /// Training reads values of the main graph, and overwrites initializers.
  void pinForTraining(const proto::GraphProto &step) {
    for (const proto::ValueInfoProto &output : step.output())
      pin(output.name());
    for (const proto::NodeProto &node : step.node()) {
      for (const std::string &input : node.input())
        pin(input);
      for (const proto::AttributeProto &attribute : node.attribute())
        pinForTraining(attribute.g());
    }
  }

private:
  Resolver &outermost() { return outer ? outer->outermost() : *this; }

  absl::StatusOr<Value *> define(const std::string &name) {
    Value *&value = values[name];
    if (value)
      return malformed("'{}' is defined twice", name);
    scope.names->note(name);
    return value = &graph.addValue(scope, name);
  }

  /// `reader` is the node whose subgraph asks, if one does. It captures what is
  /// found.
  Value *find(const std::string &name, Node *reader = nullptr) {
    auto entry = values.find(name);
    if (entry == values.end())
      return findOutside(name);
    // A subgraph cannot see the outputs of its own node.
    if (reader && entry->second->producer == reader)
      if (Value *hidden = findOutside(name))
        return hidden;
    if (reader)
      reader->captures.push_back(entry->second);
    return entry->second;
  }

  Value *findOutside(const std::string &name) {
    Value *value = outer ? outer->find(name, scope.owner) : nullptr;
    if (value) {
      scope.captured[name] = value;
      value->isCaptured = true;
    }
    return value;
  }

  void pin(const std::string &name) {
    if (Value *value = find(name))
      value->isPinned = true;
  }

  void declare(const proto::ValueInfoProto &info) {
    if (auto entry = values.find(info.name());
        entry != values.end() && !entry->second->declared)
      entry->second->declared = &info;
  }

  absl::Status addInitializer(const proto::TensorProto &tensor,
                              bool isSparse = false) {
    // Only the inputs have been declared so far.
    auto input = values.find(tensor.name());
    bool isInput = input != values.end() && input->second->declared &&
                   !input->second->source;
    ONNX_LET(value, isInput ? input->second : define(tensor.name()));
    value->source = isSparse ? nullptr : &tensor;
    scope.initializers.push_back(value);
    return absl::OkStatus();
  }

  absl::Status addOutput(const std::string &name) {
    Value *value = find(name);
    if (!value)
      return malformed("nothing defines the output '{}'", name);
    scope.outputs.push_back(value);
    return absl::OkStatus();
  }

  absl::Status addBody(Node &node, const std::string &attribute,
                       proto::GraphProto &message) {
    ONNX_LET(body, Resolver(*this, node, attribute).resolve(message));
    node.bodies.push_back(body);
    return absl::OkStatus();
  }

  absl::Status connect(Node &node) {
    for (const std::string &name : node.message->input()) {
      node.inputs.push_back(name.empty() ? nullptr : find(name));
      if (!name.empty() && !node.inputs.back())
        return malformed("{} reads '{}', which nothing defines",
                         node.describe(), name);
    }
    forEachShardedName(*node.message, [&](const std::string &name) {
      for (Value *input : node.inputs)
        if (input && input->name == name)
          input->isSharded = true;
    });
    for (proto::AttributeProto &attribute :
         *node.message->mutable_attribute()) {
      if (attribute.has_g())
        ONNX_CHECK(addBody(node, attribute.name(), *attribute.mutable_g()));
      for (proto::GraphProto &body : *attribute.mutable_graphs())
        ONNX_CHECK(addBody(node, attribute.name(), body));
    }
    return absl::OkStatus();
  }

  absl::Status addNodes(RepeatedPtrField<proto::NodeProto> &messages) {
    for (proto::NodeProto &message : messages) {
      Node &node = graph.addNode(scope, message);
      scope.nodes.push_back(&node);
      for (const std::string &name : message.output()) {
        ONNX_LET(value, name.empty() ? nullptr : define(name));
        node.outputs.push_back(value);
        if (value)
          value->producer = &node;
      }
    }
    for (Node *node : scope.nodes)
      ONNX_CHECK(connect(*node));
    return sortNodes(scope);
  }

  Graph &graph;
  Scope &scope;
  Resolver *outer = nullptr;
  int64_t subgraphCount = 0;
  absl::flat_hash_map<std::string, Value *> values;
};

absl::StatusOr<Scope *> Graph::addMain() {
  Resolver resolver(*this, standardOpset(model.message->opset_import()));
  ONNX_LET(scope, resolver.resolve(*model.message->mutable_graph()));
  for (const auto &training : model.message->training_info()) {
    resolver.pinForTraining(training.algorithm());
    for (Value *weight : scope->initializers)
      weight->isPinned = true;
  }
  return scope;
}

absl::StatusOr<Scope *> Graph::addFunction(proto::FunctionProto &function) {
  return Resolver(*this, standardOpset(function.opset_import()))
      .resolve(function);
}

} // namespace pleat::onnx
