// Finds the results that can be written over a constant that dies with them.
// Fresh pages must be cleared and fetched first, which doubles the time of a
// simple op.
#ifndef PLEAT_EVAL_DONORS_H
#define PLEAT_EVAL_DONORS_H

#include "eval/Evaluator.h"
#include "eval/Plan.h"

namespace pleat {

/// Gives each task that it can a donor, and moves those tasks to the end. None
/// of them can fail, so they run only when it is sure that the evaluation
/// succeeds and that no donor is needed again.
void assignDonors(const Graph &graph, Plan &plan, const Donors &donors);

} // namespace pleat

#endif // PLEAT_EVAL_DONORS_H
