// Tells the run time where the host's own code uses a tensor, so that it can
// fetch the tensor from the device first. See DeviceCode.h.
#ifndef PLEAT_PASSES_LOWER_GPU_TRANSFERS_H
#define PLEAT_PASSES_LOWER_GPU_TRANSFERS_H

#include "passes/lower/gpu/DeviceCode.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace pleat {

/// Adds the calls of `kUseOnHost` and `kForget` to a module in `linalg`.
void announceHostUses(mlir::ModuleOp module, DeviceCode &code);

/// Null unless `op` is a call.
mlir::func::FuncOp calleeOf(mlir::Operation *op,
                            const mlir::SymbolTable &symbols);

/// The memory that a memref is a view of.
mlir::Value memoryBehind(mlir::Value memref);

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_GPU_TRANSFERS_H
