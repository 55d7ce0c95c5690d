// Runs an op's formulas symbolically.
#ifndef PLEAT_SEMANTICS_MACHINES_TRACE_H
#define PLEAT_SEMANTICS_MACHINES_TRACE_H

#include "semantics/machines/Traced.h"
#include "semantics/types/OpTable.h"

namespace pleat {

/// Hands the steps of `op` to the machine's tracer, and returns the result.
Symbol trace(TracedMachine &machine, const TypedOp &op,
             std::span<const Symbol> operands);

/// What an op's formulas show of it, so that no table need repeat it.
struct OpFacts {
  bool canFault = false;
  bool hasRarePath = false;
  /// The work for one element, in simple vector instructions.
  int cost = 0;
  /// It calls one of SLEEF's functions.
  bool callsLibrary = false;
};

/// `known` holds the operands that are the same everywhere, if any are.
OpFacts factsOf(const TypedOp &op,
                std::span<const std::optional<Element>> known = {});

} // namespace pleat

#endif // PLEAT_SEMANTICS_MACHINES_TRACE_H
