// The run-time side of passes/lower/CustomAbi.h.
#ifndef PLEAT_CODEGEN_CUSTOMCALLS_H
#define PLEAT_CODEGEN_CUSTOMCALLS_H

#include "eval/CustomKernel.h"

#include "mlir/IR/BuiltinOps.h"

namespace pleat {

using KernelInstances = std::vector<std::unique_ptr<KernelInstance>>;

/// Makes the state for each call in a lowered module, or emits a diagnostic.
mlir::LogicalResult instantiateCalls(mlir::ModuleOp lowered,
                                     KernelInstances &instances);

/// What one call of a compiled function shares with its kernels. Until there is
/// a fault, the first word of the fault record holds its address.
struct CustomCallScope {
  const KernelInstances &instances;
  void *userData = nullptr;
  absl::Status failure;
};

/// What `kCallCustom` is bound to.
int32_t callCustom(int64_t call, uint64_t *frame, const uint64_t *record);

} // namespace pleat

#endif // PLEAT_CODEGEN_CUSTOMCALLS_H
