#include "eval/Graph.h"

#include "semantics/Native.h"
#include "semantics/formulas/Indexing.h"

#include <algorithm>

namespace pleat {

bool Node::isBroadcast() const {
  return kind == NodeKind::View && count > 0 && view.reach(shape) < count;
}

Node &Graph::add(NodeKind kind, ElementType type, ShapeRef shape,
                 std::span<const NodeId> operands) {
  Node &node = nodes.emplace_back();
  node.kind = kind;
  node.type = type;
  node.shape.assign(shape.begin(), shape.end());
  node.count = *elementCount(shape);
  node.operands.assign(operands.begin(), operands.end());
  return node;
}

NodeId Graph::constant(ElementType type, ShapeRef shape, const void *data,
                       std::shared_ptr<void> storage) {
  Node &node = add(NodeKind::Constant, type, shape, {});
  node.state = NodeState::Known;
  node.data = data;
  node.storage = std::move(storage);
  largest = std::max(largest, node.count);
  return last();
}

NodeId Graph::splat(Element value, ShapeRef shape) {
  Node &node = add(NodeKind::Constant, value.type, shape, {});
  node.state = NodeState::Known;
  node.splat = value;
  return last();
}

NodeId Graph::iota(ElementType type, Overflow overflow, ShapeRef shape,
                   int64_t axis) {
  // The cast sees the values in place, so that a fault has the right index.
  Shape line(shape.size(), 1);
  line[axis] = elementCount(shape) == 0 ? 0 : shape[axis];
  add(NodeKind::Iota, ElementType::I64, line, {});
  return broadcast(cast(last(), type, overflow), shape);
}

NodeId Graph::elementwise(const TypedOp &op, std::span<const NodeId> operands,
                          ShapeRef shape) {
  absl::InlinedVector<NodeId, kMaxArity> aligned;
  for (NodeId operand : operands)
    aligned.push_back(nodes[operand].splat ? operand
                                           : broadcast(operand, shape));
  add(NodeKind::Elementwise, op.result, shape, aligned).op = op;
  return last();
}

NodeId Graph::cast(NodeId source, ElementType type, Overflow overflow) {
  const Node &node = nodes[source];
  if (node.type == type)
    return source;
  return elementwise(castOp(node.type, type, overflow), {&source, 1},
                     node.shape);
}

NodeId Graph::view(NodeId source, ShapeRef shape, Access access) {
  add(NodeKind::View, nodes[source].type, shape, {&source, 1}).view =
      std::move(access);
  return last();
}

NodeId Graph::broadcast(NodeId source, ShapeRef shape) {
  const Shape &from = nodes[source].shape;
  if (std::equal(from.begin(), from.end(), shape.begin(), shape.end()))
    return source;
  Shape strides = denseStrides(from);
  for (size_t axis = 0; axis < from.size(); ++axis)
    if (from[axis] == 1)
      strides[axis] = 0;
  strides.insert(strides.begin(), shape.size() - from.size(), 0);
  return view(source, shape, {0, strides});
}

NodeId Graph::reshape(NodeId source, ShapeRef shape) {
  return view(source, shape, Access::dense(shape));
}

NodeId Graph::transpose(NodeId source, ShapeRef permutation) {
  const Shape &from = nodes[source].shape;
  return view(source, *transposeShape(from, permutation),
              {0, *transposeShape(denseStrides(from), permutation)});
}

NodeId Graph::slice(NodeId source, std::span<const SliceAxis> axes) {
  Shape shape = nodes[source].shape;
  Access access = Access::dense(shape);
  for (const auto &[axis, start, stop, step] : axes) {
    auto [first, count] = formula::sliceRange<Num<Native, int64_t>>(
        shape[axis], *start, *stop, *step);
    shape[axis] = count.rep;
    if (nodes[source].count == 0)
      continue;
    access.offset += first.rep * access.strides[axis];
    if (count.rep > 1)
      access.strides[axis] *= *step;
  }
  return view(source, shape, std::move(access));
}

NodeId Graph::concat(std::span<const NodeId> pieces, int64_t axis,
                     ElementType type, ShapeRef shape) {
  absl::InlinedVector<NodeId, kMaxArity> converted;
  for (NodeId piece : pieces)
    converted.push_back(cast(piece, type, Overflow::Wrap));
  add(NodeKind::Concat, type, shape, converted).axis = axis;
  return last();
}

NodeId Graph::gather(NodeId source, NodeId indices, int64_t axis) {
  add(NodeKind::Gather, nodes[source].type,
      gatherShape(nodes[source].shape, nodes[indices].shape, axis),
      std::array{source, indices})
      .axis = axis;
  return last();
}

NodeId Graph::lookup(NodeId table, NodeId bytes) {
  return gather(table, cast(bytes, ElementType::U8, Overflow::Wrap), 0);
}

NodeId Graph::custom(std::shared_ptr<PendingCall> call, int64_t output,
                     ElementType type, ShapeRef shape,
                     std::span<const NodeId> inputs) {
  Node &node = add(NodeKind::Custom, type, shape, inputs);
  node.axis = output;
  node.call = std::move(call);
  return last();
}

} // namespace pleat
