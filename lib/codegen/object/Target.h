// The machine that an object file is for. Needs no MLIR.
#ifndef PLEAT_CODEGEN_OBJECT_TARGET_H
#define PLEAT_CODEGEN_OBJECT_TARGET_H

#include <absl/status/statusor.h>

#include "llvm/Target/TargetMachine.h"

namespace pleat {

struct TargetSpec {
  /// Empty for this machine's.
  std::string triple;
  /// Empty for one that runs wherever the triple does, or "native".
  std::string cpu;
  /// Such as "+avx2,-fma".
  std::string features;
};

/// Refuses what LLVM does not know, and what could not give the folder's bits.
absl::StatusOr<std::unique_ptr<llvm::TargetMachine>>
createTarget(const TargetSpec &spec);

bool isArm32(const llvm::Triple &triple);

/// WebAssembly is not: it has a small stack, and memory that grows.
bool isBareMetal(const llvm::Triple &triple);

} // namespace pleat

#endif // PLEAT_CODEGEN_OBJECT_TARGET_H
