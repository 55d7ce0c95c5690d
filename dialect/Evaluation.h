// Puts ops into the evaluator's graph. The fold pass and the ops' own fold
// hooks both go through here.
#ifndef PLEAT_DIALECT_EVALUATION_H
#define PLEAT_DIALECT_EVALUATION_H

#include "dialect/Inference.h"
#include "eval/Graph.h"

namespace pleat {

/// A broadcast or a widening cast up to this size is always worth storing.
inline constexpr int64_t kSmallConstantBytes = 4096;

/// Knows the values of a graph, given the node of each.
class GraphKnowledge final : public Knowledge {
public:
  GraphKnowledge(const Graph &graph,
                 llvm::function_ref<NodeId(mlir::Value)> nodeOf)
      : graph(graph), nodeOf(nodeOf) {}

  MaybeShape shape(mlir::Value value) override;
  Lanes lanes(mlir::Value value) override;

private:
  const Graph &graph;
  llvm::function_ref<NodeId(mlir::Value)> nodeOf;
};

/// The operands that say what shape the result has, not what it holds.
mlir::OperandRange boundsOf(mlir::Operation *op);

/// Whether every entry of `boundsOf(op)` is known.
bool hasKnownBounds(mlir::Operation *op, Knowledge &knowledge);

/// Adds a value op that has known bounds and gives `shape`.
NodeId addToGraph(Graph &graph, mlir::Operation *op,
                  llvm::ArrayRef<NodeId> operands, ShapeRef shape,
                  Knowledge &knowledge);

/// Whether the node turns quantized weights back into floats.
bool dequantizesWeight(const Graph &graph, const Node &node);

} // namespace pleat

#endif // PLEAT_DIALECT_EVALUATION_H
