// Keeps two faults of LLVM 22 out of the results. Needs no MLIR.
//
// It may give a masked `vpternlog` the wrong truth table
// (llvm/llvm-project#157929). Those that it makes with a memory operand are
// wrong, but a later pass may hoist that load, so all are suspect.
//
// A masked store that narrows a single lane writes the wide element
// (llvm/llvm-project#179853). Splitting a vector can leave a single lane, so
// all are suspect here too.
#ifndef PLEAT_CODEGEN_AVX512_H
#define PLEAT_CODEGEN_AVX512_H

#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Target/TargetMachine.h"

namespace pleat {

/// Takes AVX-512 from the features of a function, which must state them.
void forbidAvx512(llvm::Function &function);

/// Compiles to an object for the host. A function that may meet either fault
/// gets no AVX-512.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
compileGuarded(llvm::Module &module, llvm::TargetMachine &target);

} // namespace pleat

#endif // PLEAT_CODEGEN_AVX512_H
