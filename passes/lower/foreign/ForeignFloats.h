// Other dialects' float ops that LLVM would get wrong, or would need a library
// for: `arith.truncf` with a rounding mode, all arithmetic on floats of under
// 32 bits, and the minimum and maximum of scalars.
#ifndef PLEAT_PASSES_LOWER_FOREIGN_FOREIGNFLOATS_H
#define PLEAT_PASSES_LOWER_FOREIGN_FOREIGNFLOATS_H

#include "passes/lower/emit/ArithTracer.h"

namespace pleat {

/// Whether `type` is `f16` or `bf16`, or has such elements.
bool isHalf(mlir::Type type);
/// The same for any float of under 32 bits.
bool isNarrowFloat(mlir::Type type);

/// Whether `op` has a rounding mode or computes on narrow floats. Such an op on
/// vectors must be split into scalars, so that it can be expanded.
bool needsFloatExpansion(mlir::Operation *op);

/// Replaces the ops of all three kinds on scalars, in the function that `emit`
/// builds into.
void expandForeignFloats(ArithTracer &emit);

/// Whether the module only moves its 16-bit floats, so that integers can stand
/// for them. Some targets need a library even to move a `bf16`.
bool onlyMovesHalves(mlir::ModuleOp module);

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_FOREIGN_FOREIGNFLOATS_H
