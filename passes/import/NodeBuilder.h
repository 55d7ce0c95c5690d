// Adds what an op of another dialect computes to a graph of constants.
#ifndef PLEAT_PASSES_IMPORT_NODEBUILDER_H
#define PLEAT_PASSES_IMPORT_NODEBUILDER_H

#include "eval/Evaluator.h"
#include "passes/import/Importer.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace pleat {

/// The operands that `op` reads, and the values that its regions capture.
llvm::SmallVector<mlir::Value> inputsOf(mlir::Operation *op);

class NodeBuilder {
public:
  using Nodes = llvm::SmallVector<NodeId, 1>;
  using Scope = llvm::DenseMap<mlir::Value, NodeId>;

  NodeBuilder(mlir::MLIRContext *context, Graph &graph, Evaluator &evaluator)
      : graph(graph), evaluator(evaluator),
        importer(context, Importer::Purpose::FoldInPlace) {}

  /// Gives a node for each result. `scope` has one for each input. A blob of
  /// the wrong size gives `DataLoss`.
  absl::StatusOr<Nodes> add(mlir::Operation *op, const Scope &scope);

  /// The function that a call or a composite runs, if Pleat may look into it.
  mlir::func::FuncOp calleeOf(mlir::Operation *op);

  /// The constants other than splats that were read. Its owner empties it.
  llvm::SmallVector<std::pair<mlir::TypedAttr, NodeId>> weights;
  /// The nodes that fault just where a mapping says an op is undefined.
  llvm::DenseMap<NodeId, std::string> hazards;
  llvm::DenseSet<mlir::Operation *> callees;

private:
  absl::StatusOr<Nodes> addCall(mlir::Operation *call,
                                mlir::func::FuncOp callee, const Scope &scope);
  absl::StatusOr<Nodes> addMapped(mlir::Operation *op, const Scope &scope);
  absl::StatusOr<NodeId> addPleatOp(mlir::Operation *op, const Scope &scope);
  absl::StatusOr<NodeId> addConstant(mlir::TypedAttr value);

  /// Calls may nest this deep, and all of them may hold this many ops.
  static constexpr int kMaxCallDepth = 64;
  static constexpr int64_t kMaxCalledOps = 200000;

  Graph &graph;
  Evaluator &evaluator;
  Importer importer;
  mlir::SymbolTableCollection symbols;
  llvm::DenseMap<mlir::Attribute, NodeId> constants;
  int callDepth = 0;
  int64_t calledOps = 0;
};

} // namespace pleat

#endif // PLEAT_PASSES_IMPORT_NODEBUILDER_H
