// Shapes of the common ops that ONNX Runtime adds, in `com.microsoft`. None of
// them folds. A form that a rule does not know is unsupported, and no fault.
#include "onnx/ops/Rules.h"

namespace pleat::onnx {
namespace {

using enum ElementType;

/// More inputs than any of these ops takes.
constexpr size_t kAnyCount = 32;

absl::Status unknownForm() { return unsupported("its form is not known"); }

/// The second result of `SkipGroupNorm`, and the fourth of the others, is the
/// sum that is normalized.
absl::Status skipNormalization(Call &call) {
  const Value &x = call.in(0);
  call.result(x.type, x.shape);
  if (call.node.opType() != "SkipGroupNorm") {
    call.result(toDataType(F32), std::nullopt);
    call.result(toDataType(F32), std::nullopt);
  }
  call.result(x.type, x.shape);
  return absl::OkStatus();
}

/// The result has the type of the scale that is the second input.
absl::Status likeScale(Call &call) {
  call.result(call.in(1).type, call.in(0).shape);
  return absl::OkStatus();
}

/// The first result is like the first input, but for its last extent.
absl::Status withLastExtent(Call &call, DataType type, const MaybeDim &last) {
  Shape shape = call.shape(0);
  if (shape.empty())
    return unknownForm();
  shape.back() = call.symbols.orFresh(last);
  call.result(type, shape);
  return absl::OkStatus();
}

absl::Status packedProduct(Call &call) {
  if (!call.flagAttribute("transB", true))
    return unknownForm();
  return withLastExtent(call, call.in(0).type, call.intAttribute("N"));
}

absl::Status splitGelu(Call &call) {
  if (call.rank(0) == 0)
    return unknownForm();
  return withLastExtent(call, call.in(0).type,
                        divideExactly(call.shape(0).back(), 2));
}

/// The shape of an operand, with its last two axes swapped if `flag` is set.
Shape transposedIf(Call &call, size_t input, const char *flag) {
  Shape shape = call.shape(input);
  if (call.flagAttribute(flag) && shape.size() > 1)
    std::swap(shape.back(), shape.end()[-2]);
  return shape;
}

absl::Status productOfInputs(Call &call, size_t right, DataType type) {
  if (!call.in(right).shape || call.flagAttribute("transBatchA") ||
      call.flagAttribute("transBatchB"))
    return unknownForm();
  ONNX_LET(shape, productShape(call, transposedIf(call, 0, "transA"),
                               transposedIf(call, right, "transB")));
  call.result(type, shape);
  return absl::OkStatus();
}

absl::Status fusedProduct(Call &call) {
  return productOfInputs(call, 1, call.in(0).type);
}

/// The result has the type of the scale that is the third input.
absl::Status scaledProduct(Call &call) {
  return productOfInputs(call, 1, call.in(2).type);
}

absl::Status quantizedGemm(Call &call) {
  if (!call.has(3))
    return unknownForm();
  return productOfInputs(call, 3,
                         call.has(8) ? call.in(8).type : toDataType(F32));
}

absl::Status quantizedArithmetic(Call &call) {
  if (!call.has(3) || !call.in(3).shape)
    return unknownForm();
  ONNX_LET(shape, call.symbols.broadcast(call.shape(0), call.shape(3)));
  call.result(call.in(0).type, shape);
  return absl::OkStatus();
}

absl::Status quantizedGlobalPool(Call &call) {
  Shape shape = call.shape(0);
  if (shape.size() < 3)
    return unknownForm();
  size_t channels = call.flagAttribute("channels_last") ? shape.size() - 1 : 1;
  for (size_t axis = 1; axis < shape.size(); ++axis)
    if (axis != channels)
      shape[axis] = 1;
  call.result(call.in(0).type, shape);
  return absl::OkStatus();
}

absl::Status quantizeLike(Call &call) {
  call.result(call.has(2) ? call.in(2).type : toDataType(U8), call.in(0).shape);
  return absl::OkStatus();
}

absl::Status quantizedGather(Call &call) {
  ONNX_LET(axis, normalizeAxis(call.intAttribute("gather_axis").value_or(0),
                               call.rank(0)));
  Shape table = call.shape(0);
  // A `uint8` holds several elements of the last axis.
  if (call.in(0).type == toDataType(U8)) {
    MaybeDim perByte = divideExactly(8, call.intAttribute("bits").value_or(4));
    table.back() = call.symbols.orFresh(productOf(table.back(), perByte));
  }
  ONNX_LET(shape, call.symbols.gather(table, call.shape(1), axis));
  call.result(call.in(2).type, shape);
  return absl::OkStatus();
}

absl::Status embedding(Call &call) {
  if (call.rank(0) != 2 || !call.has(2) || !call.in(2).shape ||
      call.rank(2) != 2)
    return unknownForm();
  Shape shape = {call.shape(0)[0], call.shape(0)[1], call.shape(2)[1]};
  call.result(call.in(2).type, shape);
  call.result(toDataType(I32), Shape{shape[0]});
  call.result(call.in(2).type, shape);
  return absl::OkStatus();
}

/// The second input holds the weights of the query, the key and the value.
absl::Status attentionWithWeights(Call &call) {
  if (call.rank(0) != 3 || call.rank(1) != 2)
    return unknownForm();
  MaybeDim width = divideExactly(call.shape(1)[1], 3);
  if (std::optional<Ints> sizes = call.intsAttribute("qkv_hidden_sizes"))
    width = sizes->size() == 3 ? MaybeDim(sizes->back()) : std::nullopt;
  // The input of `QAttention` is quantized, but not its bias.
  return withLastExtent(call, call.in(call.has(2) ? 2 : 0).type, width);
}

absl::Status multiHeadAttention(Call &call) {
  if (call.rank(0) != 3 || !call.has(2) || !call.in(2).shape)
    return unknownForm();
  // The value is [batch, length, width], or [batch, heads, length, head size].
  const Shape &value = call.shape(2);
  if (value.size() != 3 && value.size() != 4)
    return unknownForm();
  MaybeDim width = value.size() == 3 ? value[2] : productOf(value[1], value[3]);
  return withLastExtent(call, call.in(0).type, width);
}

absl::Status groupQueryAttention(Call &call) {
  if (call.rank(0) != 3)
    return unknownForm();
  MaybeDim heads = call.intAttribute("num_heads");
  MaybeDim sharedHeads = call.intAttribute("kv_num_heads");
  // Without a key, the first input holds the key and the value too.
  MaybeDim allHeads =
      call.has(1) ? heads : sumOf(heads, productOf(sharedHeads, 2));
  MaybeDim headSize = divideExactly(call.shape(0)[2], allHeads);
  ONNX_CHECK(withLastExtent(call, call.in(0).type, productOf(heads, headSize)));

  Shape cache = {call.shape(0)[0], call.symbols.orFresh(sharedHeads),
                 call.symbols.fresh(), call.symbols.orFresh(headSize)};
  for (size_t past : {3, 4})
    call.result(call.in(call.has(past) ? past : 0).type, cache);
  return absl::OkStatus();
}

/// The first `leastInputs` are required, and the first `rankedInputs` need a
/// rank. Attributes that `shapes` does not read make no difference to them.
Rule runtimeRule(size_t leastInputs, size_t rankedInputs,
                 absl::Status (*shapes)(Call &)) {
  auto apply = [shapes](Call &call) {
    call.ignoreAll();
    return shapes(call);
  };
  return {.leastInputs = leastInputs,
          .mostInputs = kAnyCount,
          .rankedInputs = rankedInputs,
          .apply = apply,
          .isShapeOnly = true,
          .changesType = true};
}

} // namespace

void addMicrosoftShapeRules(Rules &rules) {
  auto add = [&](std::initializer_list<const char *> ops, const Rule &rule) {
    for (const char *op : ops)
      rules[fmt::format("com.microsoft.{}", op)] = rule;
  };
  add({"BiasAdd", "BiasGelu", "BiasSoftmax", "FastGelu", "Gelu", "GroupNorm",
       "MoE", "QLinearLeakyRelu", "QLinearSigmoid", "QLinearSoftmax", "QMoE",
       "QuickGelu", "RotaryEmbedding"},
      runtimeRule(1, 0, likeInput));
  add({"SkipGroupNorm", "SkipLayerNormalization",
       "SkipSimplifiedLayerNormalization"},
      runtimeRule(3, 0, skipNormalization));
  add({"BiasSplitGelu"}, runtimeRule(2, 1, splitGelu));
  add({"MatMulBnb4", "MatMulNBits"}, runtimeRule(3, 1, packedProduct));
  add({"FusedGemm", "FusedMatMul"}, runtimeRule(2, 1, fusedProduct));
  add({"DynamicQuantizeMatMul", "MatMulIntegerToFloat"},
      runtimeRule(3, 1, scaledProduct));
  add({"QGemm"}, runtimeRule(1, 1, quantizedGemm));
  add({"QLinearAdd", "QLinearMul"}, runtimeRule(1, 1, quantizedArithmetic));
  add({"QLinearGlobalAveragePool"}, runtimeRule(1, 1, quantizedGlobalPool));
  add({"QuantizeLinear"}, runtimeRule(2, 0, quantizeLike));
  add({"DequantizeLinear"}, runtimeRule(2, 0, likeScale));
  add({"GatherBlockQuantized"}, runtimeRule(3, 2, quantizedGather));
  add({"EmbedLayerNormalization"}, runtimeRule(1, 1, embedding));
  add({"Attention", "QAttention"}, runtimeRule(2, 2, attentionWithWeights));
  add({"MultiHeadAttention"}, runtimeRule(1, 1, multiHeadAttention));
  add({"GroupQueryAttention"}, runtimeRule(1, 1, groupQueryAttention));
  // ONNX Runtime puts this one in ONNX's own domain.
  rules["SimplifiedLayerNormalization"] = runtimeRule(2, 0, likeScale);
}

} // namespace pleat::onnx
