// Follows shape arithmetic through the IR, one element at a time, so that an
// unknown batch extent hides none of the others.
#ifndef PLEAT_DIALECT_SMALLVALUES_H
#define PLEAT_DIALECT_SMALLVALUES_H

#include "dialect/Inference.h"

namespace pleat {

/// Remembers its answers, so it must be told of values that change or die.
/// A lane that would fault is unknown.
class SmallValues final : public Knowledge {
public:
  Lanes lanes(mlir::Value value) override;
  void forget(mlir::Value value) { known.erase(value); }

private:
  Lanes compute(mlir::Operation *op, int64_t count);
  Lanes computeElementwise(mlir::Operation *op, int64_t count);
  Lanes computeLayout(mlir::Operation *op, int64_t count);
  Lanes allLanes(mlir::Value value);

  llvm::DenseMap<mlir::Value, Lanes> known;
  int depth = 0;
};

} // namespace pleat

#endif // PLEAT_DIALECT_SMALLVALUES_H
