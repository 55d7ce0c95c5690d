// Most of a long program's code between its kernels runs once for each call, in
// microseconds. Optimizing it would take seconds, so the JIT does not.
#ifndef PLEAT_CODEGEN_RUNSONCE_H
#define PLEAT_CODEGEN_RUNSONCE_H

#include "mlir/IR/BuiltinOps.h"

namespace pleat {

/// Does nothing to a module with at most `maxOps` ops outside its kernels.
/// Otherwise it marks, as not to be optimized, each function that runs at most
/// once for each call. Their loops first move to functions of their own, unless
/// they allocate or only search for a fault. The module is loops on memrefs.
void markCodeThatRunsOnce(mlir::ModuleOp lowered, int64_t maxOps);

} // namespace pleat

#endif // PLEAT_CODEGEN_RUNSONCE_H
