#ifndef PLEAT_EVAL_PLAN_RUNCUSTOM_H
#define PLEAT_EVAL_PLAN_RUNCUSTOM_H

#include "eval/graph/Finding.h"

namespace pleat {

/// Gives a custom node its data, or marks it as failed. The operands are
/// stored. Of the outputs of one call, only the first reports a fault.
std::optional<Finding> runCustom(Graph &graph, NodeId id);

} // namespace pleat

#endif // PLEAT_EVAL_PLAN_RUNCUSTOM_H
