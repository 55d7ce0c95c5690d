#include "onnx/fold/Analysis.h"

#include "onnx/file/Model.h"
#include "onnx/fold/FaultyBodies.h"
#include "onnx/fold/Scans.h"
#include "pleat/Limits.h"

namespace pleat::onnx {
namespace {

/// Functions that call each other are not followed further.
constexpr int kMaxCallDepth = 32;

bool isSmall(const Value &value) { return value.denseBytes() <= kSmallBytes; }

bool isSplat(const Value &value) {
  return value.tensor && (value.tensor->isSplat || value.tensor->count() == 1);
}

/// Then the result costs nothing, whatever its shape.
bool givesSplat(const Node &node, bool isKernel) {
  if (isKernel || node.is("Range") || node.is("Concat"))
    return false;
  std::span<Value *const> data = node.operands();
  if (node.is("Expand") || node.is("Tile") || node.is("Slice"))
    data = data.first(std::min<size_t>(data.size(), 1));
  return std::ranges::all_of(
      data, [](const Value *operand) { return !operand || isSplat(*operand); });
}

/// Pleat may refuse to hold a huge intermediate, and only trying tells. An op
/// that needs all of one is a kernel, or has a smaller result.
bool mayNeedTooMuchMemory(const Value &output, bool isKernel) {
  return std::ranges::any_of(
      output.producer->operands(), [&](const Value *operand) {
        if (!operand || (operand->tensor && !operand->tensor->isSplat))
          return false;
        int64_t needed = operand->count();
        return needed > kMaxIntermediateElements &&
               (isKernel || needed > output.count());
      });
}

/// Likewise for a long chain of pending nodes, which become one fused sweep.
bool mayNeedTooMuchWork(Value &output) {
  // No recipe builds more than this for each of its operands.
  constexpr int64_t kOpsPerOperand = 32;
  output.pendingElements = std::max<int64_t>(output.count(), 1);
  for (const Value *operand : output.producer->operands()) {
    output.pendingOps += kOpsPerOperand;
    if (operand && operand->isPending) {
      output.pendingOps += operand->pendingOps;
      output.pendingElements =
          std::max(output.pendingElements, operand->pendingElements);
    }
    output.pendingOps = std::min(output.pendingOps, kMaxSweepWork);
  }
  return output.pendingOps >= kMaxSweepWork / output.pendingElements;
}

Tensor tensorOfLanes(const Value &value, const Ints &elements) {
  std::string bytes;
  for (const int64_t &element : elements)
    bytes.append(reinterpret_cast<const char *>(&element),
                 sizeOf(value.element()));
  Bytes owned = Bytes::of(std::move(bytes));
  return {value.element(), *value.staticShape(),
          std::to_address(owned.view.begin()), owned.owner};
}

bool isFoldableShape(const std::optional<Ints> &shape) {
  return shape && countOf(*shape) && std::ssize(*shape) <= kMaxRank;
}

bool readsCallersAttribute(const Node &node) {
  return std::ranges::any_of(node.message->attribute(), [](const auto &entry) {
    return !entry.ref_attr_name().empty();
  });
}

void forget(Value &value) {
  static_cast<ValueType &>(value) = {};
  value.tensor.reset();
  value.lanes.reset();
  value.items.reset();
  value.recipe = nullptr;
}

void copyFacts(const Value &from, Value &to) {
  static_cast<ValueType &>(to) = from;
  to.tensor = from.tensor;
  to.lanes = from.lanes;
  to.items = from.items;
}

/// The first assumption that the node's inputs, or its subgraphs' results, rest
/// on.
std::string assumptionBehind(const Node &node) {
  // `CastLike` takes only the type of its second input.
  for (const Value *input :
       node.is("CastLike") ? node.operands() : std::span(node.inputs))
    if (input && !input->assumption.empty())
      return input->assumption;
  for (const Scope *body : node.bodies)
    for (const Value *output : body->outputs)
      if (!output->assumption.empty())
        return output->assumption;
  return "";
}

} // namespace

Analysis::Analysis(Graph &graph, Evaluator &evaluator, Reporter &reporter,
                   const FoldOptions &options, const ShapeOptions &shapes,
                   const Host &host)
    : graph(graph), evaluator(evaluator), reporter(reporter), options(options),
      shapes(shapes), host(host) {
  for (auto add :
       {addElementwiseRules, addActivationRules, addConversionRules,
        addSourceRules, addReshapeRules, addLayoutRules, addKernelRules,
        addShapeRules, addLayerShapeRules, addWindowShapeRules})
    add(rules);
}

absl::StatusOr<std::vector<Scope *>> Analysis::run() {
  proto::ModelProto &model = *graph.model.message;
  ONNX_CHECK(declarations.giveShapes(*model.mutable_graph(), shapes.inputs));
  ONNX_LET(main, graph.addMain());
  std::vector<Scope *> scopes = {main};
  for (proto::FunctionProto &function : *model.mutable_functions()) {
    ONNX_LET(scope, graph.addFunction(function));
    scopes.push_back(scope);
  }
  for (Scope *scope : scopes) {
    markLive(*scope, [](const Node &) { return false; });
    walk(*scope);
  }
  // A function that would fail is left as it is, like a subgraph.
  std::erase_if(scopes, [&](const Scope *scope) {
    return scope->function && wouldFail(*scope);
  });
  return scopes;
}

const Rule *Analysis::ruleFor(const Node &node) const {
  auto rule = rules.find(node.opType());
  return rule != rules.end() && node.isStandard() && node.scope->opset > 0
             ? &rule->second
             : nullptr;
}

void Analysis::describeArguments(Scope &scope) {
  const proto::ModelProto &model = *graph.model.message;
  absl::flat_hash_set<Value *> overridable;
  for (Value *input : scope.inputs) {
    declarations.takeType(*input);
    if (scope.isMain()) {
      // A runtime checks the model's inputs against their declarations.
      declarations.takeShape(*input);
      input->isRevealed = shapes.inputs.contains(input->name);
    } else if (!scope.owner) {
      // Folding may have revealed something of a function's arguments.
      input->isRevealed = true;
    } else if (believesDeclarations(*scope.owner) && !scope.owner->is("Loop")) {
      // What a loop carries may change its shape, whatever was traced.
      declarations.assumeShape(*input);
    }
    // Before IR version 4, every initializer had to be listed as an input.
    if (model.ir_version() >= 4 || scope.owner)
      overridable.insert(input);
  }
  for (Value *value : scope.initializers) {
    if (overridable.contains(value))
      continue;
    if (const proto::TensorProto *source = value->source) {
      value->type = source->data_type();
      value->shape.emplace(source->dims().begin(), source->dims().end());
      if (model.training_info().empty() || scope.owner) {
        value->tensor = graph.model.load(*source);
        value->isBlocked = !value->tensor;
      }
    }
    declarations.takeType(*value);
  }
}

void Analysis::walk(Scope &scope) {
  if (scope.owner && scope.owner->is("Scan"))
    describeScanArguments(scope);
  describeArguments(scope);
  std::vector<Node *> ahead(scope.nodes.rbegin(), scope.nodes.rend());
  scope.nodes.clear();
  while (!ahead.empty()) {
    Node &node = *ahead.back();
    ahead.pop_back();
    if (!node.isLive)
      continue;
    for (Value *&input : node.inputs)
      input = input ? input->resolved() : nullptr;
    if (Scope *branch = takenBranch(node)) {
      std::vector<Node *> nodes = inlineBranch(node, *branch);
      ahead.insert(ahead.end(), nodes.rbegin(), nodes.rend());
      continue;
    }
    scope.nodes.push_back(&node);
    visit(node);
    if (scope.isMain())
      host.progress("folding", std::ssize(scope.nodes),
                    std::ssize(scope.nodes) + std::ssize(ahead));
  }
}

absl::Status Analysis::applyRule(Node &node, const Rule &rule) {
  auto force = [&](Value &value) { evaluator.force(value); };
  Call call(node, graph.model, symbols, force, shapes.isTrusting);
  size_t count = node.inputs.size();
  size_t required = std::max(rule.leastInputs,
                             rule.mostInputs == Rule::kVariadic ? count : 0);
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
  return call.finish();
}

bool Analysis::believesDeclarations(const Node &node) const {
  return shapes.isTrusting || (!node.isStandard() && !functions.has(node));
}

bool Analysis::wouldFail(const Scope &scope) {
  bool isFaulty = std::ranges::any_of(scope.nodes, &Node::isFaulty);
  const proto::FunctionProto *function = scope.outermost().function;
  if (!function)
    return isFaulty;
  // The calls are followed first, each in a copy of the function.
  std::pair place(function->name(), scope.position);
  if (isFaulty)
    faultyInCalls.insert(place);
  return isFaulty || (callDepth == 0 && faultyInCalls.contains(place));
}

void Analysis::finishOutputs(Node &node) {
  auto anyInput = [&](auto test) {
    return std::ranges::any_of(
        node.inputs, [&](const Value *input) { return input && test(*input); });
  };
  bool hasRunTimeInput =
      anyInput([](const Value &input) { return !input.isConstant(); });
  bool reveals = node.standsForIf || node.isInlined || !node.bodies.empty() ||
                 functions.has(node) ||
                 anyInput([](const Value &input) { return input.isRevealed; });
  std::string assumption = assumptionBehind(node);
  for (Value *output : node.outputs) {
    if (!output)
      continue;
    if (output->assumption.empty())
      output->assumption = assumption;
    if (options.explain && callDepth == 0 && hasRunTimeInput &&
        output->isConstant() && !output->assumption.empty())
      reporter.remark(node, "folded, assuming that " + output->assumption);
    output->isRevealed =
        reveals || (output->isConstant() && !node.is("Constant"));
    declarations.takeType(*output);
    if (believesDeclarations(node))
      declarations.assumeShape(*output);
  }
}

void Analysis::visit(Node &node) {
  for (Scope *body : node.bodies) {
    walk(*body);
    if (wouldFail(*body))
      freeze(graph, *body);
  }

  Scope *callee = callDepth < kMaxCallDepth && !readsCallersAttribute(node)
                      ? functions.instantiate(node)
                      : nullptr;
  const Rule *rule = callee ? nullptr : ruleFor(node);
  if (readsCallersAttribute(node)) {
    node.whyLeft = "it reads an attribute of its function";
  } else if (callee) {
    visitCall(node, *callee);
  } else if (node.is("If")) {
    mergeBranches(node);
  } else if (node.is("Scan")) {
    describeScanResults(node);
  } else if (absl::Status status =
                 rule ? applyRule(node, *rule) : absl::OkStatus();
             !status.ok()) {
    for (Value *output : node.outputs)
      if (output)
        forget(*output);
    // The forms of the ops before opset 7 are not known.
    if (absl::IsUnimplemented(status) || node.scope->opset < 7)
      node.whyLeft = textOf(status);
    else
      reporter.leaveFaulty(node, textOf(status));
  }
  evaluateOutputs(node, rule && rule->isKernel);
  finishOutputs(node);

  // Exporters name a shared weight again with an `Identity`.
  if (rule && node.is("Identity") && node.whyLeft.empty() &&
      node.outputs[0]->canBeShared() && node.inputs[0]->isConstant() &&
      node.inputs[0]->denseBytes() >= kLeastSharedBytes &&
      node.scope->names->isUnique(node.inputs[0]->name))
    node.outputs[0]->alias = node.inputs[0];
}

std::string Analysis::obstacleTo(const Node &node, bool isKernel) const {
  if (node.isStandard() && (node.opType().starts_with("Random") ||
                            node.is("Bernoulli") || node.is("Multinomial")))
    return "it is random";
  if (node.is("DequantizeLinear") && ruleFor(node) && !options.foldDequantize &&
      !isSplat(*node.inputs[0]))
    return "it dequantizes a stored weight; set fold-dequantize to fold it";

  // A result that is only an intermediate is not held to the growth limits, but
  // it still takes time. Sizes are compared in eighths, so no sum overflows.
  int64_t limit = std::max<int64_t>(options.maxGrowth, 256 << 20) / 8 +
                  graph.model.fileBytes;
  bool areSplats = givesSplat(node, isKernel);
  bool isTooLarge = false;
  for (const Value *operand : node.operands())
    isTooLarge |= operand && isKernel && operand->denseBytes() / 8 > limit;
  for (const Value *output : node.outputs) {
    if (!output)
      continue;
    if (!output->recipe)
      return "Pleat does not evaluate this op";
    if (!toElementType(output->type))
      return "Pleat does not have its element type";
    isTooLarge |= !isFoldableShape(output->staticShape()) ||
                  (!areSplats && output->denseBytes() / 8 > limit);
  }
  return isTooLarge ? kPastLimits : "";
}

void Analysis::evaluateOutputs(Node &node, bool isKernel) {
  bool isDone = true;
  for (Value *output : node.outputs) {
    if (!output)
      continue;
    if (!node.is("Constant") && toElementType(output->type) &&
        !output->canBeStored()) {
      node.whyLeft = "a Constant node cannot hold its type at this opset";
      output->isBlocked = output->lanes && toInts(*output->lanes);
      output->tensor.reset();
    } else if (std::optional<Ints> elements =
                   output->lanes ? toInts(*output->lanes) : std::nullopt) {
      output->setTensor(tensorOfLanes(*output, *elements));
    }
    if (output->tensor && !isFoldableShape(output->tensor->shape))
      output->tensor.reset();
    isDone &= output->tensor.has_value();
  }
  // `Shape` reads no operand, but it needs every extent.
  if (isDone || node.operandLimit == 0 || !node.bodies.empty())
    return;

  bool areConstant = true, areSmall = true;
  for (Value *operand : node.operands()) {
    if (!operand)
      continue;
    if (!operand->isConstant() && !operand->isBlocked)
      return;
    areConstant &= operand->isConstant();
    areSmall &= operand->tensor && isSmall(*operand);
  }

  if (areConstant && node.whyLeft.empty())
    node.whyLeft = obstacleTo(node, isKernel);
  bool isLeft = !areConstant || !node.whyLeft.empty();
  for (Value *output : node.outputs)
    if (output && !output->tensor)
      (isLeft ? output->isBlocked : output->isPending) = true;
  if (!isLeft)
    evaluator.settleDoubts(node);

  for (Value *output : node.outputs) {
    if (!output || !output->isPending)
      continue;
    node.mayFault |= mayNeedTooMuchMemory(*output, isKernel);
    node.mayFault |= mayNeedTooMuchWork(*output);
    bool isFill = givesSplat(node, isKernel);
    if (isFill || (areSmall && isSmall(*output)))
      evaluator.force(*output);
    else
      evaluator.check(*output);
    // A weight whose elements happen to be equal stays a tensor.
    if (!isFill && output->tensor && output->tensor->isSplat)
      output->tensor = output->tensor->dense().value_or(*output->tensor);
  }
}

void Analysis::visitCall(Node &node, Scope &callee) {
  for (size_t i = 0; i < callee.inputs.size(); ++i) {
    Value *argument = i < node.inputs.size() ? node.inputs[i] : nullptr;
    if (argument && argument->isConstant() && isSmall(*argument))
      evaluator.force(*argument);
    if (argument) {
      copyFacts(*argument, *callee.inputs[i]);
      continue;
    }
    // An argument that is left out is left out wherever it is passed on.
    for (Node *inner : callee.nodes)
      std::ranges::replace(inner->inputs, callee.inputs[i], nullptr);
  }
  markLive(callee, [](const Node &) { return false; });
  ++callDepth;
  walk(callee);
  node.isFaulty = wouldFail(callee);
  --callDepth;
  for (size_t i = 0; i < std::min(node.outputs.size(), callee.outputs.size());
       ++i) {
    Value &result = *callee.outputs[i];
    if (!node.outputs[i])
      continue;
    if (result.isConstant() && isSmall(result))
      evaluator.force(result);
    copyFacts(result, *node.outputs[i]);
  }
}

} // namespace pleat::onnx
