// The first step of folding in place: finds the constant subgraphs of other
// dialects. Each result of such an op is one candidate, however many pleat ops
// it takes, so the engine stores only values that the source has.
#ifndef PLEAT_PASSES_IMPORT_SOURCEGRAPH_H
#define PLEAT_PASSES_IMPORT_SOURCEGRAPH_H

#include "passes/fold/Find.h"

namespace pleat {

struct SourceGraph {
  /// What a candidate is in the source.
  struct Source {
    /// Null for a stored constant.
    mlir::Value value;
    /// The op that computes it, which for a call is one in the callee.
    mlir::Operation *writer = nullptr;
    /// An op of the dialect in which the constants behind it were written.
    mlir::Operation *constant = nullptr;
    bool hasResource = false;
    /// Words a reluctance that the engine has no words for.
    llvm::StringRef reluctance;
  };

  /// An op on constants that is no candidate.
  struct Refusal {
    mlir::Operation *op;
    std::string reason;
    bool isError = false;
  };

  SourceGraph(mlir::ModuleOp module, Workers workers);

  Graph graph;
  Evaluator evaluator;
  ConstantSubgraphs subgraphs;
  std::vector<Source> sources;
  std::vector<Refusal> refusals;
  /// The nodes that fault just where a mapping says an op is undefined.
  llvm::DenseMap<NodeId, std::string> hazards;
  /// The ops that are stored constants, and the functions that were evaluated.
  llvm::DenseSet<mlir::Operation *> constants, callees;
};

} // namespace pleat

#endif // PLEAT_PASSES_IMPORT_SOURCEGRAPH_H
