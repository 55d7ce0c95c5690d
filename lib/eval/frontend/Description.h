// Reads a frontend's `OpDescription` into a routine.
#ifndef PLEAT_EVAL_FRONTEND_DESCRIPTION_H
#define PLEAT_EVAL_FRONTEND_DESCRIPTION_H

#include "eval/partial/RoutineBuilder.h"
#include "pleat/Folder.h"

namespace pleat {

struct OpDescription::State {
  /// `kernels` must outlive the reading.
  static Reading readingOf(Describe describe, const KernelRegistry &kernels);

  struct Entry {
    Slot slot;
    /// Nothing for a result that is described only when it is reached.
    std::optional<OperandType> type;
  };

  Value add(Slot slot, std::optional<OperandType> type);
  Values addUntyped(const Slots &slots);
  /// Notes an error in `failure`, and then gives a slot that is never assigned.
  Slot slotOf(const Value &value);
  Slots slotsOf(absl::Span<const Value> values);
  /// The same, but it also fails unless there are `count` values.
  Slots slotsOf(absl::Span<const Value> values, size_t count);

  RoutineBuilder &routine;
  const KernelRegistry &kernels;
  /// Tells its values from those of other descriptions.
  std::shared_ptr<const void> token = std::make_shared<char>();
  std::vector<Entry> entries;
  absl::Status failure;
};

} // namespace pleat

#endif // PLEAT_EVAL_FRONTEND_DESCRIPTION_H
