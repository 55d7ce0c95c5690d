// Finds the constant tensors that are mere room: a run-time op writes to them,
// or much of them has not been written.
#ifndef PLEAT_PASSES_LAYOUT_BUFFERS_H
#define PLEAT_PASSES_LAYOUT_BUFFERS_H

#include "passes/analysis/ConstantAnalysis.h"

namespace pleat {

/// A constant in the place of such a tensor would add to the program, and would
/// have to be copied before each write.
class Buffers {
public:
  explicit Buffers(ConstantAnalysis &analysis) : analysis(analysis) {}

  /// As `ModuleFolder::whyNotWritten`. Show it the results in program order.
  std::optional<llvm::StringRef> whyNotWritten(mlir::OpResult result);

private:
  [[nodiscard]] bool isUndefined(mlir::Value value) const;
  [[nodiscard]] bool onlyMovesUndefined(mlir::Operation *op) const;
  [[nodiscard]] bool isWrittenAtRunTime(mlir::Value value) const;
  /// The number of its elements, or 0 if that is not known.
  int64_t countOf(mlir::Value value);
  /// How many elements of an earlier result are undefined.
  int64_t unwrittenIn(mlir::Value value);
  /// Works that out for a new result, from its operands.
  int64_t countUnwritten(mlir::OpResult result);

  ConstantAnalysis &analysis;
  /// The slices, reshapes and other moves of nothing but `tensor.empty` ops.
  llvm::DenseSet<mlir::Value> undefined;
  /// The other tensors that have many undefined elements, and how many.
  llvm::DenseMap<mlir::Value, int64_t> partlyWritten;
};

} // namespace pleat

#endif // PLEAT_PASSES_LAYOUT_BUFFERS_H
