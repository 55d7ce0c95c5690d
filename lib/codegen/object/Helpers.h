// The small functions that an object carries in place of a library's. Each adds
// an internal function to the module, unless that has it already.
#ifndef PLEAT_CODEGEN_OBJECT_HELPERS_H
#define PLEAT_CODEGEN_OBJECT_HELPERS_H

#include "llvm/IR/IRBuilder.h"

namespace pleat {

/// Builds the body of a helper.
class HelperBuilder : public llvm::IRBuilder<> {
public:
  explicit HelperBuilder(llvm::Function &function)
      : IRBuilder(
            llvm::BasicBlock::Create(function.getContext(), "", &function)),
        function(function) {}

  llvm::Value *argument(unsigned index) { return function.getArg(index); }
  llvm::BasicBlock *newBlock() {
    return llvm::BasicBlock::Create(getContext(), "", &function);
  }
  /// Returns `result`, which may be null, if `condition` holds, and otherwise
  /// goes on.
  void returnIf(llvm::Value *condition, llvm::Value *result);
  /// Goes on in a new block that a later branch may lead back to. Gives a phi
  /// for each of the values that it starts with.
  llvm::SmallVector<llvm::PHINode *>
  startLoop(llvm::ArrayRef<llvm::Value *> first);

  llvm::Function &function;
};

llvm::Function *
defineHelper(llvm::Module &module, llvm::StringRef name, llvm::Type *result,
             llvm::ArrayRef<llvm::Type *> arguments,
             llvm::function_ref<void(HelperBuilder &)> buildBody);

/// `i1 (ptr spans, i32 count)`: whether the span after the first `count` shares
/// a byte with one of them. A span is an address and a size, both i64.
llvm::Function *overlapTest(llvm::Module &module);

/// `ptr (i64 bytes)`, on a target whose `malloc` takes 32 bits.
llvm::Function *narrowMallocCall(llvm::Module &module);

/// `double (double)`, correctly rounded.
llvm::Function *softSquareRoot(llvm::Module &module);

/// `__multi3`. WebAssembly has no wide product, and is often linked with no
/// runtime at all.
llvm::Function *wideProduct(llvm::Module &module);

} // namespace pleat

#endif // PLEAT_CODEGEN_OBJECT_HELPERS_H
