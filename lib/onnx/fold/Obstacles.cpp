#include "onnx/fold/Obstacles.h"

#include "onnx/file/Model.h"

namespace pleat::onnx {
namespace {

/// Some seconds' worth of `Node::work`.
constexpr int64_t kMaxWork = int64_t{1} << 33;

/// Whether the node dequantizes an operand of an op that a runtime would run on
/// integers. Even a single number has to stay quantized for that.
bool feedsQuantizedOp(const Node &node) {
  auto isDequantizedAtRunTime = [&](const Value *value) {
    const Node *other = value ? value->producer : nullptr;
    return other && other != &node && other->is("DequantizeLinear") &&
           !other->hasConstantOperands();
  };
  auto isQuantizedOp = [&](const Node *reader) {
    return reader && reader->inputs.size() <= 3 &&
           std::ranges::any_of(reader->inputs, isDequantizedAtRunTime);
  };
  return node.is("DequantizeLinear") && node.outputs.size() == 1 &&
         node.outputs.front() &&
         std::ranges::any_of(node.outputs.front()->readers, isQuantizedOp);
}

} // namespace

bool isFoldableShape(const std::optional<Ints> &shape) {
  return shape && countOf(*shape) && std::ssize(*shape) <= kMaxRank;
}

bool keepsWeightPacked(const Node &node, const FoldOptions &options) {
  return node.is("DequantizeLinear") && !options.foldDequantize &&
         !node.inputs.empty() && node.inputs[0] && node.inputs[0]->unpack;
}

bool Analysis::isSplat(const Value &value) {
  std::optional<Tensor> known = constants.tensorIfKnown(value);
  return (value.count() == 1 && !isComplex(value.type)) ||
         (known && known->isSplat);
}

bool Analysis::givesSplats(const Node &node) {
  if (node.is("ConstantOfShape"))
    return true;
  if (node.isHeavy || node.is("Range") || node.is("Concat"))
    return false;
  // The later operands of these are only shapes and bounds.
  std::span<Value *const> data = node.operands();
  if (node.is("Expand") || node.is("Tile") || node.is("Slice") ||
      node.is("Reshape"))
    data = data.first(std::min<size_t>(data.size(), 1));
  return std::ranges::all_of(data, [&](const Value *operand) {
    return !operand || isSplat(*operand);
  });
}

std::string Analysis::obstacleTo(const Node &node, const Rule *rule) {
  if (node.isRandom())
    return "it is random";
  // The folder would leave a weight too, but only once it had been unpacked.
  bool staysQuantized = !options.foldDequantize && feedsQuantizedOp(node);
  if (rule && (keepsWeightPacked(node, options) || staysQuantized))
    return "it dequantizes a stored weight; set fold-dequantize to fold it";

  // A result that is only an intermediate is not held to the growth limits, but
  // it still takes time. Sizes are compared in eighths, so no sum overflows.
  int64_t limit = std::max<int64_t>(options.maxGrowth, 256 << 20) / 8 +
                  graph.model.fileBytes;
  // A splat costs nothing, whatever its shape.
  bool areSplats = givesSplats(node);
  bool isTooLarge = node.work > kMaxWork;
  for (const Value *operand : node.operands())
    isTooLarge |= operand && node.isHeavy && operand->denseBytes() / 8 > limit;
  for (const Value *output : node.outputs) {
    if (!output)
      continue;
    if (output->items)
      return "a sequence cannot be stored as a constant";
    if (!output->translation)
      return kNoTranslation;
    if (!heldTypeOf(output->type))
      return kNoSuchType;
    if (node.sizeDependsOnElements)
      continue;
    isTooLarge |= !isFoldableShape(output->staticShape()) ||
                  (!areSplats && output->denseBytes() / 8 > limit);
  }
  return isTooLarge ? kPastLimits : "";
}

bool Analysis::checkStorable(Node &node) {
  bool isStorable = true;
  for (Value *output : node.presentOutputs())
    isStorable &= !heldTypeOf(output->type) || output->canBeStored();
  if (isStorable)
    return true;
  node.whyLeft = "a Constant node cannot hold its type at this opset";
  for (Value *output : node.presentOutputs()) {
    output->isBlocked |= output->isComputed;
    output->isComputed = false;
  }
  return false;
}

} // namespace pleat::onnx
