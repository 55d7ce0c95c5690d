#ifndef PLEAT_EVAL_PLAN_RUNGATHER_H
#define PLEAT_EVAL_PLAN_RUNGATHER_H

#include "eval/Workers.h"
#include "eval/graph/Finding.h"

namespace pleat {

/// The first index out of range, for a non-empty gather of known operands.
std::optional<Finding> checkGather(const Graph &graph, NodeId gather);

/// Fills `output`, for a gather that passed `checkGather`.
void runGather(const Graph &graph, NodeId gather, void *output,
               const Workers &workers);

} // namespace pleat

#endif // PLEAT_EVAL_PLAN_RUNGATHER_H
