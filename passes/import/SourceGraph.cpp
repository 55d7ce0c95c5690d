#include "passes/import/SourceGraph.h"

#include "dialect/Evaluation.h"
#include "passes/import/NodeBuilder.h"
#include "passes/support/DeadOps.h"

#include "mlir/Interfaces/DestinationStyleOpInterface.h"

#include <deque>

using namespace mlir;

namespace pleat {
namespace {

class SourceFinder {
public:
  SourceFinder(ModuleOp module, SourceGraph &result)
      : module(module), result(result), graph(result.graph),
        candidates(result.subgraphs.candidates),
        builder(module.getContext(), graph, result.evaluator) {}

  void run() {
    visitCallersFirst();
    markOutsideUses();
    result.hazards = std::move(builder.hazards);
    result.callees = std::move(builder.callees);
  }

private:
  /// In that order, a function's arguments are known before its body is seen.
  void visitCallersFirst() {
    SymbolTable symbols(module);
    DenseMap<Operation *, SmallVector<Operation *>> mentions;
    DenseMap<Operation *, size_t> waiting;
    for (Operation &top : *module.getBody())
      top.walk([&](Operation *op) {
        for (Attribute attributes : attributesOf(op))
          attributes.walk([&](SymbolRefAttr name) {
            if (Operation *target = symbols.lookup(name.getRootReference())) {
              mentions[&top].push_back(target);
              users[target].push_back(op);
              ++waiting[target];
            }
          });
      });

    std::deque<Operation *> ready;
    for (Operation &top : *module.getBody())
      if (waiting[&top] == 0)
        ready.push_back(&top);
    for (; !ready.empty(); ready.pop_front()) {
      auto function = dyn_cast<func::FuncOp>(ready.front());
      if (!function || bindArguments(function))
        visit(ready.front());
      else
        function.walk([&](Operation *op) { absorbed.insert(op); });
      for (Operation *target : mentions[ready.front()])
        if (--waiting[target] == 0)
          ready.push_back(target);
    }
    for (Operation &top : *module.getBody())
      if (waiting[&top] != 0)
        visit(&top);
  }

  [[nodiscard]] bool areEqual(Value a, Value b) const {
    if (!scope.contains(a) || !scope.contains(b))
      return false;
    const Node &one = graph[scope.lookup(a)];
    const Node &other = graph[scope.lookup(b)];
    return &one == &other ||
           (one.isKnown() && other.isKnown() && one.splat &&
            one.splat == other.splat && one.shape == other.shape);
  }

  /// An argument is constant if every call gives it the same constant. Returns
  /// false if every call is constant as a whole, so the body needs no visit.
  bool bindArguments(func::FuncOp function) {
    ArrayRef<Operation *> calls = users[function];
    if (calls.empty() || !llvm::all_of(calls, [&](Operation *call) {
          return builder.calleeOf(call) == function;
        }))
      return true;
    if (llvm::all_of(calls,
                     [&](Operation *call) { return absorbed.contains(call); }))
      return false;
    for (BlockArgument parameter : function.getArguments()) {
      Value first = calls.front()->getOperand(parameter.getArgNumber());
      if (llvm::all_of(calls, [&](Operation *call) {
            return areEqual(first, call->getOperand(parameter.getArgNumber()));
          }))
        bind(parameter, candidateOf.lookup(first));
    }
    return true;
  }

  void visit(Operation *root) {
    root->walk<WalkOrder::PreOrder>([&](Operation *op) {
      return op->getNumResults() != 0 && !isBlank(op) && tryAdd(op)
                 ? WalkResult::skip()
                 : WalkResult::advance();
    });
  }

  void bind(Value value, uint32_t candidate) {
    candidateOf[value] = candidate;
    scope[value] = result.subgraphs.origins[candidate].node;
  }

  uint32_t add(Operation *op, NodeId first, NodeId node, Candidate candidate,
               SourceGraph::Source source) {
    candidate.bytes = graph[node].storedBytes();
    result.subgraphs.origins.push_back({op, candidates.size(), first, node});
    result.sources.push_back(source);
    candidates.push_back(std::move(candidate));
    return candidates.size() - 1;
  }

  uint32_t storedCandidate(NodeId node, Operation *constant, Attribute value) {
    if (!stored.contains(node))
      stored[node] = add(nullptr, node, node, {.isStored = true},
                         {nullptr, nullptr, constant,
                          isa_and_present<DenseResourceElementsAttr>(value)});
    return stored[node];
  }

  void refuse(Operation *op, const absl::Status &status, bool hasInputs) {
    // MLIR has verified a registered op. One with a `?` may be well formed too,
    // and only its constants do not fit it.
    auto isStaticType = [](Type type) {
      return staticCountOf(type).has_value();
    };
    bool isMalformed = absl::IsInvalidArgument(status) && !op->isRegistered() &&
                       llvm::all_of(op->getOperandTypes(), isStaticType);
    bool isError = absl::IsDataLoss(status) || isMalformed;
    if (hasInputs || isError || builder.calleeOf(op))
      result.refusals.push_back({op, messageOf(status), isError});
    else if (op->hasTrait<OpTrait::ConstantLike>() || op->getAttr("value"))
      unreadable[op->getResult(0)] = status;
  }

