// Gives the nodes of a graph their values.
#ifndef PLEAT_EVAL_EVALUATOR_H
#define PLEAT_EVAL_EVALUATOR_H

#include "eval/Finding.h"
#include "eval/Workers.h"

#include <map>
#include <vector>

namespace pleat {

struct Plan;
struct Task;

/// Constants that nothing needs after an evaluation, and whose data may be
/// overwritten. Each comes with a function that hands over its memory.
using Donors = std::map<NodeId, std::function<std::shared_ptr<void>()>>;

class Evaluator {
public:
  explicit Evaluator(Graph &graph, Workers workers = {})
      : graph(graph), workers(std::move(workers)) {}

  /// Evaluates those nodes added since the last call that cost next to
  /// nothing: splats, and tensors no larger than a shape, which later ops may
  /// need in order to know their own.
  void evaluateCheapNodes();

  /// Stores the targets. Returns false if some node failed; then the targets
  /// that are still pending need another call, and no donor was used.
  bool evaluate(std::span<const NodeId> targets, const Donors &donors = {});

  /// The findings so far, by node. A node that depends on a fault has none.
  [[nodiscard]] const std::map<NodeId, Finding> &findings() const {
    return found;
  }

private:
  bool evaluateAsSplat(NodeId id);
  void run(Task &task, const Donors &donors);
  void note(Finding finding);
  void blockIfOperandFailed(NodeId id);
  void runTasks(Plan &plan, const Donors &donors);
  [[nodiscard]] bool anyFailed(const Plan &plan) const;

  Graph &graph;
  Workers workers;
  NodeId nextNewNode = 0;
  std::map<NodeId, Finding> found;
};

} // namespace pleat

#endif // PLEAT_EVAL_EVALUATOR_H
