// Shares equal values and applies the rewrites, until nothing changes.
//
// The first pass goes along with the analysis, so what one rewrite reveals is
// known to the nodes after it, and may fold them. Later passes know which nodes
// read each value. A new weight is only described, by nodes on constants, and
// is computed when it is written, like any other result of folding.
#ifndef PLEAT_ONNX_OPTIMIZE_OPTIMIZER_H
#define PLEAT_ONNX_OPTIMIZE_OPTIMIZER_H

#include "onnx/optimize/Rewrites.h"

namespace pleat::onnx {

class Optimizer final : private WalkListener {
public:
  Optimizer(Graph &graph, Constants &constants, Analysis &analysis,
            Reporter &reporter, const ModelOptions &options);

  /// Runs the analysis too, and returns what that does.
  absl::StatusOr<std::vector<Scope *>> run();

private:
  /// The nodes that take the place of one, which may be none at all. Nothing if
  /// it stays.
  using Replacement = std::optional<std::vector<Node *>>;

  void enter(Scope &scope) override;
  void notePlaced(Node &node) override;

  void countReaders(Scope &scope);
  /// A later pass.
  void revisit(Scope &scope);
  void placeNew(Node &node);

  /// Tries all the ways below on the last node of its scope.
  Replacement simplify(Node &node);
  void shareConstant(Value &constant);
  Replacement shareNode(Node &node);
  Replacement shareExtents(Node &node);
  Replacement rewrite(Node &node);
  /// Replaces each output of the node by an earlier value.
  Replacement forward(Node &node, std::span<Value *const> earlier,
                      std::string_view line);
  /// Replaces the node by those that the site has drafted, the last of which
  /// gives `result`.
  Replacement commit(Site &site, Value &result, std::string_view line);
  /// Takes the last node of its scope out of the graph.
  void retire(Node &node, std::string_view line);

  Analysis &analysis;
  Reporter &reporter;
  Workspace workspace;
  Rewrites rewrites = allRewrites();
  bool hasChanged = false;
};

} // namespace pleat::onnx

#endif // PLEAT_ONNX_OPTIMIZE_OPTIMIZER_H
