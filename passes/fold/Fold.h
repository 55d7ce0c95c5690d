#ifndef PLEAT_PASSES_FOLD_FOLD_H
#define PLEAT_PASSES_FOLD_FOLD_H

#include "passes/fold/Find.h"
#include "pleat/FoldOptions.h"

#include "mlir/IR/BuiltinOps.h"

namespace pleat {

/// What `--pleat-fold` does: find, decide, evaluate.
mlir::LogicalResult foldModule(mlir::ModuleOp module,
                               const FoldOptions &options);

/// The last two steps. Each value that is to be stored is then known.
/// Those `donors` that die may have been overwritten.
std::vector<Decision> decideAndEvaluate(ConstantSubgraphs &found, Graph &graph,
                                        Evaluator &evaluator,
                                        const FoldOptions &options,
                                        const Donors &donors = {});

/// The context's thread pool.
Workers workersOf(mlir::MLIRContext *context);

} // namespace pleat

#endif // PLEAT_PASSES_FOLD_FOLD_H
