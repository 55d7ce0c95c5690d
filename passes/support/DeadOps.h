#ifndef PLEAT_PASSES_SUPPORT_DEADOPS_H
#define PLEAT_PASSES_SUPPORT_DEADOPS_H

#include "mlir/IR/BuiltinOps.h"

namespace pleat {

/// All that `op` mentions. An unregistered op's dictionary lacks its
/// properties.
llvm::SmallVector<mlir::Attribute, 2> attributesOf(mlir::Operation *op);

/// Offers `mayErase` each op whose results are unused, users before the ops
/// that they use. It also erases each `pleat.keep` of a value that has another
/// use. `onKept` sees each op that stays, which may save a walk.
void eraseUnusedOps(mlir::Operation *root,
                    llvm::function_ref<bool(mlir::Operation *)> mayErase,
                    llvm::function_ref<void(mlir::Operation *)> onKept = {});

/// Whether an op whose results are unused is one for Pleat to erase: a pleat
/// op, a constant or an accessor, or an assertion or `pleat.keep` that is
/// not needed.
bool isDead(mlir::Operation *op);

inline void eraseDeadOps(mlir::Operation *root) {
  eraseUnusedOps(root, isDead);
}

/// Visits the symbols that the op's own attributes name.
void forEachSymbolIn(mlir::Operation *op,
                     llvm::function_ref<void(mlir::SymbolRefAttr)> visit);

/// Erases those of `candidates` that are private, and that nothing else in
/// the module reaches.
void eraseDeadFunctions(mlir::ModuleOp module,
                        const llvm::DenseSet<mlir::Operation *> &candidates);

} // namespace pleat

#endif // PLEAT_PASSES_SUPPORT_DEADOPS_H
