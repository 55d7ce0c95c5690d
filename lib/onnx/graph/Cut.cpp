#include "onnx/graph/Cut.h"

#include "onnx/file/Model.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_split.h>

namespace pleat::onnx {
namespace {

absl::StatusOr<std::vector<Value *>>
findOutputs(const ValuesByName &values, std::span<const std::string> words) {
  std::vector<Value *> outputs;
  for (const std::string &word : words) {
    std::vector<std::string> names = {word};
    if (!values.contains(word))
      names = absl::StrSplit(word, ',');
    for (const std::string &name : names) {
      auto found = values.find(name);
      if (found == values.end())
        return malformed("the main graph has no value '{}' to be an output",
                         name);
      if (std::ranges::count(outputs, found->second) != 0)
        return malformed("the output '{}' is named twice", name);
      outputs.push_back(found->second);
    }
  }
  return outputs;
}

} // namespace

absl::Status cutAt(Model &model, std::span<const std::string> words) {
  if (!model.message->training_info().empty())
    return malformed("a model with training information cannot be cut");
  Graph graph(model);
  ONNX_LET(main, graph.addMain());
  ValuesByName values = main->valuesByName();
  ONNX_LET(outputs, findOutputs(values, words));

  // An annotation of what is cut off must not keep that alive.
  for (auto &[name, value] : values)
    value->isPinned = false;
  main->outputs = outputs;
  markLive(*main);
  auto isCutOff = [&](const std::string &name) {
    auto found = values.find(name);
    return found != values.end() && !found->second->isUsed;
  };
  proto::GraphProto &message = *main->graph;
  removeIf(*message.mutable_quantization_annotation(),
           [&](const auto &entry) { return isCutOff(entry.tensor_name()); });

  // An annotation that stays does keep its parameters alive.
  for (const auto &annotation : message.quantization_annotation())
    for (const auto &entry : annotation.quant_parameter_tensor_names())
      if (values.contains(entry.value()))
        values[entry.value()]->isPinned = true;
  markLive(*main);

  // The nodes that are cut off go now, since they may read the inputs that do.
  absl::flat_hash_set<const proto::NodeProto *> deadNodes;
  for (const Node *node : main->nodes)
    if (!node->isLive)
      deadNodes.insert(node->message);
  removeIf(*message.mutable_node(),
           [&](const auto &node) { return deadNodes.contains(&node); });
  auto isUnused = [&](const auto &named) { return isCutOff(named.name()); };
  removeIf(*message.mutable_input(), isUnused);
  removeIf(*message.mutable_value_info(), isUnused);

  google::protobuf::RepeatedPtrField<proto::ValueInfoProto> declarations;
  for (const Value *output : outputs) {
    proto::ValueInfoProto &declaration = *declarations.Add();
    if (output->declared)
      declaration = *output->declared;
    declaration.set_name(output->name);
  }
  *message.mutable_output() = declarations;
  return absl::OkStatus();
}

absl::Status declareOutputs(Scope &main,
                            absl::FunctionRef<void(const std::string &)> warn) {
  for (int i = 0; i < std::ssize(main.outputs); ++i) {
    const Value &value = *main.outputs[i];
    proto::TypeProto &declared = *main.graph->mutable_output(i)->mutable_type();
    if (declared.value_case() == proto::TypeProto::VALUE_NOT_SET) {
      if (value.type == 0)
        return malformed("the type of '{}' is not known, so it cannot be an "
                         "output; declare it in the model's value_info",
                         value.name);
      declared.mutable_tensor_type()->set_elem_type(value.type);
    }
    if (!declared.has_tensor_type() || declared.tensor_type().has_shape())
      continue;
    if (!value.shape) {
      warn(fmt::format("warning: the rank of the output '{}' is not known, so "
                       "ONNX's checker will refuse the model",
                       value.name));
      continue;
    }
    auto &shape = *declared.mutable_tensor_type()->mutable_shape();
    for (const Dim &extent : *value.shape) {
      auto &dim = *shape.add_dim();
      if (extent.isKnown())
        dim.set_dim_value(extent.constant);
    }
  }
  return absl::OkStatus();
}

} // namespace pleat::onnx
