// The shapes that flow through a `Scan`, whose state keeps its shape from one
// step to the next.
#ifndef PLEAT_ONNX_FOLD_SCANS_H
#define PLEAT_ONNX_FOLD_SCANS_H

#include "onnx/graph/Graph.h"

namespace pleat::onnx {

/// The number of the inputs that are its state. They come first. Nothing if the
/// node is malformed, or has the form of opset 8.
std::optional<size_t> stateCountOf(const Node &scan);
/// One entry of its axes or its directions, which are 0 where they are missing.
int64_t listEntry(const Node &scan, std::string_view name, int index);

/// Gives the body's inputs their types and shapes, before it is walked.
void describeScanArguments(Scope &body);
/// Gives the node's outputs theirs, once its body has been walked.
void describeScanResults(Node &scan);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FOLD_SCANS_H
