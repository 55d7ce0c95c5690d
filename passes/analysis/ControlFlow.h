// The branches, loops and calls that folding evaluates, in whatever dialect.
#ifndef PLEAT_PASSES_ANALYSIS_CONTROLFLOW_H
#define PLEAT_PASSES_ANALYSIS_CONTROLFLOW_H

#include "semantics/ranges/Interval.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace pleat {

/// An op that picks one of its regions, or one of its successors, by a number.
struct Choice {
  /// The region or the successor that runs.
  [[nodiscard]] unsigned targetFor(Element value) const;
  /// Those that may run, if the selector lies in `range`.
  [[nodiscard]] llvm::SmallSetVector<unsigned, 2>
  targetsFor(const Interval &range) const;

  mlir::Value selector;
  /// A bool is 0 or 1.
  std::vector<int64_t> cases;
  /// The target for each case, and then the one for all other numbers.
  llvm::SmallVector<unsigned> targets;
};

/// For `scf.if`, `scf.index_switch`, `cf.cond_br` and `cf.switch`, and a
/// well-formed `stablehlo.if` or `stablehlo.case`.
std::optional<Choice> choiceOf(mlir::Operation *op);

/// One way from a block to another.
struct Edge {
  [[nodiscard]] mlir::Block *target() const {
    return terminator->getSuccessor(successor);
  }
  /// Whether Pleat knows what the terminator does.
  [[nodiscard]] bool isUnderstood() const;
  /// What the target's arguments are set to, if it is understood.
  [[nodiscard]] mlir::OperandRange operands() const;

  mlir::Operation *terminator;
  unsigned successor;
};

/// A loop that is made of blocks, and is entered at the first of them.
struct BlockLoop {
  /// `blocks` are in reverse post-order.
  explicit BlockLoop(llvm::ArrayRef<mlir::Block *> blocks);

  /// The op that stands for the loop in the records and in messages: the branch
  /// that ends its first block.
  [[nodiscard]] mlir::Operation *representative() const {
    return &blocks.front()->back();
  }

  llvm::SmallVector<mlir::Block *> blocks;
  llvm::SmallVector<Edge> exits;
  /// The values from before the loop that it uses.
  llvm::SmallVector<mlir::Value> captured;
  /// Its own values that are used after it, or on the way out.
  llvm::SmallVector<mlir::Value> escaping;
};

/// Whether `op` is a `func.func` or a `util.func`.
bool isFunction(mlir::Operation *op);
/// Whether `op` returns from one of those.
bool isFunctionReturn(mlir::Operation *op);

/// Whether `op` is a `func.call`, a `util.call` or a `stablehlo.composite`.
bool isCall(mlir::Operation *op);

/// The function that `op` calls, if that has a body and the type of the call.
mlir::FunctionOpInterface calleeOf(mlir::Operation *op,
                                   mlir::SymbolTableCollection &symbols);

/// Whether `op` is a call, or a loop or a branch with regions.
bool isControlFlow(mlir::Operation *op);

} // namespace pleat

#endif // PLEAT_PASSES_ANALYSIS_CONTROLFLOW_H
