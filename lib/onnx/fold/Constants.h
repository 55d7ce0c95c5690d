// Shows ONNX's values and nodes to Pleat's folder, and gives what that finds
// its ONNX meaning.
#ifndef PLEAT_ONNX_FOLD_CONSTANTS_H
#define PLEAT_ONNX_FOLD_CONSTANTS_H

#include "onnx/fold/Reporter.h"
#include "onnx/ops/Call.h"

namespace pleat::onnx {

// Reasons why a node is left.
inline constexpr const char *kPastLimits =
    "it needs more work or memory than folding may take";
inline constexpr const char *kNoTranslation = "Pleat does not evaluate this op";
inline constexpr const char *kNoSuchType =
    "Pleat does not have its element type";
inline constexpr const char *kReadsCallersAttribute =
    "it reads an attribute of its function";

/// Describes a node whose rule has been applied. `terms` has its inputs.
absl::StatusOr<std::vector<Term>> describeNode(OpDescription &description,
                                               const Node &node, Terms &terms);

/// Keeps the graph and the folder in step. It gives each value its `handle`,
/// and turns what the folder finds into warnings, and into reasons to leave a
/// node.
class Constants final : public KnownValues {
public:
  Constants(const FoldOptions &options, bool isTrusting, Reporter &reporter);

  std::optional<Tensor> tensorOf(Value &value) override;
  std::optional<MaybeDims> symbolicElementsOf(const Value &value) override;

  /// Its elements, if they are at hand without further work.
  [[nodiscard]] std::optional<Tensor> tensorIfKnown(const Value &value) const;

  /// Computes something small from a constant that `reader` reads, without
  /// keeping that constant in memory. Nothing if many nodes lie behind it, or
  /// if its type is not ordinary.
  std::optional<Tensor>
  summarize(Value &value, Node &reader,
            absl::FunctionRef<Term(TensorBuilder &, const Term &)> summary);
  /// Its least and its greatest element, found in that way. -0 is less than 0,
  /// and a NaN is both.
  std::optional<std::array<Scalar, 2>> extremesOf(Value &value, Node &reader);

  /// For a value that the folder has given a `coreShapeOf`.
  std::optional<Tensor> coreOf(const Value &value);

  /// Nothing if Pleat lacks the value's type, or nothing is known of its rank.
  std::optional<Folder::Handle> handleOf(Value &value);

  /// Adds a node whose rule has been applied, and whose operands are constant
  /// or small. It computes nothing that is large.
  void addNode(Node &node);
  /// Adds a node with a description of its own, and takes its outputs' types
  /// from that. `operands` all have a handle.
  void addDescribed(Node &node, std::span<Value *const> operands,
                    const OpDescription::Describe &describe);

  /// Adds a dequantization that is left, or a node that is left behind one, so
  /// that the folder does not let its other operands grow.
  void addLeftDequantization(Node &node);

  /// Makes `output` a result of `node` that equals the constant `value`.
  void forward(Node &node, Value &value, Value &output);

  /// Reports what has been found since the last call.
  void reportNotices();
  /// Makes a value a blocked one, if it has turned out to fail.
  void refresh(Value &value);

  Folder folder;

private:
  absl::Status add(Node &node, std::span<const Folder::Handle> operands,
                   const OpDescription::Describe &describe);
  /// Gives the outputs of a node on constants the types that the folder found,
  /// or marks them as blocked.
  void settleOutputs(Node &node);

  absl::flat_hash_map<const Value *, std::array<Scalar, 2>> extremes;
  FloatFaults floatFaults;
  Reporter &reporter;
};

} // namespace pleat::onnx

#endif // PLEAT_ONNX_FOLD_CONSTANTS_H
