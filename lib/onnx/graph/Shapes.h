// Shapes whose extents may be symbols.
#ifndef PLEAT_ONNX_GRAPH_SHAPES_H
#define PLEAT_ONNX_GRAPH_SHAPES_H

#include "onnx/file/DataTypes.h"
#include "pleat/Symbolic.h"

#include <algorithm>

namespace pleat::onnx {

using Shape = Dims;

inline bool mayEqual(const Dim &a, const Dim &b) {
  return !a.isKnown() || !b.isKnown() || a == b;
}

/// Whether some extent is known to be 0.
inline bool hasNoElements(const Shape &shape) {
  return std::ranges::count(shape, 0) != 0;
}

/// Nothing unless all are known.
std::optional<Ints> toInts(const Shape &extents);
std::optional<Ints> toInts(const MaybeDims &elements);
/// With `kDynamic` for those that are not known.
Ints toDynamicInts(const Shape &extents);
/// As in "[?, 3]".
std::string describe(const Shape &extents);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_GRAPH_SHAPES_H
