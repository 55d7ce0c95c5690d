// Keeps a fault of LLVM 22 out of the results: it gives a `vpternlog` that has
// a mask and reads memory the wrong truth table (llvm/llvm-project#157929).
// Needs no MLIR.
#ifndef PLEAT_CODEGEN_AVX512_H
#define PLEAT_CODEGEN_AVX512_H

#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Target/TargetMachine.h"

namespace pleat {

/// Takes AVX-512 from the features of each function, which must state them.
void forbidAvx512(llvm::Module &module);

/// Compiles to an object for the host. If that may hold the instruction, it
/// compiles again without AVX-512.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
compileGuarded(llvm::Module &module, llvm::TargetMachine &target);

} // namespace pleat

#endif // PLEAT_CODEGEN_AVX512_H
