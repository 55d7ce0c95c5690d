// Puts a pure `pleat.custom` on constants into the evaluator's graph.
#ifndef PLEAT_PASSES_FOLD_CUSTOMCALLS_H
#define PLEAT_PASSES_FOLD_CUSTOMCALLS_H

#include "dialect/Inference.h"
#include "eval/Evaluator.h"
#include "pleat/FoldOptions.h"

namespace pleat {

/// Adds a node for each output, in order, and returns the first. The kernel is
/// called only if an output is stored, or else now if nothing but the call
/// tells the outputs' sizes; then it may allocate what `options` would let it
/// keep. An error is a fault, or `OutOfMemory` for an op that must be left.
absl::StatusOr<NodeId> addCustomCall(CustomOp op,
                                     llvm::ArrayRef<NodeId> operands,
                                     Knowledge &knowledge, Graph &graph,
                                     Evaluator &evaluator,
                                     const FoldOptions &options);

} // namespace pleat

#endif // PLEAT_PASSES_FOLD_CUSTOMCALLS_H
