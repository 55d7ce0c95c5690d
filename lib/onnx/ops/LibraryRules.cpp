// Shapes from the ONNX library's own inference. It trusts a node to be well
// formed, and crashes if it is not, so it is asked only about the ops listed
// here, and only after the checks here.
#include "onnx/file/Model.h"
#include "onnx/ops/Rules.h"

#include <absl/strings/numbers.h>
#include <onnx/defs/schema.h>

namespace pleat::onnx {
namespace {

class Inference final : public proto::InferenceContext {
public:
  Inference(Call &call, const proto::NodeProto &node)
      : call(call), node(node), inputs(call.node.inputs.size()),
        constants(inputs.size()), outputs(node.output_size()) {
    for (size_t i = 0; i < inputs.size(); ++i)
      if (call.has(i))
        describeInput(i);
  }

  const proto::AttributeProto *
  getAttribute(const std::string &name) const override {
    for (const proto::AttributeProto &attribute : node.attribute())
      if (attribute.name() == name)
        return &attribute;
    return nullptr;
  }
  size_t getNumInputs() const override { return inputs.size(); }
  const proto::TypeProto *getInputType(size_t index) const override {
    return call.has(index) ? &inputs[index] : nullptr;
  }
  const proto::TensorProto *getInputData(size_t index) const override {
    return constants.at(index).has_data_type() ? &constants[index] : nullptr;
  }
  size_t getNumOutputs() const override { return outputs.size(); }
  proto::TypeProto *getOutputType(size_t index) override {
    return &outputs.at(index);
  }
  proto::GraphInferencer *
  getGraphAttributeInferencer(const std::string &) override {
    return nullptr;
  }
  const proto::SparseTensorProto *getInputSparseData(size_t) const override {
    return nullptr;
  }
  const proto::TensorShapeProto *getSymbolicInput(size_t) const override {
    return nullptr;
  }

  void setResults() {
    for (const proto::TypeProto &output : outputs) {
      Value &result = call.result(output.tensor_type().elem_type(), {});
      if (!output.tensor_type().has_shape())
        continue;
      result.shape.emplace();
      for (const auto &dim : output.tensor_type().shape().dim()) {
        Lane lane;
        if (size_t number = 0; absl::SimpleAtoi(dim.dim_param(), &number))
          lane = symbolic[number];
        else if (dim.has_dim_value())
          lane = dim.dim_value();
        result.shape->push_back(call.symbols.orFresh(lane));
      }
    }
  }

private:
  void describeInput(size_t index) {
    auto &type = *inputs[index].mutable_tensor_type();
    type.set_elem_type(call.in(index).type);
    proto::TensorShapeProto &shape = *type.mutable_shape();
    for (const Dim &dim : call.shape(index)) {
      // It takes a remainder by repeated subtraction.
      constexpr int64_t kLargestExtent = 1 << 24;
      if (dim.isKnown() && dim.factor <= kLargestExtent) {
        shape.add_dim()->set_dim_value(dim.factor);
      } else {
        shape.add_dim()->set_dim_param(std::to_string(symbolic.size()));
        symbolic.push_back(dim);
      }
    }
    // The constants that matter are counts, such as the `K` of `TopK`.
    if (productOf(call.shape(index)) != 1)
      return;
    if (const Tensor *count = call.tensor(index)) {
      constants[index].set_data_type(proto::TensorProto::INT64);
      constants[index].add_dims(1);
      constants[index].add_int64_data(count->at(0).toInt64());
    }
  }

