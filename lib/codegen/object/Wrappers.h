// The functions that an object exports.
#ifndef PLEAT_CODEGEN_OBJECT_WRAPPERS_H
#define PLEAT_CODEGEN_OBJECT_WRAPPERS_H

#include "codegen/object/Interface.h"

namespace llvm {
class Function;
class Module;
class TargetMachine;
} // namespace llvm

namespace pleat {

/// Adds a C function that checks its arguments and calls `callee`, which
/// follows Abi.h. For a companion, `callee` gives the shape of each result that
/// is not static, and is null if there is none. The checks join `outcomes`.
void addWrapper(llvm::Module &module, const llvm::TargetMachine &target,
                const Export &exported, llvm::Function *callee,
                int64_t recordWords, std::vector<Outcome> &outcomes);

/// The most elements that one buffer can hold on a target.
int64_t maxElements(const llvm::TargetMachine &target, ElementType type);

} // namespace pleat

#endif // PLEAT_CODEGEN_OBJECT_WRAPPERS_H
