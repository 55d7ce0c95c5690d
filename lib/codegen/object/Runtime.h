// What an object carries so that it needs no library. Needs no MLIR.
#ifndef PLEAT_CODEGEN_OBJECT_RUNTIME_H
#define PLEAT_CODEGEN_OBJECT_RUNTIME_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/Target/TargetMachine.h"

namespace pleat {

/// Calls `callee` in the default floating-point mode, and restores the mode.
llvm::Value *callInDefaultFloatMode(llvm::IRBuilder<> &builder,
                                    const llvm::TargetMachine &target,
                                    llvm::FunctionCallee callee,
                                    llvm::ArrayRef<llvm::Value *> arguments);

/// Defines the runner that `distribute` is to call, and returns its name. It
/// hands the work on to the caller's function `external`.
llvm::StringRef addRunner(llvm::Module &module,
                          const llvm::TargetMachine &target,
                          llvm::StringRef external);

/// Fits the calls of `malloc` to the target, and replaces a square root that it
/// has no instruction for. Call it before optimizing.
void fitToTarget(llvm::Module &module, const llvm::TargetMachine &target);

/// Defines helpers that only the code generator calls. Call it after
/// optimizing.
void addLateHelpers(llvm::Module &module);

} // namespace pleat

#endif // PLEAT_CODEGEN_OBJECT_RUNTIME_H
