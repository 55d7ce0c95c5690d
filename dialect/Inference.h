// The result type of a value op, from its operands' types alone. That is all
// that a verifier may use.
#ifndef PLEAT_DIALECT_INFERENCE_H
#define PLEAT_DIALECT_INFERENCE_H

#include "dialect/Definitions.h"

namespace pleat {

/// Applies the op's type rule. A tensor result comes back unranked. An error
/// that is no fault begins with a verb, to follow the op's name.
absl::StatusOr<mlir::Type> inferUnshapedType(mlir::Operation *op);

/// Applies the shape rule of an op that passed `inferUnshapedType`, and joins
/// that with its declared shape. An error is a fault that it is sure to have.
absl::StatusOr<MaybeShape> inferShape(mlir::Operation *op,
                                      mlir::TypeRange operands);

} // namespace pleat

#endif // PLEAT_DIALECT_INFERENCE_H
