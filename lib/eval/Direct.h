// Evaluates one op on its own, with no graph.
#ifndef PLEAT_EVAL_DIRECT_H
#define PLEAT_EVAL_DIRECT_H

#include "eval/Kernels.h"
#include "semantics/Element.h"
#include "semantics/Faults.h"

namespace pleat {

struct ScalarResult {
  Element value;
  std::optional<FaultKind> fault;
  /// Finite operands gave an infinity or a NaN.
  bool becameNonFinite = false;
};

/// Allocates nothing. The caller holds a `DefaultFloatMode`.
ScalarResult evaluateScalar(const TypedOp &op,
                            std::span<const Element> operands);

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

#endif // PLEAT_EVAL_DIRECT_H
