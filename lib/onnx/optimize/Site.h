// What a rewrite sees of the graph around one node, and how it answers.
#ifndef PLEAT_ONNX_OPTIMIZE_SITE_H
#define PLEAT_ONNX_OPTIMIZE_SITE_H

#include "onnx/fold/Analysis.h"
#include "onnx/graph/Draft.h"
#include "onnx/optimize/Equals.h"

namespace pleat::onnx {

/// Weights, times a tensor of scales that broadcasts against them.
struct ScaledWeights {
  Value *original;
  Ints shape;
  std::vector<double> scales;
  /// The largest of the weights that each scale meets.
  std::vector<double> magnitudes;
};

/// What the rewrites of one model have in common.
struct Workspace {
  Graph &graph;
  Constants &constants;
  const Analysis &analysis;
  const FoldOptions &options;
  bool isTrusting;

  SymbolicShapes symbols = constants.folder.shapes();
  Equals equals{graph.model, constants};
  /// Whether the analysis has been through the whole model. Only then is it
  /// known which nodes are left to read a value.
  bool knowsReaders = false;
  /// The `Split` nodes that this pass has gone by.
  absl::flat_hash_set<const Node *> earlierSplits;
  /// See ZeroSigns.h.
  absl::flat_hash_set<const Value *> signlessValues;
  /// What each merged weight has been made of.
  absl::flat_hash_map<const Value *, ScaledWeights> mergedWeights;
  /// The bytes of the copies that merging has made of shared weights.
  int64_t copiedBytes = 0;
};

/// A node, with its attributes and its constant inputs. Its result may have a
/// declared shape even though the shape of an input is not known.
class Match : public Call {
public:
  Match(Node &node, Workspace &workspace)
      : Call(node, workspace.graph.model, workspace.symbols,
             workspace.constants, workspace.isTrusting),
        workspace(workspace) {}

  /// Null if it is left out.
  [[nodiscard]] Value *input(size_t index) const {
    return has(index) ? node.inputs[index] : nullptr;
  }
  [[nodiscard]] Value &output() const { return *node.outputs.front(); }
  [[nodiscard]] std::optional<OpKind> dialectOp() const;

  /// The node that gives an input as its first result, if a rewrite may reason
  /// about that node and it is one of `ops`. No `ops` stand for any.
  [[nodiscard]] std::optional<Match>
  producer(size_t index, std::span<const std::string_view> ops = {}) const;
  [[nodiscard]] std::optional<Match> producer(size_t index,
                                              std::string_view op) const {
    return producer(index, std::span(&op, 1));
  }
  /// Whether nothing else reads the input, so that its node would die with this
  /// one. It is false until the workspace `knowsReaders`.
  [[nodiscard]] bool ownsInput(size_t index) const;
  /// Whether one of its inputs is the result of a `DequantizeLinear` that
  /// stays.
  [[nodiscard]] bool readsDequantized() const;
  /// The one element that a constant input repeats.
  [[nodiscard]] std::optional<Scalar> splat(size_t index) const;
  /// Whether it is proved that the result has the shape of `value`.
  [[nodiscard]] bool hasShapeOf(const Value &value) const {
    return value.shape && value.shape == output().shape;
  }

  Workspace &workspace;
};

/// Whether a rewrite may reason about the node.
bool isRewritable(const Node &node);

/// Whether broadcasting `other` against `x` is sure to give the shape of `x`.
bool fitsInside(const Value &other, const Value &x);

using NamedAttributes =
    std::vector<std::pair<std::string_view, AttributeValue>>;

/// The node that is being rewritten, and the nodes that are to replace it.
class Site : public Match {
public:
  Site(Node &node, Workspace &workspace)
      : Match(node, workspace), draft(workspace.graph, *node.scope) {}

  // Each drafts a node, and returns its result.

  Value *add(const std::string &opType, std::vector<Value *> inputs,
             const NamedAttributes &attributes = {});
  /// It has the name, the attributes and the metadata of `original`.
  Value *addLike(const Node &original, std::vector<Value *> inputs,
                 const NamedAttributes &attributes = {});
  Value *addConstant(const Tensor &tensor);
  Value *addList(const Ints &numbers) { return draft.addList(numbers); }
  /// A `Squeeze` or an `Unsqueeze`, in the form of the node's opset.
  Value *addWithAxes(const char *opType, Value *x, const Ints &axes);

  /// Returns the parts, in the form of the node's opset too.
  std::vector<Value *> addSplit(Value *x, int64_t axis, const Ints &lengths);

  /// The node that was drafted last.
  [[nodiscard]] Node &newest() const { return *draft.steps.back().node; }

  Draft draft;
};

} // namespace pleat::onnx

#endif // PLEAT_ONNX_OPTIMIZE_SITE_H
