#include "semantics/Shapes.h"

#include "semantics/Errors.h"
#include "semantics/Faults.h"
#include "semantics/Native.h"
#include "semantics/formulas/Indexing.h"

#include <algorithm>

namespace pleat {

using absl::InvalidArgumentError;
using wording::list;

namespace {

bool holds(ShapeRef shape, int64_t extent) {
  return std::find(shape.begin(), shape.end(), extent) != shape.end();
}

/// Makes `extent` the more exact of the two. Fails if they conflict.
bool refine(int64_t &extent, int64_t other) {
  if (extent == kDynamic)
    extent = other;
  return other == kDynamic || other == extent;
}

} // namespace

bool isStatic(ShapeRef shape) { return !holds(shape, kDynamic); }

std::optional<int64_t> elementCount(ShapeRef shape) {
  if (!isStatic(shape))
    return std::nullopt;
  if (holds(shape, 0))
    return 0;
  int64_t count = 1;
  for (int64_t extent : shape)
    if (__builtin_mul_overflow(count, extent, &count) || count > kMaxElements)
      return std::nullopt;
  return count;
}

Shape denseStrides(ShapeRef shape) {
  Shape strides(shape.size());
  // Unsigned, as the other extents of an empty tensor may be of any size.
  uint64_t stride = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = static_cast<int64_t>(stride);
    stride *= shape[axis];
  }
  return strides;
}

Shape indexAt(int64_t position, ShapeRef shape) {
  Shape index(shape.size());
  for (size_t axis = shape.size(); axis-- > 0;) {
    index[axis] = position % shape[axis];
    position /= shape[axis];
  }
  return index;
}

absl::StatusOr<int64_t> resolveAxis(int64_t axis, int64_t rank) {
  if (axis < -rank || axis >= rank)
    return invalid("axis {} is out of range for rank {}", axis, rank);
  return axis < 0 ? axis + rank : axis;
}

absl::StatusOr<Shape> meetShapes(ShapeRef found, ShapeRef declared) {
  Shape result(found.begin(), found.end());
  bool agree = found.size() == declared.size();
  for (size_t axis = 0; agree && axis < result.size(); ++axis)
    agree = refine(result[axis], declared[axis]);
  if (!agree)
    return InvalidArgumentError(
        wording::notAsDeclared(list(found), list(declared)));
  return result;
}

absl::StatusOr<Shape> broadcastShapes(ShapeRef a, ShapeRef b) {
  Shape result(std::max(a.size(), b.size()), 1);
  std::copy_backward(a.begin(), a.end(), result.end());
  int64_t axis = std::ssize(result) - std::ssize(b);
  for (int64_t extent : b) {
    if (result[axis] == 1)
      result[axis] = extent;
    else if (extent != 1 && !refine(result[axis], extent))
      return InvalidArgumentError(
          wording::cannotBroadcast(list(a), list(b), axis));
    ++axis;
  }
  return result;
}

absl::StatusOr<Shape> checkedShape(ShapeRef shape) {
  for (int64_t extent : shape)
    if (extent < 0 && extent != kDynamic)
      return InvalidArgumentError(wording::negativeExtent(list(shape)));
  return Shape(shape.begin(), shape.end());
}

absl::StatusOr<Shape> broadcastToShape(ShapeRef from, ShapeRef to) {
  PLEAT_TRY_ASSIGN(Shape result, checkedShape(to));
  int64_t axis = std::ssize(to) - std::ssize(from);
  if (axis < 0)
    return invalid("cannot broadcast {} to {}, which has fewer axes",
                   list(from), list(to));
  for (int64_t extent : from) {
    if (extent != 1 && !refine(result[axis], extent))
      return InvalidArgumentError(
          wording::cannotBroadcastTo(list(from), list(to), axis));
    ++axis;
  }
  return result;
}

absl::StatusOr<Shape> reshapeShape(ShapeRef from, ShapeRef to) {
  auto mismatch = [&] {
    return InvalidArgumentError(wording::cannotReshape(list(from), list(to)));
  };
  Shape result(to.begin(), to.end());
  int64_t *free = std::find(result.begin(), result.end(), -1);
  bool hasFree = free != result.end();
  if (hasFree)
    *free = 1;
  if (!checkedShape(result).ok() || (hasFree && holds(result, 0)))
    return mismatch();

  if (!isStatic(from) || !isStatic(result)) {
    if (hasFree)
      *free = kDynamic;
    return result;
  }
  std::optional<int64_t> have = elementCount(from);
  std::optional<int64_t> wanted = elementCount(result);
  if (!have || !wanted || (hasFree ? *have % *wanted != 0 : have != wanted))
    return mismatch();
  if (hasFree)
    *free = *have / *wanted;
  return result;
}

absl::StatusOr<Shape> transposeShape(ShapeRef from, ShapeRef permutation) {
  Shape result;
  for (int64_t axis = 0; axis < std::ssize(from); ++axis)
    if (!holds(permutation, axis))
      result.push_back(axis);
  if (!result.empty() || permutation.size() != from.size())
    return invalid("{} is not a permutation of {} axes", list(permutation),
                   from.size());
  for (int64_t axis : permutation)
    result.push_back(from[axis]);
  return result;
}

absl::StatusOr<Shape> concatShapes(ShapeRef a, ShapeRef b, int64_t axis) {
  if (a.size() != b.size())
    return invalid("cannot concatenate {} with {}: their ranks differ", list(a),
                   list(b));
  Shape result(a.begin(), a.end());
  for (int64_t other = 0; other < std::ssize(a); ++other)
    if (other != axis && !refine(result[other], b[other]))
      return InvalidArgumentError(
          wording::cannotConcat(list(a), list(b), other));
  if (a[axis] == kDynamic || b[axis] == kDynamic)
    result[axis] = kDynamic;
  else if (__builtin_add_overflow(a[axis], b[axis], &result[axis]))
    return absl::InvalidArgumentError(
        wording::concatOverflows(list(a), list(b)));
  return result;
}

Shape gatherShape(ShapeRef source, ShapeRef indices, int64_t axis) {
  Shape result(source.begin(), source.begin() + axis);
  result.insert(result.end(), indices.begin(), indices.end());
  result.insert(result.end(), source.begin() + axis + 1, source.end());
  return result;
}

absl::StatusOr<Shape> sliceShape(ShapeRef from,
                                 std::span<const SliceAxis> axes) {
  Shape result(from.begin(), from.end());
  for (const auto &[axis, start, stop, step] : axes) {
    if (step == 0)
      return InvalidArgumentError(wording::zeroStep(axis));
    if (from[axis] == kDynamic || !start || !stop || !step)
      result[axis] = kDynamic;
    else
      result[axis] = formula::sliceRange<Num<Native, int64_t>>(
                         from[axis], *start, *stop, *step)
                         .count.rep;
  }
  return result;
}

} // namespace pleat
