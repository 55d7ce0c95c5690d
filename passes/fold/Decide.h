// The second step of folding: which values to store. It sees only sizes and
// edges, so it runs before anything is allocated.
#ifndef PLEAT_PASSES_FOLD_DECIDE_H
#define PLEAT_PASSES_FOLD_DECIDE_H

#include "pleat/FoldOptions.h"

#include <absl/container/inlined_vector.h>

#include <span>
#include <vector>

namespace pleat {

/// Why a constant op is left as it is.
enum class Reason : uint8_t {
  None,
  Faults,
  PastLimits,
  DependsOnLeft,
  Dequantizes,
  Expands,
  Growth,
  TotalGrowth,
  /// It only restates a constant's type, which folding would do again.
  AlreadyFolded,
};

/// A stored constant, or an op on constants. Operands come before their users.
struct Candidate {
  absl::InlinedVector<uint32_t, 2> operands;
  /// What storing it takes. A splat takes nothing.
  int64_t bytes = 0;
  bool isStored = false;
  bool isReturned = false;
  bool feedsRunTimeOp = false;
  /// Set if it can be neither stored nor computed on the way to another.
  Reason obstacle = Reason::None;
  /// Set if it is better left than stored for the sake of a run-time op.
  Reason reluctance = Reason::None;
};

struct Decision {
  /// Replace the op by a new constant.
  bool store = false;
  Reason left = Reason::None;
  /// The bytes that storing would have added, if that is the reason.
  int64_t growth = 0;
  /// A stored constant that only folded ops use.
  bool dies = false;
};

std::vector<Decision> decide(std::span<const Candidate> candidates,
                             const FoldOptions &options);

/// The text of an `explain` remark. Empty if there is nothing to say.
std::string explain(const Candidate &candidate, const Decision &decision,
                    const FoldOptions &options);

} // namespace pleat

#endif // PLEAT_PASSES_FOLD_DECIDE_H
