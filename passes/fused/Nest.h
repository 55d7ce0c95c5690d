// The loops of a `linalg.generic`, and the tensors that stand for the scalars
// of its body.
#ifndef PLEAT_PASSES_FUSED_NEST_H
#define PLEAT_PASSES_FUSED_NEST_H

#include "passes/import/linalg/Products.h"
#include "semantics/shapes/Shapes.h"

namespace pleat {

/// A tensor of all the values that one scalar of a body takes.
struct Table {
  Shape shape;
  /// The element that each trip of the loops sees.
  mlir::AffineMap map;
};

/// How an op of a body turns the tables of its operands into its own.
struct TableOp {
  Table result;
  /// For each operand, a map from the axes of the result to its own.
  llvm::SmallVector<mlir::AffineMap> reads;
};

/// How often each loop of one `linalg.generic` runs, and the tables that follow
/// from that.
class Nest {
public:
  /// `shapes` has one for each operand. It gives nothing if the body never
  /// runs, or if two of them disagree on a loop.
  static std::optional<Nest> of(mlir::Operation *generic,
                                llvm::ArrayRef<Shape> shapes);

  /// The table of a `linalg.index`. Nothing if its loop runs along a `?`.
  [[nodiscard]] std::optional<TableOp> countAlong(unsigned loop) const;
  /// The smallest table for an op on these. Nothing if it has no static shape.
  [[nodiscard]] std::optional<TableOp>
  combine(llvm::ArrayRef<Table> operands) const;
  /// The same, but with an axis for each loop that an operand runs along.
  [[nodiscard]] std::optional<TableOp>
  combineAlongLoops(llvm::ArrayRef<Table> operands) const;
  /// Whether it is sure that some trip sees each element.
  [[nodiscard]] bool readsAllOf(const Table &table) const;

  mlir::Operation *generic = nullptr;
  OrderOfSums sums;

private:
  /// Returns false if the operand is empty, or disagrees with an earlier one.
  bool learnTrips(mlir::AffineMap map, ShapeRef shape);
  [[nodiscard]] bool fillsAxis(mlir::AffineExpr index, int64_t extent) const;

  /// `kDynamic` for a loop whose trips are not known.
  Shape trips;
};

} // namespace pleat

#endif // PLEAT_PASSES_FUSED_NEST_H
