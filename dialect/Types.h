// MLIR types, as element types and shapes.
#ifndef PLEAT_DIALECT_TYPES_H
#define PLEAT_DIALECT_TYPES_H

#include "semantics/shapes/Shapes.h"
#include "semantics/types/ElementTypes.h"

#include "mlir/IR/BuiltinTypes.h"

namespace pleat {

/// The element type of a scalar or a tensor, if the dialect has it.
std::optional<ElementType> elementTypeOf(mlir::Type type);

/// Why the dialect cannot work on `type`, if it cannot.
absl::Status checkSupported(mlir::Type type);

/// The usual spelling: `i32` rather than `si32`, `i64` rather than `index`.
mlir::Type mlirTypeOf(mlir::MLIRContext *context, ElementType type);

/// A scalar has rank 0.
MaybeShape shapeOf(mlir::Type type);

mlir::TensorType tensorOf(const MaybeShape &shape, mlir::Type element);

/// What two types of one value's alternatives have in common. They are equal,
/// or both tensors.
mlir::Type joinTypes(mlir::Type a, mlir::Type b);

/// The element count of a scalar or of a static tensor.
std::optional<int64_t> staticCountOf(mlir::Type type);

inline llvm::ArrayRef<int64_t> asArray(ShapeRef shape) {
  return {shape.data(), shape.size()};
}

std::string toString(mlir::Type type);

} // namespace pleat

#endif // PLEAT_DIALECT_TYPES_H
