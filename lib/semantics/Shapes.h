// The result shape of every op. An extent may be `kDynamic`; an error means
// that no run-time extents could make the op valid.
#ifndef PLEAT_SEMANTICS_SHAPES_H
#define PLEAT_SEMANTICS_SHAPES_H

#include "pleat/Types.h"

#include <absl/container/inlined_vector.h>
#include <absl/status/statusor.h>

#include <optional>
#include <span>

namespace pleat {

using Shape = absl::InlinedVector<int64_t, 4>;
using ShapeRef = std::span<const int64_t>;

bool isStatic(ShapeRef shape);

/// The bytes of this many elements can be counted in 63 bits, whatever their
/// type.
inline constexpr int64_t kMaxElements = INT64_MAX / 8;

/// The number of elements, if it is static and at most `kMaxElements`.
std::optional<int64_t> elementCount(ShapeRef shape);

/// Row-major strides, in elements.
Shape denseStrides(ShapeRef shape);

/// The index of the element at a row-major `position`.
Shape indexAt(int64_t position, ShapeRef shape);

/// Checks an axis, where a negative one counts from the end.
absl::StatusOr<int64_t> resolveAxis(int64_t axis, int64_t rank);

/// What is known of a shape that was inferred as `found` and also declared.
absl::StatusOr<Shape> meetShapes(ShapeRef found, ShapeRef declared);

absl::StatusOr<Shape> broadcastShapes(ShapeRef a, ShapeRef b);

/// A shape that the user spelled out, checked for negative extents.
absl::StatusOr<Shape> checkedShape(ShapeRef shape);

absl::StatusOr<Shape> broadcastToShape(ShapeRef from, ShapeRef to);

/// `to` may hold one -1.
absl::StatusOr<Shape> reshapeShape(ShapeRef from, ShapeRef to);

absl::StatusOr<Shape> transposeShape(ShapeRef from, ShapeRef permutation);

/// Joins two shapes along a resolved `axis`.
absl::StatusOr<Shape> concatShapes(ShapeRef a, ShapeRef b, int64_t axis);

Shape gatherShape(ShapeRef source, ShapeRef indices, int64_t axis);

/// Python's `start:stop:step` on one resolved axis. A missing bound is known
/// only at run time.
struct SliceAxis {
  int64_t axis = 0;
  std::optional<int64_t> start;
  std::optional<int64_t> stop;
  std::optional<int64_t> step;
};

absl::StatusOr<Shape> sliceShape(ShapeRef from,
                                 std::span<const SliceAxis> axes);

} // namespace pleat

#endif // PLEAT_SEMANTICS_SHAPES_H
