// What an op means, in the terms of lib/semantics.
#ifndef PLEAT_DIALECT_DEFINITIONS_H
#define PLEAT_DIALECT_DEFINITIONS_H

#include "dialect/Types.h"
#include "eval/partial/PartialEvaluator.h"
#include "pleat/Dialect.h"

namespace pleat {

/// Whether `op` is of this dialect and computes a value from operands.
inline bool isValueOp(mlir::Operation *op) {
  return mlir::isa<ElementwiseOp, StructuredOpInterface>(op);
}

/// Whether `op` is one of the four `tensor` ops that join scalars to tensors:
/// `cast`, `dim`, `extract` and `from_elements`.
bool isAccessor(mlir::Operation *op);

/// Whether `op` is a value op, or an accessor on types that the dialect has.
bool hasDefinition(mlir::Operation *op);

/// For an op that has a definition, and whose types are valid for it.
OpInstance instanceOf(mlir::Operation *op);

/// The operands that say what shape the result has, not what it holds.
llvm::SmallVector<mlir::Value> boundsOf(mlir::Operation *op);

std::optional<OpKind> kindOf(mlir::Operation *op);

/// The mode that applies to an op whose result has a supported type.
Overflow overflowOf(mlir::Operation *op);

/// The table row, types and modes of a verified elementwise op.
TypedOp typedOpOf(mlir::Operation *op);

} // namespace pleat

#endif // PLEAT_DIALECT_DEFINITIONS_H
