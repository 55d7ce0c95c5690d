// The shapes that flow through a `Scan`, whose state keeps its shape from one
// step to the next.
#ifndef PLEAT_ONNX_FOLD_SCANS_H
#define PLEAT_ONNX_FOLD_SCANS_H

#include "onnx/graph/Graph.h"

namespace pleat::onnx {

/// Call it before the body is walked.
void describeScanArguments(Scope &body);
/// Call it afterwards.
void describeScanResults(Node &scan);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FOLD_SCANS_H
