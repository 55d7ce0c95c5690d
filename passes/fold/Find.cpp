#include "passes/fold/Find.h"

#include "dialect/Constants.h"
#include "dialect/Evaluation.h"
#include "dialect/Faulting.h"
#include "eval/FloatMode.h"
#include "passes/fold/CustomCalls.h"
#include "passes/fold/Scalars.h"
#include "passes/support/DeadOps.h"
#include "pleat/Eval.h"
#include "semantics/Errors.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace pleat {
namespace {

class Finder {
public:
  Finder(Graph &graph, Evaluator &evaluator, const FoldOptions &options)
      : graph(graph), evaluator(evaluator), options(options) {}

  ConstantSubgraphs run(ModuleOp module) && {
    DefaultFloatMode mode;
    auto isPinned = [&](Value value) { return candidateOf.contains(value); };
    ScalarFolder scalars(isPinned);
    // The next op of each block that has been entered.
    SmallVector<Operation *> stack;
    enter(module, stack);
    while (!stack.empty()) {
      Operation *op = stack.pop_back_val();
      if (Operation *next = op->getNextNode())
        stack.push_back(next);
      ++order;
      if (op->getNumOperands() == 0 && op->hasTrait<OpTrait::ConstantLike>()) {
        noteConstant(op);
        continue;
      }

      auto [folded, fault, message] = scalars.tryFold(op);
      if (fault)
        noticeFault(op, *fault, message);
      else if (!message.empty())
        notice(Notice::Kind::NonFinite, op, message);
      if (folded)
        continue;
      scalars.materializeOperands(op);
      if (fault)
        continue;
      if (auto branch = dyn_cast<scf::IfOp>(op))
        decideBranch(branch, scalars, stack);
      else if (op->getNumRegions() != 0)
        enter(op, stack);
      else if (isValueOp(op) || isTensorGlue(op) ||
               (isa<CustomOp>(op) && isMemoryEffectFree(op)))
        addCandidate(op);
    }
    scalars.materializeAll();
    markOutsideUses();
    return std::move(found);
  }

private:
  static void enter(Operation *op, SmallVector<Operation *> &stack) {
    for (Region &region : llvm::reverse(op->getRegions()))
      for (Block &block : llvm::reverse(region))
        if (!block.empty())
          stack.push_back(&block.front());
  }

  void notice(Notice::Kind kind, Operation *op, std::string message) {
    if (kind != Notice::Kind::Left || options.explain)
      found.notices.push_back(
          {order, kind, op->getLoc(), op, std::move(message)});
  }

  void noticeFault(Operation *op, FaultKind kind, std::string message) {
    notice(Notice::Kind::Fault, op, std::move(message));
    found.notices.back().fault = kind;
    notice(Notice::Kind::Left, op,
           explain({}, {false, Reason::Faults}, options));
  }

  void noteConstant(Operation *op) {
    if (op->getNumResults() != 1 ||
        !isa<RankedTensorType>(op->getResultTypes()[0]))
      return;
    TypedAttr attribute = constantAttributeOf(op->getResult(0));
    tensorConstants.emplace_back(op->getResult(0), attribute);
    if (!isa_and_present<DenseResourceElementsAttr>(attribute))
      return;
    absl::Status status = readConstant(attribute).status();
    if (absl::IsInvalidArgument(status))
      notice(Notice::Kind::BadInput, op, messageOf(status));
  }

  uint32_t add(Operation *op, NodeId firstNode, NodeId node,
               Candidate candidate) {
    candidate.bytes = graph[node].storedBytes();
    found.candidates.push_back(std::move(candidate));
    found.origins.push_back({op, order, firstNode, node});
    return found.candidates.size() - 1;
  }

  /// Adds a stored constant when it is first needed.
  absl::StatusOr<uint32_t> candidateFor(Value value) {
    if (auto known = candidateOf.find(value); known != candidateOf.end())
      return known->second;
    TypedAttr attribute = constantAttributeOf(value);
    if (!stored.contains(attribute)) {
      PLEAT_TRY_ASSIGN(Constant constant, readConstant(attribute));
      NodeId node = constant.addTo(graph);
      stored[attribute] = add(nullptr, node, node, {.isStored = true});
      found.origins.back().attribute = attribute;
    }
    return candidateOf[value] = stored[attribute];
  }

  bool isConstant(Value value) {
    return candidateOf.contains(value) || constantAttributeOf(value);
  }

  NodeId nodeOf(Value value) {
    return found.origins[candidateOf.lookup(value)].node;
  }

