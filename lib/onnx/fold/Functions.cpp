#include "onnx/fold/Functions.h"

#include "onnx/file/Model.h"
#include "onnx/file/Wire.h"

namespace pleat::onnx {
namespace {

using Arguments = absl::flat_hash_map<std::string, proto::AttributeProto>;

std::string overloadOf(const auto &message, int field) {
  auto found = unknownFields(message.unknown_fields(), field);
  return std::string(found.empty() ? "" : found.back());
}

/// Replaces each reference to an attribute of the call by that attribute.
/// Returns the bytes that this adds.
int64_t substitute(google::protobuf::RepeatedPtrField<proto::NodeProto> &nodes,
                   const Arguments &arguments) {
  int64_t bytes = 0;
  for (proto::NodeProto &node : nodes) {
    auto &attributes = *node.mutable_attribute();
    for (int i = attributes.size(); i-- > 0;) {
      proto::AttributeProto &attribute = attributes[i];
      if (attribute.has_g())
        bytes += substitute(*attribute.mutable_g()->mutable_node(), arguments);
      if (attribute.ref_attr_name().empty())
        continue;
      auto argument = arguments.find(attribute.ref_attr_name());
      if (argument == arguments.end()) {
        attributes.DeleteSubrange(i, 1);
        continue;
      }
      std::string name = attribute.name();
      attribute = argument->second;
      attribute.set_name(name);
      bytes += attribute.ByteSizeLong();
    }
  }
  return bytes;
}

/// An argument that is left out is left out wherever it is passed on.
void leaveOut(Value *argument, Scope &scope) {
  std::erase_if(scope.captured,
                [&](const auto &entry) { return entry.second == argument; });
  for (Node *node : scope.nodes) {
    std::ranges::replace(node->inputs, argument, nullptr);
    for (Scope *body : node->bodies)
      leaveOut(argument, *body);
  }
}

} // namespace

Functions::Functions(Graph &graph) : graph(graph) {
  for (const proto::FunctionProto &function : graph.model.message->functions())
    functions[{function.domain(), function.name(),
               overloadOf(function, kFunctionOverloadField)}] = &function;
}

const proto::FunctionProto *Functions::find(const Node &call) const {
  if (functions.empty())
    return nullptr;
  auto found =
      functions.find(Key{call.message->domain(), call.opType(),
                         overloadOf(*call.message, kNodeOverloadField)});
  return found == functions.end() ? nullptr : found->second;
}

Scope *Functions::instantiate(const Node &call) {
  const proto::FunctionProto *found = find(call);
  if (!found || bytesLeft < 0)
    return nullptr;
  const proto::FunctionProto &function = *found;

  Arguments arguments;
  for (std::string_view text :
       unknownFields(function.unknown_fields(), kFunctionDefaultsField))
    if (proto::AttributeProto fallback;
        fallback.ParseFromArray(text.data(), text.size()))
      arguments[fallback.name()] = fallback;
  for (const proto::AttributeProto &attribute : call.message->attribute())
    arguments[attribute.name()] = attribute;

  auto &copy = *graph.model.create<proto::FunctionProto>();
  copy = function;
  int64_t argumentBytes = substitute(*copy.mutable_node(), arguments);
  bytesLeft -= function.ByteSizeLong() + argumentBytes;
  Scope *callee = graph.addFunction(copy).value_or(nullptr);
  if (!callee)
    return nullptr;
  for (size_t i = 0; i < callee->inputs.size(); ++i)
    if (i >= call.inputs.size() || !call.inputs[i])
      leaveOut(callee->inputs[i], *callee);
  markLive(*callee);
  return callee;
}

} // namespace pleat::onnx
