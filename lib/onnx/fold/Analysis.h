// One walk in which folding and shape inference feed each other. It shows the
// folder each node that may be constant, and inlines decided branches.
#ifndef PLEAT_ONNX_FOLD_ANALYSIS_H
#define PLEAT_ONNX_FOLD_ANALYSIS_H

#include "onnx/fold/Declared.h"
#include "onnx/fold/Loops.h"
#include "onnx/fold/moves/NarrowMoves.h"

namespace pleat::onnx {

/// A node is evaluated at once if its operands and results are no larger, so a
/// subgraph that would fail on them is found out.
inline constexpr int64_t kCheapBytes = 64 << 10;
/// A larger value that repeats its elements is not worth spelling out.
inline constexpr int64_t kMaxExpandedBytes = 4 << 10;
/// An equal constant of this size is shared, which changes the name that its
/// readers use. A smaller one costs little more than its name.
inline constexpr int64_t kLeastSharedBytes = 256;

/// Follows the walk of the analysis, and may change the graph as it goes.
class WalkListener {
public:
  virtual ~WalkListener() = default;

  /// The scope's inputs and initializers have been described.
  virtual void enter(Scope &scope) = 0;
  /// The node has been visited, and is the last of its scope so far.
  virtual void notePlaced(Node &node) = 0;
};

/// Visits each node once, in order, and each subgraph before its node. A visit
/// applies the op's rule, which gives the outputs their types and shapes. If
/// the operands are constant, it also hands the node to the folder. Which
/// constants to store is decided afterwards, in Plan.h.
///
/// Its members lie in Analysis.cpp, Branches.cpp, ConstantLoops.cpp,
/// Obstacles.cpp and moves/FindMoves.cpp.
class Analysis {
public:
  Analysis(Graph &graph, Constants &constants, Reporter &reporter,
           const FoldOptions &options, const ShapeOptions &shapes,
           const Host &host);

  /// Returns the main graph, and then the functions that are to be rewritten.
  absl::StatusOr<std::vector<Scope *>> run(WalkListener *given = nullptr);

  /// Makes it the next node of its scope, and visits it.
  void place(Node &node);

  /// Null for an op that has none.
  [[nodiscard]] const Rule *ruleFor(const Node &node) const {
    return onnx::ruleFor(rules, node);
  }

private:
  void walk(Scope &scope);
  /// Gives the inputs and the initializers their types and shapes.
  void describeArguments(Scope &scope);
  /// The nodes to walk in place of this one. Nothing if it is to be visited.
  std::optional<std::vector<Node *>> replacementFor(Node &node);
  /// Empty unless the node's move is applied to a narrow weight.
  std::vector<Node *> moveNarrowWeight(Node &node);
  /// Visits the nodes that give `value` ahead of their turn, if they start from
  /// constants and shapes. Returns whether it is a constant.
  bool resolveEarly(Value &value, Scope &scope, int depth = 0);
  void visit(Node &node);
  /// For a subgraph or a function that has been walked.
  bool wouldFail(const Scope &scope);
  /// Whether the shapes that are declared for what `node` gives are believed.
  [[nodiscard]] bool believesDeclarations(const Node &node) const;
  /// Passes on to the outputs what was assumed and revealed of the inputs, and
  /// fills in what the model declares.
  void finishOutputs(Node &node);
  void applyRuleTo(Node &node, const Rule &rule);
  /// Why a node whose operands are constant cannot be evaluated, if it cannot.
  std::string obstacleTo(const Node &node, const Rule *rule);
  bool isSplat(const Value &value);
  bool givesSplats(const Node &node);
  /// Whether its outputs can be constants. If not, that is why it is left.
  static bool checkStorable(Node &node);
  void addToFolder(Node &node, const Rule *rule);
  /// For a node that would be constant, but is left or follows one that is.
  void block(Node &node);
  void evaluateIfCheap(Node &node);
  void followElements(Node &node);

  /// Hands a `Loop` or a `Scan` to the folder, if all that it reads is
  /// constant.
  void tryLoop(Node &node);
  /// A constant that stands for a sequence in a loop. Null unless the tensors
  /// of the sequence are constants.
  Value *tokenFor(Value &sequence);
  /// Turns the tokens that a loop gives back into sequences.
  void redeemTokens(Node &loop);
  void visitCall(Node &node, Scope &callee);
  /// Gives the results of an `If` that stays what its branches agree on.
  void mergeBranches(Node &node);
  /// Null unless the node is an `If` that is decided, and can be inlined.
  Scope *takenBranch(Node &node);
  /// Returns the nodes that take the place of the `If`.
  std::vector<Node *> inlineBranch(Node &node, Scope &branch);

  Graph &graph;
  Constants &constants;
  Reporter &reporter;
  const FoldOptions &options;
  const ShapeOptions &shapes;
  const Host &host;
  WalkListener *listener = nullptr;
  Rules rules = allRules();
  SymbolicShapes symbols = constants.folder.shapes();
  Declarations declarations{symbols};
  Functions functions{graph};
  LoopReader loops;
  NarrowMoves narrowMoves{graph, constants, options};
  int callDepth = 0;
  /// The scopes that would fail in some call, by function and position.
  absl::flat_hash_set<std::pair<std::string, int64_t>> faultyInCalls;
};

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FOLD_ANALYSIS_H
