// A scale and a shift for each channel merge into the layer before them:
//
//   (x * w + b) * scale + shift  ->  x * (w * scale) + (b * scale + shift)
#include "onnx/optimize/Rewrites.h"
#include "onnx/optimize/rewrites/Layouts.h"

#include <cfloat>
#include <cmath>

namespace pleat::onnx {
namespace {

using Numbers = std::vector<double>;

constexpr std::string_view kLayerOps[] = {"BatchNormalization", "Conv",
                                          "ConvTranspose", "Gemm", "MatMul"};

/// A node that multiplies by constant weights, which are its second input, and
/// may add a bias.
struct Layer {
  Match match;
  int64_t rank;
  int64_t channels;
  /// The axis that has the channels, after any `transpose`.
  int64_t channelAxis;
  /// The third input, or what an `Add` after a `MatMul` adds. It may be null.
  Value *bias = nullptr;
  /// A `Transpose` of the result, or null.
  const Node *transpose = nullptr;
};

/// What is done to each channel. A list is empty if it would do nothing.
struct Affine {
  Numbers scales;
  Numbers shifts;
};

/// Whether a `BatchNormalization` only scales and shifts each channel.
bool isInference(Match &normalization) {
  return normalization.flagAttribute("spatial", true) &&
         !normalization.flagAttribute("training_mode") &&
         normalization.node.presentOutputs().size() == 1;
}

/// The rank of the node's result, and its number of channels.
std::optional<std::pair<int64_t, int64_t>> rankAndChannels(Match &match) {
  Ints weights = *match.in(1).staticShape();
  int64_t rank = std::ssize(weights);
  const std::optional<Shape> &result = match.output().shape;
  if (match.node.is("Conv") && rank > 2)
    return std::pair(rank, weights[0]);
  if (match.node.is("ConvTranspose") && rank > 2) {
    int64_t groups = match.intAttribute("group").value_or(1);
    if (groups > 0 && weights[0] % groups == 0)
      return std::pair(rank, weights[1] * groups);
  }
  if (match.node.is("Gemm") && rank == 2)
    return std::pair(rank, weights[match.flagAttribute("transB") ? 0 : 1]);
  if (match.node.is("MatMul") && rank >= 2 && result)
    return std::pair(std::ssize(*result), weights.back());
  if (match.node.is("BatchNormalization") && rank == 1 && result &&
      result->size() > 1 && isInference(match))
    return std::pair(std::ssize(*result), weights[0]);
  return std::nullopt;
}

/// Weights that are computed from far smaller ones, such as a narrow weight or
/// a fill, must not be spelled out.
bool mayBeStored(const Value &weights, const Workspace &workspace) {
  const FoldOptions &options = workspace.options;
  if (weights.isComputed && !options.foldDequantize &&
      workspace.constants.folder.isDequantized(*weights.handle))
    return false;
  return weights.rawBytes() - weights.presentBytes() <= options.maxGrowth;
}

/// The layer that gives an input of `reader`, and would die with it.
std::optional<Layer> layerBefore(const Match &reader, size_t input) {
  std::optional<Match> match = reader.producer(input, kLayerOps);
  // A runtime runs a layer between quantizing nodes on integers, and would not
  // know it again.
  if (!match || !reader.ownsInput(input) || reader.in(input).isConstant() ||
      match->readsDequantized())
    return std::nullopt;
  const Value &weights = match->in(1);
  if (!weights.isConstant() || !match->is(1, isFloat) ||
      isSmallType(weights.type) || weights.count() == 0 ||
      !mayBeStored(weights, reader.workspace))
    return std::nullopt;
  // The statistics of a normalization may be less precise than its result.
  if (match->node.is("BatchNormalization") &&
      match->output().type != weights.type)
    return std::nullopt;
  auto sizes = rankAndChannels(*match);
  if (!sizes)
    return std::nullopt;
  auto [rank, channels] = *sizes;
  int64_t channelAxis = match->node.is("MatMul") ? rank - 1 : 1;
  return Layer{*match, rank, channels, channelAxis, match->input(2)};
}

/// The same, or a `MatMul` together with the `Add` of its bias.
std::optional<Layer> biasedLayerBefore(const Match &reader, size_t input) {
  std::optional<Match> sum = reader.producer(input, "Add");
  if (!sum)
    return layerBefore(reader, input);
  for (size_t side : {0, 1}) {
    std::optional<Layer> layer = layerBefore(*sum, side);
    if (layer && layer->match.node.is("MatMul") && reader.ownsInput(input)) {
      layer->bias = sum->input(1 - side);
      return layer;
    }
  }
  return std::nullopt;
}

/// The same, with or without a `Transpose` after it.
std::optional<Layer> transposedLayerBefore(const Match &reader, size_t input) {
  std::optional<Match> transpose = reader.producer(input, "Transpose");
  if (!transpose)
    return biasedLayerBefore(reader, input);
  std::optional<Layer> layer = biasedLayerBefore(*transpose, 0);
  std::optional<Ints> order = permutationOf(*transpose);
  if (!layer || !order || std::ssize(*order) != layer->rank ||
      !reader.ownsInput(input))
    return std::nullopt;
  layer->channelAxis =
      std::ranges::find(*order, layer->channelAxis) - order->begin();
  layer->transpose = &transpose->node;
  return layer;
}

/// The number that a constant has for each channel, along its axis that lies
/// `laterAxes` before the end. Nothing if it varies along another.
std::optional<Numbers> byChannel(const Layer &layer, Value &constant,
                                 int64_t laterAxes) {
  if (!constant.isConstant() || !toElementType(constant.type) ||
      std::ssize(*constant.shape) > layer.rank)
    return std::nullopt;
  Ints shape = *constant.staticShape();
  bool isUniform = constant.count() == 1;
  if (!isUniform &&
      (constant.count() != layer.channels || std::ssize(shape) <= laterAxes ||
       shape.rbegin()[laterAxes] != layer.channels))
    return std::nullopt;
  std::optional<Tensor> tensor =
      layer.match.workspace.constants.tensorOf(constant);
  if (!tensor)
    return std::nullopt;
  Numbers numbers(layer.channels);
  for (int64_t channel = 0; channel < layer.channels; ++channel)
    numbers[channel] = tensor->at(isUniform ? 0 : channel).toDouble();
  return numbers;
}

std::optional<Numbers> biasOf(Layer &layer) {
  double beta = layer.match.floatAttribute("beta").value_or(1);
  if (!layer.bias || beta == 0)
    return Numbers(layer.channels, 0);
  std::optional<Numbers> bias = byChannel(layer, *layer.bias, 0);
  if (bias)
    for (double &number : *bias)
      number *= beta;
  return bias;
}

/// NaN if any of them is.
double largestMagnitude(const Numbers &numbers) {
  double largest = 0;
  for (double number : numbers)
    if (std::isnan(number) || std::abs(number) > largest)
      largest = std::abs(number);
  return largest;
}

double leastNormalOf(ElementType type) {
  if (type == ElementType::F16)
    return 0x1p-14;
  return type == ElementType::F64 ? DBL_MIN : FLT_MIN;
}

/// Null if one of them is not finite in the type.
Value *addNumbers(Site &site, const Numbers &numbers, const Ints &shape,
                  ElementType type) {
  bool areFinite = largestMagnitude(numbers) <= largestFiniteOf(type);
  if (!areFinite)
    return nullptr;
  absl::StatusOr<Tensor> rounded =
      evaluateTensors(OpKind::Cast, {Tensor::of(numbers, shape)}, {.to = type});
  if (rounded.ok())
    rounded = rounded->dense();
  return rounded.ok() ? site.addConstant(*rounded) : nullptr;
}

/// Lays out a scale for each channel so that it meets that channel's weights.
ScaledWeights scaledByChannel(Layer &layer, const Numbers &scales) {
  Match &match = layer.match;
  Ints weights = *match.in(1).staticShape();
  Ints shape(weights.size(), 1);
  if (!match.node.is("ConvTranspose")) {
    bool areFirst = match.node.is("Conv") || match.flagAttribute("transB");
    (areFirst ? shape.front() : shape.back()) = layer.channels;
    return {match.input(1), shape, scales};
  }
  // The weights are [input channel, channel within its group, ...], and each
  // input channel belongs to one group.
  int64_t groups = layer.channels / weights[1];
  shape[0] = groups == 1 ? 1 : weights[0];
  shape[1] = weights[1];
  Numbers spread;
  for (int64_t row = 0; row < shape[0]; ++row) {
    int64_t group = row / (weights[0] / groups);
    auto first = scales.begin() + group * weights[1];
    spread.insert(spread.end(), first, first + weights[1]);
  }
  return {match.input(1), shape, spread};
}

/// Nothing if the weights cannot be evaluated.
std::optional<Numbers> magnitudesOf(Site &site, const ScaledWeights &weights) {
  Ints axes = firstAxes(std::ssize(weights.shape));
  std::erase_if(axes, [&](int64_t axis) { return weights.shape[axis] != 1; });
  auto findLargest = [&](TensorBuilder &builder, const Term &x) {
    Term sizes = builder.apply(OpKind::Abs, {x});
    return axes.empty() ? sizes : builder.reduce(sizes, Combiner::Max, axes);
  };
  std::optional<Tensor> largest = site.workspace.constants.summarize(
      *weights.original, site.node, findLargest);
  if (!largest)
    return std::nullopt;
  Numbers magnitudes(largest->count());
  for (int64_t i = 0; i < largest->count(); ++i)
    magnitudes[i] = largest->at(i).toDouble();
  return magnitudes;
}

/// Finds the `magnitudes`, and returns whether it could. A second merge starts
/// again from the model's own weights, so that they are rounded only once.
bool traceToOriginal(Site &site, ScaledWeights &weights) {
  auto found = site.workspace.mergedWeights.find(weights.original);
  if (found == site.workspace.mergedWeights.end() ||
      found->second.shape != weights.shape) {
    weights.magnitudes = magnitudesOf(site, weights).value_or(Numbers());
    return !weights.magnitudes.empty();
  }
  const ScaledWeights &earlier = found->second;
  weights.original = earlier.original;
  weights.magnitudes = earlier.magnitudes;
  for (size_t i = 0; i < weights.scales.size(); ++i)
    weights.scales[i] *= earlier.scales[i];
  return true;
}

/// Whether no channel overflows, and the largest keeps its digits. In `f16`
/// each has to, since its smallest numbers are not too small to matter.
bool staysInRange(const ScaledWeights &weights) {
  ElementType type = weights.original->element();
  auto losesDigits = [&](double x) {
    return x != 0 && x < leastNormalOf(type);
  };
  Numbers products;
  for (size_t i = 0; i < weights.scales.size(); ++i)
    products.push_back(weights.magnitudes[i] * std::abs(weights.scales[i]));
  double largest = largestMagnitude(products);
  if (type == ElementType::F16 && std::ranges::any_of(products, losesDigits))
    return false;
  return largest <= largestFiniteOf(type) && !losesDigits(largest);
}

/// The nodes that scale the weights are constant, and so fold. Null if the
/// model would grow too much, or if the weights would leave their type's range.
Value *addScaledWeights(Site &site, Layer &layer, const Numbers &scales) {
  Workspace &workspace = site.workspace;
  const Value &present = layer.match.in(1);
  // All copies together count as one result, so that a weight which many layers
  // share does not multiply.
  int64_t copied = present.hasOneReader() ? 0 : present.rawBytes();
  if (workspace.copiedBytes + copied >
      std::min(workspace.options.maxGrowth, workspace.options.maxTotalGrowth))
    return nullptr;

  ScaledWeights merged = scaledByChannel(layer, scales);
  if (!traceToOriginal(site, merged) || !staysInRange(merged))
    return nullptr;
  Value *weights = merged.original;
  ElementType type = weights->element();
  ElementType wide = sizeOf(type) == 2 ? ElementType::F32 : type;
  Value *factors = addNumbers(site, merged.scales, merged.shape, wide);
  if (!factors)
    return nullptr;

  auto convert = [&](Value *x, ElementType to) {
    return wide == type
               ? x
               : site.add("Cast", {x}, {{"to", int64_t{toDataType(to)}}});
  };
  Value *product = site.add("Mul", {convert(weights, wide), factors});
  Value *scaled = convert(product, type);
  scaled->name = site.node.scope->names->fresh(weights->name + "_merged");
  scaled->isPaidFor = copied > 0 || present.isPaidFor;
  workspace.mergedWeights[scaled] = merged;
  workspace.copiedBytes += copied;
  return scaled;
}

Value *addLayer(Site &site, Layer &layer, Value *weights, Value *bias) {
  const Node &original = layer.match.node;
  std::vector<Value *> inputs = original.inputs;
  inputs[1] = weights;
  if (original.is("MatMul")) {
    Value *product = site.addLike(original, inputs);
    return bias ? site.add("Add", {product, bias}) : product;
  }
  if (bias) {
    inputs.resize(std::max<size_t>(inputs.size(), 3));
    inputs[2] = bias;
  }
  Value *result = site.addLike(original, inputs);
  removeAttribute(site.newest(), "beta");
  return result;
}

Value *merge(Site &site, Layer &layer, const Affine &affine) {
  // A `MatMul` has a bias only as a `Gemm`, or in an `Add` of its own.
  bool gainsBias = !layer.bias && !affine.shifts.empty();
  if (gainsBias && layer.match.node.is("MatMul") && layer.rank != 2)
    return nullptr;
  std::optional<Numbers> numbers = biasOf(layer);
  if (!numbers)
    return nullptr;
  for (size_t i = 0; i < affine.scales.size(); ++i)
    (*numbers)[i] *= affine.scales[i];
  for (size_t i = 0; i < affine.shifts.size(); ++i)
    (*numbers)[i] += affine.shifts[i];

  Value *weights = layer.match.input(1);
  Value *bias = nullptr;
  if (layer.bias || gainsBias) {
    bias = addNumbers(site, *numbers, {layer.channels}, weights->element());
    if (!bias)
      return nullptr;
  }
  if (!affine.scales.empty())
    weights = addScaledWeights(site, layer, affine.scales);
  if (!weights)
    return nullptr;
  Value *result = addLayer(site, layer, weights, bias);
  return layer.transpose ? site.addLike(*layer.transpose, {result}) : result;
}

Value *mergeNormalization(Site &site) {
  std::optional<Layer> layer = transposedLayerBefore(site, 0);
  if (!layer || layer->channelAxis != 1 || !isInference(site))
    return nullptr;
  std::optional<Numbers> gains = byChannel(*layer, *site.input(1), 0);
  std::optional<Numbers> offsets = byChannel(*layer, *site.input(2), 0);
  std::optional<Numbers> means = byChannel(*layer, *site.input(3), 0);
  std::optional<Numbers> variances = byChannel(*layer, *site.input(4), 0);
  if (!gains || !offsets || !means || !variances)
    return nullptr;
  double epsilon = epsilonOf(site);
  Affine affine;
  for (int64_t i = 0; i < layer->channels; ++i) {
    double scale = (*gains)[i] / std::sqrt((*variances)[i] + epsilon);
    affine.scales.push_back(scale);
    affine.shifts.push_back((*offsets)[i] - (*means)[i] * scale);
  }
  return merge(site, *layer, affine);
}

/// What an `Add`, `Sub`, `Mul` or `Div` with these numbers does to its other
/// operand.
std::optional<Affine> affineOf(const Node &node, Numbers numbers,
                               bool areOnRight) {
  if (node.is("Add"))
    return Affine{.shifts = numbers};
  if (node.is("Mul"))
    return Affine{.scales = numbers};
  if (!areOnRight) {
    if (node.is("Div"))
      return std::nullopt;
    return Affine{Numbers(numbers.size(), -1), numbers};
  }
  for (double &number : numbers)
    number = node.is("Div") ? 1 / number : -number;
  return node.is("Div") ? Affine{.scales = numbers} : Affine{.shifts = numbers};
}

Value *mergeArithmetic(Site &site) {
  for (size_t side : {0, 1}) {
    std::optional<Layer> layer = transposedLayerBefore(site, side);
    if (!layer)
      continue;
    int64_t laterAxes = layer->rank - 1 - layer->channelAxis;
    std::optional<Numbers> numbers =
        byChannel(*layer, *site.input(1 - side), laterAxes);
    std::optional<Affine> affine =
        numbers ? affineOf(site.node, *numbers, side == 0) : std::nullopt;
    // The `Add` of a `MatMul`'s bias is in its place already.
    bool isOwnBias =
        site.node.is("Add") && !layer->bias && layer->match.node.is("MatMul");
    if (affine && !isOwnBias)
      return merge(site, *layer, *affine);
  }
  return nullptr;
}

} // namespace

void addMergeRewrites(Rewrites &rewrites) {
  constexpr auto kMayChange = Rewrite::Rounding::MayChange;
  rewrites.insert(rewrites.end(),
                  {{"BatchNormalization(Conv(x, w, b)) -> Conv(x, w', b')",
                    {"BatchNormalization"},
                    mergeNormalization,
                    kMayChange},
                   {"Mul(Conv(x, w, b), c) -> Conv(x, w', b')",
                    {"Add", "Div", "Mul", "Sub"},
                    mergeArithmetic,
                    kMayChange}});
}

} // namespace pleat::onnx
