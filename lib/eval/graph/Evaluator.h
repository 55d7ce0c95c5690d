// Gives the nodes of a graph their values.
#ifndef PLEAT_EVAL_GRAPH_EVALUATOR_H
#define PLEAT_EVAL_GRAPH_EVALUATOR_H

#include "eval/Workers.h"
#include "eval/graph/Finding.h"

#include <map>
#include <vector>

namespace pleat {

struct Plan;
struct SweepOutcome;
struct Task;

/// Input constants that nothing needs after an evaluation, so that a result may
/// be written over one. Each comes with a function that hands over its memory.
using ReusableBuffers =
    std::map<NodeId, std::function<std::shared_ptr<void>()>>;

struct EvaluatorOptions {
  Workers workers;
  /// A result whose elements turn out to be equal becomes a splat.
  bool findsSplats = true;
  /// A reshape shares its operand's data. Only for a source that never frees or
  /// overwrites the data of a constant.
  bool sharesReshapes = false;
  /// Hears of each constant that an evaluation has finished reading.
  std::function<void(const Node &)> afterReading;
};

/// What one evaluation is to do.
struct EvaluationRequest {
  /// The nodes to store.
  std::span<const NodeId> targets;
  /// The nodes in which only to look for faults.
  std::span<const NodeId> checks;
  const ReusableBuffers *reusable = nullptr;
  /// Set if the graph will next be truncated to this size, so that no later
  /// node but a target is needed afterwards.
  std::optional<NodeId> firstDisposable;
};

/// Each evaluation makes a `Plan` for its targets, and runs the plan's stages
/// in order. The data of an intermediate is freed after the last stage that
/// reads it. What goes wrong is noted in `findings` and in the nodes' states.
class Evaluator {
public:
  explicit Evaluator(Graph &graph, EvaluatorOptions options = {})
      : graph(graph), options(std::move(options)) {}

  /// Evaluates those nodes added since the last call that cost next to
  /// nothing: splats, and tensors no larger than a shape, which later ops may
  /// need in order to know their own.
  void evaluateCheapNodes();

  /// Returns false if some node failed. Targets that are still pending then
  /// need another call, and no reusable buffer has been used.
  bool evaluate(const EvaluationRequest &request);
  bool evaluate(NodeId target) { return evaluate({.targets = {&target, 1}}); }

  /// Replaces data that repeats one element by that element.
  void findSplat(NodeId id);

  /// Drops the nodes from `first` on, with their findings.
  void truncate(NodeId first);

  /// The findings so far, by node. A node that depends on a fault has none.
  std::map<NodeId, Finding> findings;
  /// The work so far, in simple ops on one element.
  int64_t work = 0;
  /// Computing an older node than this adds no work the first time. So a loop
  /// is not charged for its operands.
  NodeId firstCounted = 0;

private:
  bool evaluateWithoutPlan(NodeId id);
  void blockIfOperandFailed(NodeId id);
  void note(Finding finding);
  void noteSweep(SweepOutcome outcome, bool isCounted);
  bool startTask(Task &task);
  static bool provideStorage(Node &node, std::shared_ptr<void> storage);
  void runIndexed(NodeId id);
  void runTask(Task &task, std::shared_ptr<void> storage);
  bool runInBands(std::span<Task> stage);
  void runTasksOfStage(std::span<Task> stage, std::span<const NodeId> dying,
                       const ReusableBuffers *reusable);
  void refuse(std::span<const Task> stage);
  void runPlan(Plan &plan, const EvaluationRequest &request);
  [[nodiscard]] bool anyFailed(const Plan &plan) const;

  Graph &graph;
  EvaluatorOptions options;
  NodeId nextNewNode = 0;
};

} // namespace pleat

#endif // PLEAT_EVAL_GRAPH_EVALUATOR_H
