#ifndef PLEAT_EVAL_PLAN_RUNSWEEP_H
#define PLEAT_EVAL_PLAN_RUNSWEEP_H

#include "eval/Workers.h"
#include "eval/graph/Finding.h"
#include "eval/plan/Plan.h"

namespace pleat {

struct SweepOutcome {
  /// Among them is the first of each kind in each node that was computed.
  std::vector<Finding> findings;
  /// The elements of the strips in which some formula took a rare path.
  int64_t rareElements = 0;
  int64_t blocks = 0;
};

/// Runs a sweep a block at a time, so that no intermediate is ever whole.
/// `output` may be the data of an input that is read as the result is written.
SweepOutcome runSweep(const Graph &graph, Sweep sweep, void *output,
                      const Workers &workers);

} // namespace pleat

#endif // PLEAT_EVAL_PLAN_RUNSWEEP_H
