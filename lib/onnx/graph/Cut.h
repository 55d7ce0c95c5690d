// Gives the main graph other outputs.
#ifndef PLEAT_ONNX_GRAPH_CUT_H
#define PLEAT_ONNX_GRAPH_CUT_H

#include "onnx/graph/Graph.h"

namespace pleat::onnx {

/// Makes the named values the outputs, and removes the inputs that they do not
/// depend on. A word that names no value may be several names, with commas
/// between them. A new output keeps the declaration that it had, if any.
absl::Status cutAt(Model &model, std::span<const std::string> words);

/// Declares the type and the rank of each output, where the model does not. It
/// fails on an output whose element type is not known either, and warns of one
/// without a rank.
absl::Status declareOutputs(Scope &main,
                            absl::FunctionRef<void(const std::string &)> warn);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_GRAPH_CUT_H
