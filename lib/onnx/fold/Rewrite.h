// Brings the protobuf in line with the plan, and touches nothing else in it.
#ifndef PLEAT_ONNX_FOLD_REWRITE_H
#define PLEAT_ONNX_FOLD_REWRITE_H

#include "onnx/fold/Constants.h"
#include "pleat/Onnx.h"

namespace pleat::onnx {

/// The payloads of pending values use `constants` when they are written.
void rewrite(Model &model, Scope &scope, Constants &constants,
             const ShapeOptions &shapes);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FOLD_REWRITE_H
