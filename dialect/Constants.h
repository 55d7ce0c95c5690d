// Reads and writes the bytes of constant attributes.
#ifndef PLEAT_DIALECT_CONSTANTS_H
#define PLEAT_DIALECT_CONSTANTS_H

#include "dialect/Types.h"
#include "eval/graph/Constant.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Value.h"

namespace pleat {

/// An integer, a float, a `dense` or a `dense_resource` of a supported type.
bool isSupportedConstant(mlir::Attribute attribute);

/// The attribute of any `ConstantLike` op, if it is a supported one.
mlir::TypedAttr constantAttributeOf(mlir::Value value);

/// Reads a supported constant, copying only bit-packed bools. A missing blob is
/// `Unsupported`, and one of the wrong size `CorruptData`.
absl::StatusOr<Constant> readConstant(mlir::TypedAttr attribute);

/// The one value of a constant scalar or splat.
std::optional<Element> splatOf(mlir::Attribute attribute);
std::optional<Element> splatOf(mlir::Value value);

/// A scalar attribute, or a splat if `type` is a static tensor.
mlir::TypedAttr makeSplat(mlir::Type type, Element value);

/// Copies the data into a `dense` attribute, which the context never frees.
/// `type` may also be a scalar type.
mlir::TypedAttr makeDense(mlir::Type type, const Constant &constant);

/// Shares the data of a non-splat constant with a `dense_resource`.
mlir::TypedAttr makeResource(mlir::ShapedType type, const Constant &constant);

} // namespace pleat

#endif // PLEAT_DIALECT_CONSTANTS_H
