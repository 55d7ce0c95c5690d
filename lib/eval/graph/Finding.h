// What evaluation finds out about a node, other than its value.
#ifndef PLEAT_EVAL_GRAPH_FINDING_H
#define PLEAT_EVAL_GRAPH_FINDING_H

#include "eval/graph/Graph.h"

namespace pleat {

/// The position of a fault that belongs to no one element.
inline constexpr int64_t kNoPosition = -1;

/// The first element of a node at which something happened.
struct Finding {
  /// Where an op has several, the first kind listed says most.
  enum class Kind : uint8_t {
    BrokenPrecondition,
    Fault,
    /// An overflow that the source lets wrap around.
    Wrapped,
    /// Finite operands gave an infinity or a NaN.
    NonFinite,
  };

  Kind kind = Kind::Fault;
  /// For `Kind::Fault`.
  FaultKind fault = FaultKind::Overflow;
  std::string message;
  NodeId node = 0;
  int64_t position = 0;

  /// Whether the node is left without a value.
  [[nodiscard]] bool isFailure() const { return kind <= Kind::Fault; }
  /// The message, with the index of the element in `shape`.
  [[nodiscard]] std::string describe(ShapeRef shape) const;
};

struct ElementOutcome {
  Element value;
  std::optional<Finding> finding;
};

/// Evaluates one element. The caller holds a `DefaultFloatMode`.
ElementOutcome evaluateElement(const Elementwise &op,
                               std::span<const Element> operands);

} // namespace pleat

#endif // PLEAT_EVAL_GRAPH_FINDING_H
