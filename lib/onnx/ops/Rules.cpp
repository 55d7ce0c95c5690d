#include "onnx/ops/Rules.h"

namespace pleat::onnx {
namespace {

/// These only move elements, so any type of a fixed width will do.
constexpr const char *kMovingOps[] = {
    "Compress",     "Concat",         "ConcatFromSequence",
    "DepthToSpace", "Expand",         "Flatten",
    "Gather",       "GatherElements", "GatherND",
    "Identity",     "OneHot",         "Pad",
    "Reshape",      "Scatter",        "ScatterElements",
    "ScatterND",    "SequenceAt",     "Slice",
    "SpaceToDepth", "Split",          "Squeeze",
    "Tile",         "Transpose",      "Trilu",
    "Unsqueeze",    "Where"};

/// The other ops that ONNX defines on small types.
constexpr const char *kSmallTypeOps[] = {
    "BitCast", "Cast",  "CastLike", "ConstantOfShape", "DequantizeLinear",
    "Dropout", "IsInf", "IsNaN",    "QuantizeLinear"};

/// Whether the rule, which has been applied, can compute the node's results.
bool takesTypesOf(const Rule &rule, const Node &node) {
  auto any = [](std::span<Value *const> values, bool (*test)(DataType)) {
    return std::ranges::any_of(
        values, [&](const Value *value) { return value && test(value->type); });
  };
  bool readsComplex = any(node.operands(), isComplex);
  bool givesComplex = any(node.outputs, isComplex);
  if (readsComplex || givesComplex)
    return rule.takes == Rule::Takes::Complex && readsComplex == givesComplex;
  return rule.takes != Rule::Takes::Ordinary ||
         !(any(node.operands(), isSmallType) || any(node.outputs, isSmallType));
}

} // namespace

Rules allRules() {
  Rules rules;
  for (auto add :
       {addElementwiseRules,   addActivationRules,  addCastRules,
        addQuantizationRules,  addSourceRules,      addReshapeRules,
        addLayoutRules,        addIndexingRules,    addPaddingRules,
        addReductionRules,     addSelectionRules,   addProductRules,
        addEinsumRules,        addConvolutionRules, addPoolRules,
        addNormalizationRules, addResizeRules,      addSequenceRules,
        addShapeRules,         addLayerShapeRules,  addMicrosoftShapeRules})
    add(rules);
  for (const char *op : kSmallTypeOps)
    rules.at(op).takes = Rule::Takes::Small;
  for (const char *op : kMovingOps)
    rules.at(op).takes = Rule::Takes::Complex;
  return rules;
}

void addHeavyRule(Rules &rules, std::initializer_list<const char *> ops,
                  Rule rule) {
  rule.isHeavy = true;
  for (const char *op : ops)
    rules[op] = rule;
}

void addShapeRule(Rules &rules, std::initializer_list<const char *> ops,
                  Rule rule) {
  rule.isShapeOnly = true;
  for (const char *op : ops)
    rules[op] = rule;
}

const Rule *ruleFor(const Rules &rules, const Node &node) {
  auto rule = rules.find(qualifiedOpOf(*node.message));
  bool lacksOpset = node.isStandard() && node.scope->opset == 0;
  return rule == rules.end() || lacksOpset ? nullptr : &rule->second;
}

absl::Status applyRule(Call &call, const Rule &rule) {
  Node &node = call.node;
  node.isHeavy = rule.isHeavy;
  size_t count = node.inputs.size();
  bool isVariadic = rule.mostInputs == Rule::kVariadic;
  size_t required =
      isVariadic ? std::max(rule.leastInputs, count) : rule.leastInputs;
  for (size_t i = 0; i < required; ++i)
    if (!call.has(i))
      return malformed("its input {} is missing", i);
  if (count > rule.mostInputs)
    return malformed("it has {} inputs, and takes {}", count, rule.mostInputs);
  if (node.outputs.empty() || (!node.outputs.front() && !rule.isShapeOnly))
    return unsupported("it has no first output");
  for (size_t i = 0; i < std::min(count, rule.rankedInputs); ++i)
    if (!call.in(i).shape) {
      call.result(rule.changesType ? 0 : call.in(0).type, std::nullopt);
      return absl::OkStatus();
    }
  ONNX_CHECK(rule.apply(call));
  auto hasTranslation = [](const Value *output) {
    return output && output->translation;
  };
  if (std::ranges::any_of(node.outputs, hasTranslation) &&
      !takesTypesOf(rule, node)) {
    call.leave(kLacksType);
    call.importsAnyway = false;
  }
  if (!node.whyLeft.empty() && !call.importsAnyway)
    for (Value *output : node.presentOutputs())
      output->translation = nullptr;
  return call.finish();
}

} // namespace pleat::onnx
