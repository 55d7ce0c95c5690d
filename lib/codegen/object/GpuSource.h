// Compiles a module to the source of GPU kernels, and a description of them.
#ifndef PLEAT_CODEGEN_OBJECT_GPUSOURCE_H
#define PLEAT_CODEGEN_OBJECT_GPUSOURCE_H

#include "pleat/Object.h"

#include "mlir/IR/BuiltinOps.h"

namespace pleat {

inline bool isGpuSource(CodeForm form) {
  return form == CodeForm::OpenCl || form == CodeForm::Cuda;
}

/// Leaves the module as it is. Emits a diagnostic on failure, and a warning for
/// each step that is left to the host.
std::optional<Object> compileGpuSource(mlir::ModuleOp module,
                                       const ObjectOptions &options);

} // namespace pleat

#endif // PLEAT_CODEGEN_OBJECT_GPUSOURCE_H
