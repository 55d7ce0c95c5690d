#include "eval/graph/Access.h"

#include <algorithm>
#include <numeric>

namespace pleat {

bool Access::covers(ShapeRef shape, int64_t count) const {
  absl::InlinedVector<std::pair<int64_t, int64_t>, 4> axes;
  for (size_t axis = 0; axis < shape.size(); ++axis)
    if (strides[axis] != 0 && shape[axis] != 1)
      axes.emplace_back(std::abs(strides[axis]), shape[axis]);
  std::ranges::sort(axes);
  // Each axis must repeat what the finer ones have covered, and leave no gap.
  int64_t covered = 1;
  for (auto [stride, extent] : axes) {
    if (stride > covered)
      return false;
    covered += stride * (extent - 1);
  }
  return covered == count;
}

bool Access::isContiguous(ShapeRef shape) const {
  Shape dense = denseStrides(shape);
  for (size_t axis = 0; axis < shape.size(); ++axis)
    if (shape[axis] != 1 && strides[axis] != dense[axis])
      return false;
  return true;
}

void collapseAxes(Shape &shape, std::span<Access *const> accesses) {
  size_t kept = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1)
      continue;
    bool merges =
        kept > 0 && std::all_of(accesses.begin(), accesses.end(), [&](auto *a) {
          return a->strides[kept - 1] == a->strides[axis] * shape[axis];
        });
    if (merges)
      shape[kept - 1] *= shape[axis];
    else
      shape[kept++] = shape[axis];
    for (Access *access : accesses)
      access->strides[kept - 1] = access->strides[axis];
  }
  shape.resize(kept);
  for (Access *access : accesses)
    access->strides.resize(kept);
}

std::optional<Access> compose(ShapeRef shape, const Access &outer,
                              Shape viewShape, Access view) {
  collapseAxes(viewShape, std::array{&view});
  auto positionOf = [&](const Shape &index) {
    return std::inner_product(index.begin(), index.end(), view.strides.begin(),
                              view.offset);
  };

  // One step along an axis moves the view's index by a fixed amount, as long
  // as no coordinate ever carries into its neighbour.
  Shape origin = indexAt(outer.offset, viewShape);
  Shape lowest = origin;
  Shape highest = origin;
  Access direct{positionOf(origin), Shape(shape.size(), 0)};
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1 || outer.strides[axis] == 0)
      continue;
    Shape next = indexAt(outer.offset + outer.strides[axis], viewShape);
    direct.strides[axis] = positionOf(next) - direct.offset;
    for (size_t inner = 0; inner < viewShape.size(); ++inner) {
      int64_t travel = 0;
      if (__builtin_mul_overflow(next[inner] - origin[inner], shape[axis] - 1,
                                 &travel))
        return std::nullopt;
      bool carries = travel < -lowest[inner] ||
                     travel >= viewShape[inner] - highest[inner];
      if (carries)
        return std::nullopt;
      (travel < 0 ? lowest : highest)[inner] += travel;
    }
  }
  return direct;
}

} // namespace pleat
