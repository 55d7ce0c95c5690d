#include "onnx/file/Sharding.h"

namespace pleat::onnx {
namespace {

using google::protobuf::UnknownField;
using google::protobuf::UnknownFieldSet;

/// From a node through `device_configurations` and `sharding_spec` to
/// `tensor_name`.
constexpr int kPathToName[] = {10, 2, 1};

void visitPath(UnknownFieldSet &fields, std::span<const int> path,
               absl::FunctionRef<void(std::string &)> visit) {
  for (int i = 0; i < fields.field_count(); ++i) {
    UnknownField &field = *fields.mutable_field(i);
    if (field.number() != path.front() ||
        field.type() != UnknownField::TYPE_LENGTH_DELIMITED)
      continue;
    std::string &bytes = *field.mutable_length_delimited();
    if (path.size() == 1) {
      visit(bytes);
    } else if (UnknownFieldSet inner; inner.ParseFromString(bytes)) {
      visitPath(inner, path.subspan(1), visit);
      inner.SerializeToString(&bytes);
    }
  }
}

} // namespace

void forEachShardedName(proto::NodeProto &node,
                        absl::FunctionRef<void(std::string &)> visit) {
  if (!node.unknown_fields().empty())
    visitPath(*node.mutable_unknown_fields(), kPathToName, visit);
}

} // namespace pleat::onnx
