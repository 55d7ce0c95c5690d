// A rule gives the types and shapes of a node's outputs, and the translations
// that compute them. Folding and importing share the rules.
#ifndef PLEAT_ONNX_OPS_RULES_H
#define PLEAT_ONNX_OPS_RULES_H

#include "onnx/ops/Call.h"

namespace pleat::onnx {

/// Why a node is left, if its rule does not take a type that it has.
inline constexpr const char *kLacksType =
    "Pleat does not evaluate this op on its element type";

/// A rule is listed by its first four fields. So `{2, 3, 1, convolution}` takes
/// two or three inputs, and needs the rank of the first.
struct Rule {
  /// The types that its translations are right for. Each includes those before.
  enum class Takes : uint8_t { Ordinary, Small, Complex };

  static constexpr size_t kVariadic = SIZE_MAX;

  /// The first `leastInputs` cannot be left out; if variadic, none can.
  size_t leastInputs;
  size_t mostInputs;
  /// So many leading inputs must have a known rank. Otherwise the rule is not
  /// asked, and the first output just has the first input's type, unless the op
  /// `changesType`.
  size_t rankedInputs;
  std::function<absl::Status(Call &)> apply;
  /// Its cost counts even if its operands are splats, and the symbolic elements
  /// of a shape are not followed through it.
  bool isHeavy = false;
  /// It gives no translations.
  bool isShapeOnly = false;
  bool changesType = false;
  Takes takes = Takes::Ordinary;
  /// The elementwise op of the dialect that it is, if it is just one.
  std::optional<OpKind> dialectOp;
};

/// By `qualifiedOpOf` a node.
using Rules = absl::flat_hash_map<std::string, Rule>;

Rules allRules();
/// Null for an op that has none.
const Rule *ruleFor(const Rules &rules, const Node &node);
/// Checks the node's inputs, outputs and attributes around `rule.apply`.
absl::Status applyRule(Call &call, const Rule &rule);

void addElementwiseRules(Rules &rules);
void addActivationRules(Rules &rules);
void addCastRules(Rules &rules);
void addQuantizationRules(Rules &rules);
void addSourceRules(Rules &rules);
void addReshapeRules(Rules &rules);
void addLayoutRules(Rules &rules);
void addIndexingRules(Rules &rules);
void addPaddingRules(Rules &rules);
void addReductionRules(Rules &rules);
void addSelectionRules(Rules &rules);
void addProductRules(Rules &rules);
void addEinsumRules(Rules &rules);
void addConvolutionRules(Rules &rules);
void addPoolRules(Rules &rules);
void addNormalizationRules(Rules &rules);
void addResizeRules(Rules &rules);
void addSequenceRules(Rules &rules);
/// For ops that are never evaluated, but whose shapes must flow.
void addShapeRules(Rules &rules);
void addLayerShapeRules(Rules &rules);
void addMicrosoftShapeRules(Rules &rules);

/// Gives each of `ops` a rule that `isHeavy`.
void addHeavyRule(Rules &rules, std::initializer_list<const char *> ops,
                  Rule rule);
/// Gives each of `ops` a rule that `isShapeOnly`.
void addShapeRule(Rules &rules, std::initializer_list<const char *> ops,
                  Rule rule);

/// A result whose shape is that of all the inputs, broadcast. The inputs from
/// `firstAlike` on must have one type.
absl::Status broadcastResult(Call &call, DataType type, Translation translation,
                             size_t firstAlike = 0);

/// The shape rule of an op whose result is like its first input, whatever its
/// attributes.
absl::Status likeInput(Call &call);

/// The permutation of a `Transpose` whose input has this rank.
absl::StatusOr<Ints> transposeOrderOf(Call &call, int64_t rank);

/// The shape of a matrix product, as in NumPy.
absl::StatusOr<Shape> productShape(Call &call, const Shape &left,
                                   const Shape &right);

/// What a normalization adds to the variance.
double epsilonOf(Call &call);

/// `GatherElements`, for operands of this rank.
Expr takeAlongAxis(const Expr &x, const Expr &indices, int64_t axis,
                   int64_t rank);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_OPS_RULES_H
