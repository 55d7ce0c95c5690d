#include "onnx/graph/Draft.h"

#include "onnx/file/Model.h"
#include "onnx/file/Packing.h"
#include "onnx/file/Wire.h"

namespace pleat::onnx {

using proto::AttributeProto;

void removeAttribute(Node &node, std::string_view name) {
  removeIf(*node.message->mutable_attribute(),
           [&](const AttributeProto &each) { return each.name() == name; });
}

void setAttribute(Node &node, std::string_view name,
                  const AttributeValue &value) {
  removeAttribute(node, name);
  if (const auto *integer = std::get_if<int64_t>(&value)) {
    addAttribute(*node.message, name, AttributeProto::INT).set_i(*integer);
    return;
  }
  const Ints &list = std::get<Ints>(value);
  AttributeProto &attribute =
      addAttribute(*node.message, name, AttributeProto::INTS);
  attribute.mutable_ints()->Assign(list.begin(), list.end());
}

void setOpType(Node &node, const std::string &opType) {
  node.message->set_op_type(opType);
}

void inheritDescription(Node &node, const Node &original) {
  const proto::NodeProto &from = *original.message;
  if (from.has_name())
    node.message->set_name(from.name());
  if (from.has_doc_string())
    node.message->set_doc_string(from.doc_string());
  google::protobuf::UnknownFieldSet &fields =
      *node.message->mutable_unknown_fields();
  fields.Clear();
  for (std::string_view entry :
       unknownFields(from.unknown_fields(), kNodeMetadataField))
    fields.AddLengthDelimited(kNodeMetadataField, std::string(entry));
  node.isInlined = true;
}

Value &Draft::addValue(const std::string &stem) {
  return graph.addValue(scope, scope.names->fresh(stem));
}

Node &Draft::addNode(const std::string &opType, std::vector<Value *> inputs,
                     std::vector<Value *> outputs) {
  Node &node = graph.addNode(scope, opType, std::move(inputs), {});
  steps.push_back({&node, std::move(outputs)});
  return node;
}

Value *Draft::addConstant(const Tensor &tensor, const std::string &stem) {
  Value &output = addValue(stem);
  output.type = toDataType(tensor.type);
  Node &node = addNode("Constant", {}, {&output});
  graph.model.setNewData(addValueAttribute(*node.message), output.type,
                         tensor.shape, {rawDataOf(tensor)});
  return &output;
}

Value *Draft::addList(const Ints &numbers) {
  return addConstant(Tensor::of(numbers), "list");
}

std::vector<Node *> Draft::commit() {
  std::vector<Node *> nodes;
  for (const auto &[node, outputs] : steps) {
    for (Value *output : outputs)
      node->addOutput(*output);
    addReads(*node);
    nodes.push_back(node);
  }
  return nodes;
}

} // namespace pleat::onnx
