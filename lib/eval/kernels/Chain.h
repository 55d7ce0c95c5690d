// Runs several f32 additions, subtractions and multiplications in one loop.
// Each alone spends most of its time storing a value for the next to load.
#ifndef PLEAT_EVAL_KERNELS_CHAIN_H
#define PLEAT_EVAL_KERNELS_CHAIN_H

#include "eval/kernels/Kernels.h"

#include <span>

namespace pleat {

/// What a step does to the running value `x`, with its own operand `y`.
enum class Link : uint8_t {
  Add,
  Mul,
  Sub,     ///< x - y
  SubFrom, ///< y - x
};

/// The link for `op`, if it has one, when `x` is its operand number `position`.
std::optional<Link> linkFor(const TypedOp &op, int position);

struct ChainStep {
  Link link;
  /// An index into the arrays that the chain is given.
  uint32_t operand;
};

/// Fewer elements than this cannot be run as a chain.
inline constexpr int64_t kMinChainElements = 128;

/// Starts from `first`, and returns whether all results are finite. If so, all
/// the values before them were too. `result` may not overlap an operand.
using ChainKernel = bool (*)(const void *first,
                             std::span<const ChainStep> steps,
                             const void *const *arrays, void *result,
                             int64_t count);

ChainKernel findChainKernel(InstructionSet set);

} // namespace pleat

#endif // PLEAT_EVAL_KERNELS_CHAIN_H
