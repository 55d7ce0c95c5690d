// A product or a convolution takes over a node beside it, as an attribute or
// an input. The terms are the same, but a runtime may sum them in another
// order.
#include "onnx/optimize/Rewrites.h"
#include "onnx/optimize/rewrites/Layouts.h"

#include <cmath>

namespace pleat::onnx {
namespace {

bool isMatrix(const Value &value) {
  return value.shape && value.shape->size() == 2;
}

/// Whether a `Gemm` without a bias gives what the node does.
bool isBareGemm(const Match &product) {
  bool isOnMatrices = product.node.is("MatMul") && isMatrix(product.in(0)) &&
                      isMatrix(product.in(1));
  return (isOnMatrices || (product.node.is("Gemm") && !product.has(2))) &&
         product.is(0, isFloat) && !product.readsDequantized();
}

Value *addToGemm(Site &site) {
  for (size_t side : {0, 1}) {
    std::optional<Match> product = site.producer(side);
    Value *bias = site.input(1 - side);
    if (!product || !isBareGemm(*product) || !site.ownsInput(side) ||
        !fitsInside(*bias, site.in(side)) || site.readsDequantized())
      continue;
    Value *result = site.addLike(product->node,
                                 {product->input(0), product->input(1), bias});
    setOpType(site.newest(), "Gemm");
    removeAttribute(site.newest(), "beta");
    return result;
  }
  return nullptr;
}

/// The `MatMul` by a matrix, and the vector, that an `Add` sums.
struct BiasedProduct {
  Match product;
  Value *bias;
};

/// Nothing unless a reshape alone reads such a sum.
std::optional<BiasedProduct> biasedProductBefore(const Match &reshape) {
  std::optional<Match> sum = reshape.producer(0, "Add");
  if (!sum || !reshape.ownsInput(0) || sum->readsDequantized())
    return std::nullopt;
  for (size_t side : {0, 1}) {
    std::optional<Match> product = sum->producer(side, "MatMul");
    if (!product || !sum->ownsInput(side) || !product->is(0, isFloat) ||
        product->readsDequantized() || !isMatrix(product->in(1)))
      continue;
    Value *bias = sum->input(1 - side);
    const Shape &weights = product->shape(1);
    if (toInts(weights) && isPositive(weights[0]) && isPositive(weights[1]) &&
        bias->shape == Shape{weights[1]})
      return BiasedProduct{*product, bias};
  }
  return std::nullopt;
}

/// Whether the rows of the product's input are at hand as a matrix for no
/// further node, or would serve a second such product.
bool isWorthFlattening(const Match &product) {
  constexpr size_t kMaxReaders = 16;
  const Value &x = product.in(0);
  if (product.producer(0, "Reshape") && product.ownsInput(0) &&
      !product.in(0).isConstant())
    return true;
  auto onlyReader = [](const Node *node) {
    const Value *result =
        node->outputs.empty() ? nullptr : node->outputs.front();
    return result ? result->onlyReader() : nullptr;
  };
  auto sharesRows = [&](Node *reader) {
    if (!reader || reader == &product.node || !isRewritable(*reader) ||
        reader->scope != product.node.scope || reader->inputs.empty() ||
        reader->inputs[0] != &x)
      return false;
    if (reader->is("Reshape"))
      return Match(*reader, product.workspace).ints(1) ==
             Ints{-1, product.shape(1)[0].constant};
    Node *sum = reader->is("MatMul") ? onlyReader(reader) : nullptr;
    Node *last = sum && sum->is("Add") ? onlyReader(sum) : nullptr;
    return last && last->is("Reshape") && isRewritable(*last) &&
           biasedProductBefore(Match(*last, product.workspace));
  };
  return x.readers.size() <= kMaxReaders &&
         std::ranges::any_of(x.readers, sharesRows);
}

Value *flattenForGemm(Site &site) {
  std::optional<BiasedProduct> found = biasedProductBefore(site);
  if (!found || !site.output().shape || !isWorthFlattening(found->product))
    return nullptr;
  std::optional<Ints> target = constantTarget(site, std::nullopt);
  if (!target)
    return nullptr;
  const Match &product = found->product;
  Value *rowShape = site.addList({-1, product.shape(1)[0].constant});
  Value *rows = site.add("Reshape", {product.input(0), rowShape});
  Value *sum =
      site.addLike(product.node, {rows, product.input(1), found->bias});
  setOpType(site.newest(), "Gemm");
  return site.add("Reshape", {sum, site.addList(*target)});
}

Value *transposeInGemm(Site &site) {
  for (size_t side : {0, 1}) {
    std::optional<Match> transpose = site.producer(side, "Transpose");
    if (!transpose || site.in(side).isConstant() ||
        transpose->readsDequantized() ||
        permutationOf(*transpose) != Ints{1, 0})
      continue;
    const char *flag = side == 0 ? "transA" : "transB";
    std::vector<Value *> inputs = site.node.inputs;
    inputs[side] = transpose->input(0);
    return site.addLike(site.node, inputs,
                        {{flag, int64_t{site.flagAttribute(flag) ? 0 : 1}}});
  }
  return nullptr;
}

/// What a `Pad` adds along the spatial axes, in the order of a convolution's
/// `pads`. Nothing unless it adds zeros, and only there.
std::optional<Ints> spatialZeroPads(Match &pad, size_t rank) {
  std::optional<Ints> pads = pad.listArgument("pads", 1);
  std::optional<Scalar> filler =
      pad.has(2) ? pad.splat(2)
                 : Scalar::of(pad.floatAttribute("value").value_or(0));
  if (!pads || pads->size() != 2 * rank || pad.has(3) || !filler ||
      filler->bits != 0 ||
      pad.stringAttribute("mode").value_or("constant") != "constant")
    return std::nullopt;
  Ints spatial;
  for (size_t i = 0; i < pads->size(); ++i) {
    int64_t amount = (*pads)[i];
    bool isSpatial = i % rank >= 2;
    if (amount < 0 || amount > INT32_MAX || (amount != 0 && !isSpatial))
      return std::nullopt;
    if (isSpatial)
      spatial.push_back(amount);
  }
  return spatial;
}

/// A runtime may skip a convolution's own padding, or multiply it. That is the
/// same only for finite weights.
bool hasFiniteWeights(Site &site) {
  auto extremes =
      site.workspace.constants.extremesOf(*site.input(1), site.node);
  return extremes && std::ranges::all_of(*extremes, [](Scalar extreme) {
           return std::isfinite(extreme.toDouble());
         });
}

Value *padInConv(Site &site) {
  std::optional<Match> pad = site.producer(0, "Pad");
  std::string automatic = site.stringAttribute("auto_pad").value_or("NOTSET");
  if (!pad || pad->readsDequantized() || !site.in(1).isConstant() ||
      (automatic != "NOTSET" && automatic != "VALID"))
    return nullptr;
  std::optional<Ints> pads = spatialZeroPads(*pad, site.rank(1));
  if (!pads || pads->empty() || !hasFiniteWeights(site))
    return nullptr;
  Ints own = site.intsAttribute("pads").value_or(Ints(pads->size(), 0));
  if (own.size() != pads->size())
    return nullptr;
  for (size_t i = 0; i < own.size(); ++i) {
    if (own[i] > INT32_MAX || (automatic == "VALID" && own[i] != 0))
      return nullptr;
    (*pads)[i] += own[i];
  }
  std::vector<Value *> inputs = site.node.inputs;
  inputs[0] = pad->input(0);
  Value *result = site.addLike(site.node, inputs, {{"pads", *pads}});
  removeAttribute(site.newest(), "auto_pad");
  return result;
}

} // namespace

void addLayerRewrites(Rewrites &rewrites) {
  constexpr auto kMayChange = Rewrite::Rounding::MayChange;
  rewrites.insert(
      rewrites.end(),
      {{"Add(MatMul(x, y), z) -> Gemm(x, y, z)",
        {"Add"},
        addToGemm,
        kMayChange},
       {"Reshape(Add(MatMul(x, y), z)) -> Reshape(Gemm(Reshape(x), y, z))",
        {"Reshape"},
        flattenForGemm,
        kMayChange},
       {"Gemm(Transpose(x), y) -> Gemm(x, y, transA)",
        {"Gemm"},
        transposeInGemm,
        kMayChange},
       {"Conv(Pad(x)) -> Conv(x, pads)", {"Conv"}, padInConv, kMayChange}});
}

} // namespace pleat::onnx
