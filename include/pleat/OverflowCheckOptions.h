// The options and the totals of the overflow report. Needs no MLIR.
#ifndef PLEAT_OVERFLOWCHECKOPTIONS_H
#define PLEAT_OVERFLOWCHECKOPTIONS_H

#include <cstdint>

namespace pleat {

struct OverflowCheckOptions {
  /// Also list the ops that are unproved only because nothing bounds an input.
  bool listUnbounded = false;
  /// Make each op that is listed an error, and not a warning.
  bool asErrors = false;
};

/// The signed ops, by their verdict.
struct OverflowCounts {
  int64_t safe = 0;
  int64_t mayOverflow = 0;
  /// They are unproved only because nothing bounds an input.
  int64_t unbounded = 0;
  /// They have no mapping.
  int64_t notJudged = 0;
};

} // namespace pleat

#endif // PLEAT_OVERFLOWCHECKOPTIONS_H
