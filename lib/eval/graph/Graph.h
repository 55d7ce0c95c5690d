// A graph of constant tensors. Adding a node computes and allocates nothing;
// an `Evaluator` does that later, for the nodes that are worth storing.
#ifndef PLEAT_EVAL_GRAPH_GRAPH_H
#define PLEAT_EVAL_GRAPH_GRAPH_H

#include "eval/graph/Access.h"
#include "eval/graph/Constant.h"
#include "semantics/machines/Trace.h"
#include "semantics/structured/StructuredOp.h"

#include <deque>
#include <map>

namespace pleat {

/// Operands have lower ids than their users.
using NodeId = TensorId;

/// A source's own name for one of its ops. The evaluator only hands it back.
using OpId = const void *;

struct PendingCall;

// What a node computes. An `Elementwise` op is a payload too. Its operands have
// the node's shape, or are splats.

/// It was known from the start.
struct ConstantNode {};
/// The i64 values 0, 1, 2, ...
struct IotaNode {};
/// Reads its first operand through strides. Any others are only checked: the
/// view has no value unless they have.
struct ViewNode {
  Access access;
};
/// Its operands, written in order.
struct AssemblyNode {
  /// Where the elements of each go.
  std::vector<Access> destinations;
  /// The first operand fills the result, and the others overwrite parts of it.
  bool hasBase = false;
};
struct GatherNode {
  int64_t axis;
};
/// Reads its first operand at the index vectors in its second.
struct GatherSlicesNode {
  int64_t batchAxes;
};
/// Its operands are a tensor, index vectors and updates.
struct ScatterNode {
  std::optional<TypedOp> combine;
};
/// Applies `op` to the rows of its operand, which has the accumulator's type.
/// From `offset` on, it reads that as a row-major `[outer..., length, inner]`.
struct RowNode {
  RowOp op;
  Shape outer;
  int64_t length = 0;
  int64_t inner = 1;
  int64_t offset = 0;
};
/// Its operands have the accumulator's type, and at least two axes each.
struct MatmulNode {
  Accumulation sum;
  /// Its own shape, with the axis of 1 that a vector operand leaves out.
  Shape matrices;
};
/// One output of a custom kernel.
struct CustomNode {
  std::shared_ptr<PendingCall> call;
  int64_t output;
};
/// A rule of the source's dialect, which is broken wherever its bool operand is
/// true. Nothing reads it; a view lists it among its checks.
struct PreconditionNode {
  std::string message;
};

using Payload =
    std::variant<ConstantNode, IotaNode, Elementwise, ViewNode, AssemblyNode,
                 GatherNode, GatherSlicesNode, ScatterNode, RowNode, MatmulNode,
                 CustomNode, PreconditionNode>;

/// Joins lambdas into one visitor, which must take every alternative.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

enum class NodeState : uint8_t {
  Pending,
  Known, ///< It has its data, and nothing that it depends on faults.
  Faulted,
  Refused, ///< It needs more work or memory than the limits allow.
  Blocked, ///< It depends on a node that faulted or was refused.
};

/// One tensor of the graph: how it is computed, and its data once it is known.
struct Node {
  Payload payload;
  ElementType type = ElementType::Bool;
  NodeState state = NodeState::Pending;
  /// It can fail, or a node that it is computed from could when it was added.
  bool isFallible = false;
  /// It has been seen not to fault, though its elements may be gone again.
  bool isChecked = false;
  /// A task has run for it.
  bool wasComputed = false;
  /// The evaluator allocated `data`, and so may overwrite it.
  bool ownsData = false;
  /// For a `ConstantNode`: folding made its data, so no constant of the source
  /// holds it.
  bool isResult = false;
  /// As in an `Elementwise`, for a node that works on rows and for a scatter.
  bool wrapsAfterWarning = false;
  Shape shape;
  int64_t count = 0;
  absl::InlinedVector<NodeId, kMaxArity> operands;
  OpId origin = nullptr;

