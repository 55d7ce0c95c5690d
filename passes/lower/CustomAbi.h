// How lowered code calls a custom kernel.
//
// It calls `kCallCustom` with the number of the call, the address of a frame of
// 64-bit words, and the address of the fault record. That returns whether the
// kernel failed.
//
// The frame holds an address and then the extents, for each input and then for
// each output. The address is that of row-major elements, except for an output
// with a `?`: there it is that of a `memref<?xT>`, which starts out empty. The
// callee frees its memory and points it at new memory. It also writes that
// output's extents.
#ifndef PLEAT_PASSES_LOWER_CUSTOMABI_H
#define PLEAT_PASSES_LOWER_CUSTOMABI_H

#include "llvm/ADT/StringRef.h"

namespace pleat {

inline constexpr llvm::StringLiteral kCallCustom = "pleat.call_custom";

/// On a lowered module: for each call, the kernel's name, its attributes, the
/// op's function type and the op's location.
inline constexpr llvm::StringLiteral kCustomCallsAttr = "pleat.custom_calls";

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_CUSTOMABI_H
