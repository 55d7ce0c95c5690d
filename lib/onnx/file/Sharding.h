// A node's sharding specs name its inputs and outputs. They are newer than the
// ONNX library, which keeps them as unknown fields.
#ifndef PLEAT_ONNX_FILE_SHARDING_H
#define PLEAT_ONNX_FILE_SHARDING_H

#include "onnx/file/Model.h"

namespace pleat::onnx {

/// Calls `visit` on the name in each of the node's specs. It may change them.
void forEachShardedName(proto::NodeProto &node,
                        absl::FunctionRef<void(std::string &)> visit);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FILE_SHARDING_H