  /// Evaluates a value that later steps cannot do without, if it is small.
  bool force(Value value) {
    NodeId node = nodeOf(value);
    if (graph[node].state == NodeState::Pending &&
        graph[node].count <= kMaxRank)
      evaluator.evaluate({&node, 1});
    return graph[node].isKnown();
  }

  std::optional<NodeId> addExtract(tensor::ExtractOp op, NodeId source) {
    SmallVector<SliceAxis> axes;
    for (auto [axis, value] : llvm::enumerate(op.getIndices())) {
      int64_t index = force(value) ? graph[nodeOf(value)].at(0).toIndex() : -1;
      if (index < 0 || index >= graph[source].shape[axis])
        return std::nullopt;
      axes.push_back({static_cast<int64_t>(axis), index, index + 1, 1});
    }
    return graph.reshape(graph.slice(source, axes), {});
  }

  std::optional<NodeId> addDim(tensor::DimOp op, NodeId source) {
    Value index = op.getIndex();
    int64_t axis = force(index) ? graph[nodeOf(index)].at(0).toIndex() : -1;
    if (axis < 0 || axis >= std::ssize(graph[source].shape))
      return std::nullopt;
    if (!graph[source].isKnown())
      keep(op.getSource());
    return graph.splat(Element::of(graph[source].shape[axis]), {});
  }

  std::optional<NodeId> addGlue(Operation *op, ArrayRef<NodeId> operands) {
    Type type = op->getResult(0).getType();
    MaybeShape declared = shapeOf(type);
    if (operands.empty() || !checkSupported(type).ok())
      return std::nullopt;
    if (auto dim = dyn_cast<tensor::DimOp>(op))
      return addDim(dim, operands.front());
    if (auto extract = dyn_cast<tensor::ExtractOp>(op))
      return addExtract(extract, operands.front());
    if (isa<tensor::CastOp>(op)) {
      if (declared && !meetShapes(graph[operands[0]].shape, *declared).ok())
        return std::nullopt;
      return operands[0];
    }
    auto pieces = llvm::map_to_vector(operands, [&](NodeId scalar) {
      return graph.reshape(scalar, Shape{1});
    });
    return graph.reshape(graph.concat(pieces, 0, *elementTypeOf(type),
                                      Shape{std::ssize(pieces)}),
                         *declared);
  }

  std::optional<NodeId> addValueOp(Operation *op, ArrayRef<NodeId> operands) {
    auto lookUp = [&](Value value) { return nodeOf(value); };
    GraphKnowledge knowledge(graph, lookUp);
    llvm::for_each(boundsOf(op), [&](Value bound) { force(bound); });
    absl::StatusOr<MaybeShape> shape = refineShape(op, knowledge);
    if (!shape.ok()) {
      noticeFault(op, FaultKind::ShapeMismatch, messageOf(shape.status()));
      return std::nullopt;
    }
    if (!hasKnownBounds(op, knowledge))
      return std::nullopt;
    if (isa<ShapeOfOp>(op) && !graph[operands[0]].isKnown())
      keep(op->getOperand(0));
    return addToGraph(graph, op, operands, **shape, knowledge);
  }

  Reason reluctanceOf(Operation *op, const Candidate &candidate,
                      const Node &node) {
    if (candidate.operands.empty())
      return Reason::None;
    if (isa<tensor::CastOp>(op) && !staticCountOf(op->getResult(0).getType()) &&
        found.candidates[candidate.operands[0]].isStored)
      return Reason::AlreadyFolded;
    const Node &source = graph[found.origins[candidate.operands[0]].node];
    bool expands = isa<BroadcastToOp, CastOp>(op) &&
                   node.storedBytes() > kSmallConstantBytes &&
                   node.denseBytes() > source.denseBytes();
    return expands ? Reason::Expands : Reason::None;
  }

  void addCustomOp(CustomOp op, ArrayRef<NodeId> operands,
                   const Candidate &candidate) {
    auto lookUp = [&](Value value) { return nodeOf(value); };
    GraphKnowledge knowledge(graph, lookUp);
    llvm::for_each(op.getInputs(), [&](Value input) { force(input); });
    absl::StatusOr<NodeId> first =
        addCustomCall(op, operands, knowledge, graph, evaluator, options);
    if (!first.ok()) {
      FaultKind kind =
          faultOf(first.status()).value_or(FaultKind::KernelFailed);
      if (kind == FaultKind::OutOfMemory)
        return notice(Notice::Kind::Left, op, messageOf(first.status()));
      return noticeFault(op, kind, messageOf(first.status()));
    }
    evaluator.evaluateCheapNodes();
    for (OpResult output : op->getResults()) {
      NodeId node = *first + output.getResultNumber();
      candidateOf[output] = add(op, node, node, candidate);
      found.origins.back().result = output.getResultNumber();
    }
  }

