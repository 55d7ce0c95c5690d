// Keeps a tensor that repeats along some axes as a broadcast of its core.
//
// An op whose operands all repeat along an axis is applied to their cores, and
// its result is broadcast. So a pool of a padded `[8, 96, 96, 16]` of ones is
// computed for `[1, 96, 96, 1]`. The first element that faults has 0 on such an
// axis, so a fault names the same index either way.
#include "eval/graph/Graph.h"

#include <algorithm>

namespace pleat {
namespace {

/// Raises the extents of `core` to those of `other`, whose last axis is aligned
/// with its own.
void widenCore(Shape &core, ShapeRef other) {
  size_t lead = core.size() - other.size();
  for (size_t axis = 0; axis < other.size(); ++axis)
    core[lead + axis] = std::max(core[lead + axis], other[axis]);
}

/// The shape of an operand, with 1 on each axis where `core` has 1.
Shape within(ShapeRef shape, ShapeRef core) {
  Shape part(shape.begin(), shape.end());
  size_t lead = core.size() - shape.size();
  for (size_t axis = 0; axis < shape.size(); ++axis)
    part[axis] = std::min(shape[axis], core[lead + axis]);
  return part;
}

/// Splits each axis of a reading where it steps over one of the `boundaries`,
/// which are positions in falling order. The elements keep their order.
void splitAxes(Shape &shape, Access &access, ShapeRef boundaries) {
  Shape extents;
  Shape strides;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    int64_t extent = shape[axis];
    int64_t stride = access.strides[axis];
    for (int64_t boundary : boundaries) {
      int64_t block =
          stride > 0 && boundary % stride == 0 ? boundary / stride : 1;
      if (block == 1 || block >= extent || extent % block != 0)
        continue;
      extents.push_back(extent / block);
      strides.push_back(boundary);
      extent = block;
    }
    extents.push_back(extent);
    strides.push_back(stride);
  }
  shape = extents;
  access.strides = strides;
}

} // namespace

Shape Graph::coreShapeOf(NodeId id) const {
  const Node &node = nodes[id];
  const auto *view = node.isPending() ? node.as<ViewNode>() : nullptr;
  Shape core = node.shape;
  if (node.count == 0 || (!view && !node.splat))
    return core;
  bool isUniform = node.splat || nodes[node.operands[0]].splat;
  for (size_t axis = 0; axis < core.size(); ++axis)
    if (isUniform || view->access.strides[axis] == 0)
      core[axis] = 1;
  return core;
}

NodeId Graph::splitBlocks(NodeId id) {
  // A dequantization has a few moves. A longer chain is not followed.
  constexpr int kMaxViews = 8;
  auto isPlainView = [&](NodeId view) {
    const Node &node = nodes[view];
    return node.isPending() && node.as<ViewNode>() && node.operands.size() == 1;
  };
  Shape shape = nodes[id].shape;
  std::optional<Access> access = Access::dense(shape);
  NodeId below = id;
  for (int i = 0; i < kMaxViews && access && isPlainView(below); ++i) {
    const Node &node = nodes[below];
    Shape extents = node.shape;
    Access reading = node.as<ViewNode>()->access;
    if (below != id && coreShapeOf(below) != extents) {
      collapseAxes(extents, std::array{&reading});
      splitAxes(shape, *access, denseStrides(extents));
      if (std::ssize(shape) > kMaxRank)
        return id;
      return viewOfCore(below, shape, *access).value_or(id);
    }
    access = compose(shape, *access, extents, reading);
    below = node.operands[0];
  }
  return id;
}

NodeId Graph::shrink(NodeId id, ShapeRef core) {
  const Node &node = nodes[id];
  if (std::ranges::equal(node.shape, core))
    return id;
  if (node.splat)
    return constant({node.type, Shape(core.begin(), core.end()), node.splat});
  return view(id, core, Access::dense(node.shape));
}

std::optional<NodeId> Graph::viewOfCore(NodeId source, ShapeRef shape,
                                        const Access &access) {
  const Node &from = nodes[source];
  const auto *inner = from.as<ViewNode>();
  if (!inner || !from.isPending() || elementCount(shape) == 0 ||
      coreShapeOf(source) == from.shape)
    return std::nullopt;
  std::optional<Access> direct =
      compose(shape, access, from.shape, inner->access);
  if (!direct) {
    bool isReshaping =
        elementCount(shape) == from.count && access == Access::dense(shape);
    return isReshaping ? reshapeOfCore(source, shape) : std::nullopt;
  }
  // In this form it may be recognized as a reshape.
  if (direct->isContiguous(shape))
    direct->strides = denseStrides(shape);
  // The other operands are checks, which hold for this view too.
  return add(ViewNode{*std::move(direct)}, from.type, shape, from.operands);
}

/// A reshape that merges a repeated axis with another may leave others whole.
std::optional<NodeId> Graph::reshapeOfCore(NodeId source, ShapeRef shape) {
  Shape extents = nodes[source].shape;
  Access reading = nodes[source].as<ViewNode>()->access;
  collapseAxes(extents, std::array{&reading});
  Shape steps = denseStrides(extents);
  Access access = Access::dense(shape);

  Shape core(shape.begin(), shape.end());
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    int64_t step = access.strides[axis];
    for (size_t old = 0; old < extents.size(); ++old) {
      if (reading.strides[old] != 0)
        continue;
      // The new axis repeats if it lies wholly inside an old one that does.
      bool takesWholeSteps = step % steps[old] == 0;
      if (takesWholeSteps &&
          steps[old] * extents[old] % (step * shape[axis]) == 0)
        core[axis] = 1;
    }
  }
  if (std::ranges::equal(core, shape))
    return std::nullopt;
  return broadcast(view(source, core, access), shape);
}

