// One walk in which folding and shape inference feed each other. It evaluates
// what is small, leaves large constants pending, and inlines decided branches.
#ifndef PLEAT_ONNX_FOLD_ANALYSIS_H
#define PLEAT_ONNX_FOLD_ANALYSIS_H

#include "onnx/fold/Declared.h"
#include "onnx/fold/Evaluator.h"
#include "onnx/fold/Functions.h"
#include "onnx/ops/Rules.h"

namespace pleat::onnx {

/// A node is evaluated at once if its operands and results are no larger.
inline constexpr int64_t kSmallBytes = 64 << 10;
/// An equal constant of this size is shared, which changes the name that its
/// readers use. A smaller one costs little more than its name.
inline constexpr int64_t kLeastSharedBytes = 256;

class Analysis {
public:
  Analysis(Graph &graph, Evaluator &evaluator, Reporter &reporter,
           const FoldOptions &options, const ShapeOptions &shapes,
           const Host &host);

  /// Returns the main graph, and then the functions that are to be rewritten.
  absl::StatusOr<std::vector<Scope *>> run();

  /// Null for an op that has none.
  [[nodiscard]] const Rule *ruleFor(const Node &node) const;

private:
  void walk(Scope &scope);
  void describeArguments(Scope &scope);
  void visit(Node &node);
  /// For a subgraph or a function that has been walked.
  bool wouldFail(const Scope &scope);
  /// Whether the shapes that are declared for what `node` gives are believed.
  [[nodiscard]] bool believesDeclarations(const Node &node) const;
  void finishOutputs(Node &node);
  absl::Status applyRule(Node &node, const Rule &rule);
  /// Why a node whose operands are constant cannot be evaluated, if it cannot.
  [[nodiscard]] std::string obstacleTo(const Node &node, bool isKernel) const;
  void evaluateOutputs(Node &node, bool isKernel);
  void visitCall(Node &node, Scope &callee);
  void mergeBranches(Node &node);
  Scope *takenBranch(Node &node);
  std::vector<Node *> inlineBranch(Node &node, Scope &branch);

  Graph &graph;
  Evaluator &evaluator;
  Reporter &reporter;
  const FoldOptions &options;
  const ShapeOptions &shapes;
  const Host &host;
  Rules rules;
  Symbols symbols;
  Declarations declarations{symbols};
  Functions functions{graph};
  int callDepth = 0;
  /// The scopes that would fail in some call, by function and position.
  absl::flat_hash_set<std::pair<std::string, int64_t>> faultyInCalls;
};

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FOLD_ANALYSIS_H
