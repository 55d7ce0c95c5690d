#include "onnx/file/Edits.h"

#include "onnx/file/Wire.h"

#include <absl/container/flat_hash_set.h>

namespace pleat::onnx {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::UnknownFieldSet;

absl::flat_hash_set<std::string>
initializerNames(const proto::GraphProto &graph) {
  absl::flat_hash_set<std::string> names;
  for (const proto::TensorProto &tensor : graph.initializer())
    names.insert(tensor.name());
  for (const proto::SparseTensorProto &sparse : graph.sparse_initializer())
    names.insert(sparse.values().name());
  return names;
}

/// `metadata_props` is newer than the ONNX library in these messages.
constexpr std::pair<std::string_view, int> kNewerMetadataFields[] = {
    {"FunctionProto", 14},
    {"GraphProto", 16},
    {"NodeProto", kNodeMetadataField},
    {"TensorProto", 16},
    {"ValueInfoProto", 4}};

/// Strips the messages that lie in an unknown field.
template <class Message>
void stripUnknown(UnknownFieldSet &fields, int number) {
  forEachUnknownField(fields, number, [](std::string &bytes) {
    Message inner;
    if (!inner.ParseFromString(bytes))
      return;
    stripMetadata(inner);
    inner.SerializeToString(&bytes);
  });
}

} // namespace

int64_t countOverridableInitializers(const proto::ModelProto &model) {
  if (listsInitializersAsInputs(model))
    return 0;
  auto names = initializerNames(model.graph());
  return std::ranges::count_if(model.graph().input(), [&](const auto &input) {
    return names.contains(input.name());
  });
}

void freezeInitializers(proto::ModelProto &model) {
  auto names = initializerNames(model.graph());
  removeIf(*model.mutable_graph()->mutable_input(),
           [&](const auto &input) { return names.contains(input.name()); });
  if (listsInitializersAsInputs(model))
    model.set_ir_version(kIrVersionOfConstantInitializers);
}

void stripMetadata(google::protobuf::Message &message) {
  const google::protobuf::Reflection &reflection = *message.GetReflection();
  std::vector<const FieldDescriptor *> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor *field : fields) {
    if (field->name() == "doc_string" || field->name() == "metadata_props")
      reflection.ClearField(&message, field);
    else if (field->cpp_type() != FieldDescriptor::CPPTYPE_MESSAGE)
      continue;
    else if (!field->is_repeated())
      stripMetadata(*reflection.MutableMessage(&message, field));
    else
      for (int i = 0; i < reflection.FieldSize(message, field); ++i)
        stripMetadata(*reflection.MutableRepeatedMessage(&message, field, i));
  }

  if (reflection.GetUnknownFields(message).empty())
    return;
  UnknownFieldSet &unknown = *reflection.MutableUnknownFields(&message);
  const std::string &kind = message.GetDescriptor()->name();
  for (const auto &[holder, number] : kNewerMetadataFields)
    if (kind == holder)
      unknown.DeleteByNumber(number);
  if (kind == "FunctionProto") {
    stripUnknown<proto::AttributeProto>(unknown, kFunctionDefaultsField);
    stripUnknown<proto::ValueInfoProto>(unknown, kFunctionValueInfoField);
  }
}

} // namespace pleat::onnx
