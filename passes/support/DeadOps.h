#ifndef PLEAT_PASSES_SUPPORT_DEADOPS_H
#define PLEAT_PASSES_SUPPORT_DEADOPS_H

#include "mlir/IR/BuiltinOps.h"

namespace pleat {

/// Whether `op` is one of the `tensor` ops that folding sees through.
bool isTensorGlue(mlir::Operation *op);

/// All that `op` mentions. An unregistered op's dictionary lacks its
/// properties.
llvm::SmallVector<mlir::Attribute, 2> attributesOf(mlir::Operation *op);

/// Erases the unused pleat ops, constants and tensor glue, and each extent
/// check or `pleat.keep` that is not needed. `onErase` sees each op first.
void eraseDeadOps(mlir::Operation *root,
                  llvm::function_ref<void(mlir::Operation *)> onErase = {});

/// Erases those of `candidates` that are private, and that nothing else in
/// the module reaches.
void eraseDeadFunctions(mlir::ModuleOp module,
                        const llvm::DenseSet<mlir::Operation *> &candidates);

} // namespace pleat

#endif // PLEAT_PASSES_SUPPORT_DEADOPS_H
