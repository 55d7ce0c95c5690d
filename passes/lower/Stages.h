// The three stages of lowering. Each takes what the one before it gives.
#ifndef PLEAT_PASSES_LOWER_STAGES_H
#define PLEAT_PASSES_LOWER_STAGES_H

#include "pleat/LowerOptions.h"

#include "mlir/IR/BuiltinOps.h"

namespace pleat {

/// Brings other dialects' ops into the forms that the first stage takes.
mlir::LogicalResult prepareForeignOps(mlir::ModuleOp module);

/// Takes structured control flow, with shapes inferred.
mlir::LogicalResult lowerToLinalg(mlir::ModuleOp module,
                                  const LowerOptions &options);
mlir::LogicalResult lowerToLoops(mlir::ModuleOp module,
                                 const LowerOptions &options);
mlir::LogicalResult lowerToLlvm(mlir::ModuleOp module);

/// Erases every op without effects whose results are unused.
void eraseUnusedOps(mlir::Operation *root);

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_STAGES_H
