// Loops in two versions, of which an x86-64 object picks one when it runs.
// Needs no MLIR.
#ifndef PLEAT_CODEGEN_OBJECT_CPUDISPATCH_H
#define PLEAT_CODEGEN_OBJECT_CPUDISPATCH_H

#include "llvm/IR/Module.h"

namespace pleat {

/// What the second version is for. Without its fused multiply-add, the f32
/// functions are tens of times slower.
inline constexpr llvm::StringLiteral kFasterCpu = "x86-64-v3";

/// Makes the callers of `kernel` call `faster` on a CPU that can run it.
/// `faster` is the same kernel in another module, and becomes external.
void dispatch(llvm::Function &kernel, llvm::Function &faster);

/// Moves in the faster kernels, once both modules are optimized.
void linkFaster(llvm::Module &module, std::unique_ptr<llvm::Module> faster);

} // namespace pleat

#endif // PLEAT_CODEGEN_OBJECT_CPUDISPATCH_H
