// Changes to a model that the user asks for, and that need no analysis.
#ifndef PLEAT_ONNX_FILE_EDITS_H
#define PLEAT_ONNX_FILE_EDITS_H

#include "onnx/file/Model.h"

namespace pleat::onnx {

/// The initializers that a caller may override, since they are inputs too.
int64_t countOverridableInitializers(const proto::ModelProto &model);

/// Takes the initializers off the list of inputs, which makes them constants.
void freezeInitializers(proto::ModelProto &model);

/// Removes each `doc_string` and `metadata_props`, wherever it stands.
void stripMetadata(google::protobuf::Message &message);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FILE_EDITS_H
