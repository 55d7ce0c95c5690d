// What an object carries so that it needs no library. Needs no MLIR.
#ifndef PLEAT_CODEGEN_OBJECT_RUNTIME_H
#define PLEAT_CODEGEN_OBJECT_RUNTIME_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/Target/TargetMachine.h"

namespace pleat {

/// Adds the internal function `name` from `text` in LLVM IR, unless it is
/// there.
llvm::Function *define(llvm::Module &module, llvm::StringRef name,
                       llvm::StringRef text);

/// Calls `callee` in the default floating-point mode, and restores the mode.
llvm::Value *callInDefaultFloatMode(llvm::IRBuilder<> &builder,
                                    const llvm::TargetMachine &target,
                                    llvm::FunctionCallee callee,
                                    llvm::ArrayRef<llvm::Value *> arguments);

/// `i1 (ptr spans, i32 count)`: whether the span after the first `count` shares
/// a byte with one of them. A span is an address and a size, both i64.
llvm::Function *overlapTest(llvm::Module &module);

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
