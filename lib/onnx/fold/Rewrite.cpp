#include "onnx/fold/Rewrite.h"

#include "onnx/file/Model.h"
#include "onnx/file/Packing.h"
#include "onnx/file/Sharding.h"
#include "onnx/fold/Analysis.h"
#include "onnx/fold/FaultyBodies.h"
#include "onnx/fold/Plan.h"

namespace pleat::onnx {
namespace {

using google::protobuf::RepeatedPtrField;
using proto::NodeProto;
using proto::TensorProto;

/// Rebuilds the list of nodes of one scope. A live node is put back, under the
/// present names of its values. Any other is dropped, and each of its results
/// that is still used becomes an initializer or a `Constant`.
class Rewriter {
public:
  Rewriter(Model &model, Scope &scope, Constants &constants,
           const ShapeOptions &shapes)
      : model(model), scope(scope), constants(constants), shapes(shapes),
        nodes(scope.graph ? *scope.graph->mutable_node()
                          : *scope.function->mutable_node()),
        isMain(scope.isMain()),
        listsInitializers(listsInitializersAsInputs(*model.message)) {}

  void run() {
    for (const NodeProto *node : takeAll(nodes))
      removed.insert(node->output().begin(), node->output().end());
    if (scope.graph)
      removeInitializers();
    dropRenamingIdentities();
    renameInlinedNodes();
    for (Node *node : scope.nodes) {
      if (node->isLive && !isHoistedConstant(*node)) {
        keep(*node);
        continue;
      }
      for (Value *output : node->outputs)
        if (output && output->isUsed && output->isConstant())
          store(*output);
    }
    if (scope.graph)
      updateDeclarations();
  }

private:
  void updateDeclarations() {
    removeIf(*scope.graph->mutable_value_info(),
             [&](const auto &info) { return removed.contains(info.name()); });
    // With shapes from the user, only the extents that follow from them hold.
    bool fillsIn = !shapes.inputs.empty();
    // The true shapes of such a loop have flowed on, and a checker would
    // compare them with what it infers from a stale declaration in the body.
    if (fillsIn || scope.liesInEvaluatedLoop())
      openInnerDeclarations();
    if (scope.owner && scope.owner->isEvaluatedLoop && scope.owner->is("Loop"))
      dropStaleResultShapes();
    if (scope.owner && scope.owner->is("Scan"))
      for (int i = 0; i < std::ssize(scope.inputs); ++i)
        updateDeclaration(*scope.graph->mutable_input(i), *scope.inputs[i],
                          fillsIn);
    if (scope.owner && scope.owner->is("Loop"))
      dropStaleCarriedShapes();
    for (int i = 0; i < std::ssize(scope.outputs); ++i) {
      proto::ValueInfoProto &output = *scope.graph->mutable_output(i);
      // A subgraph may return a value of an inlined branch around it.
      output.set_name(scope.outputs[i]->name);
      updateDeclaration(output, *scope.outputs[i], fillsIn);
    }
    ValuesByName values = scope.valuesByName();
    for (proto::ValueInfoProto &info : *scope.graph->mutable_value_info())
      if (auto entry = values.find(info.name()); entry != values.end()) {
        // ONNX's inference overlooks the axes of a `Slice`, if they are a
        // constant that is declared without a shape.
        const Value &value = *entry->second;
        updateDeclaration(info, value, fillsIn || value.isConstant());
      }
  }

  void openInnerDeclarations() {
    proto::GraphProto &graph = *scope.graph;
    std::ranges::for_each(*graph.mutable_value_info(), openExtents);
    // What an unknown op gives its subgraph is known only by the declarations.
    if (isMain || !scope.owner->isStandard())
      return;
    std::ranges::for_each(*graph.mutable_input(), openExtents);
    std::ranges::for_each(*graph.mutable_output(), openExtents);
  }

  /// A body's inputs stand in the order of the loop's, from the third on.
  void dropStaleCarriedShapes() {
    const std::vector<Value *> &firsts = scope.owner->inputs;
    for (size_t i = 2; i < std::min(firsts.size(), scope.inputs.size()); ++i)
      if (firsts[i])
        dropIfContradicted(*scope.graph->mutable_input(i), *firsts[i]);
  }

