// What every source reads its ops into.
//
// A routine is a list of instructions on numbered variables, called slots. An
// `arith.addi` becomes one instruction, a `stablehlo.gather` a dozen, and a
// loop some instructions with a jump back to the first.
#ifndef PLEAT_EVAL_PARTIAL_ROUTINE_H
#define PLEAT_EVAL_PARTIAL_ROUTINE_H

#include "eval/kernels/Direct.h"
#include "eval/partial/CustomCall.h"

namespace pleat {

using Slot = uint32_t;
using Slots = absl::InlinedVector<Slot, 3>;
/// A place in a routine that it can jump to.
using Label = uint32_t;

class Callee;
class RoutineBuilder;

/// Describes an op, and returns the slots of its results. Its operands are the
/// builder's parameters.
using Reading = std::function<absl::StatusOr<Slots>(RoutineBuilder &)>;

namespace instruction {

struct Compute {
  OpInstance op;
  /// For an elementwise op, made when it first meets scalars.
  mutable std::unique_ptr<PreparedOp> prepared;
  /// It has wrapped or given a non-finite result, which is said only once.
  mutable bool hasWarned = false;
};
/// Gives a tensor. `key` is the source's name for a constant that it stores.
struct Load {
  Constant value;
  const void *key = nullptr;
};
/// A precondition of the source, which is broken where the operand is true.
struct Require {
  std::string message;
};
struct CallKernel {
  std::shared_ptr<const CustomCall> call;
};
struct Call {
  Callee *callee;
};
/// Copies its operands to its results, which are the label's parameters.
struct Jump {
  Label label;
};
/// Jumps to the label of the case that its operand equals, or else to the last.
struct Switch {
  std::vector<int64_t> cases;
  std::vector<Label> labels;
};
/// Adds its operand to a list.
struct Collect {
  uint32_t list;
};
/// Empties a list, and gives its tensors joined along a new first axis.
struct TakeCollected {
  uint32_t list;
};
/// Stands for an op that cannot be evaluated.
struct GiveUp {
  absl::Status reason;
};
struct Return {};

} // namespace instruction

struct Instruction {
  std::variant<instruction::Compute, instruction::Load, instruction::Require,
               instruction::CallKernel, instruction::Call, instruction::Jump,
               instruction::Switch, instruction::Collect,
               instruction::TakeCollected, instruction::GiveUp,
               instruction::Return>
      action;
  Slots operands;
  Slots results;
  OpId origin = nullptr;
};

/// Each slot is assigned in one place, which comes before all its uses. Only a
/// `Jump` goes backwards.
struct Routine {
  /// Whether a slot may still be read once the routine has jumped back to
  /// `position`.
  [[nodiscard]] bool isLiveAt(Slot slot, uint32_t position) const;

  std::vector<Instruction> code;
  /// The position of each label in `code`.
  std::vector<uint32_t> labels;
  /// What the slots start with: room for the parameters, and scalar constants.
  std::vector<PartialValue> slots;
  /// The ops that are read only once their operands are known.
  std::vector<std::unique_ptr<Callee>> deferred;
  /// It has jumps or calls, so its length does not bound its work.
  bool hasControlFlow = false;

  /// For a routine with a loop: where each slot is assigned, and last needed.
  /// Positions are doubled, so that a result can lie between two instructions.
  struct Lifetime {
    int64_t first = -1;
    int64_t last = -1;
  };
  std::vector<Lifetime> lifetimes;
};

/// A function, or an op whose reading depends on its operands. It is read when
/// it is first called, and again only if something that the reading looked at
/// has changed.
class Callee {
public:
  explicit Callee(Reading reading) : reading(std::move(reading)) {}

  [[nodiscard]] bool isReadFor(PartialEvaluator &values,
                               std::span<const PartialValue> arguments) const;
  absl::Status read(PartialEvaluator &values,
                    std::span<const PartialValue> arguments, OpId origin);

  /// A frame that is running it keeps it alive past another reading.
  std::shared_ptr<const Routine> routine;

private:
  friend class RoutineBuilder;

  /// What the reading looked at, of one argument.
  struct Seen {
    size_t argument;
    ElementType type;
    Shape shape;
    std::optional<Constant> value;
  };

  Reading reading;
  std::vector<Seen> seen;
};

} // namespace pleat

#endif // PLEAT_EVAL_PARTIAL_ROUTINE_H
