// Shapes of the network layers that never fold.
#include "onnx/ops/Rules.h"

namespace pleat::onnx {
namespace {

/// More inputs than any of these ops takes.
constexpr size_t kMany = 16;

absl::Status recurrent(Call &call) {
  call.ignore({"activation_alpha", "activation_beta", "activations", "clip",
               "input_forget", "linear_before_reset"});
  ONNX_CHECK(call.expectRank(0, 3));
  bool isBatchFirst = call.flagAttribute("layout");
  Dim directions = call.stringAttribute("direction") == "bidirectional" ? 2 : 1;
  Dim hidden = call.symbols.orFresh(call.intAttribute("hidden_size"));
  const Dim &steps = call.shape(0)[isBatchFirst ? 1 : 0];
  const Dim &batch = call.shape(0)[isBatchFirst ? 0 : 1];
  DataType type = call.in(0).type;
  call.result(type, isBatchFirst ? Shape{batch, steps, directions, hidden}
                                 : Shape{steps, directions, batch, hidden});
  Shape state = isBatchFirst ? Shape{batch, directions, hidden}
                             : Shape{directions, batch, hidden};
  call.result(type, state);
  // The cell state of an `LSTM`.
  call.result(type, state);
  return absl::OkStatus();
}

absl::Status attention(Call &call) {
  call.ignore({"is_causal", "qk_matmul_output_mode", "scale", "softcap",
               "softmax_precision"});
  std::optional<int64_t> queryHeads = call.intAttribute("q_num_heads");
  std::optional<int64_t> valueHeads = call.intAttribute("kv_num_heads");
  Shape shape = call.shape(0);
  if (shape.size() != 3 && shape.size() != 4)
    return malformed("its query has rank {}, not 3 or 4", shape.size());
  ONNX_CHECK(call.expectRank(1, call.rank(0)));
  ONNX_CHECK(call.expectRank(2, call.rank(0)));
  MaybeDim width = call.shape(2).back();
  if (shape.size() == 3)
    width = productOf(divideExactly(width, valueHeads), queryHeads);
  shape.back() = call.symbols.orFresh(width);
  call.result(call.in(0).type, shape);
  return absl::OkStatus();
}

absl::Status gridSample(Call &call) {
  call.ignore({"align_corners", "mode", "padding_mode"});
  if (call.rank(0) < 3 || call.rank(1) != call.rank(0))
    return malformed("its input or its grid has the wrong rank");
  Shape shape = {call.shape(0)[0], call.shape(0)[1]};
  shape.insert(shape.end(), call.shape(1).begin() + 1, call.shape(1).end() - 1);
  call.result(call.in(0).type, shape);
  return absl::OkStatus();
}

absl::Status roiAlign(Call &call) {
  call.ignore({"coordinate_transformation_mode", "mode", "sampling_ratio",
               "spatial_scale"});
  ONNX_CHECK(call.expectRank(0, 4));
  ONNX_CHECK(call.expectRank(1, 2));
  ONNX_CHECK(call.expectRank(2, 1));
  Shape shape = {call.shape(1)[0], call.shape(0)[1]};
  for (const char *name : {"output_height", "output_width"})
    shape.push_back(call.symbols.orFresh(call.intAttribute(name).value_or(1)));
  call.result(call.in(0).type, shape);
  return absl::OkStatus();
}

absl::Status fourierTransform(Call &call) {
  call.ignoreAll();
  const Shape &signal = call.shape(0);
  // The last axis holds a real number, or the two parts of a complex one.
  if (signal.size() < 2 ||
      !(mayEqual(signal.back(), 1) || mayEqual(signal.back(), 2)))
    return malformed("its input {} is no signal", describe(signal));
  constexpr int64_t kOpsetOfAxisInput = 20;
  std::optional<int64_t> given = call.has(2) ? call.integer(2) : -2;
  if (call.opset() < kOpsetOfAxisInput)
    given = call.intAttribute("axis").value_or(1);
  if (given) {
    ONNX_LET(axis, normalizeAxis(*given, call.rank(0)));
    if (axis == call.rank(0) - 1)
      return malformed("it cannot transform its last axis");
  }
  call.result(call.in(0).type, std::nullopt);
  return absl::OkStatus();
}

absl::Status centerCropPad(Call &call) {
  ONNX_LET(axes, normalizeAxes(call.intsAttribute("axes").value_or(
                                   firstAxes(call.rank(0))),
                               call.rank(0)));
  ONNX_LET(extents, call.shapeOperand(1));
  if (extents && extents->size() != axes.size())
    return malformed("it has {} extents for {} axes", extents->size(),
                     axes.size());
  Shape shape = call.shape(0);
  for (size_t i = 0; i < axes.size(); ++i)
    shape[axes[i]] = extents ? (*extents)[i] : call.symbols.fresh();
  call.result(call.in(0).type, shape);
  return absl::OkStatus();
}

absl::Status deformedConvolution(Call &call) {
  call.ignoreAll();
  if (call.rank(0) < 3)
    return malformed("its input has no spatial axis");
  ONNX_CHECK(call.expectRank(1, call.rank(0)));
  ONNX_CHECK(call.expectRank(2, call.rank(0)));
  // There is an offset for each place of the result.
  Shape shape = call.shape(2);
  shape[0] = call.shape(0)[0];
  shape[1] = call.shape(1)[0];
  call.result(call.in(0).type, shape);
  return absl::OkStatus();
}

absl::Status takesOneOrTwoAxes(Call &call) {
  call.ignoreAll();
  if (call.in(0).shape && call.rank(0) != 1 && call.rank(0) != 2)
    return malformed("its input has rank {}, not 1 or 2", call.rank(0));
  return absl::OkStatus();
}

absl::Status loss(Call &call) {
  call.ignoreAll();
  // The targets have each axis of the scores but that of the classes.
  ONNX_CHECK(call.expectRank(1, std::max<int64_t>(call.rank(0) - 1, 1)));
  return call.expectRank(2, 1);
}

/// For an op whose results Pleat knows nothing of. A wrong rank would still
/// keep a model from loading, even in a branch that never runs.
Rule onlyCheckRanks(const Ints &ranks) {
  return {1, kMany, 0, [ranks](Call &call) {
            call.ignoreAll();
            for (size_t input = 0; input < ranks.size(); ++input)
              ONNX_CHECK(call.expectRank(input, ranks[input]));
            return absl::OkStatus();
          }};
}

} // namespace

absl::Status likeInput(Call &call) {
  call.ignoreAll();
  call.result(call.in(0).type, call.in(0).shape);
  return absl::OkStatus();
}

void addLayerShapeRules(Rules &rules) {
  addShapeRule(rules, {"ReverseSequence", "RotaryEmbedding", "TensorScatter"},
               {1, kMany, 0, likeInput});
  addShapeRule(rules, {"GRU", "LSTM", "RNN"}, {3, 8, 1, recurrent});
  addShapeRule(rules, {"Attention"}, {3, kMany, 3, attention});
  addShapeRule(rules, {"GridSample"}, {2, 2, 2, gridSample});
  addShapeRule(rules, {"RoiAlign"}, {3, 3, 2, roiAlign});
  addShapeRule(rules, {"AffineGrid"}, onlyCheckRanks({3, 1}));
  addShapeRule(rules, {"Col2Im"}, onlyCheckRanks({3, 1, 1}));
  addShapeRule(rules, {"MaxRoiPool"}, onlyCheckRanks({4, 2}));
  addShapeRule(rules, {"Multinomial"}, onlyCheckRanks({2}));
  addShapeRule(rules, {"NonMaxSuppression"}, onlyCheckRanks({3, 3}));
  addShapeRule(rules, {"STFT"}, onlyCheckRanks({3}));
  addShapeRule(rules, {"NegativeLogLikelihoodLoss", "SoftmaxCrossEntropyLoss"},
               {2, 3, 1, loss});
  addShapeRule(rules, {"DFT"}, {1, 3, 1, fourierTransform});
  addShapeRule(rules, {"CenterCropPad"}, {2, 2, 1, centerCropPad});
  addShapeRule(rules, {"DeformConv"}, {3, 5, 3, deformedConvolution});
  addShapeRule(rules, {"StringNormalizer", "TfIdfVectorizer"},
               {1, 1, 0, takesOneOrTwoAxes});
}

} // namespace pleat::onnx
