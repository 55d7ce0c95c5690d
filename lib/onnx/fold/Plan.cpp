#include "onnx/fold/Plan.h"

#include "onnx/file/Bytes.h"
#include "onnx/fold/Analysis.h"
#include "pleat/Growth.h"

namespace pleat::onnx {
namespace {

/// A tensor of this size takes no more room than the node that computes it.
constexpr int64_t kFreeBytes = 64;
/// A larger fill, broadcast or widening cast is not worth spelling out.
constexpr int64_t kMaxExpandedBytes = 4 << 10;

template <bool (*Test)(const Value &)>
bool usedOutputsAll(const Node &node) {
  return std::ranges::all_of(node.outputs, [](const Value *output) {
    return !output || !output->isUsed || Test(*output);
  });
}
bool isConstant(const Value &value) { return value.isConstant(); }
bool willStore(const Value &value) { return value.willStore; }

bool isKeptFill(const Value &value) {
  return value.producer && value.producer->is("ConstantOfShape") &&
         value.denseBytes() > kMaxExpandedBytes;
}

bool expands(const Value &value) {
  const Node &node = *value.producer;
  return (node.is("Expand") || node.is("Cast") || node.is("CastLike")) &&
         !isFill(value) && value.denseBytes() > kMaxExpandedBytes &&
         node.inputs[0]->isConstant() &&
         value.denseBytes() > node.inputs[0]->denseBytes();
}

void forEachNode(Scope &scope, absl::FunctionRef<void(Node &)> visit) {
  for (Node *node : scope.nodes) {
    for (Scope *body : node->bodies)
      forEachNode(*body, visit);
    visit(*node);
  }
}

/// The constants and their uses, as the growth rules see them.
struct Survey {
  void add(Scope &scope, bool isLive) {
    for (Value *value : scope.initializers)
      add(*value);
    for (Node *node : scope.nodes) {
      for (Scope *body : node->bodies)
        add(*body, node->isLive);
      for (Value *output : node->outputs)
        if (output)
          add(*output);
      if (node->isLive)
        feed(*node);
    }
    for (Value *output : scope.outputs)
      if (isLive && output->isConstant())
        facts[positions.at(output)].isReturned = true;
  }

  void add(Value &value) {
    value.willStore = false;
    if (!value.isConstant())
      return;
    Node *node = value.producer;
    bool isFree =
        value.denseBytes() <= kFreeBytes || isFill(value) || isKeptFill(value);
    ConstantFacts constant{.bytes = isFree ? 0 : value.denseBytes(),
                           .isStored = !node || node->is("Constant") ||
                                       node->isLive || isKeptFill(value),
                           .isReturned = value.isPinned};
    if (isKeptFill(value))
      feed(*node);
    if (!constant.isStored) {
      constant.expands = expands(value);
      for (Value *operand : node->operands())
        if (operand && operand->isConstant())
          constant.operands.push_back(positions.at(operand));
    }
    positions[&value] = values.size();
    values.push_back(&value);
    facts.push_back(std::move(constant));
  }

  void feed(const Node &node) {
    for (Value *input : node.inputs)
      if (input && input->isConstant())
        facts[positions.at(input)].feedsRunTimeOp = true;
  }

  std::vector<Value *> values;
  std::vector<ConstantFacts> facts;
  absl::flat_hash_map<const Value *, size_t> positions;
};

void blockDependents(Node &node) {
  if (std::ranges::any_of(node.operands(), [](const Value *operand) {
        return operand && !operand->isConstant();
      }))
    block(node);
}

/// Returns whether all that might fault did not.
bool evaluateRisky(const Survey &survey, Evaluator &evaluator) {
  std::vector<bool> isRisky;
  bool isSound = true;
  for (Value *value : survey.values) {
    bool mayFault = value->isPending && value->producer->mayFault;
    for (size_t operand : survey.facts[isRisky.size()].operands)
      mayFault |= value->isPending && isRisky[operand];
    isRisky.push_back(mayFault);
    if (value->willStore && value->isConstant() &&
        (mayFault || value->denseBytes() <= kMaxExpandedBytes))
      evaluator.force(*value);
    isSound &= value->isConstant();
  }
  return isSound;
}

void shareEqualResults(const Survey &survey) {
  using Key = std::tuple<Scope *, DataType, Ints, std::string_view>;
  absl::flat_hash_map<Key, Value *> firsts;
  for (Value *value : survey.values) {
    if (!value->willStore || !value->tensor || isFill(*value) ||
        !value->canBeShared() || value->denseBytes() < kLeastSharedBytes ||
        value->denseBytes() > kSmallBytes)
      continue;
    Key key{value->scope, value->type, value->tensor->shape,
            Bytes::of(*value->tensor).view};
    if (auto first = firsts.find(key); first != firsts.end())
      value->alias = first->second;
    else if (value->scope->names->isUnique(value->name) && !value->alias)
      firsts[key] = value;
  }
}

void explainIfLeft(const Node &node, Reporter &reporter) {
  if (!node.isLive || node.is("Constant"))
    return;
  if (node.isDisputed)
    return reporter.remark(node, "left unfolded: " + node.whyLeft);
  if (std::ranges::any_of(node.bodies, &Scope::isFrozen))
    reporter.remark(node, "a subgraph is left as it is, since it would fail if "
                          "it ran");
  for (const Value *output : node.outputs) {
    if (!output || !(output->isBlocked || output->isConstant()))
      continue;
    std::string reason = node.whyLeft;
    if (reason.empty() && output->isBlocked)
      reason = "it depends on a node that was left, or on a type that Pleat "
               "does not have";
    else if (reason.empty() && isKeptFill(*output))
      reason = fmt::format("it is a fill, which stands for {} bytes",
                           output->denseBytes());
    if (!reason.empty())
      reporter.remark(node, "left unfolded: " + reason);
  }
}

} // namespace

bool isFill(const Value &value) {
  int64_t since = value.element() == ElementType::BF16 ? 20 : 9;
  return value.tensor && value.tensor->isSplat && value.scope->opset >= since &&
         value.denseBytes() > kMaxExpandedBytes;
}

absl::Status plan(std::span<Scope *const> scopes, Evaluator &evaluator,
                  Reporter &reporter, const FoldOptions &options) {
  Survey survey;
  std::vector<StorageChoice> choices;
  // A node that turns out to fault stays, which changes what must be stored.
  do {
    survey = {};
    for (Scope *scope : scopes) {
      forEachNode(*scope, blockDependents);
      markLive(*scope, usedOutputsAll<isConstant>);
      survey.add(*scope, /*isLive=*/true);
    }
    ONNX_LET(chosen, chooseStorage(survey.facts, options));
    choices = std::move(chosen);
    for (size_t i = 0; i < choices.size(); ++i)
      survey.values[i]->willStore = choices[i].store;
  } while (!evaluateRisky(survey, evaluator));

  for (size_t i = 0; i < choices.size(); ++i)
    if (!choices[i].reason.empty())
      survey.values[i]->producer->whyLeft = choices[i].reason;
  shareEqualResults(survey);
  for (Scope *scope : scopes) {
    markLive(*scope, usedOutputsAll<willStore>);
    if (options.explain)
      forEachNode(*scope, [&](Node &node) { explainIfLeft(node, reporter); });
  }
  return absl::OkStatus();
}

} // namespace pleat::onnx
