// A module, compiled ahead of time for a caller in C.
#ifndef PLEAT_CODEGEN_OBJECT_OBJECT_H
#define PLEAT_CODEGEN_OBJECT_OBJECT_H

#include "codegen/object/Emit.h"

#include "mlir/IR/BuiltinOps.h"

namespace pleat {

/// Checks all but the target.
absl::Status checkObjectOptions(const ObjectOptions &options);

/// Exports the public functions of a module of pleat ops, and leaves the module
/// as it is. `target` is made from the options. Emits a diagnostic on failure.
std::optional<Object> compileObject(mlir::ModuleOp module,
                                    llvm::TargetMachine &target,
                                    const ObjectOptions &options);

} // namespace pleat

#endif // PLEAT_CODEGEN_OBJECT_OBJECT_H
