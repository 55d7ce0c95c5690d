// The stages of lowering. Each takes what the one before it gives, and
// LowerPasses.cpp lists them in order.
#ifndef PLEAT_PASSES_LOWER_STAGES_H
#define PLEAT_PASSES_LOWER_STAGES_H

#include "pleat/LowerOptions.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace pleat {

class KernelTarget;

/// Brings other dialects' ops into the forms that `lowerToLinalg` takes.
mlir::LogicalResult prepareForeignOps(mlir::ModuleOp module);

/// Gives each function memrefs and a status, and hands its kernels to `target`.
/// It takes structured control flow, with shapes inferred and calls bounded.
mlir::LogicalResult lowerToLinalg(mlir::ModuleOp module,
                                  const LowerOptions &options,
                                  KernelTarget &target);
mlir::LogicalResult lowerToLoops(mlir::ModuleOp module,
                                 const LowerOptions &options);
mlir::LogicalResult lowerToLlvm(mlir::ModuleOp module);

/// `--pleat-to-linalg` with another target than the CPU, which must outlive it.
std::unique_ptr<mlir::Pass> createToLinalgPass(const LowerOptions &options,
                                               KernelTarget &target);

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_STAGES_H
