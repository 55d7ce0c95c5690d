#include "onnx/fold/FaultyBodies.h"

#include "onnx/file/Model.h"
#include "onnx/file/Sharding.h"

namespace pleat::onnx {
namespace {

using Renames = absl::flat_hash_map<std::string, std::string>;

/// Renames what `graph` and its own subgraphs read from outside.
void renameCaptures(proto::GraphProto &graph, Renames renames) {
  for (const proto::ValueInfoProto &input : graph.input())
    renames.erase(input.name());
  for (const proto::TensorProto &initializer : graph.initializer())
    renames.erase(initializer.name());
  auto rename = [&](std::string &name) {
    if (auto entry = renames.find(name); entry != renames.end())
      name = entry->second;
  };
  for (proto::NodeProto &node : *graph.mutable_node()) {
    std::ranges::for_each(*node.mutable_input(), rename);
    forEachShardedName(node, rename);
    for (proto::AttributeProto &attribute : *node.mutable_attribute()) {
      if (attribute.has_g())
        renameCaptures(*attribute.mutable_g(), renames);
      for (proto::GraphProto &body : *attribute.mutable_graphs())
        renameCaptures(body, renames);
    }
    for (const std::string &output : node.output())
      renames.erase(output);
  }
  for (proto::ValueInfoProto &output : *graph.mutable_output())
    rename(*output.mutable_name());
}

/// Builds copies of tensors of which inference can tell only the type. A copy
/// is `Reshape(x, Tile(Shape(x), one))`, where `one` is 1 but comes from a
/// random op, so that no runtime folds it.
class Disguiser {
public:
  explicit Disguiser(Names &names) : names(names) {}

  std::string disguise(const std::string &tensor) {
    if (one.empty())
      one = addOpaqueOne();
    std::string shape = add("Shape", {tensor}, tensor + "_shape").output(0);
    shape = add("Tile", {shape, one}, tensor + "_any_shape").output(0);
    return add("Reshape", {tensor, shape}, tensor + "_any").output(0);
  }

  google::protobuf::RepeatedPtrField<proto::NodeProto> nodes;

private:
  proto::NodeProto &add(const char *opType,
                        std::initializer_list<std::string> inputs,
                        const std::string &stem) {
    proto::NodeProto &node = *nodes.Add();
    node.set_op_type(opType);
    for (const std::string &input : inputs)
      node.add_input(input);
    node.add_output(names.fresh(stem));
    return node;
  }

  std::string addOpaqueOne() {
    using proto::AttributeProto;
    proto::NodeProto &random = add("RandomUniform", {}, "just_above_one");
    addAttribute(random, "shape", AttributeProto::INTS).add_ints(1);
    addAttribute(random, "low", AttributeProto::FLOAT).set_f(1.25);
    addAttribute(random, "high", AttributeProto::FLOAT).set_f(1.5);
    proto::NodeProto &cast = add("Cast", {random.output(0)}, "opaque_one");
    addAttribute(cast, "to", AttributeProto::INT)
        .set_i(toDataType(ElementType::I64));
    return cast.output(0);
  }

  Names &names;
  std::string one;
};

} // namespace

void freeze(Graph &graph, Scope &body) {
  body.isFrozen = true;
  body.inputs.clear();
  body.initializers.clear();
  body.outputs.clear();
  // One node without outputs stands for all, and keeps alive what they read.
  std::vector<Value *> read;
  read.reserve(body.captured.size());
  for (const auto &[name, value] : body.captured)
    read.push_back(value->resolved());
  body.nodes = {&graph.addNode(body, "", read, {})};
}

void rewriteFrozen(Scope &body) {
  Disguiser disguiser(*body.names);
  Renames renames;
  for (const auto &[name, value] : body.captured) {
    const std::string &current = value->resolved()->name;
    // `Reshape` gained each of the newer types when `Constant` did.
    bool canReshape = isOrdinaryType(value->type) ||
                      body.opset >= firstOpsetWithConstant(value->type);
    bool needsDisguise = value->isRevealed && canReshape;
    renames[name] = needsDisguise ? disguiser.disguise(current) : current;
  }
  renameCaptures(*body.graph, renames);

  auto &nodes = *body.graph->mutable_node();
  nodes.MergeFrom(disguiser.nodes);
  std::rotate(nodes.pointer_begin(),
              nodes.pointer_end() - disguiser.nodes.size(),
              nodes.pointer_end());
}

} // namespace pleat::onnx
