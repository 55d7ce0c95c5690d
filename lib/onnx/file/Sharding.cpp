#include "onnx/file/Sharding.h"

#include "onnx/file/Model.h"

namespace pleat::onnx {
namespace {

using google::protobuf::UnknownFieldSet;

/// From a node through `device_configurations` and `sharding_spec` to
/// `tensor_name`.
constexpr int kPathToName[] = {10, 2, 1};

void visitPath(UnknownFieldSet &fields, std::span<const int> path,
               absl::FunctionRef<void(std::string &)> visit) {
  forEachUnknownField(fields, path.front(), [&](std::string &bytes) {
    if (path.size() == 1) {
      visit(bytes);
    } else if (UnknownFieldSet inner; inner.ParseFromString(bytes)) {
      visitPath(inner, path.subspan(1), visit);
      inner.SerializeToString(&bytes);
    }
  });
}

} // namespace

void forEachShardedName(proto::NodeProto &node,
                        absl::FunctionRef<void(std::string &)> visit) {
  if (!node.unknown_fields().empty())
    visitPath(*node.mutable_unknown_fields(), kPathToName, visit);
}

} // namespace pleat::onnx
