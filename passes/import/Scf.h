// Loops and branches, for the rules whose number of steps is large, or is known
// only at run time. They become `scf` ops, which folding in place reads too.
#ifndef PLEAT_PASSES_IMPORT_SCF_H
#define PLEAT_PASSES_IMPORT_SCF_H

#include "passes/import/Expr.h"

namespace pleat {

/// Applies `step` to the carried values for as long as `goesOn` holds. They
/// keep the types of `initial`.
Mapped repeatWhile(Importer &importer, mlir::ValueRange initial,
                   llvm::function_ref<Expr(mlir::ValueRange)> goesOn,
                   llvm::function_ref<Mapped(mlir::ValueRange)> step);

/// Applies `step` for 0, 1, … `count` - 1. A short loop is unrolled.
Mapped repeat(Importer &importer, Size count, mlir::ValueRange initial,
              llvm::function_ref<Mapped(Size, mlir::ValueRange)> step);

/// Computes just one of two lists of tensors, which fit `types`.
Mapped choose(Expr condition, mlir::TypeRange types,
              llvm::function_ref<Mapped()> ifTrue,
              llvm::function_ref<Mapped()> ifFalse);

/// Makes an extent `?`, so that a loop may change it.
Expr withDynamicExtent(Expr x, int64_t axis);

} // namespace pleat

#endif // PLEAT_PASSES_IMPORT_SCF_H
