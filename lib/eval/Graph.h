// A graph of constant tensors. Adding a node computes and allocates nothing;
// an `Evaluator` does that later, for the nodes that are worth storing.
#ifndef PLEAT_EVAL_GRAPH_H
#define PLEAT_EVAL_GRAPH_H

#include "eval/Access.h"
#include "semantics/Element.h"
#include "semantics/OpTable.h"

#include <deque>
#include <memory>

namespace pleat {

/// Operands have lower ids than their users.
using NodeId = uint32_t;

struct PendingCall;

enum class NodeKind : uint8_t {
  Constant,
  Iota,        ///< The i64 values 0, 1, 2, ...
  Elementwise, ///< Its operands have its shape, or are splats.
  View,
  Concat,
  Gather,
  Custom, ///< Output number `axis` of a kernel's call.
};

enum class NodeState : uint8_t {
  Pending,
  Known, ///< It has its data, and nothing that it depends on faults.
  Faulted,
  Refused, ///< It needs more work or memory than the limits allow.
  Blocked, ///< It depends on a node that faulted or was refused.
};

struct Node {
  NodeKind kind = NodeKind::Constant;
  ElementType type = ElementType::Bool;
  NodeState state = NodeState::Pending;
  TypedOp op;
  Shape shape;
  int64_t count = 0;
  absl::InlinedVector<NodeId, kMaxArity> operands;
  Access view;
  int64_t axis = 0;
  std::shared_ptr<PendingCall> call;

  /// A known node has the one value of all its elements, or row-major data.
  std::optional<Element> splat;
  const void *data = nullptr;
  /// Keeps `data` alive, unless whoever added the constant does.
  std::shared_ptr<void> storage;

  [[nodiscard]] bool isKnown() const { return state == NodeState::Known; }
  [[nodiscard]] bool hasFailed() const { return state > NodeState::Known; }
  [[nodiscard]] int64_t denseBytes() const { return count * byteWidth(type); }
  [[nodiscard]] int64_t storedBytes() const { return splat ? 0 : denseBytes(); }
  [[nodiscard]] Element at(int64_t position) const {
    return splat ? *splat : Element::load(type, data, position);
  }
  [[nodiscard]] bool isBroadcast() const;
};

/// Every shape is static, valid for its op, and has an `elementCount`.
class Graph {
public:
  NodeId constant(ElementType type, ShapeRef shape, const void *data,
                  std::shared_ptr<void> storage = nullptr);
  NodeId splat(Element value, ShapeRef shape);
  NodeId iota(ElementType type, Overflow overflow, ShapeRef shape,
              int64_t axis);

  /// Broadcasts the operands to `shape`.
  NodeId elementwise(const TypedOp &op, std::span<const NodeId> operands,
                     ShapeRef shape);
  NodeId broadcast(NodeId source, ShapeRef shape);
  NodeId reshape(NodeId source, ShapeRef shape);
  NodeId transpose(NodeId source, ShapeRef permutation);
  NodeId slice(NodeId source, std::span<const SliceAxis> axes);
  /// Converts the pieces to `type`.
  NodeId concat(std::span<const NodeId> pieces, int64_t axis, ElementType type,
                ShapeRef shape);
  NodeId gather(NodeId source, NodeId indices, int64_t axis);
  NodeId lookup(NodeId table, NodeId bytes);
  NodeId custom(std::shared_ptr<PendingCall> call, int64_t output,
                ElementType type, ShapeRef shape,
                std::span<const NodeId> inputs);

  Node &operator[](NodeId id) { return nodes[id]; }
  const Node &operator[](NodeId id) const { return nodes[id]; }
  [[nodiscard]] NodeId size() const { return nodes.size(); }

  /// The most elements in any constant that is not a splat.
  [[nodiscard]] int64_t largestConstant() const { return largest; }

private:
  Node &add(NodeKind kind, ElementType type, ShapeRef shape,
            std::span<const NodeId> operands);
  NodeId view(NodeId source, ShapeRef shape, Access access);
  NodeId cast(NodeId source, ElementType type, Overflow overflow);
  [[nodiscard]] NodeId last() const { return size() - 1; }

  std::deque<Node> nodes;
  int64_t largest = 0;
};

} // namespace pleat

#endif // PLEAT_EVAL_GRAPH_H
