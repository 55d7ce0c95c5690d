// Shapes of the network layers that never fold, other than convolutions and
// pools.
#include "onnx/ops/Rules.h"

namespace pleat::onnx {
namespace {

/// More inputs than any of these ops takes.
constexpr size_t kMany = 16;

absl::Status likeInput(Call &call) {
  call.ignoreAll();
  call.result(call.in(0).type, call.in(0).shape);
  return absl::OkStatus();
}

absl::Status likeInputAlongAxis(Call &call) {
  if (std::optional<int64_t> axis = call.intAttribute("axis"))
    ONNX_CHECK(normalizeAxis(*axis, call.rank(0)).status());
  return likeInput(call);
}

absl::Status dropout(Call &call) {
  ONNX_CHECK(likeInput(call));
  DataType maskType =
      call.opset() < 10 ? call.in(0).type : toDataType(ElementType::Bool);
  call.result(maskType, call.in(0).shape);
  return absl::OkStatus();
}

absl::Status batchNormalization(Call &call) {
  const Value &scale = call.in(1);
  if (call.rank(0) > 1 && scale.shape && scale.shape->size() == 1 &&
      !mayEqual(call.shape(0)[1], scale.shape->front()))
    return malformed("its scale does not have one element for each channel");
  return likeInput(call);
}

absl::Status recurrent(Call &call) {
  call.ignore({"activation_alpha", "activation_beta", "activations", "clip",
               "input_forget", "linear_before_reset"});
  ONNX_CHECK(call.expectRank(0, 3));
  bool isBatchFirst = call.intAttribute("layout").value_or(0) != 0;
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

absl::Status moveBlocks(Call &call) {
  call.ignore({"mode"});
  ONNX_CHECK(call.expectRank(0, 4));
  int64_t block = call.intAttribute("blocksize").value_or(0);
  if (block < 1)
    return malformed("its blocksize must be positive");
  bool isToSpace = call.node.is("DepthToSpace");
  Shape shape = call.shape(0);
  for (size_t axis = 1; axis < shape.size(); ++axis) {
    bool isDepth = axis == 1;
    MaybeDim factor = isDepth ? productOf(block, block) : block;
    bool shrinks = isDepth == isToSpace;
    shape[axis] =
        call.symbols.orFresh(shrinks ? divideExactly(shape[axis], factor)
                                     : productOf(shape[axis], factor));
  }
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

/// The extent that a scale gives. The specification multiplies exactly, and
/// ONNX Runtime in `float`.
MaybeDim scaledExtent(Call &call, const Dim &extent, float scale) {
  if (scale == 1)
    return extent;
  double exact = static_cast<double>(extent.factor) * scale;
  bool isInRange = exact >= 0 && exact < 0x1p24;
  if (!extent.isKnown() || !isInRange)
    return std::nullopt;
  auto specified = static_cast<int64_t>(exact);
  if (specified == static_cast<int64_t>(static_cast<float>(exact)))
    return specified;
  call.dispute("how to round the scaled extents");
  return std::nullopt;
}

absl::Status resize(Call &call) {
  call.ignore({"antialias", "cubic_coeff_a", "exclude_outside",
               "extrapolation_value", "mode", "nearest_mode"});
  bool isOld = call.node.is("Upsample") || call.opset() < 11;
  Ints givenAxes = call.intsAttribute("axes").value_or(firstAxes(call.rank(0)));
  ONNX_LET(axes, normalizeAxes(givenAxes, call.rank(0)));
  std::vector<float> scales =
      call.floatsAttribute("scales").value_or(std::vector<float>());
  if (std::optional<Tensor> given = call.tensor(isOld ? 1 : 2))
    for (int64_t i = 0; i < given->count(); ++i)
      scales.push_back(static_cast<float>(given->at(i).toDouble()));
  MaybeDims sizes = call.elements(3).value_or(MaybeDims());
  for (size_t count : {scales.size(), sizes.size()})
    if (count != 0 && count != axes.size())
      return malformed("it has {} scales or sizes for {} axes", count,
                       axes.size());

  if (call.stringAttribute("coordinate_transformation_mode") ==
          "tf_crop_and_resize" &&
      !scales.empty()) {
    call.dispute("whether cropping changes its shape");
    scales.clear();
  }
  if (call.stringAttribute("keep_aspect_ratio_policy").value_or("stretch") !=
      "stretch")
    sizes.clear();

  Shape shape = call.shape(0);
  for (size_t i = 0; i < axes.size(); ++i) {
    Dim &dim = shape[axes[i]];
    MaybeDim size = sizes.empty() ? std::nullopt : sizes[i];
    if (!size && !scales.empty())
      size = scaledExtent(call, dim, scales[i]);
    dim = call.symbols.orFresh(size);
  }
  call.result(call.in(0).type, shape);
  return absl::OkStatus();
}

absl::Status unpool(Call &call) {
  call.ignoreAll();
  Ints sizes = call.intsAttribute("kernel_shape").value_or(Ints());
  ONNX_CHECK(call.expectRank(0, std::ssize(sizes) + 2));
  ONNX_CHECK(call.expectRank(1, call.rank(0)));
  return call.expectRank(2, 1);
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

void addLayerShapeRules(Rules &rules) {
  addShapeRule(rules,
               {"CumProd", "GroupNormalization", "InstanceNormalization", "LRN",
                "MeanVarianceNormalization", "ReverseSequence",
                "RotaryEmbedding", "TensorScatter"},
               {1, kMany, 0, likeInput});
  addShapeRule(rules,
               {"Hardmax", "LayerNormalization", "LogSoftmax",
                "LpNormalization", "RMSNormalization", "Scatter",
                "ScatterElements", "Softmax"},
               {1, kMany, 1, likeInputAlongAxis});
  addShapeRule(rules, {"Dropout"}, {1, 3, 0, dropout});
  addShapeRule(rules, {"BatchNormalization"}, {5, 5, 1, batchNormalization});
  addShapeRule(rules, {"GRU", "LSTM", "RNN"}, {3, 8, 1, recurrent});
  addShapeRule(rules, {"Attention"}, {3, kMany, 3, attention});
  addShapeRule(rules, {"DepthToSpace", "SpaceToDepth"}, {1, 1, 1, moveBlocks});
  addShapeRule(rules, {"GridSample"}, {2, 2, 2, gridSample});
  addShapeRule(rules, {"RoiAlign"}, {3, 3, 2, roiAlign});
  addShapeRule(rules, {"Resize"}, {1, 4, 1, resize});
  addShapeRule(rules, {"Upsample"}, {1, 2, 1, resize});
  addShapeRule(rules, {"AffineGrid"}, onlyCheckRanks({3, 1}));
  addShapeRule(rules, {"Col2Im"}, onlyCheckRanks({3, 1, 1}));
  addShapeRule(rules, {"MaxRoiPool"}, onlyCheckRanks({4, 2}));
  addShapeRule(rules, {"Multinomial"}, onlyCheckRanks({2}));
  addShapeRule(rules, {"NonMaxSuppression"}, onlyCheckRanks({3, 3}));
  addShapeRule(rules, {"STFT"}, onlyCheckRanks({3}));
  addShapeRule(rules, {"MaxUnpool"}, {2, 3, 1, unpool});
  addShapeRule(rules, {"NegativeLogLikelihoodLoss"}, {2, 3, 1, loss});
}

} // namespace pleat::onnx