  /// A body gives its condition, what is carried, and one trip's part of the
  /// rest.
  void dropStaleResultShapes() {
    const Node &loop = *scope.owner;
    for (size_t i = 0; i < loop.outputs.size(); ++i) {
      if (!loop.outputs[i] || !loop.outputs[i]->shape)
        continue;
      ValueType given = *loop.outputs[i];
      bool isCarried = i + 2 < loop.inputs.size();
      if (!isCarried)
        given.shape->erase(given.shape->begin());
      dropIfContradicted(*scope.graph->mutable_output(i + 1), given);
    }
  }

  void removeInitializers() {
    absl::flat_hash_set<Value *> defaults;
    if (!isMain || !listsInitializers)
      defaults.insert(scope.inputs.begin(), scope.inputs.end());
    absl::flat_hash_set<std::string> dead;
    for (Value *value : scope.initializers)
      if (!value->isUsed && !defaults.contains(value))
        dead.insert(value->name);
    auto isDead = [&](const auto &named) {
      return dead.contains(named.name());
    };
    removeIf(*scope.graph->mutable_initializer(), isDead);
    removeIf(*scope.graph->mutable_input(), isDead);
    removeIf(*scope.graph->mutable_sparse_initializer(),
             [&](const auto &sparse) { return isDead(sparse.values()); });
    removed.insert(dead.begin(), dead.end());
  }

  /// The node that computes a value can give it the name that it is to have.
  void dropRenamingIdentities() {
    for (size_t i = scope.nodes.size(); i-- > 0;) {
      Node &node = *scope.nodes[i];
      if (!node.isLive || !node.onlyRenames)
        continue;
      Value &result = *node.inputs[0]->resolved();
      const Value &output = *node.outputs[0];
      if (result.mayLoseName && result.scope == &scope &&
          !result.isConstant() && !result.isPinned &&
          scope.names->isUnique(output.name)) {
        result.name = output.name;
        result.mayLoseName = false;
        node.isLive = false;
      }
    }
  }

  /// Runtimes refuse a graph in which two nodes have one name.
  void renameInlinedNodes() {
    Names taken;
    for (const Node *node : scope.nodes)
      if (node->isLive && !node->isInlined)
        taken.note(node->message->name());
    for (Node *node : scope.nodes)
      if (node->isLive && node->isInlined && !node->message->name().empty())
        node->message->set_name(taken.fresh(node->message->name()));
  }

  /// An initializer is visible to the subgraphs of earlier nodes too.
  [[nodiscard]] bool canBeInitializer(const std::string &name) const {
    return isMain && !listsInitializers && scope.names->isUnique(name);
  }

  [[nodiscard]] bool isHoistedConstant(const Node &node) const {
    return node.is("Constant") && node.outputs.size() == 1 &&
           node.outputs[0]->tensor && canBeInitializer(node.outputs[0]->name);
  }

  /// The present name of the input or output that the node's message names.
  static std::string currentName(const Node &node, const std::string &name) {
    for (int i = 0; i < std::ssize(node.inputs); ++i)
      if (node.inputs[i] && node.message->input(i) == name)
        return node.inputs[i]->resolved()->name;
    for (int i = 0; i < std::ssize(node.outputs); ++i)
      if (node.outputs[i] && node.message->output(i) == name)
        return node.outputs[i]->name;
    return name;
  }

  void keep(Node &node) {
    forEachShardedName(*node.message, [&](std::string &name) {
      name = currentName(node, name);
    });
    for (int i = 0; i < std::ssize(node.inputs); ++i)
      if (node.inputs[i])
        node.message->set_input(i, node.inputs[i]->resolved()->name);
    for (int i = 0; i < std::ssize(node.outputs); ++i)
      if (node.outputs[i]) {
        node.message->set_output(i, node.outputs[i]->name);
        removed.erase(node.outputs[i]->name);
      }
    for (Scope *body : node.bodies) {
      if (body->isFrozen)
        rewriteFrozen(*body);
      else
        Rewriter(model, *body, constants, shapes).run();
    }
    nodes.UnsafeArenaAddAllocated(node.message);
  }

  NodeProto &addNode(const char *opType, const std::string &output) {
    NodeProto &node = *nodes.Add();
    node.set_op_type(opType);
    node.add_output(output);
    return node;
  }

