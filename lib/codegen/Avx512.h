// Keeps a fault of LLVM 22 out of the results: it may give a masked `vpternlog`
// the wrong truth table (llvm/llvm-project#157929). Those that it makes with a
// memory operand are wrong, but a later pass may hoist that load, so all are
// suspect. Needs no MLIR.
#ifndef PLEAT_CODEGEN_AVX512_H
#define PLEAT_CODEGEN_AVX512_H

#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Target/TargetMachine.h"

namespace pleat {

/// Takes AVX-512 from the features of a function, which must state them.
void forbidAvx512(llvm::Function &function);

/// Compiles to an object for the host. A function that may hold the instruction
/// is compiled again without AVX-512.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
compileGuarded(llvm::Module &module, llvm::TargetMachine &target);

} // namespace pleat

#endif // PLEAT_CODEGEN_AVX512_H
