#include "onnx/optimize/ZeroSigns.h"

#include <cmath>

namespace pleat::onnx {
namespace {

/// These give the same for -0 as for +0.
constexpr std::string_view kSignBlindOps[] = {
    "Abs",     "Cos",     "Cosh",           "Equal",
    "Exp",     "Greater", "GreaterOrEqual", "HardSigmoid",
    "IsInf",   "IsNaN",   "Less",           "LessOrEqual",
    "Log",     "Shape",   "Sigmoid",        "Size",
    "Softmax", "Softplus"};

/// In these, the sign of a zero can change only the signs of zeros.
constexpr std::string_view kSignPassingOps[] = {"Add",
                                                "AveragePool",
                                                "BatchNormalization",
                                                "Clip",
                                                "Concat",
                                                "Conv",
                                                "ConvTranspose",
                                                "Einsum",
                                                "Erf",
                                                "Expand",
                                                "Flatten",
                                                "Gather",
                                                "GatherElements",
                                                "GatherND",
                                                "Gelu",
                                                "Gemm",
                                                "GlobalAveragePool",
                                                "HardSwish",
                                                "Identity",
                                                "InstanceNormalization",
                                                "LayerNormalization",
                                                "LeakyRelu",
                                                "MatMul",
                                                "Max",
                                                "MaxPool",
                                                "Min",
                                                "Mul",
                                                "Neg",
                                                "Pad",
                                                "ReduceMax",
                                                "ReduceMean",
                                                "ReduceMin",
                                                "ReduceSum",
                                                "Relu",
                                                "Reshape",
                                                "Sin",
                                                "Slice",
                                                "Split",
                                                "Sqrt",
                                                "Squeeze",
                                                "Sub",
                                                "Sum",
                                                "Tanh",
                                                "Tile",
                                                "Transpose",
                                                "Unsqueeze",
                                                "Where"};

bool passesSigns(const Match &reader, const Value &value) {
  const Node &node = reader.node;
  // 1 / -0 and -0 to the power of -1 are -inf.
  if (node.is("Div"))
    return reader.input(1) != &value;
  if (node.is("Pow")) {
    std::optional<Scalar> exponent = reader.splat(1);
    return exponent && exponent->toDouble() > 0;
  }
  // As a string, -0 has a minus.
  if (node.is("Cast"))
    return toElementType(reader.output().type).has_value();
  return std::ranges::count(kSignPassingOps, node.opType()) != 0;
}

/// A sum is -0 only if all its terms are.
bool isNeverNegativeZero(const Match &reader, size_t term) {
  Value *value = reader.input(term);
  if (!value || !value->isConstant() || value->denseBytes() > kCheapBytes)
    return false;
  std::optional<Tensor> known =
      reader.workspace.constants.tensorIfKnown(*value);
  if (!known)
    return false;
  for (int64_t i = 0; i < known->count(); ++i)
    if (double x = known->at(i).toDouble(); x == 0 && std::signbit(x))
      return false;
  return true;
}

/// Whether the node's last step is to add a constant that holds no -0.
bool endsWithSignlessSum(Match &reader) {
  const Node &node = reader.node;
  if (node.is("Add"))
    return isNeverNegativeZero(reader, 0) || isNeverNegativeZero(reader, 1);
  if (node.is("Gemm") && reader.floatAttribute("beta").value_or(1) != 1)
    return false;
  bool hasBias = node.is("Conv") || node.is("ConvTranspose") ||
                 node.is("Gemm") || node.is("LayerNormalization");
  return hasBias && node.outputs.size() == 1 && isNeverNegativeZero(reader, 2);
}

bool ignoresSigns(Node *node, const Value &value, Workspace &workspace) {
  if (!node || !isRewritable(*node))
    return false;
  if (std::ranges::count(kSignBlindOps, node->opType()) != 0)
    return true;
  auto isSignless = [&](const Value *output) {
    return workspace.signlessValues.contains(output);
  };
  Match reader(*node, workspace);
  if (std::ranges::all_of(node->presentOutputs(), isSignless))
    return passesSigns(reader, value);
  return endsWithSignlessSum(reader);
}

} // namespace

void findSignlessValues(Scope &scope, Workspace &workspace) {
  // A node's readers come after it, and so have been judged.
  for (size_t i = scope.nodes.size(); i-- > 0;) {
    const Node &node = *scope.nodes[i];
    if (!node.isLive)
      continue;
    for (const Value *output : node.presentOutputs()) {
      auto isBlind = [&](Node *reader) {
        return ignoresSigns(reader, *output, workspace);
      };
      if (!output->isPinned && std::ranges::all_of(output->readers, isBlind))
        workspace.signlessValues.insert(output);
    }
    for (Scope *body : node.bodies)
      findSignlessValues(*body, workspace);
  }
}

} // namespace pleat::onnx