  /// Returns the empty tensor of a new initializer or `Constant` node.
  TensorProto &addConstant(const std::string &name, DataType type,
                           const Ints &shape) {
    if (canBeInitializer(name))
      return *scope.graph->add_initializer();
    // An old model gains an input only for what a `Constant` cannot hold.
    if (!isMain || !listsInitializers ||
        scope.opset >= firstOpsetWithConstant(type))
      return addValueAttribute(addNode("Constant", name));
    proto::ValueInfoProto &input = *scope.graph->add_input();
    input.set_name(name);
    auto &declared = *input.mutable_type()->mutable_tensor_type();
    declared.set_elem_type(type);
    proto::TensorShapeProto &dims = *declared.mutable_shape();
    for (int64_t extent : shape)
      dims.add_dim()->set_dim_value(extent);
    return *scope.graph->add_initializer();
  }

  Payload payloadOf(Value &value, bool isCore = false) {
    if (value.tensor && (!value.tensor->isSplat || value.tensor->count() <= 1))
      return {rawDataOf(*value.tensor)};
    auto compute = [&value, isCore,
                    &constants = constants]() -> absl::StatusOr<Bytes> {
      std::optional<Tensor> computed =
          isCore ? constants.coreOf(value) : constants.tensorOf(value);
      if (!computed)
        return malformed("cannot compute '{}': {}", value.name, kPastLimits);
      if (value.isComputed)
        constants.folder.release(*value.handle);
      ONNX_LET(tensor, computed->isSplat ? computed->dense() : *computed);
      return rawDataOf(tensor);
    };
    // A thread is not worth starting for a small one.
    if (value.denseBytes() <= kCheapBytes)
      if (absl::StatusOr<Bytes> bytes = compute(); bytes.ok())
        return {*bytes};
    return {.compute = compute};
  }

  /// Returns the name of a new constant that holds the value's shape.
  std::string storeShapeOf(const Value &value) {
    std::string name = scope.names->fresh(value.name + "_shape");
    Tensor shape = Tensor::of(*value.staticShape());
    TensorProto &extents = addConstant(name, TensorProto::INT64, shape.shape);
    extents.set_name(name);
    model.setNewData(extents, TensorProto::INT64, shape.shape,
                     {Bytes::of(shape)});
    return name;
  }

  void storeCore(Value &value, const Ints &coreShape) {
    std::string name = scope.names->fresh(value.name + "_core");
    TensorProto &core = addConstant(name, value.type, coreShape);
    core.set_name(name);
    model.setNewData(core, value.type, coreShape,
                     payloadOf(value, /*isCore=*/true));
    std::string shape = storeShapeOf(value);
    NodeProto &node = addNode("Expand", value.name);
    node.add_input(name);
    node.add_input(shape);
  }

  void storeFill(const Value &value, const Tensor &fill) {
    std::string name = storeShapeOf(value);
    NodeProto &node = addNode("ConstantOfShape", value.name);
    node.add_input(name);
    model.setNewData(addValueAttribute(node), value.type, {1},
                     {Bytes::of(fill)});
  }

  void store(Value &value) {
    removed.erase(value.name);
    if (std::optional<Tensor> fill = fillOf(value, constants.folder))
      return storeFill(value, *fill);
    if (value.isComputed)
      if (std::optional<Ints> core =
              constants.folder.coreShapeOf(*value.handle))
        return storeCore(value, *core);
    Ints shape = *value.staticShape();
    TensorProto &target = addConstant(value.name, value.type, shape);
    if (value.source)
      target = *value.source;
    else
      model.setNewData(target, value.type, shape, payloadOf(value));
    target.set_name(value.name);
  }

  Model &model;
  Scope &scope;
  Constants &constants;
  const ShapeOptions &shapes;
  RepeatedPtrField<NodeProto> &nodes;
  bool isMain;
  bool listsInitializers;
  /// The names that the scope no longer defines.
  absl::flat_hash_set<std::string> removed;
};

} // namespace

void rewrite(Model &model, Scope &scope, Constants &constants,
             const ShapeOptions &shapes) {
  Rewriter(model, scope, constants, shapes).run();
}

} // namespace pleat::onnx
