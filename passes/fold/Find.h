// The first step of folding: one walk that finds the constant subgraphs.
#ifndef PLEAT_PASSES_FOLD_FIND_H
#define PLEAT_PASSES_FOLD_FIND_H

#include "eval/Evaluator.h"
#include "passes/fold/Decide.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"

namespace pleat {

/// Something to tell the user of an op.
struct Notice {
  enum class Kind : uint8_t { Fault, NonFinite, BadInput, Left };

  /// The op's place in the walk.
  size_t order;
  Kind kind;
  mlir::Location location;
  /// Only for a fault; other ops may be gone.
  mlir::Operation *op;
  std::string message;
  FaultKind fault = FaultKind::ShapeMismatch;
};

struct ConstantSubgraphs {
  /// Where a candidate is, in the IR and in the graph.
  struct Origin {
    /// Null for a stored constant, which several ops may share.
    mlir::Operation *op;
    size_t order;
    /// Its own nodes are `firstNode` to `node`, which is its value.
    NodeId firstNode;
    NodeId node;
    unsigned result = 0;
    /// The value of a stored constant.
    mlir::Attribute attribute;
  };

  std::vector<Candidate> candidates;
  std::vector<Origin> origins;
  std::vector<Notice> notices;
  /// Each has given up its taken branch, and only waits to be erased.
  std::vector<mlir::scf::IfOp> decidedBranches;
};

/// Also folds what needs no decision: scalars, and branches on a constant.
/// Every op in `module` must have a use. `evaluator` works on `graph`.
ConstantSubgraphs findConstantSubgraphs(mlir::ModuleOp module, Graph &graph,
                                        Evaluator &evaluator,
                                        const FoldOptions &options);

} // namespace pleat

#endif // PLEAT_PASSES_FOLD_FIND_H
