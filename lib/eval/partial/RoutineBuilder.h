// What a source describes its ops with.
#ifndef PLEAT_EVAL_PARTIAL_ROUTINEBUILDER_H
#define PLEAT_EVAL_PARTIAL_ROUTINEBUILDER_H

#include "eval/partial/Routine.h"

namespace pleat {

/// Appends instructions to a routine, and names their results by slots. Nothing
/// is computed until an `Interpreter` runs it. Branches and loops become labels
/// and jumps.
class RoutineBuilder {
public:
  /// Slot `i` is argument `i`.
  RoutineBuilder(Callee &callee, PartialEvaluator &values,
                 std::span<const PartialValue> arguments, OpId origin);

  [[nodiscard]] Slots parameters() const;
  [[nodiscard]] size_t parameterCount() const { return arguments.size(); }
  // These look at a constant argument, so the routine will be read again for an
  // argument that differs.
  OperandType typeOfArgument(size_t index);
  /// Nothing if evaluating it fails.
  std::optional<Constant> valueOfArgument(size_t index);
  [[nodiscard]] bool isArgumentKnown(size_t index) const {
    return values.isKnown(arguments[index]);
  }

  Slot constant(Constant value, const void *key = nullptr);
  Slot constant(Element scalar) { return constant(Constant::of(scalar)); }
  /// A slot that is never assigned.
  Slot unset() { return addSlot(); }
  Slot compute(OpInstance op, Slots operands);
  Slots callKernel(CustomCall call, Slots inputs);
  void require(Slot isBroken, std::string message);
  /// `callee` must outlive the routine.
  Slots call(Callee &callee, Slots arguments, size_t resultCount);
  /// Reads an op only when it is reached, and its operands are at hand.
  Slots defer(Reading reading, Slots arguments, size_t resultCount);
  Slots giveUp(absl::Status reason, size_t resultCount);

  // Structured control flow.

  /// Runs `body(i)` if `selector` equals `cases[i]`, and otherwise
  /// `body(cases.size())`. A bool is 0 or 1.
  Slots choose(Slot selector, std::vector<int64_t> cases, size_t resultCount,
               absl::FunctionRef<Slots(size_t)> body);

  struct LoopTest {
    Slot goesOn;
    /// What the body is given, or else what the loop gives.
    Slots passed;
  };
  /// As `scf.while`: `test` sees the carried values, and `body` gives the next.
  Slots loop(const Slots &initial,
             absl::FunctionRef<LoopTest(const Slots &)> test,
             absl::FunctionRef<Slots(const Slots &)> body);
  /// As `scf.for`, with a counter of `type`. `body` is given the counter and
  /// the carried values.
  Slots countedLoop(ElementType type, Slot first, Slot end, Slot step,
                    const Slots &initial,
                    absl::FunctionRef<Slots(Slot, const Slots &)> body);

  /// A list to which a loop can add a tensor on each trip.
  uint32_t newList() { return listCount++; }
  void collect(uint32_t list, Slot tensor);
  Slot takeCollected(uint32_t list);

  // Unstructured control flow. Place a block after those that dominate it.

  Label newLabel(size_t parameterCount = 0);
  /// Returns the label's parameters.
  Slots place(Label label);
  void jump(Label label, Slots arguments);
  /// The labels have no parameters, and are placed later.
  void jumpByCase(Slot selector, std::vector<int64_t> cases,
                  std::vector<Label> labels);

  Routine finish(Slots results) &&;

  /// The op that is being read, to which a fault is put down.
  OpId origin;

private:
  Slot addSlot(PartialValue initial = {});
  Slots add(decltype(Instruction::action) action, Slots operands,
            size_t resultCount);
  void findLifetimes();

  Callee &callee;
  PartialEvaluator &values;
  std::span<const PartialValue> arguments;
  Routine routine;
  std::vector<Slots> labelParameters;
  uint32_t listCount = 0;
};

} // namespace pleat

#endif // PLEAT_EVAL_PARTIAL_ROUTINEBUILDER_H
