// Finds the values in which the sign of a zero makes no difference.
//
// `x + 0.0` is not `x`, since it turns -0 into +0. But if the sum only goes on
// to a `Softmax`, no output of the model can tell the two apart.
#ifndef PLEAT_ONNX_OPTIMIZE_ZEROSIGNS_H
#define PLEAT_ONNX_OPTIMIZE_ZEROSIGNS_H

#include "onnx/optimize/Site.h"

namespace pleat::onnx {

/// Adds those of a scope and its subgraphs to the workspace's `signlessValues`.
/// The workspace must know the readers.
void findSignlessValues(Scope &scope, Workspace &workspace);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_OPTIMIZE_ZEROSIGNS_H
