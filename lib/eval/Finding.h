#ifndef PLEAT_EVAL_FINDING_H
#define PLEAT_EVAL_FINDING_H

#include "eval/Graph.h"

namespace pleat {

/// The position of a fault that belongs to no one element.
inline constexpr int64_t kNoPosition = -1;

/// The first element of a node that faulted, or that turned finite operands
/// into an infinity or a NaN.
struct Finding {
  NodeId node = 0;
  int64_t position = 0;
  /// Nothing for a non-finite value.
  std::optional<FaultKind> fault;
  std::string message;
};

} // namespace pleat

#endif // PLEAT_EVAL_FINDING_H
