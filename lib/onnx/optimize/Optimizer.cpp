#include "onnx/optimize/Optimizer.h"

#include "onnx/file/Model.h"
#include "onnx/optimize/ZeroSigns.h"

namespace pleat::onnx {
namespace {

/// A pass follows a chain of rewrites to its end, so real models need three or
/// four. This keeps the time linear for any other.
constexpr int kMaxPasses = 16;

constexpr std::string_view kSharesNode =
    "a node that equals an earlier one -> that one";
constexpr std::string_view kSharesExtents =
    "extents that an earlier value holds -> that value";

bool isRead(const Value *value) {
  return value && (!value->readers.empty() || value->isUsed);
}

/// Whether it comes through one or two casts from a type that is not known.
bool isCastFromUnknownType(const Value &value, int casts = 2) {
  const Node *cast = value.producer;
  if (casts == 0 || !cast || !cast->is("Cast") || !isRewritable(*cast))
    return false;
  const Value &source = *cast->inputs.front();
  return source.type == 0 || isCastFromUnknownType(source, casts - 1);
}

/// ONNX Runtime removes two casts that cancel, and then fails if a subgraph
/// read their result. Pleat would have removed them too, had it known the type.
bool mayExposeCasts(const Value &other, const Value &value) {
  auto isCast = [](const Node *reader) { return reader && reader->is("Cast"); };
  bool isReturnedToCall = value.isReturned() && value.scope->function;
  return isCastFromUnknownType(other) &&
         (value.isCaptured || other.scope != value.scope || isReturnedToCall ||
          std::ranges::any_of(value.readers, isCast));
}

/// Whether the nodes that read `value` can read `other` by its name.
bool canStandFor(const Value &other, const Value &value) {
  bool isHiddenInSubgraph =
      value.isCaptured && !value.scope->names->isUnique(other.name);
  return value.canBeShared() && canRead(*value.scope, other) &&
         !isHiddenInSubgraph && !mayExposeCasts(other, value);
}

/// Whether the node's scope can hold the drafted nodes.
bool isWritable(const Site &site) {
  const Scope &scope = *site.node.scope;
  bool takesInitializers =
      scope.isMain() &&
      !listsInitializersAsInputs(*site.workspace.graph.model.message);
  for (const auto &[node, outputs] : site.draft.steps) {
    if (node->is("Constant") && !takesInitializers &&
        scope.opset < firstOpsetWithConstant(outputs.front()->type))
      return false;
    for (Value *input : node->inputs)
      if (input && !canRead(scope, *input) &&
          std::ranges::count(site.node.inputs, input) == 0)
        return false;
  }
  return true;
}

/// Takes back the reads of the nodes that have died with this one. A weight
/// that two merges scale in turn is then not taken for a shared one.
void releaseInputsOf(const Node &retired) {
  auto isNeeded = [](const Value *value) {
    return value->isPinned || !value->readers.empty();
  };
  std::vector<Value *> inputs = retired.inputs;
  while (!inputs.empty()) {
    Node *node = inputs.back() ? inputs.back()->resolved()->producer : nullptr;
    inputs.pop_back();
    if (!node || !node->isLive ||
        std::ranges::any_of(node->presentOutputs(), isNeeded))
      continue;
    removeReads(*node);
    node->isLive = false;
    inputs.insert(inputs.end(), node->inputs.begin(), node->inputs.end());
  }
}

/// Lets the value that an `Identity` only renames take the new name itself.
void offerNameOfSource(Node &node) {
  if (!node.onlyRenames)
    return;
  Value &source = *node.inputs.front()->resolved();
  source.mayLoseName = source.producer && !source.isReturned();
}

} // namespace

Rewrites allRewrites() {
  Rewrites rewrites;
  for (auto add : {addNoOpRewrites, addElementwiseRewrites, addExtentRewrites,
                   addReshapeRewrites, addTransposeRewrites, addDetourRewrites,
                   addPieceRewrites, addSequenceRewrites, addLayerRewrites,
                   addMergeRewrites})
    add(rewrites);
  return rewrites;
}

Optimizer::Optimizer(Graph &graph, Constants &constants, Analysis &analysis,
                     Reporter &reporter, const ModelOptions &options)
    : analysis(analysis), reporter(reporter),
      workspace{graph, constants, analysis, options.fold,
                options.shapes.isTrusting} {
  if (options.isExact)
    std::erase_if(rewrites, [](const Rewrite &rewrite) {
      return rewrite.rounding == Rewrite::Rounding::MayChange;
    });
}

absl::StatusOr<std::vector<Scope *>> Optimizer::run() {
  ONNX_LET(scopes, analysis.run(this));
  workspace.knowsReaders = true;
  for (Scope *scope : scopes) {
    hasChanged = true;
    for (int pass = 1; pass < kMaxPasses && hasChanged; ++pass) {
      hasChanged = false;
      countReaders(*scope);
      // Assigning frees the table, which a small function would pay to clear.
      workspace.signlessValues = {};
      findSignlessValues(*scope, workspace);
      workspace.earlierSplits = {};
      workspace.equals.forgetOrder();
      revisit(*scope);
    }
    forEachNode(*scope, offerNameOfSource);
  }
  return scopes;
}

void Optimizer::countReaders(Scope &scope) {
  markLive(scope, givesOnlyConstants);
  clearReads(scope);
  addReads(scope);
  // A node that reads only a shape keeps its input alive too.
  forEachNode(scope, [](Node &node) {
    node.resolveInputs();
    if (node.isLive && node.readsOnlyShape())
      for (Value *input : node.inputs)
        if (input)
          input->readers.insert(&node);
  });
}

void Optimizer::revisit(Scope &scope) {
  enter(scope);
  for (Node *node : std::exchange(scope.nodes, {})) {
    node->resolveInputs();
    scope.nodes.push_back(node);
    for (Scope *body : node->bodies)
      if (node->isLive && !body->isFrozen)
        revisit(*body);
    bool followsRevealed = std::ranges::any_of(
        node->inputs, [](Value *input) { return input && input->isRevealed; });
    for (Value *output : node->presentOutputs())
      output->isRevealed |= followsRevealed;
    notePlaced(*node);
  }
}

void Optimizer::enter(Scope &scope) {
  for (Value *initializer : scope.initializers)
    if (initializer->isConstant())
      shareConstant(*initializer);
}

void Optimizer::notePlaced(Node &node) {
  std::vector<Node *> ahead;
  auto simplifyLast = [&](Node &last) {
    Replacement nodes = simplify(last);
    if (!nodes)
      return;
    ahead.insert(ahead.end(), nodes->rbegin(), nodes->rend());
    if (workspace.knowsReaders)
      releaseInputsOf(last);
  };
  simplifyLast(node);
  while (!ahead.empty()) {
    Node &added = *ahead.back();
    ahead.pop_back();
    placeNew(added);
    simplifyLast(added);
  }
}

void Optimizer::placeNew(Node &node) {
  // A result may be that of the replaced node, whose shape still holds. Later
  // nodes may know it by the same symbols.
  std::vector<ValueType> known;
  known.reserve(node.outputs.size());
  for (const Value *output : node.outputs)
    known.push_back(*output);
  node.resolveInputs();
  analysis.place(node);
  for (size_t i = 0; i < known.size(); ++i)
    if (known[i].shape && !node.outputs[i]->isConstant())
      static_cast<ValueType &>(*node.outputs[i]) = known[i];
}

Optimizer::Replacement Optimizer::simplify(Node &node) {
  std::vector<Value *> outputs = node.presentOutputs();
  if (std::ranges::any_of(outputs, &Value::alias))
    return std::nullopt;
  if (std::ranges::all_of(outputs, &Value::isConstant)) {
    for (Value *output : outputs)
      shareConstant(*output);
    bool isShared = std::ranges::any_of(outputs, &Value::alias);
    return isShared || !node.hasConstantOperands() ? std::nullopt
                                                   : shareNode(node);
  }
  if (!node.isLive)
    return std::nullopt;
  // What is rewritten must not be found by a later node, so sharing comes last.
  if (Replacement nodes = rewrite(node))
    return nodes;
  if (Replacement nodes = shareExtents(node))
    return nodes;
  if (Replacement nodes = shareNode(node))
    return nodes;
  if (node.is("Split") && isRewritable(node))
    workspace.earlierSplits.insert(&node);
  return std::nullopt;
}

void Optimizer::shareConstant(Value &constant) {
  if (constant.alias)
    return;
  Value *first = workspace.equals.firstConstantLike(constant);
  if (first == &constant || !canStandFor(*first, constant))
    return;
  constant.redirectTo(*first);
  hasChanged = true;
}

Optimizer::Replacement Optimizer::shareNode(Node &node) {
  Node *first = workspace.equals.firstNodeLike(node);
  if (first == &node)
    return std::nullopt;
  return forward(node, first->outputs, kSharesNode);
}

Optimizer::Replacement Optimizer::shareExtents(Node &node) {
  if (node.outputs.size() != 1 || !isRewritable(node))
    return std::nullopt;
  Value *first = workspace.equals.firstExtentsLike(*node.outputs.front());
  if (first == node.outputs.front())
    return std::nullopt;
  return forward(node, {&first, 1}, kSharesExtents);
}

Optimizer::Replacement Optimizer::rewrite(Node &node) {
  if (!isRewritable(node) || !node.outputs.front()->canBeShared() ||
      std::ranges::any_of(std::span(node.outputs).subspan(1), isRead))
    return std::nullopt;
  for (const Rewrite &rewrite : rewrites) {
    if (!rewrite.ops.empty() &&
        std::ranges::count(rewrite.ops, node.opType()) == 0)
      continue;
    Site site(node, workspace);
    Value *result = rewrite.apply(site);
    if (!result)
      continue;
    Replacement nodes = site.draft.steps.empty()
                            ? forward(node, {&result, 1}, rewrite.line)
                            : commit(site, *result, rewrite.line);
    if (nodes)
      return nodes;
  }
  return std::nullopt;
}

Optimizer::Replacement Optimizer::forward(Node &node,
                                          std::span<Value *const> earlier,
                                          std::string_view line) {
  // What a graph returns keeps its name, and so needs a node.
  std::optional<size_t> returned;
  for (size_t i = 0; i < earlier.size(); ++i) {
    const Value *output = node.outputs[i];
    if (!output)
      continue;
    if (!canStandFor(*earlier[i], *output))
      return std::nullopt;
    if (!output->isReturned())
      continue;
    if (returned || !(isOrdinaryType(output->type) || node.is("Identity")))
      return std::nullopt;
    returned = i;
  }

  retire(node, line);
  for (size_t i = 0; i < earlier.size(); ++i)
    if (Value *output = node.outputs[i]) {
      output->redirectTo(*earlier[i]);
      earlier[i]->isRevealed |= !earlier[i]->isConstant();
    }
  if (!returned)
    return std::vector<Node *>();

  Value &source = *earlier[*returned];
  Node &identity = workspace.graph.addNode(*node.scope, "Identity", {&source},
                                           {node.outputs[*returned]});
  inheritDescription(identity, node);
  identity.onlyRenames = true;
  addReads(identity);
  return std::vector{&identity};
}

Optimizer::Replacement Optimizer::commit(Site &site, Value &result,
                                         std::string_view line) {
  if (!isWritable(site))
    return std::nullopt;
  retire(site.node, line);
  // The last of the new nodes gives the value that the old one gave.
  std::vector<Value *> &outputs = site.draft.steps.back().outputs;
  assert(std::ranges::count(outputs, &result) == 1);
  std::ranges::replace(outputs, &result, &site.output());
  if (site.newest().message->name().empty())
    inheritDescription(site.newest(), site.node);
  for (const Draft::Step &step : site.draft.steps) {
    for (Value *input : step.node->inputs)
      if (input)
        input->isCaptured |= input->scope != site.node.scope;
  }
  return site.draft.commit();
}

void Optimizer::retire(Node &node, std::string_view line) {
  assert(node.scope->nodes.back() == &node);
  node.scope->nodes.pop_back();
  removeReads(node);
  node.isLive = false;
  hasChanged = true;

  const Value &result = *node.outputs.front();
  for (Value *output : node.presentOutputs())
    output->isRevealed = true;
  bool staysAsItIs = node.is("Identity") && result.isReturned();
  if (!workspace.options.explain || result.isConstant() || staysAsItIs)
    return;
  std::string remark = fmt::format("rewritten: {}", line);
  if (!result.assumption.empty())
    remark += ", assuming that " + result.assumption;
  reporter.remark(node, remark);
}

} // namespace pleat::onnx
