#include "passes/lower/emit/View.h"

namespace pleat {
namespace {

bool isSameValue(const Index &a, const Index &b) { return a.rep == b.rep; }

/// With static strides, density can be read off.
bool hasDenseStrides(const View &view) {
  Index expected = 1;
  for (int64_t axis = view.rank(); axis-- > 0;) {
    if (literalOf(view.sizes[axis]) == 1)
      continue;
    if (!literalOf(expected) || !isSameValue(view.strides[axis], expected))
      return false;
    expected = expected * view.sizes[axis];
  }
  return true;
}

/// Whether the map only takes a run of whole rows, along the first axis.
bool takesWholeRows(const View &source, const Indices &sizes,
                    const IndexMap &map) {
  if (map.size() != sizes.size())
    return false;
  for (int64_t axis = 0; axis < source.rank(); ++axis) {
    bool isWhole = isSameValue(source.sizes[axis], sizes[axis]);
    if (map[axis].resultAxis != axis || literalOf(map[axis].step) != 1 ||
        (axis > 0 && !isWhole))
      return false;
  }
  return true;
}

/// MLIR would read this literal as a `?`. It comes only from a product that has
/// overflowed, which no element is read through.
Index withoutDynamicMark(const Index &index) {
  return literalOf(index) == kDynamic ? 0 : index;
}

} // namespace

View View::dense(ElementType type, const Indices &sizes,
                 std::shared_ptr<Buffer> buffer, Index offset) {
  return {type, sizes, {}, std::move(buffer), offset, denseStridesOf(sizes),
          true};
}

bool View::isOneElement() const {
  return llvm::all_of(sizes, [](const Index &i) { return literalOf(i) == 1; });
}

bool View::mayBeList() const {
  return buffer && rank() <= 1 && !isFloat(type) &&
         literalOf(buffer->count).value_or(INT64_MAX) <= kMaxRank;
}

View View::remap(const Indices &shape, const IndexMap &map) const {
  View result = *this;
  result.sizes = shape;
  if (!buffer)
    return result;
  result.strides.assign(shape.size(), 0);
  for (auto [stride, axis] : llvm::zip_equal(strides, map)) {
    if (literalOf(axis.offset) != 0)
      result.offset = withoutDynamicMark(result.offset + axis.offset * stride);
    // One element needs no step, which may be large enough to overflow.
    bool moves = literalOf(shape[axis.resultAxis]).value_or(2) > 1;
    if (!moves || literalOf(axis.step) == 1)
      result.strides[axis.resultAxis] = stride;
    else if (literalOf(axis.step) != 0)
      result.strides[axis.resultAxis] = withoutDynamicMark(stride * axis.step);
    if (axis.window)
      result.strides[axis.window->resultAxis] =
          withoutDynamicMark(stride * axis.window->dilation);
  }
  if (isDense && takesWholeRows(*this, shape, map))
    return result;
  result.isDense = hasDenseStrides(result);
  if (result.isDense)
    result.strides = denseStridesOf(shape);
  return result;
}

View View::window(const Indices &start, const Indices &shape) const {
  IndexMap map;
  for (const Index &first : start)
    map.push_back({std::ssize(map), first});
  return remap(shape, map);
}

std::optional<View> View::withUnitAxes(const Indices &shape) const {
  View result = *this;
  result.sizes = shape;
  result.strides.clear();
  int64_t axis = 0;
  auto skipUnits = [&] {
    while (axis < rank() && literalOf(sizes[axis]) == 1)
      ++axis;
  };
  for (const Index &size : shape) {
    skipUnits();
    if (literalOf(size) == 1)
      result.strides.push_back(0);
    else if (axis < rank() && isSameValue(sizes[axis], size))
      result.strides.push_back(strides[axis++]);
    else
      return std::nullopt;
  }
  skipUnits();
  return axis == rank() ? std::optional(result) : std::nullopt;
}

} // namespace pleat
