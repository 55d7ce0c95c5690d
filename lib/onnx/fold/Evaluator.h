// Computes pending values with Pleat, and gives faults their ONNX meaning.
#ifndef PLEAT_ONNX_FOLD_EVALUATOR_H
#define PLEAT_ONNX_FOLD_EVALUATOR_H

#include "onnx/fold/Reporter.h"
#include "onnx/ops/Emitter.h"

namespace pleat::onnx {

/// Why a node is left, if it is past a limit.
inline constexpr const char *kPastLimits =
    "it needs more work or memory than folding may take";

/// Makes run-time values of a node's pending outputs.
void block(Node &node);

class Evaluator {
public:
  Evaluator(FloatFaults floatFaults, Reporter &reporter);

  /// Evaluates all that a pending value needs as one fused graph, so that no
  /// intermediate is stored. A node that overflows wraps, with a warning. One
  /// that has another fault is blocked, and so is `value`.
  absl::StatusOr<Tensor> compute(Value &value);

  /// Gives a pending value its tensor, unless it is blocked.
  void force(Value &value);

  /// Blocks a node with constant operands if one of its doubts holds of them.
  void settleDoubts(Node &node);

  /// Blocks a pending value if Pleat refuses its operands' types or shapes.
  void check(Value &value);

private:
  const Context &context();
  absl::StatusOr<Term> emit(GraphBuilder &builder, Terms &terms,
                            const Value &value);
  void giveUp(Node &culprit, const absl::Status &status);
  void giveUpOnLargest(std::span<Value *const> cone);
  /// Returns the first error, and sets `culprit` to its node.
  absl::StatusOr<Tensor> attempt(std::span<Value *const> cone, Node *&culprit);

  FloatFaults floatFaults;
  Reporter &reporter;
  std::vector<Diagnostic> diagnostics;
  /// Made on first use, as many models need none.
  std::optional<Context> lazyContext;
};

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FOLD_EVALUATOR_H