  bool tryAdd(Operation *op) {
    SmallVector<Value> inputs = inputsOf(op);
    if (!llvm::all_of(inputs, [&](Value input) {
          return scope.contains(input) || unreadable.contains(input);
        }))
      return false;
    NodeId first = graph.size();
    builder.weights.clear();
    const Value *bad = llvm::find_if(
        inputs, [&](Value input) { return unreadable.contains(input); });
    absl::StatusOr<NodeBuilder::Nodes> nodes =
        bad == inputs.end() ? builder.add(op, scope) : unreadable[*bad];
    if (!nodes.ok()) {
      refuse(op, nodes.status(), !inputs.empty());
      return false;
    }

    Candidate candidate;
    for (auto [value, node] : builder.weights)
      candidate.operands.push_back(storedCandidate(node, op, value));
    if (op->getNumOperands() == 0 && op->getNumRegions() == 0 &&
        nodes->size() == 1 &&
        graph[nodes->front()].kind == NodeKind::Constant &&
        !builder.calleeOf(op)) {
      bind(op->getResult(0), storedCandidate(nodes->front(), op, nullptr));
      result.constants.insert(op);
      return true;
    }
    llvm::append_range(inputs, op->getOperands());
    for (Value input : inputs)
      if (candidateOf.contains(input))
        candidate.operands.push_back(candidateOf[input]);
    for (auto [value, node] : llvm::zip(op->getResults(), *nodes))
      addResult(value, first, node, candidate);
    op->walk([&](Operation *inner) { absorbed.insert(inner); });
    return true;
  }

  /// Whether the nodes from `first` on only broadcast or widen an older one.
  [[nodiscard]] bool expands(NodeId first, NodeId last) const {
    NodeId id = last;
    for (; id >= first; id = graph[id].operands.front())
      if (graph[id].kind != NodeKind::View &&
          (graph[id].kind != NodeKind::Elementwise ||
           !isConversion(graph[id].op.kind)))
        return false;
    return graph[last].storedBytes() > kSmallConstantBytes &&
           graph[last].denseBytes() > graph[id].denseBytes();
  }

  Operation *writerOf(Value value) {
    while (auto result = dyn_cast<OpResult>(value)) {
      func::FuncOp callee = builder.calleeOf(result.getOwner());
      if (!callee)
        break;
      value = callee.front().back().getOperand(result.getResultNumber());
    }
    return value.getDefiningOp();
  }

  void addResult(OpResult value, NodeId first, NodeId node,
                 Candidate candidate) {
    SourceGraph::Source source{value, writerOf(value)};
    for (uint32_t operand : candidate.operands) {
      source.hasResource |= result.sources[operand].hasResource;
      if (!source.constant)
        source.constant = result.sources[operand].constant;
    }
    if (!staticCountOf(value.getType())) {
      candidate.reluctance = Reason::AlreadyFolded;
      source.reluctance = "its result type is not static";
    } else if (expands(first, node)) {
      candidate.reluctance = Reason::Expands;
    }
    // A candidate's value is the last of its nodes.
    if (node < first || node + 1 != graph.size() ||
        value.getResultNumber() != 0)
      node = graph.reshape(node, graph[node].shape);
    result.evaluator.evaluateCheapNodes();
    bind(value,
         add(value.getOwner(), first, node, std::move(candidate), source));
  }

  /// A constant in its place would have to be copied before each write.
  static bool isFilledBuffer(OpOperand &use) {
    auto user = dyn_cast<DestinationStyleOpInterface>(use.getOwner());
    Operation *source = use.get().getDefiningOp();
    return user && user.isDpsInit(&use) && source &&
           source->getName().getStringRef() == "linalg.fill";
  }

  void markOutsideUses() {
    for (auto [value, index] : candidateOf) {
      Candidate &candidate = candidates[index];
      for (OpOperand &use : value.getUses()) {
        if (absorbed.contains(use.getOwner()))
          continue;
        // What a private function returns goes on to run-time ops.
        auto function = dyn_cast<func::FuncOp>(use.getOwner()->getParentOp());
        if (isa<func::ReturnOp>(use.getOwner()) && users[function].empty())
          candidate.isReturned = true;
        else
          candidate.feedsRunTimeOp = true;
        if (isFilledBuffer(use)) {
          candidate.reluctance = Reason::AlreadyFolded;
          result.sources[index].reluctance =
              "it fills the buffer that a run-time op writes to";
        }
      }
    }
  }

  ModuleOp module;
  SourceGraph &result;
  Graph &graph;
  std::vector<Candidate> &candidates;
  NodeBuilder builder;
  NodeBuilder::Scope scope;
  DenseMap<Value, uint32_t> candidateOf;
  DenseMap<NodeId, uint32_t> stored;
  /// Constants that have no data, or a type that Pleat lacks.
  DenseMap<Value, absl::Status> unreadable;
  /// The ops that mention each symbol.
  DenseMap<Operation *, SmallVector<Operation *>> users;
  /// The ops that are candidates, or are evaluated as a part of one.
  DenseSet<Operation *> absorbed;
};

} // namespace

SourceGraph::SourceGraph(ModuleOp module, Workers workers)
    : evaluator(graph, std::move(workers)) {
  SourceFinder(module, *this).run();
}

} // namespace pleat
