// The result types of the ops, from what is known of their operands.
#ifndef PLEAT_DIALECT_INFERENCE_H
#define PLEAT_DIALECT_INFERENCE_H

#include "dialect/Types.h"
#include "pleat/Dialect.h"
#include "semantics/Element.h"
#include "semantics/OpTable.h"

namespace pleat {

/// The elements of a value no larger than a shape. Any may be unknown.
using Lanes = llvm::SmallVector<std::optional<Element>, 4>;

/// By itself this knows just the types, which is all that a verifier may use.
class Knowledge {
public:
  virtual ~Knowledge() = default;
  virtual MaybeShape shape(mlir::Value value) {
    return shapeOf(value.getType());
  }
  /// Empty if nothing is known.
  virtual Lanes lanes(mlir::Value) { return {}; }
};

/// Whether `op` is of this dialect and computes a value from operands.
bool isValueOp(mlir::Operation *op);

std::optional<OpKind> kindOf(mlir::Operation *op);

/// The mode that applies to an op whose result has a supported type.
Overflow overflowOf(mlir::Operation *op);

/// The table row, types and modes of a verified elementwise op.
TypedOp typedOpOf(mlir::Operation *op);

/// The part of `typedOpOf` that an op's attributes decide.
void readModes(mlir::Operation *op, TypedOp &typed);

/// The `axis` of a verified op, counted from the front of `rank` axes.
int64_t axisOf(mlir::Operation *op, int64_t rank);

/// Checks all but the shapes, and returns the result's element type.
absl::StatusOr<mlir::Type> inferElementType(mlir::Operation *op);

/// Whether the result is a tensor, rather than a bare scalar.
bool givesTensor(mlir::Operation *op);

/// The shape that follows from the operands, for an op that passed
/// `inferElementType`. An error is a fault that the op is sure to have.
absl::StatusOr<MaybeShape> inferShape(mlir::Operation *op,
                                      Knowledge &knowledge);

/// `inferShape`, joined with what the declared type says.
absl::StatusOr<MaybeShape> refineShape(mlir::Operation *op,
                                       Knowledge &knowledge);

/// The bounds on each sliced axis of a source of this rank.
absl::StatusOr<llvm::SmallVector<SliceAxis>>
sliceAxesOf(SliceOp op, int64_t rank, Knowledge &knowledge);

} // namespace pleat

#endif // PLEAT_DIALECT_INFERENCE_H
