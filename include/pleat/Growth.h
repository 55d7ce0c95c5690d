// Folding's growth rules, for a frontend that keeps its own graph and evaluates
// its results one at a time. Needs no MLIR header.
#ifndef PLEAT_GROWTH_H
#define PLEAT_GROWTH_H

#include "pleat/FoldOptions.h"

#include <absl/status/statusor.h>
#include <absl/types/span.h>

#include <vector>

namespace pleat {

/// A stored constant, or a value that is computed from constants alone.
struct ConstantFacts {
  /// The positions of the constants that it is computed from, all earlier.
  std::vector<size_t> operands;
  /// What storing it takes.
  int64_t bytes = 0;
  bool isStored = false;
  bool isReturned = false;
  bool feedsRunTimeOp = false;
  /// It only broadcasts or widens its operand, which a run-time op could read
  /// in its place.
  bool expands = false;
};

struct StorageChoice {
  /// Evaluate it, and put a new constant in its op's place.
  bool store = false;
  /// Why its op is left, if it is.
  std::string reason;
};

/// Chooses as `Program::fold` would, from sizes alone.
absl::StatusOr<std::vector<StorageChoice>>
chooseStorage(absl::Span<const ConstantFacts> constants,
              const FoldOptions &options = {});

} // namespace pleat

#endif // PLEAT_GROWTH_H
