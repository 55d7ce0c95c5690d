#ifndef PLEAT_EVAL_PLAN_RUNSWEEP_H
#define PLEAT_EVAL_PLAN_RUNSWEEP_H

#include "eval/Workers.h"
#include "eval/graph/Finding.h"
#include "eval/plan/Plan.h"

namespace pleat {

/// Runs a sweep a block at a time, so that no intermediate is ever whole.
/// Among the findings is the first of each kind in each node that it computes.
/// `output` may be the data of an input that is read as the result is written.
std::vector<Finding> runSweep(const Graph &graph, Sweep sweep, void *output,
                              const Workers &workers);

} // namespace pleat

#endif // PLEAT_EVAL_PLAN_RUNSWEEP_H
