// `--pleat-fold-in-place`: replaces the constant subgraphs of other dialects by
// those dialects' own constants.
#include "dialect/Evaluation.h"
#include "passes/fold/Fold.h"
#include "passes/fold/Store.h"
#include "passes/import/Importer.h"
#include "passes/import/SourceGraph.h"
#include "passes/support/DeadOps.h"
#include "passes/support/FoldFlags.h"
#include "passes/support/ModulePass.h"
#include "passes/support/Reporter.h"
#include "pleat/Passes.h"
#include "semantics/Faults.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace pleat {
namespace {

/// Counts each distinct value once, and a splat as one element.
int64_t constantBytesOf(ModuleOp module) {
  DenseSet<Attribute> seen;
  int64_t bytes = 0;
  module.walk([&](Operation *op) {
    if (op->getNumOperands() != 0 || op->getNumResults() != 1)
      return;
    Attribute value = op->getAttr("value");
    (void)matchPattern(op, m_Constant(&value));
    if (!value || !seen.insert(value).second)
      return;
    if (auto resource = dyn_cast<DenseResourceElementsAttr>(value))
      bytes += resource.getData().size();
    else if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value))
      bytes += dense.getElementType().isInteger(1) && !dense.isSplat()
                   ? dense.size()
                   : std::ssize(dense.getRawData());
    else if (std::optional<Element> scalar = splatOf(value))
      bytes += byteWidth(scalar->type);
  });
  return bytes;
}

bool mayWrap(const Node &node) {
  if (node.kind != NodeKind::Elementwise || node.hasFailed() ||
      node.count == 0 || node.op.overflow != Overflow::Wrap ||
      !isSigned(node.type))
    return false;
  return infoOf(node.op.kind).family == Family::Arithmetic ||
         (node.op.kind == OpKind::Cast && isInteger(node.op.operands[0]));
}

class InPlaceFolder {
public:
  InPlaceFolder(ModuleOp module, const FoldOptions &options,
                const InPlaceOptions &extras)
      : module(module), options(options), extras(extras),
        found(module, workersOf(module.getContext())), graph(found.graph),
        origins(found.subgraphs.origins), reporter(module, options),
        store(options) {}

  LogicalResult run() {
    int64_t bytesBefore = extras.summary ? constantBytesOf(module) : 0;
    decisions =
        decideAndEvaluate(found.subgraphs, graph, found.evaluator, options);
    for (const auto &[op, reason, isError] : found.refusals) {
      if (isError)
        reporter.error(op->getLoc(),
                       fmt::format("cannot fold '{}': {}",
                                   op->getName().getStringRef().str(), reason));
      else
        noteLeft(op, reason);
    }
    reportFindings();
    if (extras.warnOnWrap)
      reportWrapping();
    replaceResults();
    eraseFoldedOps();
    store.releaseDeadBlobs(module);
    if (extras.summary)
      printSummary(bytesBefore);
    return reporter.finish();
  }

private:
  void noteLeft(Operation *op, const std::string &reason) {
    if (!left.insert(op).second)
      return;
    ++leftCounts[fmt::format("{}: {}", op->getName().getStringRef().str(),
                             reason)];
    if (options.explain)
      emitRemark(op->getLoc(), kLeftUnfolded) << reason;
  }

  /// The candidates that are ops, whose nodes come in rising order.
  std::vector<size_t> opCandidates() const {
    std::vector<size_t> indices;
    for (auto [index, origin] : llvm::enumerate(origins))
      if (origin.op)
        indices.push_back(index);
    return indices;
  }

  /// Nothing for a node of an op that was given up on.
  std::optional<size_t> candidateOf(NodeId node) const {
    auto next = llvm::partition_point(
        ops, [&](size_t i) { return origins[i].node < node; });
    if (next == ops.end() || node < origins[*next].firstNode)
      return std::nullopt;
    return *next;
  }

