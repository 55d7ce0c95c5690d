// Who mentions whom, among the symbols of one module.
#ifndef PLEAT_PASSES_ANALYSIS_CALLORDER_H
#define PLEAT_PASSES_ANALYSIS_CALLORDER_H

#include "mlir/IR/BuiltinOps.h"

namespace pleat {

/// Orders a module's ops so that the calls of a private function are met before
/// its body, and counts those calls.
class CallOrder {
public:
  /// The function named `entry` is called from outside, even if it is private.
  CallOrder(mlir::ModuleOp module, llvm::StringRef entry);

  /// How many calls a private function has. Nothing if it has none, or if it
  /// may be reached in some other way.
  [[nodiscard]] std::optional<size_t> callsOf(mlir::Operation *function) const;

  /// The module's ops. But for recursion, a function comes after its callers.
  std::vector<mlir::Operation *> callersFirst;

private:
  struct Mentions {
    size_t calls = 0;
    size_t others = 0;
  };
  llvm::DenseMap<mlir::Operation *, Mentions> mentions;
};

} // namespace pleat

#endif // PLEAT_PASSES_ANALYSIS_CALLORDER_H
