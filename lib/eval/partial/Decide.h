// The policy of folding: which values to store. It sees only sizes and edges,
// so it runs before anything is allocated.
#ifndef PLEAT_EVAL_PARTIAL_DECIDE_H
#define PLEAT_EVAL_PARTIAL_DECIDE_H

#include "pleat/FoldOptions.h"

#include <absl/container/inlined_vector.h>

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace pleat {

/// A result up to this size is worth storing whole, even if it only broadcasts
/// or widens another.
inline constexpr int64_t kSmallConstantBytes = 4096;

// Why an op is left, where more than the policy has to say it.
inline constexpr std::string_view kFaults = "it faults";
inline constexpr std::string_view kPastLimits =
    "it needs more work or memory than folding may take";
inline constexpr std::string_view kDependsOnLeft =
    "it depends on an op that was left";
inline constexpr std::string_view kDequantizes =
    "it dequantizes a stored weight; set fold-dequantize to fold it";

/// Why a constant op is left as it is.
enum class Reason : uint8_t {
  None,
  Faults,
  PastLimits,
  DependsOnLeft,
  /// It only broadcasts or widens, and a run-time op can read its operand.
  Expands,
  Dequantizes,
  Growth,
  TotalGrowth,
  /// It is large, and more work is left after it than storing it would save.
  SavesLittle,
  /// The source cannot, or would rather not, write it as a constant.
  NotWritten,
};

/// A stored constant, or a result of an op on constants. Operands come before
/// their users.
struct Candidate {
  absl::InlinedVector<uint32_t, 2> operands;
  /// What storing it takes. A splat takes nothing.
  int64_t bytes = 0;
  /// The source holds it as a constant already. It is no result of an op.
  bool isStored = false;
  bool isReturned = false;
  bool feedsRunTimeOp = false;
  /// It is an operand of a `dequantize` that is left, or of an op after one.
  bool isDequantizeOperand = false;
  /// It only broadcasts or widens its operand.
  bool expands = false;
  /// It takes at least as much room as the stored weight that it comes from.
  bool isAsLargeAsWeight = false;
  /// It takes more, by having wider elements.
  bool dequantizes = false;
  /// What storing its core takes, if it repeats and the source can broadcast.
  std::optional<int64_t> coreBytes;
  /// The arithmetic of its op, in simple ops on one element.
  double work = 0;
  /// Set if it cannot be stored.
  Reason obstacle = Reason::None;
};

struct Decision {
  /// Replace the op's result by a new constant.
  bool store = false;
  Reason left = Reason::None;
  /// The bytes that storing would have added, if that is the reason.
  int64_t growth = 0;
  /// A stored constant that only folded ops use.
  bool dies = false;
  /// The new constant is its core, and a broadcast follows that.
  bool storesCore = false;
};

std::vector<Decision> decide(std::span<const Candidate> candidates,
                             const FoldOptions &options);

/// The text of an `explain` remark. Empty if the policy has nothing to say.
std::string explain(const Candidate &candidate, const Decision &decision,
                    const FoldOptions &options);

} // namespace pleat

#endif // PLEAT_EVAL_PARTIAL_DECIDE_H
