// The JIT's last step, from LLVM IR to objects in memory. Needs no MLIR.
#ifndef PLEAT_CODEGEN_MACHINECODE_H
#define PLEAT_CODEGEN_MACHINECODE_H

#include "llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"

namespace pleat {

using Objects = llvm::SmallVector<std::unique_ptr<llvm::MemoryBuffer>, 2>;

/// `target` was made by `host`. The functions that are marked `optnone` get an
/// object of their own, because only a whole module can go without the register
/// allocator whose time grows faster than a function does.
llvm::Expected<Objects>
generateMachineCode(llvm::Module &module, llvm::TargetMachine &target,
                    llvm::orc::JITTargetMachineBuilder host);

} // namespace pleat

#endif // PLEAT_CODEGEN_MACHINECODE_H
