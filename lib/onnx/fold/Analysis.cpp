#include "onnx/fold/Analysis.h"

#include "onnx/file/Model.h"
#include "onnx/file/Packing.h"
#include "onnx/fold/FaultyBodies.h"
#include "onnx/fold/Obstacles.h"
#include "onnx/fold/Scans.h"
#include "pleat/Interrupt.h"

namespace pleat::onnx {
namespace {

/// Functions that call each other are not followed further.
constexpr int kMaxCallDepth = 32;

bool isCheap(const Value &value) { return value.denseBytes() <= kCheapBytes; }

void forget(Value &value) {
  static_cast<ValueType &>(value) = {};
  value.tensor.reset();
  value.items.reset();
  value.translation = nullptr;
}

void loadInitializer(Value &value, const Model &model) {
  const proto::TensorProto &source = *value.source;
  if (!Model::canLoad(source))
    value.isBlocked = true;
  else if (isPacked(value.type) && !isCheap(value))
    value.unpack = [&] { return *model.load(source); };
  else
    value.tensor = model.load(source);
}

/// A body gives its condition, and then one value for each result of its loop.
void takeTypesFromBody(Node &loop) {
  if (loop.bodies.size() != 1 ||
      loop.bodies.front()->outputs.size() != loop.outputs.size() + 1)
    return;
  for (size_t i = 0; i < loop.outputs.size(); ++i)
    if (Value *output = loop.outputs[i]; output && output->type == 0)
      output->type = loop.bodies.front()->outputs[i + 1]->type;
}

void noteSourceBytes(const Node &node, Value &output) {
  if (!output.isComputed || output.rawBytes() <= kMaxExpandedBytes)
    return;
  int64_t bytes = 0;
  for (const Value *operand : node.operands())
    if (operand && operand->isConstant())
      bytes = std::min(bytes + operand->presentBytes(), output.rawBytes());
  if (bytes < output.rawBytes())
    output.sourceBytes = bytes;
}

void copyType(const Value &from, Value &to) {
  static_cast<ValueType &>(to) = from;
  to.items = from.items;
}

/// Exporters name a shared weight again with an `Identity`. Its readers get the
/// weight itself, so that it is not stored twice.
void shareRenamedWeight(Node &identity) {
  Value &weight = *identity.inputs[0];
  Value &renamed = *identity.outputs[0];
  bool isLarge =
      weight.isConstant() && weight.denseBytes() >= kLeastSharedBytes;
  if (!isLarge || !renamed.canBeShared() ||
      !identity.scope->names->isUnique(weight.name))
    return;
  if (!renamed.isReturned())
    removeReads(identity);
  renamed.redirectTo(weight);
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

Analysis::Analysis(Graph &graph, Constants &constants, Reporter &reporter,
                   const FoldOptions &options, const ShapeOptions &shapes,
                   const Host &host)
    : graph(graph), constants(constants), reporter(reporter), options(options),
      shapes(shapes), host(host),
      loops(graph.model, rules, functions, symbols,
            [this](const Node &node, const Rule &rule) {
              return obstacleTo(node, &rule);
            }) {}

absl::StatusOr<std::vector<Scope *>> Analysis::run(WalkListener *given) {
  listener = given;
  proto::ModelProto &model = *graph.model.message;
  ONNX_CHECK(declarations.giveShapes(*model.mutable_graph(), shapes.inputs));
  ONNX_LET(main, graph.addMain());
  std::vector<Scope *> scopes = {main};
  for (proto::FunctionProto &function : *model.mutable_functions()) {
    ONNX_LET(scope, graph.addFunction(function));
    scopes.push_back(scope);
  }
  for (Scope *scope : scopes) {
    markLive(*scope);
    addReads(*scope);
    walk(*scope);
  }
  ONNX_CHECK(checkInterrupt());
  // A function that would fail is left as it is, like a subgraph.
  std::erase_if(scopes, [&](const Scope *scope) {
    return scope->function && wouldFail(*scope);
  });
  return scopes;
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
    if (!listsInitializersAsInputs(model) || scope.owner)
      overridable.insert(input);
  }
  for (Value *value : scope.initializers) {
    if (overridable.contains(value))
      continue;
    if (const proto::TensorProto *source = value->source) {
      value->type = source->data_type();
      value->shape.emplace(source->dims().begin(), source->dims().end());
      if (model.training_info().empty() || scope.owner)
        loadInitializer(*value, graph.model);
    }
    declarations.takeType(*value);
  }
}

void Analysis::walk(Scope &scope) {
  if (scope.owner && scope.owner->is("Scan"))
    describeScanArguments(scope);
  describeArguments(scope);
  // The copy of a function that a call gets is never written.
  WalkListener *told = callDepth == 0 ? listener : nullptr;
  if (told)
    told->enter(scope);
  std::vector<Node *> ahead(scope.nodes.rbegin(), scope.nodes.rend());
  scope.nodes.clear();
  while (!ahead.empty() && !isInterrupted()) {
    Node &node = *ahead.back();
    ahead.pop_back();
    if (!node.isLive || node.isVisited)
      continue;
    node.resolveInputs();
    if (std::optional<std::vector<Node *>> nodes = replacementFor(node)) {
      ahead.insert(ahead.end(), nodes->rbegin(), nodes->rend());
      continue;
    }
    place(node);
    if (told)
      told->notePlaced(node);
    if (scope.isMain())
      host.progress("folding", std::ssize(scope.nodes),
                    std::ssize(scope.nodes) + std::ssize(ahead));
  }
}

std::optional<std::vector<Node *>> Analysis::replacementFor(Node &node) {
  if (Scope *branch = takenBranch(node))
    return inlineBranch(node, *branch);
  std::vector<Node *> nodes = moveNarrowWeight(node);
  return nodes.empty() ? std::nullopt : std::optional(nodes);
}

void Analysis::place(Node &node) {
  node.isVisited = true;
  node.scope->nodes.push_back(&node);
  visit(node);
}

void Analysis::applyRuleTo(Node &node, const Rule &rule) {
  Call call(node, graph.model, symbols, constants, shapes.isTrusting);
  absl::Status status = applyRule(call, rule);
  node.isUnderstood = status.ok() && !node.callsFunction;
  if (status.ok())
    return;
  for (Value *output : node.presentOutputs())
    forget(*output);
  // Pleat does not know every form of the ops of another domain, or of those
  // before opset 7.
  if (isUnsupported(status) || !node.isStandard() || node.scope->opset < 7)
    node.whyLeft = textOf(status);
  else
    reporter.leaveFaulty(node, textOf(status));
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
  bool reveals = node.onlyRenames || node.isInlined || !node.bodies.empty() ||
                 node.callsFunction ||
                 anyInput([](const Value &input) { return input.isRevealed; });
  std::string assumption = assumptionBehind(node);
  for (Value *output : node.outputs) {
    if (!output)
      continue;
    if (output->assumption.empty())
      output->assumption = assumption;
    bool isFoldedOnTrust =
        hasRunTimeInput && output->isConstant() && !output->assumption.empty();
    if (options.explain && callDepth == 0 && isFoldedOnTrust)
      reporter.remark(node, "folded, assuming that " + output->assumption);
    output->isRevealed =
        reveals || (output->isConstant() && !node.is("Constant"));
    noteSourceBytes(node, *output);
    declarations.takeType(*output);
    bool isProved = node.isUnderstood && output->shape && !shapes.isTrusting;
    if (believesDeclarations(node) && !isProved)
      declarations.assumeShape(*output);
  }
}

void Analysis::visit(Node &node) {
  // This reads the body as it was written, so it comes before the walk.
  if (node.is("Loop") || node.is("Scan"))
    tryLoop(node);
  for (Scope *body : node.bodies) {
    walk(*body);
    if (wouldFail(*body))
      freeze(graph, *body);
  }

  node.callsFunction = functions.has(node);
  Scope *callee = callDepth < kMaxCallDepth && !node.readsCallersAttribute()
                      ? functions.instantiate(node)
                      : nullptr;
  const Rule *rule = callee ? nullptr : ruleFor(node);
  if (node.readsCallersAttribute()) {
    node.whyLeft = kReadsCallersAttribute;
  } else if (callee) {
    visitCall(node, *callee);
  } else if (node.is("If")) {
    mergeBranches(node);
  } else if (node.is("Scan") &&
             std::ranges::none_of(node.presentOutputs(), &Value::isComputed)) {
    describeScanResults(node);
  } else if (node.is("Loop")) {
    takeTypesFromBody(node);
  } else if (rule) {
    applyRuleTo(node, *rule);
  }
  if (!callee && node.bodies.empty())
    addToFolder(node, rule);
  finishOutputs(node);

  if (rule && node.is("Identity") && node.whyLeft.empty())
    shareRenamedWeight(node);
}

/// For a node that reads a shape, or a tensor such as a shape that is known in
/// part. Some of its results may be constant even so.
void Analysis::followElements(Node &node) {
  auto isFewIntegers = [](const Value *value) {
    std::optional<Ints> shape = value->staticShape();
    return isOrdinaryType(value->type) && !isFloat(value->element()) && shape &&
           countOf(*shape) && countOf(*shape) <= kMaxSymbolicElements;
  };
  bool knowsAny = node.readsNoElements();
  for (Value *operand : node.operands()) {
    if (operand && (!isFewIntegers(operand) || operand->isBlocked))
      return;
    knowsAny |= operand && (operand->isConstant() || operand->handle);
  }
  std::vector<Value *> outputs = node.presentOutputs();
  for (const Value *output : outputs)
    if (!output->translation || !isFewIntegers(output))
      return;
  if (!knowsAny || !node.whyLeft.empty() || !node.doubts.empty())
    return;

  constants.addNode(node);
  checkStorable(node);
  for (Value *output : outputs) {
    MaybeDims elements =
        constants.symbolicElementsOf(*output).value_or(MaybeDims());
    bool holdsExtent = std::ranges::any_of(
        elements, [](const MaybeDim &dim) { return dim && !dim->isKnown(); });
    if (holdsExtent && output->element() == ElementType::I32)
      output->assumption =
          fmt::format("{} in {}", kExtentsFitInt32, node.describe());
  }
}

void Analysis::addToFolder(Node &node, const Rule *rule) {
  std::vector<Value *> outputs = node.presentOutputs();
  for (Value *output : outputs)
    if (output->tensor && !isFoldableShape(output->tensor->shape))
      output->tensor.reset();
  if (std::ranges::all_of(outputs, &Value::isConstant))
    return;
  bool wouldBeConstant = !node.readsNoElements();
  for (Value *operand : node.operands()) {
    if (operand)
      constants.refresh(*operand);
    wouldBeConstant &= !operand || operand->isConstant() || operand->isBlocked;
  }
  if (!wouldBeConstant) {
    if (rule && !node.isHeavy)
      followElements(node);
    return;
  }

  if (node.hasConstantOperands() && node.whyLeft.empty() && checkStorable(node))
    node.whyLeft = obstacleTo(node, rule);
  if (!node.hasConstantOperands() || !node.whyLeft.empty())
    return block(node);
  constants.addNode(node);
  evaluateIfCheap(node);
}

void Analysis::block(Node &node) {
  auto followsDequantization = [&](const Value *operand) {
    return operand && operand->isBlocked && operand->handle &&
           constants.folder.isDequantized(*operand->handle);
  };
  if (keepsWeightPacked(node, options) ||
      std::ranges::any_of(node.operands(), followsDequantization))
    constants.addLeftDequantization(node);
  for (Value *output : node.presentOutputs())
    output->isBlocked = true;
}

void Analysis::evaluateIfCheap(Node &node) {
  bool readsLittle =
      std::ranges::all_of(node.operands(), [&](const Value *operand) {
        return !operand ||
               (isCheap(*operand) && constants.tensorIfKnown(*operand));
      });
  // Once a value is evaluated, the folder no longer sees how it repeats. Only
  // outside the main graph is it worth that to find a fault early, and not for
  // the ops that do nothing but repeat.
  bool keepsRepeats =
      node.scope->isMain() || node.is("Expand") || node.is("Tile");
  int64_t limit = keepsRepeats ? kMaxExpandedBytes : kCheapBytes;
  for (Value *output : node.presentOutputs())
    if (readsLittle && output->isComputed && output->denseBytes() <= limit)
      constants.tensorOf(*output);
}

void Analysis::visitCall(Node &node, Scope &callee) {
  for (size_t i = 0; i < std::min(callee.inputs.size(), node.inputs.size());
       ++i) {
    Value *argument = node.inputs[i];
    if (!argument)
      continue;
    Value &parameter = *callee.inputs[i];
    copyType(*argument, parameter);
    argument->ensureUnpacked();
    parameter.tensor = argument->tensor;
    parameter.isComputed = argument->isComputed;
    parameter.handle = argument->isConstant() ? constants.handleOf(*argument)
                                              : argument->handle;
  }
  ++callDepth;
  walk(callee);
  node.isFaulty = wouldFail(callee);
  --callDepth;

  // The call's results are values of its own, which the policy judges.
  std::vector<Value *> results;
  for (size_t i = 0; i < std::min(node.outputs.size(), callee.outputs.size());
       ++i) {
    if (!node.outputs[i])
      continue;
    results.push_back(callee.outputs[i]->resolved());
    constants.refresh(*results.back());
    copyType(*results.back(), *node.outputs[i]);
  }
  std::vector<Value *> outputs = node.presentOutputs();
  for (size_t i = 0; i < results.size(); ++i) {
    if (results[i]->isConstant())
      constants.forward(node, *results[i], *outputs[i]);
    else if (results[i]->isBlocked || constants.symbolicElementsOf(*results[i]))
      outputs[i]->handle = results[i]->handle;
    outputs[i]->isBlocked |= results[i]->isBlocked;
  }
  checkStorable(node);
}

} // namespace pleat::onnx
