// From a module of pleat ops to LLVM IR.
#ifndef PLEAT_CODEGEN_TRANSLATE_H
#define PLEAT_CODEGEN_TRANSLATE_H

#include "passes/lower/gpu/DeviceCode.h"
#include "pleat/LowerOptions.h"

#include "llvm/IR/Module.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace pleat {

struct Translation {
  /// A public function, under its own name and in the convention of Abi.h.
  struct Entry {
    std::string name;
    Signature signature;
    llvm::Function *function;
  };
  /// See `kKernelAttr`.
  struct Kernel {
    llvm::Function *function;
    int64_t workPerTask;
  };

  std::unique_ptr<llvm::Module> module;
  std::vector<Entry> entries;
  std::vector<Kernel> kernels;
  std::vector<FaultSite> faultSites;
};

/// The options that suit a target.
LowerOptions lowerOptionsFor(const llvm::TargetMachine &target);

/// A copy of `source` without the functions that nothing calls. Emits a
/// diagnostic and returns null if it is lowered already.
mlir::OwningOpRef<mlir::ModuleOp> copyToLower(mlir::ModuleOp source);

/// Lowers a copy of `source`. Every function in the result is internal, and has
/// a name that no C function can have: the caller adds the ways in.
/// `beforeLlvm` may change the copy once it is loops on memrefs. Emits a
/// diagnostic on failure. With `device`, the result is the host's part, and
/// that gets the kernels.
std::optional<Translation>
translate(mlir::ModuleOp source, const LowerOptions &options,
          const llvm::TargetMachine &target, llvm::LLVMContext &context,
          llvm::function_ref<void(mlir::ModuleOp)> beforeLlvm = {},
          DeviceCode *device = nullptr);

} // namespace pleat

#endif // PLEAT_CODEGEN_TRANSLATE_H
