// Shapes of the ops that never fold, other than the layers of a network.
#include "onnx/ops/Rules.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

namespace pleat::onnx {
namespace {

using enum ElementType;

absl::Status argExtremum(Call &call) {
  call.ignore({"select_last_index"});
  int64_t axis = call.intAttribute("axis").value_or(0);
  bool keepsAxis = call.intAttribute("keepdims") != 0;
  ONNX_LET(shape, reducedShape(call, {axis}, keepsAxis));
  call.result(toDataType(I64), shape);
  return absl::OkStatus();
}

absl::Status topK(Call &call) {
  call.ignore({"largest", "sorted"});
  ONNX_LET(axis,
           normalizeAxis(call.intAttribute("axis").value_or(-1), call.rank(0)));
  MaybeDim count = call.intAttribute("k");
  if (std::optional<MaybeDims> elements = call.elements(1);
      elements && elements->size() == 1)
    count = elements->front();
  Shape shape = call.shape(0);
  if (isKnown(count) && shape[axis].isKnown() &&
      count->factor > shape[axis].factor)
    return malformed("it takes {} elements of {}", count->factor,
                     shape[axis].factor);
  shape[axis] = call.symbols.orFresh(count);
  call.result(call.in(0).type, shape);
  call.result(toDataType(I64), shape);
  return absl::OkStatus();
}

absl::Status oneHot(Call &call) {
  ONNX_LET(axis, normalizeAxis(call.intAttribute("axis").value_or(-1),
                               call.rank(0) + 1));
  ONNX_CHECK(call.expectRank(2, 1));
  if (call.in(1).shape && call.rank(1) > 1)
    return malformed("its depth should be a scalar");
  MaybeDim depth;
  // The depth may be a float.
  if (std::optional<Tensor> given = call.tensor(1);
      given && given->count() == 1)
    if (double number = given->at(0).toDouble(); number >= 1 && number < 0x1p53)
      depth = static_cast<int64_t>(number);
  Shape shape = call.shape(0);
  shape.insert(shape.begin() + axis, call.symbols.orFresh(depth));
  call.result(call.in(2).type, shape);
  return absl::OkStatus();
}

absl::Status nonZero(Call &call) {
  Dim rows = call.rank(0);
  if (rows == 0) {
    call.dispute("whether a scalar gives a row");
    rows = call.symbols.fresh();
  }
  call.result(toDataType(I64), Shape{rows, call.symbols.fresh()});
  return absl::OkStatus();
}

absl::Status compress(Call &call) {
  Shape shape = {call.symbols.fresh()};
  if (std::optional<int64_t> given = call.intAttribute("axis")) {
    ONNX_LET(axis, normalizeAxis(*given, call.rank(0)));
    shape = call.shape(0);
    shape[axis] = call.symbols.fresh();
  }
  call.result(call.in(0).type, shape);
  return absl::OkStatus();
}

absl::Status determinant(Call &call) {
  const Shape &shape = call.shape(0);
  if (shape.size() < 2 || !mayEqual(shape.back(), shape.end()[-2]))
    return malformed("its input {} is not square", describe(shape));
  call.result(call.in(0).type, Shape(shape.begin(), shape.end() - 2));
  return absl::OkStatus();
}

absl::Status dynamicQuantize(Call &call) {
  call.result(toDataType(U8), call.in(0).shape);
  call.result(toDataType(F32), Shape());
  call.result(toDataType(U8), Shape());
  return absl::OkStatus();
}

/// The random ops and `EyeLike`: a new tensor, of a given shape or the input's.
absl::Status generated(Call &call) {
  call.ignore({"high", "k", "low", "mean", "scale", "seed"});
  ValueType like{toDataType(F32)};
  if (call.has(0))
    like = call.in(0);
  if (call.node.is("EyeLike") && like.shape && like.shape->size() != 2)
    return malformed("its input is not a matrix");
  if (std::optional<Ints> extents = call.intsAttribute("shape")) {
    like.shape.emplace();
    for (int64_t extent : *extents)
      like.shape->push_back(call.symbols.orFresh(extent));
  }
  ONNX_LET(type, call.typeAttribute("dtype", like.type));
  call.result(type, like.shape);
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
    if (dots > 1)
      return unreadable();
    if (dots == 1 ? spare < -1 : spare != 0)
      return malformed("its equation does not suit the rank of '{}'",
                       call.in(i).name);
    auto next = call.shape(i).begin();
    for (char label : terms[i]) {
      auto first = std::exchange(next, next + (label == '.' ? spare + 1 : 1));
      ONNX_LET(both,
               call.symbols.broadcast(extents[label], Shape(first, next)));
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

absl::Status quantizedProduct(Call &call) {
  bool isLinear = call.node.is("QLinearMatMul");
  const Value &left = call.in(0), &right = call.in(isLinear ? 3 : 1);
  Value &result =
      call.result(isLinear ? call.in(7).type : toDataType(I32), std::nullopt);
  if (left.shape && right.shape) {
    ONNX_LET(shape, productShape(call, *left.shape, *right.shape));
    result.shape = shape;
  }
  return absl::OkStatus();
}

absl::Status splitToSequence(Call &call) {
  constexpr int64_t kMaxItems = 4096;
  bool dropsAxis = call.intAttribute("keepdims") == 0;
  ONNX_LET(axis,
           normalizeAxis(call.intAttribute("axis").value_or(0), call.rank(0)));
  const Dim &extent = call.shape(0)[axis];
  std::optional<Ints> sizes = call.has(1) ? call.ints(1) : Ints{1};
  if (!sizes || std::ssize(*sizes) > kMaxItems ||
      std::ranges::any_of(*sizes, [](int64_t size) { return size < 0; }))
    return absl::OkStatus();
  if (dropsAxis && call.has(1)) {
    // The specification then ignores `keepdims`.
    if (call.rank(1) == 0) {
      call.dispute("whether keepdims counts when it has a split");
      return absl::OkStatus();
    }
    dropsAxis = false;
  }
  if (!call.has(1) || call.rank(1) == 0) {
    int64_t size = sizes->front();
    if (!extent.isKnown() || size == 0 || extent.factor / size > kMaxItems)
      return absl::OkStatus();
    sizes->assign(extent.factor / size, size);
    if (extent.factor % size != 0)
      sizes->push_back(extent.factor % size);
  }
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
  Value &result = call.result(toDataType(I64), Shape());
  if (!call.in(0).items)
    return absl::OkStatus();
  call.node.operandLimit = 0;
  result.translation = [length = std::ssize(*call.in(0).items)](Emitter &e) {
    return e.builder.constant(Tensor::splat(Scalar::of<int64_t>(length)));
  };
  return absl::OkStatus();
}

} // namespace

void addShapeRule(Rules &rules, std::initializer_list<const char *> ops,
                  Rule rule) {
  rule.isShapeOnly = true;
  for (const char *op : ops)
    rules[op] = rule;
}

void addShapeRules(Rules &rules) {
  constexpr size_t kAny = Rule::kVariadic;
  addShapeRule(rules, {"ArgMax", "ArgMin"}, {1, 1, 1, argExtremum});
  addShapeRule(rules, {"TopK"}, {1, 2, 1, topK});
  addShapeRule(rules, {"OneHot"}, {3, 3, 1, oneHot});
  addShapeRule(rules, {"NonZero"}, {1, 1, 1, nonZero});
  addShapeRule(rules, {"Compress"}, {2, 2, 1, compress});
  addShapeRule(rules, {"Det"}, {1, 1, 1, determinant});
  addShapeRule(rules, {"DynamicQuantizeLinear"}, {1, 1, 0, dynamicQuantize});
  addShapeRule(rules, {"RandomNormal", "RandomUniform"}, {0, 0, 0, generated});
  addShapeRule(
      rules, {"Bernoulli", "EyeLike", "RandomNormalLike", "RandomUniformLike"},
      {1, 1, 0, generated});
  addShapeRule(rules, {"Einsum"}, {1, kAny, kAny, einsum});
  addShapeRule(rules, {"MatMulInteger"}, {2, 4, 0, quantizedProduct});
  addShapeRule(rules, {"QLinearMatMul"}, {8, 8, 0, quantizedProduct});
  addShapeRule(rules, {"SplitToSequence"}, {1, 2, 1, splitToSequence});
  addShapeRule(rules, {"SequenceConstruct"}, {1, kAny, 0, sequenceConstruct});
  addShapeRule(rules, {"SequenceAt"}, {2, 2, 0, sequenceAt});
  addShapeRule(rules, {"SequenceLength"}, {1, 1, 0, sequenceLength});
  for (const char *op :
       {"ArgMax", "ArgMin", "NonZero", "OneHot", "SplitToSequence"})
    rules[op].changesType = true;
}

} // namespace pleat::onnx
