// Folds what is computed from the shapes of run-time values.
#ifndef PLEAT_PASSES_SHAPES_SHAPEARITHMETIC_H
#define PLEAT_PASSES_SHAPES_SHAPEARITHMETIC_H

#include "dialect/Faulting.h"
#include "dialect/SmallValues.h"

namespace pleat {

/// Whether `op` is one of those from which such a computation starts.
bool readsShape(mlir::Operation *op);

/// Show it the ops in program order, and erase none while it lives.
class ShapeArithmetic {
public:
  /// If `op` derives from a shape, and the extents that it needs are known,
  /// replaces its uses by a constant. Returns whether it did.
  bool tryFold(mlir::Operation *op);

  SmallValues values{SmallValues::Extents::Symbolic};

private:
  /// The values that are computed from a shape.
  llvm::DenseSet<mlir::Value> derived;
  FaultKeeper keeper;
};

/// Shows it every op. Returns whether any was folded.
bool foldShapeArithmetic(mlir::Operation *root);

} // namespace pleat

#endif // PLEAT_PASSES_SHAPES_SHAPEARITHMETIC_H