  Call &call;
  const proto::NodeProto &node;
  std::vector<proto::TypeProto> inputs;
  std::vector<proto::TensorProto> constants;
  std::vector<proto::TypeProto> outputs;
  Shape symbolic;
};

/// It divides by these, and multiplies them without a thought for overflow.
bool hasSafeNumbers(Call &call) {
  constexpr int64_t kLargest = 1 << 20;
  auto isSafe = [](int64_t value) { return value >= 1 && value <= kLargest; };
  for (const char *name : {"strides", "dilations", "kernel_shape"})
    if (!std::ranges::all_of(call.intsAttribute(name).value_or(Ints()), isSafe))
      return false;
  return isSafe(call.intAttribute("blocksize").value_or(1)) &&
         isSafe(call.intAttribute("group").value_or(1));
}

absl::Status inferAs(Call &call, const proto::NodeProto &node) {
  for (const Value *input : call.node.inputs)
    if (input && (input->type == 0 || !input->shape))
      return absl::OkStatus();
  if (!hasSafeNumbers(call))
    return malformed("a stride, a dilation or a size is out of range");
  // Later versions of these ops add only element types, or attributes that
  // `Verify` refuses.
  const proto::OpSchema *schema = proto::OpSchemaRegistry::Schema(
      node.op_type(), std::clamp<int64_t>(call.opset(), 13, INT32_MAX));
  if (!schema)
    return absl::OkStatus();
  try {
    schema->Verify(node);
    Inference inference(call, node);
    schema->GetTypeAndShapeInferenceFunction()(inference);
    inference.setResults();
  } catch (const std::exception &) { // NOLINT(bugprone-empty-catch)
    // The outputs stay unknown.
  }
  return absl::OkStatus();
}

absl::Status infer(Call &call) { return inferAs(call, *call.node.message); }

bool padsToSame(Call &call) {
  return call.stringAttribute("auto_pad").value_or("").starts_with("SAME");
}

void forgetSpatialExtents(Call &call) {
  for (Value *output : call.node.outputs)
    if (output && output->shape)
      for (size_t axis = 2; axis < output->shape->size(); ++axis)
        (*output->shape)[axis] = call.symbols.fresh();
}

/// Of a scalar, the specification gives no rows and ONNX Runtime gives one.
absl::Status nonZero(Call &call) {
  return call.rank(0) == 0 ? absl::OkStatus() : infer(call);
}

absl::Status convolution(Call &call) {
  const Value &weights = call.in(call.node.is("QLinearConv") ? 3 : 1);
  if (call.rank(0) < 3 ||
      (weights.shape && weights.shape->size() != call.shape(0).size()))
    return malformed("the ranks of its input and its weights are wrong");
  ONNX_CHECK(infer(call));
  // The library's version of this case differs from the runtimes'.
  if (call.node.is("ConvTranspose") && padsToSame(call) &&
      !call.intsAttribute("output_shape"))
    forgetSpatialExtents(call);
  return absl::OkStatus();
}

/// Every pool has the shape of a `MaxPool`, which alone had all the attributes
/// in the library's day.
absl::Status pool(Call &call) {
  proto::NodeProto node = *call.node.message;
  node.set_op_type("MaxPool");
  node.clear_attribute();
  for (const proto::AttributeProto &attribute : call.node.message->attribute())
    if (attribute.name() != "p" && attribute.name() != "count_include_pad")
      *node.add_attribute() = attribute;
  ONNX_CHECK(inferAs(call, node));
  // ONNX Runtime pads as if the window were not dilated.
  if (padsToSame(call) &&
      std::ranges::any_of(call.intsAttribute("dilations").value_or(Ints()),
                          [](int64_t dilation) { return dilation > 1; }))
    forgetSpatialExtents(call);
  if (call.intAttribute("ceil_mode").value_or(0) == 0)
    return absl::OkStatus();

  // No window starts in the trailing padding. Before opset 22 the specification
  // did not say so, and runtimes disagree.
  Ints strides = call.intsAttribute("strides").value_or(Ints());
  Ints pads = call.intsAttribute("pads").value_or(Ints());
  strides.resize(call.rank(0), 1);
  pads.resize(call.rank(0));
  for (Value *output : call.node.outputs)
    for (int64_t axis = 2; output && output->shape && axis < call.rank(0);
         ++axis) {
      Dim &windows = (*output->shape)[axis];
      Lane lastStart = multiply(add(windows, -1), strides[axis - 2]);
      Lane end = add(call.shape(0)[axis], pads[axis - 2]);
      bool isDecided = isKnown(lastStart) && isKnown(end);
      if (!isDecided || lastStart->factor >= end->factor)
        windows = call.symbols.orFresh(
            isDecided && call.opset() >= 22 ? add(windows, -1) : std::nullopt);
    }
  return absl::OkStatus();
}

} // namespace

void addLibraryRules(Rules &rules) {
  auto add = [&](size_t inputs, absl::Status (*apply)(Call &),
                 std::initializer_list<const char *> ops) {
    constexpr size_t kMostInputs = 9;
    for (const char *op : ops)
      rules[op] = {inputs,
                   kMostInputs,
                   0,
                   [=](Call &call) {
                     return inputs == 0 || call.in(0).shape ? apply(call)
                                                            : absl::OkStatus();
                   },
                   /*isKernel=*/false,
                   /*isShapeOnly=*/true};
  };
  add(2, convolution, {"Conv", "ConvInteger", "ConvTranspose"});
  add(8, convolution, {"QLinearConv"});
  add(1, pool, {"AveragePool", "LpPool", "MaxPool"});
  add(1, nonZero, {"NonZero"});
  add(0, infer, {"RandomNormal", "RandomUniform"});
  add(1, infer,
      {"ArgMax",
       "ArgMin",
       "Bernoulli",
       "Compress",
       "DepthToSpace",
       "Det",
       "DynamicQuantizeLinear",
       "EyeLike",
       "GRU",
       "GlobalAveragePool",
       "GlobalLpPool",
       "GlobalMaxPool",
       "GridSample",
       "LSTM",
       "OneHot",
       "RNN",
       "RandomNormalLike",
       "RandomUniformLike",
       "RoiAlign",
       "SpaceToDepth",
       "TopK"});
}

} // namespace pleat::onnx
