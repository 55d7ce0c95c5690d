// A long program repeats a few kernels many times. The JIT compiles each once.
#ifndef PLEAT_CODEGEN_SHAREDKERNELS_H
#define PLEAT_CODEGEN_SHAREDKERNELS_H

#include "mlir/IR/BuiltinOps.h"

namespace pleat {

/// Replaces the kernels that have the same code by one of them. Many small ones
/// that differ only in their constants become one that takes those as
/// arguments. The module is loops on memrefs, in which each kernel has one
/// call.
void shareKernels(mlir::ModuleOp lowered);

} // namespace pleat

#endif // PLEAT_CODEGEN_SHAREDKERNELS_H
