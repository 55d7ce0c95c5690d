#include "dialect/Evaluation.h"

#include "dialect/Constants.h"
#include "eval/Evaluator.h"

using namespace mlir;

namespace pleat {

MaybeShape GraphKnowledge::shape(Value value) {
  return graph[nodeOf(value)].shape;
}

Lanes GraphKnowledge::lanes(Value value) {
  const Node &node = graph[nodeOf(value)];
  Lanes lanes;
  if (node.isKnown() && node.count <= kMaxRank)
    for (int64_t i = 0; i < node.count; ++i)
      lanes.push_back(node.at(i));
  return lanes;
}

OperandRange boundsOf(Operation *op) {
  if (isa<BroadcastToOp, ReshapeOp, SliceOp>(op))
    return op->getOperands().drop_front();
  return op->getOperands().take_front(isa<IotaOp>(op) ? 1 : 0);
}

bool hasKnownBounds(Operation *op, Knowledge &knowledge) {
  return llvm::all_of(boundsOf(op), [&](Value bound) {
    Lanes lanes = knowledge.lanes(bound);
    return knowledge.shape(bound) == Shape{std::ssize(lanes)} &&
           !llvm::is_contained(lanes, std::nullopt);
  });
}

NodeId addToGraph(Graph &graph, Operation *op, ArrayRef<NodeId> operands,
                  ShapeRef shape, Knowledge &knowledge) {
  if (kindOf(op))
    return graph.elementwise(typedOpOf(op), operands, shape);
  ElementType type = *elementTypeOf(op->getResult(0).getType());
  if (isa<IotaOp>(op))
    return graph.iota(type, overflowOf(op), shape, axisOf(op, shape.size()));
  if (isa<ConcatOp>(op))
    return graph.concat(operands, axisOf(op, shape.size()), type, shape);

  NodeId source = operands.front();
  int64_t rank = std::ssize(graph[source].shape);
  if (isa<BroadcastToOp>(op))
    return graph.broadcast(source, shape);
  if (isa<ReshapeOp>(op))
    return graph.reshape(source, shape);
  if (auto transpose = dyn_cast<TransposeOp>(op))
    return graph.transpose(source, transpose.getPermutation());
  if (auto slice = dyn_cast<SliceOp>(op))
    return graph.slice(source, *sliceAxesOf(slice, rank, knowledge));
  if (isa<GatherOp>(op))
    return graph.gather(source, operands[1], axisOf(op, rank));
  if (isa<LookupOp>(op))
    return graph.lookup(source, operands[1]);

  auto extents = std::make_shared<Shape>(graph[source].shape);
  return graph.constant(type, shape, extents->data(), extents);
}

bool dequantizesWeight(const Graph &graph, const Node &node) {
  return node.kind == NodeKind::Elementwise &&
         node.op.kind == OpKind::Dequantize && !graph[node.operands[0]].splat;
}

OpFoldResult ConstantOp::fold(FoldAdaptor) { return getValue(); }

/// Folds scalars, splats and small tensors. Larger results are left to the fold
/// pass, which stores no intermediates. A fault is left alone, silently.
OpFoldResult detail::fold(Operation *op, ArrayRef<Attribute> attributes) {
  Type type = op->getResult(0).getType();
  if (!staticCountOf(type) || !llvm::all_of(attributes, isSupportedConstant))
    return nullptr;

  Graph graph;
  SmallVector<NodeId> operands;
  for (auto [attribute, operand] : llvm::zip(attributes, op->getOperands())) {
    auto typed = cast<TypedAttr>(attribute);
    // `llvm.mlir.constant` may have another type than its attribute.
    if (typed.getType() != operand.getType())
      return nullptr;
    absl::StatusOr<Constant> constant = readConstant(typed);
    if (!constant.ok())
      return nullptr;
    operands.push_back(constant->addTo(graph));
  }
  auto nodeOf = [&](Value value) {
    OperandRange all = op->getOperands();
    return operands[llvm::find(all, value) - all.begin()];
  };
  GraphKnowledge knowledge(graph, nodeOf);
  absl::StatusOr<MaybeShape> shape = refineShape(op, knowledge);
  if (!shape.ok())
    return nullptr;

  NodeId id = addToGraph(graph, op, operands, **shape, knowledge);
  Evaluator evaluator(graph);
  evaluator.evaluateCheapNodes();
  const Node &node = graph[id];
  if (node.hasFailed() || node.storedBytes() > kSmallConstantBytes ||
      dequantizesWeight(graph, node) || !evaluator.evaluate({&id, 1}))
    return nullptr;
  return makeDense(type, Constant::of(node));
}

} // namespace pleat
