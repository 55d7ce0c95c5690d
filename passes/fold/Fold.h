#ifndef PLEAT_PASSES_FOLD_FOLD_H
#define PLEAT_PASSES_FOLD_FOLD_H

#include "pleat/FoldOptions.h"

#include "mlir/IR/BuiltinOps.h"

namespace pleat {

/// What `--pleat-fold` does.
mlir::LogicalResult foldModule(mlir::ModuleOp module,
                               const FoldOptions &options);

} // namespace pleat

#endif // PLEAT_PASSES_FOLD_FOLD_H