  // For a known node, as in a `Constant`.
  std::optional<Element> splat;
  const void *data = nullptr;
  std::shared_ptr<void> storage;

  /// The payload, if it is a `T`.
  template <class T>
  [[nodiscard]] const T *as() const {
    return std::get_if<T>(&payload);
  }
  /// Whether a kernel computes it from whole rows of its operands.
  [[nodiscard]] bool worksOnRows() const {
    return as<RowNode>() || as<MatmulNode>();
  }
  /// Whether it reads or writes at indices that are among its operands.
  [[nodiscard]] bool usesIndices() const {
    return as<GatherNode>() || as<GatherSlicesNode>() || as<ScatterNode>();
  }
  /// Whether it is its first operand, with some elements changed.
  [[nodiscard]] bool isUpdate() const {
    const auto *assembly = as<AssemblyNode>();
    return as<ScatterNode>() || (assembly && assembly->hasBase);
  }
  /// Whether it is computed from stored operands, and not by a sweep.
  [[nodiscard]] bool readsStored() const {
    return worksOnRows() || usesIndices() || as<CustomNode>();
  }
  /// The operands that must be stored, if it `readsStored`. The first of a
  /// scatter need not be, since a sweep copies it into the result.
  [[nodiscard]] std::span<const NodeId> storedOperands() const {
    if (!readsStored())
      return {};
    return std::span<const NodeId>(operands).subspan(as<ScatterNode>() ? 1 : 0);
  }
  [[nodiscard]] bool isKnown() const { return state == NodeState::Known; }
  [[nodiscard]] bool isPending() const { return state == NodeState::Pending; }
  [[nodiscard]] bool hasFailed() const { return state > NodeState::Known; }
  [[nodiscard]] int64_t denseBytes() const { return count * byteWidth(type); }
  [[nodiscard]] int64_t storedBytes() const { return splat ? 0 : denseBytes(); }
  [[nodiscard]] Element at(int64_t position) const {
    return splat ? *splat : Element::load(type, data, position);
  }
  [[nodiscard]] Constant value() const {
    return {type, shape, splat, data, storage};
  }
  void dropData() {
    data = nullptr;
    storage.reset();
  }
};

inline Indices asIndices(ShapeRef shape) {
  return {shape.begin(), shape.end()};
}

/// The folder's `TensorMachine`: each step of a meaning adds nodes. Every shape
/// is static, valid for its op, and has an `elementCount`.
class Graph final : public TensorMachine {
public:
  NodeId constant(Constant value);
  /// Adds a known node of this graph again, as a constant, after `truncate`.
  NodeId readmit(Node known);
  /// Broadcasts the operands to `shape`.
  NodeId elementwise(const Elementwise &op, std::span<const NodeId> operands,
                     ShapeRef shape);
  NodeId custom(std::shared_ptr<PendingCall> call, int64_t output,
                ElementType type, ShapeRef shape,
                std::span<const NodeId> inputs);
  NodeId precondition(NodeId isBroken, std::string message);
  /// A new node with the value of `source`, once `checks` have passed.
  NodeId forward(NodeId source, std::span<const NodeId> checks = {});

  NodeId remap(NodeId x, const Indices &shape, const IndexMap &map) override;
  NodeId reshape(NodeId x, const Indices &shape) override;
  NodeId convert(NodeId x, ElementType type) override;
  NodeId take(NodeId x, NodeId indices, int64_t axis,
              const Indices &shape) override;
  NodeId takeSlices(NodeId x, NodeId indices, int64_t batchAxes,
                    const Indices &shape) override;
  NodeId putSlices(NodeId x, NodeId indices, NodeId updates,
                   const std::optional<TypedOp> &combine,
                   const Indices &shape) override;
  NodeId mapRows(NodeId x, const RowOp &op, const Indices &shape) override;
  NodeId multiply(NodeId a, NodeId b, const Accumulation &sum,
                  const Indices &matrices, const Indices &shape) override;
  NodeId assemble(ElementType type, const Indices &shape,
                  std::optional<NodeId> base,
                  std::span<const Placement> pieces) override;
  NodeId iota(const TypedOp &cast, const Indices &shape, int64_t axis) override;
  NodeId list(const Indices &values) override;

