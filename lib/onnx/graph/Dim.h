// Extents that may be known only by name.
#ifndef PLEAT_ONNX_GRAPH_DIM_H
#define PLEAT_ONNX_GRAPH_DIM_H

#include "onnx/file/DataTypes.h"

#include <absl/container/inlined_vector.h>

namespace pleat::onnx {

/// A number times some symbols, each of which stands for a run-time extent and
/// so is never negative. This lets `[batch, 16, 32]` reshape to
/// `[batch, 16, -1, 8]` and have a known third extent.
struct Dim {
  // NOLINTNEXTLINE(google-explicit-constructor)
  Dim(int64_t factor = 0) : factor(factor) {}

  [[nodiscard]] bool isKnown() const { return symbols.empty(); }
  /// Whether they are sure to be equal.
  bool operator==(const Dim &) const = default;

  int64_t factor;
  /// Sorted.
  absl::InlinedVector<uint32_t, 2> symbols;
};

/// Nothing stands for an integer of which nothing is known.
using Lane = std::optional<Dim>;
/// The elements of a small integer tensor, such as a shape.
using Lanes = std::vector<Lane>;
using Shape = std::vector<Dim>;

inline bool isKnown(const Lane &lane) { return lane && lane->isKnown(); }
inline bool isNonNegative(const Lane &lane) {
  return lane && lane->factor >= 0;
}

inline bool mayEqual(const Dim &a, const Dim &b) {
  return !a.isKnown() || !b.isKnown() || a == b;
}

/// Each gives nothing if the result overflows or is no such product.
Lane add(const Lane &a, const Lane &b);
Lane multiply(const Lane &a, const Lane &b);
Lane divideExactly(const Lane &a, const Lane &b);
Lane productOf(std::span<const Dim> extents);

/// Nothing unless all are known.
std::optional<Ints> toInts(const Shape &extents);
std::optional<Ints> toInts(const Lanes &lanes);
/// With `kDynamic` for those that are not known.
Ints toDynamicInts(const Shape &extents);
/// As in "[?, 3]".
std::string describe(const Shape &extents);

class Symbols {
public:
  Dim fresh();
  /// The lane, or a fresh symbol if it may not be an extent.
  Dim orFresh(const Lane &lane) {
    return isNonNegative(lane) ? *lane : fresh();
  }

private:
  uint32_t next = 0;
};

} // namespace pleat::onnx

#endif // PLEAT_ONNX_GRAPH_DIM_H
