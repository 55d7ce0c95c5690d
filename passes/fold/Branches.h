// Writes what the analysis has found out about control flow.
#ifndef PLEAT_PASSES_FOLD_BRANCHES_H
#define PLEAT_PASSES_FOLD_BRANCHES_H

#include "dialect/Faulting.h"
#include "passes/analysis/ConstantAnalysis.h"

#include "mlir/IR/PatternMatch.h"

namespace pleat {

/// Call its steps in order. Among pleat ops, a value whose last use goes away
/// with a branch gets a `pleat.keep`, so that its faults still count.
class BranchRewriter final : private mlir::RewriterBase::Listener {
public:
  using CreateConstant = llvm::function_ref<mlir::Value(
      mlir::OpBuilder &, mlir::Value replaced, const Constant &)>;

  /// `onErase` hears of each op that it erases.
  BranchRewriter(const ConstantAnalysis &analysis,
                 std::function<void(mlir::Operation *)> onErase);

  /// To be told of each op that others erase. A loop that was walked into may
  /// yet be folded, and its branches go with it.
  void forget(mlir::Operation *op) { remaining.erase(op); }

  /// Gives each unused result of a decided branch a `pleat.keep`.
  void keepUnusedResults();

  /// Makes each loop of blocks that has been run jump straight to its exit.
  /// Returns the `BlockLoop::representative` of each one that stays, because
  /// its values cannot be written as constants.
  llvm::SmallVector<mlir::Operation *>
  replaceLoops(CreateConstant createConstant);

  /// Puts the ops that each decided branch takes in its place, and erases what
  /// cannot run. Returns whether there was anything to do.
  bool takeDecidedBranches(mlir::ModuleOp module);

private:
  void notifyOperationErased(mlir::Operation *op) override;
  void keep(mlir::Value value);
  void inlineRegion(mlir::RewriterBase &rewriter, mlir::Operation *op,
                    unsigned taken);
  void eraseDeadBlocks(mlir::RewriterBase &rewriter, mlir::Region &region);
  void mergeBlocks(mlir::RewriterBase &rewriter, mlir::Region &region);

  const ConstantAnalysis &analysis;
  std::function<void(mlir::Operation *)> onErase;
  FaultKeeper keeper;
  /// The decided branches that are still in the module.
  llvm::DenseSet<mlir::Operation *> remaining;
};

} // namespace pleat

#endif // PLEAT_PASSES_FOLD_BRANCHES_H
