// The run-time side of passes/lower/CustomAbi.h.
#ifndef PLEAT_CODEGEN_CUSTOMCALLS_H
#define PLEAT_CODEGEN_CUSTOMCALLS_H

#include "eval/CustomKernel.h"

#include "mlir/IR/BuiltinOps.h"

namespace pleat {

class Device;
class DeviceCall;

using KernelInstances = std::vector<std::unique_ptr<KernelInstance>>;

/// Makes the state for each call in a lowered module, or emits a diagnostic.
/// `device` is null for the CPU.
mlir::LogicalResult instantiateCalls(mlir::ModuleOp lowered,
                                     const Device *device,
                                     KernelInstances &instances);

/// What one call of a compiled function shares with its kernels. Until there is
/// a fault, the first word of the fault record holds its address.
struct CustomCallScope {
  const KernelInstances &instances;
  void *userData = nullptr;
  /// Null on the CPU.
  DeviceCall *onDevice = nullptr;
  absl::Status failure;
};

/// What `kCallCustom` is bound to.
int32_t callCustom(int64_t call, uint64_t *frame, const uint64_t *record);

} // namespace pleat

#endif // PLEAT_CODEGEN_CUSTOMCALLS_H
