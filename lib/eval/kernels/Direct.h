// Evaluates one op on its own, with no graph.
#ifndef PLEAT_EVAL_KERNELS_DIRECT_H
#define PLEAT_EVAL_KERNELS_DIRECT_H

#include "eval/kernels/Kernels.h"
#include "semantics/Faults.h"
#include "semantics/machines/Recipe.h"
#include "semantics/types/Element.h"

#include <absl/container/inlined_vector.h>

namespace pleat {

struct ScalarResult {
  Element value;
  std::optional<FaultKind> fault;
  /// Finite operands gave an infinity or a NaN.
  bool becameNonFinite = false;
  bool tookRarePath = false;
};

/// An op with the kernels of its recipe looked up, to be run many times. It
/// allocates nothing.
class PreparedOp {
public:
  explicit PreparedOp(const TypedOp &op,
                      InstructionSet set = InstructionSet::Baseline);

  /// The caller holds a `DefaultFloatMode`.
  ScalarResult operator()(std::span<const Element> operands) const;

  /// Runs on `count` elements. `slots` starts with the operands, and then has
  /// room for each step's result. Returns the flags of all steps, except that
  /// only the last one's result counts as not finite.
  [[nodiscard]] unsigned run(const std::array<void *, Recipe::kMaxSlots> &slots,
                             int64_t count) const;

  [[nodiscard]] size_t stepCount() const { return calls.size(); }

  TypedOp op;

private:
  struct Call {
    ArrayKernel kernel;
    std::array<uint8_t, kMaxArity> inputs;
  };
  absl::InlinedVector<Call, Recipe::kMaxSteps> calls;
};

inline ScalarResult evaluateScalar(const TypedOp &op,
                                   std::span<const Element> operands) {
  return PreparedOp(op)(operands);
}

/// Words the fault or the non-finite value in `result`.
std::string describe(const ScalarResult &result, const TypedOp &op,
                     std::span<const Element> operands);

/// Evaluates `count` elements of contiguous operands, and returns whether any
/// faulted.
bool evaluateArrays(const TypedOp &op, std::span<const void *const> operands,
                    void *result, int64_t count,
                    InstructionSet set = bestInstructionSet());

bool isFinite(Element element);

} // namespace pleat

#endif // PLEAT_EVAL_KERNELS_DIRECT_H
