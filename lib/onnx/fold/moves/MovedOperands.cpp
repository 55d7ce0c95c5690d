#include "onnx/fold/moves/MovedOperands.h"

#include "onnx/file/Model.h"

namespace pleat::onnx {
namespace {

int64_t intAttributeOf(const Node &node, std::string_view name,
                       int64_t fallback) {
  const proto::AttributeProto *attribute = node.findAttribute(name);
  return attribute ? attribute->i() : fallback;
}

/// For a scale or a zero point. Nothing if its shape does not suit the node.
std::optional<Sharing> scaleSharingOf(const Node &node, const Ints &shape,
                                      const Ints &scale) {
  if (countOf(scale) == 1)
    return Sharing(shape.size(), kWholeAxis);
  absl::StatusOr<int64_t> axis =
      normalizeAxis(intAttributeOf(node, "axis", 1), std::ssize(shape));
  if (!axis.ok())
    return std::nullopt;
  int64_t block = intAttributeOf(node, "block_size", 0);
  Sharing sharing(shape.size(), block > 0 ? 1 : kWholeAxis);
  sharing[*axis] = std::max<int64_t>(block, 1);
  Ints wanted = block > 0 ? operandShapeOf(shape, sharing) : Ints{shape[*axis]};
  return scale == wanted ? std::optional(sharing) : std::nullopt;
}

Sharing broadcastSharingOf(const Ints &shape, Ints operand) {
  operand.insert(operand.begin(), shape.size() - operand.size(), 1);
  Sharing sharing;
  for (size_t axis = 0; axis < shape.size(); ++axis)
    sharing.push_back(operand[axis] == shape[axis] ? 1 : kWholeAxis);
  return sharing;
}

/// Where the elements of an input come from, and how a result shares them.
struct OperandSource {
  Value *value;
  Sharing sharing;
  std::vector<Node *> repeaters;
};

bool isSoleResultOf(const Value &value, std::string_view op) {
  return value.isComputed && value.hasOneReader() && value.producer->is(op) &&
         value.count() > 0;
}

/// Looks through an `Expand`, and through a `Reshape` that makes blocks of one.
std::optional<OperandSource> sourceOfRepeats(const Value &value) {
  Node *reshape = isSoleResultOf(value, "Reshape") ? value.producer : nullptr;
  const Value &expanded = reshape ? *reshape->inputs[0] : value;
  if (!isSoleResultOf(expanded, "Expand"))
    return std::nullopt;
  Ints shape = *expanded.staticShape();
  Value *core = expanded.producer->inputs[0];
  Sharing sharing = broadcastSharingOf(shape, *core->staticShape());
  if (!reshape)
    return OperandSource{core, sharing, {expanded.producer}};
  Move merge{.from = {shape}, .to = *value.staticShape()};
  std::optional<Sharing> blocks = merge.follow(sharing);
  if (!blocks)
    return std::nullopt;
  return OperandSource{core, *blocks, {expanded.producer, reshape}};
}

std::optional<OperandSource> sourceOfInput(const Value &result, size_t input) {
  const Node &node = *result.producer;
  Value *value = node.inputs[input];
  std::optional<Ints> operand = value->staticShape();
  if (!operand)
    return std::nullopt;
  Ints shape = *result.staticShape();
  if (node.is("DequantizeLinear") && input > 0) {
    std::optional<Sharing> sharing = scaleSharingOf(node, shape, *operand);
    return sharing ? std::optional(OperandSource{value, *sharing})
                   : std::nullopt;
  }
  if (!node.is("DequantizeLinear") && operand == shape)
    if (std::optional<OperandSource> source = sourceOfRepeats(*value))
      return source;
  return OperandSource{value, broadcastSharingOf(shape, *operand)};
}

/// Only an operand that was spread over blocks may be so again.
std::optional<OperandForm>
broadcastForm(const Ints &shape, const Sharing &sharing, bool wasSpread) {
  OperandForm form{operandShapeOf(shape, sharing)};
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (form.shape[axis] == 1 || form.shape[axis] == shape[axis])
      continue;
    if (!wasSpread || shape[axis] % sharing[axis] != 0)
      return std::nullopt;
    form.needsSpreading = true;
  }
  return form;
}

/// Scales for each axis never become blocks, which fewer runtimes take.
std::optional<OperandForm> scaleForm(const Ints &shape, const Sharing &sharing,
                                     bool isBlocked) {
  Ints scale = operandShapeOf(shape, sharing);
  if (countOf(scale) == 1)
    return OperandForm();
  // The axis that the attribute names is the only one that differs from this.
  Ints plain = isBlocked ? shape : Ints(shape.size(), 1);
  Ints axes = firstAxes(std::ssize(shape));
  std::erase_if(axes, [&](int64_t axis) { return scale[axis] == plain[axis]; });
  if (axes.size() > 1)
    return std::nullopt;
  if (axes.empty())
    return OperandForm{scale, 0, 1};
  int64_t axis = axes.front();
  if (isBlocked) {
    int64_t block = sharing[axis] == kWholeAxis ? shape[axis] : sharing[axis];
    return OperandForm{scale, axis, block};
  }
  if (scale[axis] != shape[axis])
    return std::nullopt;
  return OperandForm{{scale[axis]}, axis};
}

} // namespace

std::optional<MovedOperand> movedOperandOf(const Pieces &results, size_t input,
                                           const Move &move) {
  MovedOperand operand;
  for (const Value *result : results) {
    std::optional<OperandSource> source = sourceOfInput(*result, input);
    if (!source ||
        (!operand.pieces.empty() && source->sharing != operand.sharing))
      return std::nullopt;
    operand.pieces.push_back(source->value);
    operand.sharing = source->sharing;
    std::ranges::copy(source->repeaters, std::back_inserter(operand.repeaters));
    operand.isWhole &= source->value->staticShape() == result->staticShape();
  }
  std::optional<Sharing> followed = move.follow(operand.sharing);
  if (!followed)
    return std::nullopt;

  const Node &node = *results.front()->producer;
  bool isBlocked = intAttributeOf(node, "block_size", 0) > 0;
  std::optional<OperandForm> form =
      node.is("DequantizeLinear") && input > 0
          ? scaleForm(move.to, *followed, isBlocked)
          : broadcastForm(move.to, *followed, !operand.repeaters.empty());
  if (!form)
    return std::nullopt;
  operand.form = *form;
  operand.isWhole &= form->shape == move.to;
  return operand;
}

} // namespace pleat::onnx
