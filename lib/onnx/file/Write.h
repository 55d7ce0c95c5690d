// Writes a model and its external data.
#ifndef PLEAT_ONNX_FILE_WRITE_H
#define PLEAT_ONNX_FILE_WRITE_H

#include "pleat/Onnx.h"

namespace pleat::onnx {

class Model;

/// Computes the pending payloads on the way, and sets the summary's
/// `bytesAfter` and `dataFile`. The model is of no use afterwards.
absl::Status writeModel(Model &model, const std::string &path, const Host &host,
                        Summary &summary);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FILE_WRITE_H
