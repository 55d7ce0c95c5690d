// Shapes of the ops that never fold, where the ONNX library is too old to know
// them, or loses track of symbolic extents.
#include "onnx/ops/Rules.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <cmath>

namespace pleat::onnx {
namespace {

absl::Status likeInput(Call &call) {
  call.result(call.in(0).type, call.in(0).shape);
  if (call.node.is("Dropout"))
    call.result(call.opset() < 10 ? call.in(0).type
                                  : toDataType(ElementType::Bool),
                call.in(0).shape);
  return absl::OkStatus();
}

absl::Status resize(Call &call) {
  bool isOld = call.node.is("Upsample") || call.opset() < 11;
  ONNX_LET(axes, normalizeAxes(call.intsAttribute("axes").value_or(
                                   firstAxes(call.rank(0))),
                               call.rank(0)));
  std::vector<float> scales =
      call.floatsAttribute("scales").value_or(std::vector<float>());
  const Tensor *given = call.tensor(isOld ? 1 : 2);
  if (given && given->count() == std::ssize(axes))
    for (int64_t i = 0; i < given->count(); ++i)
      scales.push_back(static_cast<float>(given->at(i).toDouble()));
  // Runtimes and the specification disagree on whether cropping counts.
  if (call.stringAttribute("coordinate_transformation_mode") ==
      "tf_crop_and_resize")
    scales.clear();
  Lanes sizes = call.lanes(3).value_or(Lanes());
  if (call.stringAttribute("keep_aspect_ratio_policy").value_or("stretch") !=
      "stretch")
    sizes.clear();

  Shape shape = call.shape(0);
  for (size_t i = 0; i < axes.size(); ++i) {
    Dim &dim = shape[axes[i]];
    Lane size = sizes.size() == axes.size() ? sizes[i] : std::nullopt;
    if (!size && scales.size() == axes.size()) {
      float scaled = static_cast<float>(dim.factor) * scales[i];
      if (dim.isKnown() && scaled >= 0 && scaled < 0x1p24)
        size = static_cast<int64_t>(scaled);
      else if (scales[i] == 1)
        size = dim;
    }
    dim = call.symbols.orFresh(size);
  }
  call.result(call.in(0).type, shape);
  return absl::OkStatus();
}

absl::Status einsum(Call &call) {
  std::string equation = absl::StrReplaceAll(
      call.stringAttribute("equation").value_or(""), {{" ", ""}, {"...", "."}});
  std::vector<std::string> sides = absl::StrSplit(equation, "->");
  std::vector<std::string> terms = absl::StrSplit(sides.front(), ',');
  auto unreadable = [] {
    return unsupported("its equation is not understood");
  };
  if (terms.size() != call.node.inputs.size())
    return unreadable();

  // A letter has one extent, and the dot that stands for "..." has any number.
  std::map<char, Shape> extents;
  for (size_t i = 0; i < terms.size(); ++i) {
    int64_t spare = call.rank(i) - std::ssize(terms[i]);
    int64_t dots = std::ranges::count(terms[i], '.');
    if (dots > 1 || (dots == 1 ? spare < -1 : spare != 0))
      return unreadable();
    auto next = call.shape(i).begin();
    for (char label : terms[i]) {
      auto first = std::exchange(next, next + (label == '.' ? spare + 1 : 1));
      ONNX_LET(both, call.broadcast(extents[label], Shape(first, next)));
      extents[label] = both;
    }
  }
  if (sides.size() == 1) {
    sides.emplace_back();
    for (const auto &[label, unused] : extents)
      if (label == '.' || std::ranges::count(sides.front(), label) == 1)
        sides.back() += label;
  }
  Shape shape;
  for (char label : sides.back())
    shape.insert(shape.end(), extents[label].begin(), extents[label].end());
  call.result(call.in(0).type, shape);
  return absl::OkStatus();
}

absl::Status attention(Call &call) {
  Shape shape = call.shape(0);
  if (shape.size() < 3 || call.rank(2) != call.rank(0))
    return unsupported("its ranks are not understood");
  Lane width = call.shape(2).back();
  if (shape.size() == 3)
    width = multiply(divideExactly(width, call.intAttribute("kv_num_heads")),
                     call.intAttribute("q_num_heads"));
  shape.back() = call.symbols.orFresh(width);
  call.result(call.in(0).type, shape);
  return absl::OkStatus();
}

absl::Status quantizedProduct(Call &call) {
  bool isLinear = call.node.is("QLinearMatMul");
  const Value &left = call.in(0), &right = call.in(isLinear ? 3 : 1);
  Value &result = call.result(
      isLinear ? call.in(7).type : toDataType(ElementType::I32), std::nullopt);
  if (left.shape && right.shape) {
    ONNX_LET(shape, productShape(call, *left.shape, *right.shape));
    result.shape = shape;
  }
  return absl::OkStatus();
}

absl::Status splitToSequence(Call &call) {
  constexpr int64_t kMaxItems = 4096;
  ONNX_LET(axis,
           normalizeAxis(call.intAttribute("axis").value_or(0), call.rank(0)));
  const Dim &extent = call.shape(0)[axis];
  std::optional<Ints> sizes = call.has(1) ? call.ints(1) : Ints{1};
  if (!sizes || std::ssize(*sizes) > kMaxItems ||
      std::ranges::any_of(*sizes, [](int64_t size) { return size < 0; }))
    return absl::OkStatus();
  if (!call.has(1) || call.rank(1) == 0) {
    int64_t size = sizes->front();
    if (!extent.isKnown() || size == 0 || extent.factor / size > kMaxItems)
      return absl::OkStatus();
    sizes->assign(extent.factor / size, size);
    if (extent.factor % size != 0)
      sizes->push_back(extent.factor % size);
  }
  bool dropsAxis = !call.has(1) && call.intAttribute("keepdims") == 0;
  auto &items = call.result(0, std::nullopt).items.emplace();
  for (int64_t size : *sizes) {
    Shape &shape = *items.emplace_back(call.in(0)).shape;
    shape[axis] = size;
    if (dropsAxis)
      shape.erase(shape.begin() + axis);
  }
  return absl::OkStatus();
}

absl::Status sequenceConstruct(Call &call) {
  auto &items = call.result(0, std::nullopt).items.emplace();
  for (const Value *input : call.node.inputs)
    items.push_back(*input);
  return absl::OkStatus();
}

absl::Status sequenceAt(Call &call) {
  const auto &items = call.in(0).items;
  std::optional<int64_t> position = call.integer(1);
  if (!items || !position)
    return absl::OkStatus();
  if (auto index = normalizeAxis(*position, std::ssize(*items)); index.ok())
    call.result((*items)[*index].type, (*items)[*index].shape);
  return absl::OkStatus();
}

absl::Status sequenceLength(Call &call) {
  Value &result = call.result(toDataType(ElementType::I64), Shape());
  if (call.in(0).items)
    result.lanes = Lanes{std::ssize(*call.in(0).items)};
  return absl::OkStatus();
}

} // namespace

void addShapeRules(Rules &rules) {
  constexpr size_t kMany = 16;
  auto add = [&](const char *op, Rule rule) {
    rule.isShapeOnly = true;
    rules[op] = std::move(rule);
  };
  for (const char *op :
       {"BatchNormalization", "CumProd", "Dropout", "GroupNormalization",
        "Hardmax", "InstanceNormalization", "LRN", "LayerNormalization",
        "LogSoftmax", "LpNormalization", "MeanVarianceNormalization",
        "RMSNormalization", "ReverseSequence", "RotaryEmbedding", "Scatter",
        "ScatterElements", "Softmax", "TensorScatter"})
    add(op, {1, kMany, 0, likeInput});
  add("Resize", {1, 4, 1, resize});
  add("Upsample", {1, 2, 1, resize});
  add("Einsum", {1, Rule::kVariadic, Rule::kVariadic, einsum});
  add("Attention", {3, kMany, 3, attention});
  add("MatMulInteger", {2, 4, 0, quantizedProduct});
  add("QLinearMatMul", {8, 8, 0, quantizedProduct});
  add("SplitToSequence", {1, 2, 1, splitToSequence});
  add("SequenceConstruct", {1, Rule::kVariadic, 0, sequenceConstruct});
  add("SequenceAt", {2, 2, 0, sequenceAt});
  add("SequenceLength", {1, 1, 0, sequenceLength});
}

} // namespace pleat::onnx
