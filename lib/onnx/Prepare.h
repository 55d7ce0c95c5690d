// Applies the options that change a model's inputs and outputs.
#ifndef PLEAT_ONNX_PREPARE_H
#define PLEAT_ONNX_PREPARE_H

#include "pleat/Onnx.h"

namespace pleat::onnx {

class Model;

/// Freezes the initializers and cuts the graph, if the options say so. Returns
/// `options.shapes`, with each named extent given to the inputs that have it.
absl::StatusOr<ShapeOptions> prepare(Model &model, const ModelOptions &options);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_PREPARE_H