  std::string located(const std::string &message,
                      const Finding &finding) const {
    return message + wording::atIndex(
                         indexAt(finding.position, graph[finding.node].shape));
  }

  /// One message for each op. A hazard says more than the fault that it causes.
  void reportFindings() {
    std::map<size_t, const Finding *> chosen;
    auto rank = [&](const Finding *finding) {
      return !finding                                ? 0
             : found.hazards.contains(finding->node) ? 3
             : finding->fault                        ? 2
                                                     : 1;
    };
    for (const auto &[node, finding] : found.evaluator.findings())
      if (std::optional<size_t> index = candidateOf(node);
          index && rank(&finding) > rank(chosen[*index]))
        chosen[*index] = &finding;

    for (auto [index, finding] : chosen) {
      Location location = origins[index].op->getLoc();
      auto hazard = found.hazards.find(finding->node);
      std::string message = located(
          hazard == found.hazards.end() ? finding->message : hazard->second,
          *finding);
      if (!finding->fault) {
        if (decisions[index].left == Reason::None)
          reporter.nonFinite(location, message);
        continue;
      }
      message += "; the result is undefined, so the op is left";
      if (options.onFault == OnFault::Error)
        reporter.error(location, message);
      else if (options.onFault != OnFault::Ignore)
        reporter.warning(location, message);
    }
  }

  /// Evaluates each wrapping op again, checked. A slice of it stores nothing.
  void reportWrapping() {
    std::map<NodeId, size_t> twins;
    std::vector<NodeId> targets;
    for (NodeId id = 0, end = graph.size(); id < end; ++id) {
      std::optional<size_t> index = candidateOf(id);
      if (!index || !mayWrap(graph[id]))
        continue;
      const Node &node = graph[id];
      TypedOp checked = node.op;
      checked.overflow = Overflow::Check;
      NodeId twin = graph.elementwise(checked, node.operands, node.shape);
      twins[twin] = *index;
      SliceAxis first{0, 0, 1, 1};
      targets.push_back(
          graph.slice(graph.reshape(twin, Shape{node.count}), {&first, 1}));
    }
    found.evaluator.evaluateCheapNodes();
    do {
      std::erase_if(targets, [&](NodeId id) {
        return graph[id].state != NodeState::Pending;
      });
    } while (!targets.empty() && !found.evaluator.evaluate(targets));

    DenseSet<size_t> reported;
    for (auto [twin, index] : twins)
      if (auto finding = found.evaluator.findings().find(twin);
          finding != found.evaluator.findings().end() &&
          finding->second.fault && reported.insert(index).second)
        reporter.warning(origins[index].op->getLoc(),
                         located(finding->second.message, finding->second) +
                             "; it wraps");
  }

  /// Tries the op's own dialect, then the one its constants were written in.
  Value createConstant(const SourceGraph::Source &source, const Node &node) {
    Operation *op = source.value.getDefiningOp();
    Type type = source.value.getType();
    OpBuilder builder(op);
    for (Operation *model : {source.writer, source.constant}) {
      const Mapping *mapping = model ? mappingOf(model) : nullptr;
      if (!mapping)
        continue;
      TypedAttr value = source.hasResource && mapping->takesResources()
                            ? store.attributeFor(type, Constant::of(node))
                            : makeDense(type, Constant::of(node));
      // A small constant is repeated, so that each keeps its own location.
      Value unshared;
      Value &constant = node.storedBytes() > kSmallConstantBytes
                            ? placed[{op->getBlock(), value}]
                            : unshared;
      if (!constant)
        constant = mapping->createConstant(builder, model, value);
      if (!constant)
        continue;
      if (constant.use_empty())
        constant.getDefiningOp()->setLoc(op->getLoc());
      return constant;
    }
    return nullptr;
  }

