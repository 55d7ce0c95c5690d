// Runs routines, and so evaluates the loops, branches and calls of every
// source.
#ifndef PLEAT_EVAL_PARTIAL_INTERPRETER_H
#define PLEAT_EVAL_PARTIAL_INTERPRETER_H

#include "eval/partial/Routine.h"

#include <set>

namespace pleat {

/// Something to tell the user of an op.
struct Notice {
  Finding::Kind kind = Finding::Kind::Fault;
  FaultKind fault = FaultKind::Overflow;
  /// The op at which it happened.
  OpId origin = nullptr;
  std::string message;
};

/// Scalars are computed as they are met. A tensor op only adds a node to the
/// graph, so the ops of a call fuse with those around it. At the end of each
/// trip of a loop, the tensors that the next trip needs are evaluated, and all
/// else that the trip made is freed.
class Interpreter {
public:
  Interpreter(PartialEvaluator &values, const FoldOptions &options)
      : values(values), graph(values.graph), options(options),
        stepsLeft(options.maxSteps) {}

  /// Stops at the first error. One that a node has is `Cause::Blocked`, whether
  /// that node is the routine's own or an older one.
  absl::StatusOr<PartialValues> run(const Routine &routine,
                                    std::span<const PartialValue> arguments);

  /// Moves the findings of the nodes from `first` on to `notices`, and drops
  /// those nodes.
  void discardNodes(NodeId first);

  // These describe the last run.
  OpId lastOrigin = nullptr;
  /// One of each kind for each op at most.
  std::vector<Notice> notices;
  /// The source's stored constants that it read, by key.
  std::map<const void *, Constant> loaded;

private:
  /// The tensors that a loop has collected, one after another.
  struct List {
    ElementType type = ElementType::Bool;
    Shape shape;
    int64_t length = 0;
    std::string bytes;
  };

  /// One call of a routine.
  struct Frame {
    const Routine *routine;
    std::shared_ptr<const Routine> owner;
    uint32_t next = 0;
    /// Where its slots start in `slots`.
    size_t firstSlot = 0;
    /// The nodes from this one on are its own.
    NodeId firstNode = 0;
    /// The size of the graph when its last trip had been freed.
    NodeId settledSize = 0;
    /// This run has called its routine before.
    bool isRepeat = false;
    std::map<uint32_t, List> lists;
  };

  PartialValue &slot(Slot index) {
    return slots[frames.back().firstSlot + index];
  }
  void readOperands(const Instruction &current);
  absl::Status assign(const Instruction &current,
                      std::span<const PartialValue> results);
  void enter(const Routine &routine, std::shared_ptr<const Routine> owner);
  bool computeScalar(const instruction::Compute &compute,
                     const Instruction &current);
  absl::Status finishTrip();
  std::vector<Slot> clearDeadSlots();
  absl::Status evaluateTrip(std::span<const Slot> live);
  [[nodiscard]] int64_t stepsTaken() const;
  void noteDeferredWork(NodeId first);

  absl::Status execute(const instruction::Compute &, const Instruction &);
  absl::Status execute(const instruction::Load &, const Instruction &);
  absl::Status execute(const instruction::Require &, const Instruction &);
  absl::Status execute(const instruction::CallKernel &, const Instruction &);
  absl::Status execute(const instruction::Call &, const Instruction &);
  absl::Status execute(const instruction::Jump &, const Instruction &);
  absl::Status execute(const instruction::Switch &, const Instruction &);
  absl::Status execute(const instruction::Collect &, const Instruction &);
  absl::Status execute(const instruction::TakeCollected &, const Instruction &);
  absl::Status execute(const instruction::GiveUp &, const Instruction &);
  absl::Status execute(const instruction::Return &, const Instruction &);
  /// Takes steps for a trip or a call, and fails if none are left.
  absl::Status spend(int64_t count);

  PartialEvaluator &values;
  Graph &graph;
  const FoldOptions &options;
  /// Of the one budget that all runs share.
  int64_t stepsLeft;

  // The state of a run.
  std::vector<Frame> frames;
  std::vector<PartialValue> slots;
  /// The operands of the present instruction.
  PartialValues operands;
  std::set<std::pair<OpId, Finding::Kind>> noticed;
  std::set<const Callee *> called;
  int64_t steps = 0;
  /// For the pending nodes that repeated calls have added.
  int64_t deferredSteps = 0;
  int64_t stepLimit = 0;
  int64_t workAtStart = 0;
  /// The most elements in a tensor that a loop carries or collects.
  int64_t elementLimit = 0;
};

} // namespace pleat

#endif // PLEAT_EVAL_PARTIAL_INTERPRETER_H
