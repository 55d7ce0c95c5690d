// Makes compiled code look out for an interrupt. Needs no MLIR.
#ifndef PLEAT_CODEGEN_POLLS_H
#define PLEAT_CODEGEN_POLLS_H

#include "llvm/IR/Module.h"

namespace pleat {

/// Calls `void poll()` now and then in each loop and each recursion, but for
/// those of `kernels`, whose runner polls. It comes after the optimizer, so no
/// loop vectorizes the worse for it.
void insertPolls(llvm::Module &module, llvm::ArrayRef<std::string> kernels,
                 llvm::StringRef poll);

} // namespace pleat

#endif // PLEAT_CODEGEN_POLLS_H
