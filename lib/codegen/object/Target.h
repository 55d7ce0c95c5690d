// The machine that an object file is for. Needs no MLIR.
#ifndef PLEAT_CODEGEN_OBJECT_TARGET_H
#define PLEAT_CODEGEN_OBJECT_TARGET_H

#include "pleat/Object.h"

#include <absl/status/statusor.h>

#include "llvm/Target/TargetMachine.h"

namespace pleat {

/// Refuses what LLVM does not know, and what could not give the folder's bits.
absl::StatusOr<std::unique_ptr<llvm::TargetMachine>>
createTarget(const TargetSpec &spec);

bool isArm32(const llvm::Triple &triple);

/// Whether the target has no operating system. WebAssembly does not count: it
/// has a small stack, and memory that grows.
bool isBareMetal(const llvm::Triple &triple);

} // namespace pleat

#endif // PLEAT_CODEGEN_OBJECT_TARGET_H