  void replaceResults() {
    for (size_t index : ops) {
      const SourceGraph::Source &source = found.sources[index];
      const Decision &decision = decisions[index];
      Operation *op = origins[index].op;
      Value value = source.value;
      if (decision.left == Reason::AlreadyFolded)
        noteLeft(op, source.reluctance.str());
      else if (decision.left == Reason::Faults)
        noteLeft(op, "its result is undefined");
      else if (decision.left != Reason::None)
        noteLeft(op,
                 explain(found.subgraphs.candidates[index], decision, options));
      else if (!decision.store || value.use_empty())
        continue;
      else if (Value constant =
                   createConstant(source, graph[origins[index].node]))
        value.replaceAllUsesWith(constant);
      else
        noteLeft(op, "its dialect has no constant of its type");
    }
  }

  /// Also erases the constants and functions that only the folded ops used.
  void eraseFoldedOps() {
    SetVector<Operation *> folded;
    for (size_t index : ops)
      if (!graph[origins[index].node].hasFailed())
        folded.insert(origins[index].op);
    SetVector<Operation *> inputs;
    for (Operation *op : llvm::reverse(folded)) {
      if (!op->use_empty())
        continue;
      op->walk([&](Operation *inner) {
        for (Value operand : inner->getOperands())
          if (Operation *input = operand.getDefiningOp();
              input && !op->isAncestor(input) &&
              (found.constants.contains(input) || isBlank(input)))
            inputs.insert(input);
      });
      op->erase();
      ++foldedCount;
    }
    for (Operation *input : inputs) {
      if (input->use_empty()) {
        store.noteBlobOf(input);
        input->erase();
      }
    }
    module.walk(
        [&](ModuleOp each) { eraseDeadFunctions(each, found.callees); });
  }

  void printSummary(int64_t bytesBefore) {
    InFlightDiagnostic summary = emitRemark(module.getLoc());
    summary << "ops folded: " << foldedCount << ", ops left: " << left.size()
            << ", constant bytes: " << bytesBefore << " before, "
            << constantBytesOf(module) << " after";
    for (const auto &[reason, count] : leftCounts)
      summary << "\n  " << count << " x " << reason;
  }

  ModuleOp module;
  const FoldOptions &options;
  const InPlaceOptions &extras;
  SourceGraph found;
  Graph &graph;
  const std::vector<ConstantSubgraphs::Origin> &origins;
  std::vector<size_t> ops = opCandidates();
  Reporter reporter;
  ConstantStore store;
  std::vector<Decision> decisions;
  DenseMap<std::pair<Block *, Attribute>, Value> placed;
  DenseSet<Operation *> left;
  std::map<std::string, int64_t> leftCounts;
  int64_t foldedCount = 0;
};

struct FoldInPlacePass : ModulePass<FoldInPlacePass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FoldInPlacePass)
  static constexpr StringLiteral kArgument = "pleat-fold-in-place";
  static constexpr StringLiteral kDescription =
      "Fold other dialects' ops to their own constants";

  FoldInPlacePass(const FoldOptions &options, const InPlaceOptions &extras)
      : flags(*this, options) {
    warnOnWrap = extras.warnOnWrap;
    summary = extras.summary;
  }
  FoldInPlacePass(const FoldInPlacePass &other)
      : ModulePass(other), flags(*this, other.flags.get()) {}

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<PleatDialect, arith::ArithDialect>();
  }

  void runOnOperation() override {
    FoldOptions options = flags.get();
    InPlaceOptions extras{warnOnWrap, summary};
    if (failed(InPlaceFolder(getOperation(), options, extras).run()))
      signalPassFailure();
  }

  FoldFlags flags;
  Option<bool> warnOnWrap{
      *this, "warn-on-wrap",
      llvm::cl::desc("Warn of signed wrap-around that the source allows")};
  Option<bool> summary{
      *this, "summary",
      llvm::cl::desc("Count the ops folded and left, and the constant bytes")};
};

} // namespace

std::unique_ptr<Pass> createFoldInPlacePass(const FoldOptions &options,
                                            const InPlaceOptions &extras) {
  return std::make_unique<FoldInPlacePass>(options, extras);
}

} // namespace pleat