  void addCandidate(Operation *op) {
    if (!llvm::all_of(op->getOperands(),
                      [&](Value v) { return isConstant(v); }))
      return;
    Candidate candidate;
    SmallVector<NodeId> operands;
    for (Value operand : op->getOperands()) {
      absl::StatusOr<uint32_t> index = candidateFor(operand);
      if (!index.ok())
        return notice(Notice::Kind::Left, op, messageOf(index.status()));
      candidate.operands.push_back(*index);
      operands.push_back(found.origins[*index].node);
      if (found.candidates[*index].obstacle != Reason::None)
        candidate.obstacle = Reason::DependsOnLeft;
    }

    if (auto custom = dyn_cast<CustomOp>(op))
      return addCustomOp(custom, operands, candidate);

    NodeId first = graph.size();
    std::optional<NodeId> node =
        isTensorGlue(op) ? addGlue(op, operands) : addValueOp(op, operands);
    if (!node)
      return;
    if (*node < first)
      node = graph.reshape(*node, graph[*node].shape);
    evaluator.evaluateCheapNodes();

    if (!options.foldDequantize && dequantizesWeight(graph, graph[*node]))
      candidate.obstacle = Reason::Dequantizes;
    candidate.reluctance = reluctanceOf(op, candidate, graph[*node]);
    candidateOf[op->getResult(0)] = add(op, first, *node, std::move(candidate));
  }

  void keep(Value value) {
    OpBuilder builder(value.getContext());
    keeper.keep(value, builder);
  }

  /// Moves the taken branch out, in front of the op. The other one is walked
  /// too, so that its faults are warned of.
  void decideBranch(scf::IfOp branch, ScalarFolder &scalars,
                    SmallVector<Operation *> &stack) {
    Value condition = branch.getCondition();
    if (decided.contains(branch) || !isConstant(condition) ||
        !candidateFor(condition).ok() || !force(condition))
      return enter(branch, stack);

    bool isTrue = graph[nodeOf(condition)].at(0).as<bool>();
    Region &taken = branch->getRegion(isTrue ? 0 : 1);
    Region &other = branch->getRegion(isTrue ? 1 : 0);
    visitUsedValuesDefinedAbove(other, [&](OpOperand *use) {
      if (!scalars.isFolded(use->get()))
        keep(use->get());
    });
    found.decidedBranches.push_back(branch);
    decided.insert(branch);
    // The walk resumes with the moved ops, and meets `branch` again after them.
    if (branch->getNextNode())
      stack.pop_back();
    stack.push_back(branch);
    if (taken.empty())
      return;

    Block &body = taken.front();
    Operation *yield = body.getTerminator();
    Operation *first = &body.front();
    SmallVector<Value> results = yield->getOperands();
    branch->replaceAllUsesWith(results);
    yield->erase();
    if (!body.empty()) {
      branch->getBlock()->getOperations().splice(branch->getIterator(),
                                                 body.getOperations());
      stack.back() = first;
    }
    // The results were in use, so their faults still count.
    OpBuilder builder(branch);
    for (Value result : results)
      if (result.use_empty() && checkSupported(result.getType()).ok())
        KeepOp::create(builder, branch.getLoc(), result);
  }

  void markOutsideUses() {
    // A weight is freed only if every op that holds it is.
    for (auto [value, attribute] : tensorConstants)
      if (auto known = stored.find(attribute); known != stored.end())
        candidateOf[value] = known->second;
    for (auto [value, index] : candidateOf) {
      Candidate &candidate = found.candidates[index];
      for (Operation *user : value.getUsers()) {
        if (user->hasTrait<OpTrait::ReturnLike>() &&
            isa<FunctionOpInterface>(user->getParentOp()))
          candidate.isReturned = true;
        else if (user->getNumResults() == 0 ||
                 !candidateOf.contains(user->getResult(0)))
          candidate.feedsRunTimeOp = true;
      }
    }
  }

  Graph &graph;
  Evaluator &evaluator;
  const FoldOptions &options;
  ConstantSubgraphs found;
  DenseMap<Value, uint32_t> candidateOf;
  DenseMap<Attribute, uint32_t> stored;
  std::vector<std::pair<Value, Attribute>> tensorConstants;
  DenseSet<Operation *> decided;
  FaultKeeper keeper;
  size_t order = 0;
};

} // namespace

ConstantSubgraphs findConstantSubgraphs(ModuleOp module, Graph &graph,
                                        Evaluator &evaluator,
                                        const FoldOptions &options) {
  return Finder(graph, evaluator, options).run(module);
}

} // namespace pleat
