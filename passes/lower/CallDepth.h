// Keeps calls from overflowing the stack.
#ifndef PLEAT_PASSES_LOWER_CALLDEPTH_H
#define PLEAT_PASSES_LOWER_CALLDEPTH_H

#include "mlir/IR/BuiltinOps.h"

namespace pleat {

/// On a call: its last operand is the caller's depth of recursion.
inline constexpr llvm::StringLiteral kCountedCallAttr = "pleat.counted";
/// On a function: many frames may be stacked with its own, so it keeps no
/// tensor there.
inline constexpr llvm::StringLiteral kSmallFrameAttr = "pleat.small_frame";

/// Sets these attributes. The body of a recursive function moves to a private
/// one that also takes the depth.
void boundCallDepth(mlir::ModuleOp module);

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_CALLDEPTH_H