  Node &operator[](NodeId id) { return nodes[id]; }
  const Node &operator[](NodeId id) const { return nodes[id]; }
  [[nodiscard]] NodeId size() const { return nodes.size(); }
  /// Drops the nodes from `first` on.
  void truncate(NodeId first) { nodes.resize(first); }

  /// The node's shape, with 1 on each axis along which it is known to repeat.
  [[nodiscard]] Shape coreShapeOf(NodeId id) const;
  /// For a view that repeats in blocks, as the scales of a weight do: a reshape
  /// of it with those axes split, so that it repeats along whole axes. Any
  /// other node is returned as it is.
  NodeId splitBlocks(NodeId id);
  /// The part of a node that starts at its first element and has the shape
  /// `core`.
  NodeId shrink(NodeId id, ShapeRef core);

  /// Whether the node keeps its operand's elements, in their order.
  [[nodiscard]] bool isReshape(const Node &node) const;
  /// Whether it has nothing to compute or to check. A scatter into an empty
  /// tensor is not idle if it has updates, as their indices are then wrong.
  [[nodiscard]] bool isIdle(const Node &node) const {
    return node.count == 0 &&
           (!node.as<ScatterNode>() || nodes[node.operands[2]].count == 0);
  }
  /// Whether the node itself may turn out to have no value.
  [[nodiscard]] bool canFail(const Node &node) const;
  /// `pleat::factsOf`, which is slow, with its answers kept.
  [[nodiscard]] const OpFacts &factsOf(const TypedOp &op) const;

  /// Given to each new node.
  OpId origin = nullptr;
  bool wrapsAfterWarning = false;
  /// The most elements in any constant or result that is not a splat.
  int64_t largestStored = 0;

private:
  NodeId add(Payload payload, ElementType type, ShapeRef shape,
             std::span<const NodeId> operands);
  NodeId view(NodeId source, ShapeRef shape, Access access);
  NodeId broadcast(NodeId source, ShapeRef shape);
  /// The kernels read no indices of a small type.
  NodeId asIndexOperand(NodeId indices) {
    return convert(indices, computeType(nodes[indices].type));
  }

  // GraphCores.cpp. Each gives nothing unless an operand repeats in a way that
  // it can use.
  std::optional<NodeId> viewOfCore(NodeId source, ShapeRef shape,
                                   const Access &access);
  std::optional<NodeId> reshapeOfCore(NodeId source, ShapeRef shape);
  std::optional<NodeId> elementwiseOnCores(const Elementwise &op,
                                           std::span<const NodeId> operands,
                                           ShapeRef shape);
  std::optional<NodeId> takeOfCores(NodeId x, NodeId indices, int64_t axis,
                                    ShapeRef shape);
  std::optional<NodeId> rowsOfCore(NodeId x, const RowOp &op, ShapeRef shape);
  std::optional<NodeId> productOfCores(NodeId a, NodeId b,
                                       const Accumulation &sum, ShapeRef shape);
  std::optional<NodeId> assemblyOfCores(ElementType type, ShapeRef shape,
                                        std::optional<NodeId> base,
                                        std::span<const Placement> pieces);

  // GraphRows.cpp.
  NodeId toAccumulator(NodeId x, const Accumulation &how);
  NodeId arrangeRows(NodeId x, RowNode &rows);
  NodeId addRows(NodeId x, RowNode rows, ShapeRef shape);
  NodeId reduceRuns(NodeId x, const RowNode &rows, int64_t run);
  NodeId reduceRows(NodeId x, RowNode rows, ShapeRef shape);
  NodeId findExtremes(NodeId x, RowNode rows, ShapeRef shape);

  std::deque<Node> nodes;
  mutable std::map<TypedOp, OpFacts> facts;
};

} // namespace pleat

#endif // PLEAT_EVAL_GRAPH_GRAPH_H
