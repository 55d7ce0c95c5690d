// The work on LLVM IR. Needs no MLIR.
#ifndef PLEAT_CODEGEN_OPTIMIZE_H
#define PLEAT_CODEGEN_OPTIMIZE_H

#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace pleat {

/// Only code that goes to `compileGuarded` may use AVX-512.
enum class Avx512 : uint8_t { Forbid, Allow };

/// Vectorizes the loops. It leaves out a function that is marked `optnone`.
/// Nothing in it may change the bits of a result.
void optimize(llvm::Module &module, llvm::TargetMachine &target,
              Avx512 avx512 = Avx512::Forbid);

/// Runs some of a kernel's tasks, and returns its flag.
using TaskRange = bool (*)(void *arguments, int64_t begin, int64_t end);

/// Less work than this is done before another thread could start on it.
inline constexpr int64_t kMinParallelWork = int64_t{1} << 19;

/// Replaces each call of `kernel` that may be large by a call of `runner`:
///
///   bool runner(void *pool, TaskRange, void *arguments, int64_t tasks,
///               int64_t workPerTask)
void distribute(llvm::Function &kernel, int64_t workPerTask,
                llvm::StringRef runner, llvm::Constant *pool);

} // namespace pleat

#endif // PLEAT_CODEGEN_OPTIMIZE_H
