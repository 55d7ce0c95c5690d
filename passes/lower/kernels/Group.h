// Ops that fusion has gathered, and the kernel that they become.
#ifndef PLEAT_PASSES_LOWER_KERNELS_GROUP_H
#define PLEAT_PASSES_LOWER_KERNELS_GROUP_H

#include "passes/lower/kernels/KernelTarget.h"

namespace pleat {

/// For a value with one element for each row: the axis of the group along which
/// each of its own axes runs, or `kUnitAxis`.
using RowPlacement = Shape;
inline constexpr int64_t kUnitAxis = -1;

struct Group {
  /// Elementwise, or a `lookup`.
  struct Pointwise {};
  /// A reshape or a broadcast that only gives a row's value another shape.
  struct Alias {};

  struct Member {
    mlir::Operation *op;
    /// An `Accumulation` stands for a matrix product.
    std::variant<Pointwise, Alias, RowOp, Accumulation> role;
    /// Nothing if its result has the group's own shape.
    std::optional<RowPlacement> placement;
  };

  [[nodiscard]] const Member *find(mlir::Operation *op) const;
  [[nodiscard]] int64_t countRowOps() const;
  [[nodiscard]] bool hasScan() const;
  [[nodiscard]] bool hasProduct() const;
  [[nodiscard]] bool isPointwise() const { return !rowAxes && !hasProduct(); }

  Indices sizes;
  /// Every member that can fault has the group's own shape. Only a pointwise
  /// group has such members.
  llvm::SmallVector<Member> members;
  OpFacts facts;
  /// Set if it works on rows.
  std::optional<Shape> rowAxes;
};

/// The operands that a pointwise op reads element by element: all but a table.
mlir::OperandRange elementOperandsOf(mlir::Operation *op);
/// The step for a pointwise op, without its operands.
Kernel::Step pointwiseStep(const LoweringContext &cx, mlir::Operation *op);

/// Emits the group as one kernel, and defines the results that others read. Its
/// members are in program order.
void emitGroup(LoweringContext &cx, const Group &group);

/// Where the result of a row op lies, whether or not it keeps the rows' axes.
RowPlacement placeRowResult(const RowOp &op, int64_t rank, int64_t resultRank);
/// The extents of a value that is placed so, in a group of `sizes`.
Indices sizesAt(const RowPlacement &placement, const Indices &sizes);
/// The view of such a value, over the sizes of its kernel.
View viewOverRows(const View &view, const RowPlacement &placement,
                  const Indices &sizes);

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_KERNELS_GROUP_H
