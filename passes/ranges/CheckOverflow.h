// The overflow report as data.
#ifndef PLEAT_PASSES_RANGES_CHECKOVERFLOW_H
#define PLEAT_PASSES_RANGES_CHECKOVERFLOW_H

#include "passes/support/Reporter.h"
#include "pleat/OverflowCheckOptions.h"

#include "mlir/Pass/Pass.h"

namespace pleat {

/// An op that is not proved safe.
struct ListedOverflow {
  mlir::Location location;
  std::string message;
  /// Only the first `kMaxMessages` have any.
  std::vector<Note> notes;
  bool isUnbounded = false;
};

struct OverflowList {
  std::vector<ListedOverflow> ops;
  OverflowCounts counts;
};

/// The pass of `--pleat-check-overflow`, which fills `list` and reports nothing
/// of it.
std::unique_ptr<mlir::Pass>
createListOverflowsPass(const OverflowCheckOptions &options,
                        OverflowList &list);

} // namespace pleat

#endif // PLEAT_PASSES_RANGES_CHECKOVERFLOW_H
