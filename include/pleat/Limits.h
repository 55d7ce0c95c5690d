// The limits of folding that a frontend may have to plan for. Needs no MLIR.
#ifndef PLEAT_LIMITS_H
#define PLEAT_LIMITS_H

#include <cstdint>

namespace pleat {

/// An intermediate that must be stored whole or checked whole may have this
/// many elements, or four times as many as the largest constant or result.
inline constexpr int64_t kMaxIntermediateElements = int64_t{1} << 26;

/// The most ops times elements in one fused sweep.
inline constexpr int64_t kMaxSweepWork = int64_t{1} << 36;

/// The deepest that calls nest, when folded and when compiled.
inline constexpr int64_t kMaxRecursionDepth = 2000;

/// The most errors, and the most warnings, that one pass or tool prints.
inline constexpr int64_t kMaxMessages = 100;

} // namespace pleat

#endif // PLEAT_LIMITS_H
