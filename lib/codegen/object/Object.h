// A module, compiled ahead of time for a caller in C.
#ifndef PLEAT_CODEGEN_OBJECT_OBJECT_H
#define PLEAT_CODEGEN_OBJECT_OBJECT_H

#include "codegen/object/Emit.h"

#include "mlir/IR/BuiltinOps.h"

namespace pleat {

struct ObjectOptions {
  /// Starts every name that the object and the header define.
  std::string prefix = "pleat_";
  OutputForm form = OutputForm::Object;
  /// Hands large loops to a runner that the caller defines.
  bool isParallel = false;
  /// See `LowerOptions`. By default, bare metal has no limit.
  std::optional<int64_t> stackLimit;
  /// On x86-64, adds a second version of each loop. See CpuDispatch.h.
  bool dispatchesOnCpu = false;
};

struct Object {
  std::string code;
  std::string header;
};

absl::Status checkPrefix(llvm::StringRef prefix);

/// Exports the public functions of a module of pleat ops, and leaves the module
/// as it is. Emits a diagnostic on failure.
std::optional<Object> compileObject(mlir::ModuleOp module,
                                    llvm::TargetMachine &target,
                                    const ObjectOptions &options);

} // namespace pleat

#endif // PLEAT_CODEGEN_OBJECT_OBJECT_H
