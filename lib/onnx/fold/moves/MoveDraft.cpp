#include "onnx/fold/moves/MoveDraft.h"

#include "onnx/file/Model.h"

namespace pleat::onnx {
namespace {

using proto::AttributeProto;

bool isAboutGranularity(const AttributeProto &attribute) {
  return attribute.name() == "axis" || attribute.name() == "block_size";
}

} // namespace

bool areAlike(const Node &a, const Node &b) {
  auto haveOneType = [](const Value *x, const Value *y) {
    return x && y ? x->type == y->type : x == y;
  };
  auto settingsOf = [](const Node &node) {
    std::map<std::string, std::string> settings;
    for (const AttributeProto &attribute : node.message->attribute())
      if (!isAboutGranularity(attribute))
        settings[attribute.name()] = attribute.SerializeAsString();
    return settings;
  };
  return a.opType() == b.opType() && settingsOf(a) == settingsOf(b) &&
         std::ranges::equal(a.inputs, b.inputs, haveOneType);
}

Value &MoveDraft::addValueLike(const Value &source) {
  return addValue(source.name + "_moved");
}

Value *MoveDraft::addStep(const char *opType, std::vector<Value *> inputs,
                          const Ints &shape) {
  Value &output = addValueLike(*inputs.front());
  output.shape.emplace(shape.begin(), shape.end());
  addNode(opType, std::move(inputs), {&output});
  return &output;
}

Value *MoveDraft::addZero(DataType type) {
  return addConstant(Tensor::splat({*toElementType(type), 0}), "zero_point");
}

Value *MoveDraft::addReshape(Value *x, const Ints &shape) {
  if (x->staticShape() == shape)
    return x;
  return addStep("Reshape", {x, addList(shape)}, shape);
}

Value *MoveDraft::addSlice(Value *x, const Move &move) {
  Ints starts, stops, axes, strides;
  for (const Move::Cut &cut : move.cuts) {
    int64_t stop = cut.start + cut.step * cut.count;
    starts.push_back(cut.start);
    stops.push_back(stop < 0 ? INT64_MIN : stop);
    axes.push_back(cut.axis);
    strides.push_back(cut.step);
  }
  std::vector<Value *> inputs = {x, addList(starts), addList(stops),
                                 addList(axes), addList(strides)};
  return addStep("Slice", std::move(inputs), move.to);
}

Value *MoveDraft::addMove(Pieces inputs, const Move &move) {
  for (size_t i = 0; i < inputs.size(); ++i)
    inputs[i] = addReshape(inputs[i], move.from[i]);
  if (move.kind == Move::Kind::Slice)
    return addSlice(inputs.front(), move);
  if (move.kind == Move::Kind::Transpose) {
    Value *moved = addStep("Transpose", inputs, move.to);
    setAttribute(*steps.back().node, "perm", move.order);
    return moved;
  }
  if (move.indices)
    inputs.push_back(move.indices);
  Value *moved = addStep(move.indices ? "Gather" : "Concat", inputs, move.to);
  setAttribute(*steps.back().node, "axis", move.axis);
  return moved;
}

Value *MoveDraft::addSpread(Value *x, const Ints &shape) {
  Ints counts = *x->staticShape();
  Ints core, blocks;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    core.push_back(counts[axis]);
    blocks.push_back(counts[axis]);
    if (counts[axis] == shape[axis])
      continue;
    core.push_back(1);
    blocks.push_back(shape[axis] / counts[axis]);
  }
  Value *expanded =
      addStep("Expand", {addReshape(x, core), addList(blocks)}, blocks);
  return addReshape(expanded, shape);
}

void MoveDraft::addCopy(const Node &original, std::vector<Value *> inputs,
                        Value &output, const OperandForm &scales) {
  Node &node = addNode(original.opType(), std::move(inputs), {&output});
  inheritDescription(node, original);
  for (const AttributeProto &attribute : original.message->attribute())
    if (!isAboutGranularity(attribute))
      *node.message->add_attribute() = attribute;
  if (scales.axis)
    setAttribute(node, "axis", *scales.axis);
  if (scales.blockSize)
    setAttribute(node, "block_size", *scales.blockSize);
}

} // namespace pleat::onnx