std::optional<NodeId>
Graph::elementwiseOnCores(const Elementwise &op,
                          std::span<const NodeId> operands, ShapeRef shape) {
  auto isSplat = [&](NodeId id) { return nodes[id].splat.has_value(); };
  if (std::ranges::all_of(operands, isSplat) || elementCount(shape) == 0)
    return std::nullopt;
  Shape core(shape.size(), 1);
  for (NodeId operand : operands)
    widenCore(core, coreShapeOf(operand));
  if (std::ranges::equal(core, shape))
    return std::nullopt;

  absl::InlinedVector<NodeId, kMaxArity> cores;
  for (NodeId operand : operands)
    cores.push_back(shrink(operand, within(nodes[operand].shape, core)));
  return broadcast(elementwise(op, cores, core), shape);
}

std::optional<NodeId> Graph::takeOfCores(NodeId x, NodeId indices, int64_t axis,
                                         ShapeRef shape) {
  if (elementCount(shape) == 0)
    return std::nullopt;
  // The indices are checked against the whole of their axis.
  Shape source = coreShapeOf(x);
  source[axis] = nodes[x].shape[axis];
  Shape positions = coreShapeOf(indices);
  Shape core = source;
  core.insert(core.erase(core.begin() + axis), positions.begin(),
              positions.end());
  if (std::ranges::equal(core, shape))
    return std::nullopt;
  NodeId smallSource = shrink(x, source);
  NodeId smallIndices = shrink(indices, positions);
  return broadcast(take(smallSource, smallIndices, axis, asIndices(core)),
                   shape);
}

std::optional<NodeId> Graph::rowsOfCore(NodeId x, const RowOp &op,
                                        ShapeRef shape) {
  const Node &operand = nodes[x];
  Shape rows = coreShapeOf(x);
  for (int64_t axis : op.axes)
    rows[axis] = operand.shape[axis];
  if (operand.splat || rows == operand.shape)
    return std::nullopt;

  Shape core;
  bool keepsAxes = shape.size() == rows.size();
  for (int64_t axis = 0; axis < std::ssize(rows); ++axis) {
    if (std::ranges::count(op.axes, axis) == 0)
      core.push_back(rows[axis]);
    else if (keepsAxes)
      core.push_back(shape[axis]);
  }
  assert(core.size() == shape.size());
  return broadcast(mapRows(shrink(x, rows), op, asIndices(core)), shape);
}

std::optional<NodeId> Graph::productOfCores(NodeId a, NodeId b,
                                            const Accumulation &sum,
                                            ShapeRef shape) {
  if ((nodes[a].splat && nodes[b].splat) || elementCount(shape) == 0)
    return std::nullopt;
  // The axis that is summed over is no axis of the result.
  Shape left = coreShapeOf(a);
  Shape right = coreShapeOf(b);
  left.end()[-1] = 1;
  right.end()[-2] = 1;
  Shape core(shape.size(), 1);
  widenCore(core, left);
  widenCore(core, right);
  if (std::ranges::equal(core, shape))
    return std::nullopt;

  int64_t depth = nodes[a].shape.back();
  left.end()[-1] = depth;
  right.end()[-2] = depth;
  NodeId smallLeft = shrink(a, left);
  NodeId smallRight = shrink(b, right);
  Indices extents = asIndices(core);
  return broadcast(multiply(smallLeft, smallRight, sum, extents, extents),
                   shape);
}

std::optional<NodeId>
Graph::assemblyOfCores(ElementType type, ShapeRef shape,
                       std::optional<NodeId> base,
                       std::span<const Placement> pieces) {
  if (elementCount(shape) == 0)
    return std::nullopt;
  // It repeats along an axis that each piece spans, and repeats along.
  Shape core = base ? coreShapeOf(*base) : Shape(shape.size(), 1);
  for (const Placement &placed : pieces) {
    const Node &piece = nodes[placed.piece];
    Shape needed = coreShapeOf(placed.piece);
    for (size_t axis = 0; piece.count > 0 && axis < shape.size(); ++axis)
      if (piece.shape[axis] != shape[axis] || needed[axis] != 1)
        core[axis] = shape[axis];
  }
  if (std::ranges::equal(core, shape))
    return std::nullopt;

  std::vector<Placement> cores(pieces.begin(), pieces.end());
  for (Placement &placed : cores) {
    const Node &piece = nodes[placed.piece];
    if (piece.count == 0)
      continue;
    placed.piece = shrink(placed.piece, within(piece.shape, core));
    for (size_t axis = 0; axis < core.size(); ++axis)
      if (core[axis] == 1)
        placed.start[axis] = 0;
  }
  if (base)
    base = shrink(*base, core);
  return broadcast(assemble(type, asIndices(core), base, cores), shape);
}

} // namespace pleat
