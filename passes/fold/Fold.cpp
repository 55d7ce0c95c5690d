#include "passes/fold/Fold.h"

#include "passes/fold/DonorBlobs.h"
#include "passes/fold/Find.h"
#include "passes/fold/Store.h"
#include "passes/shapes/ShapeArithmetic.h"
#include "passes/support/FoldFlags.h"
#include "passes/support/ModulePass.h"
#include "passes/support/Reporter.h"
#include "pleat/Passes.h"
#include "semantics/Faults.h"

#include "llvm/Support/ThreadPool.h"

using namespace mlir;

namespace pleat {
namespace {

void markFailures(ConstantSubgraphs &found, const Graph &graph) {
  for (auto [candidate, origin] : llvm::zip(found.candidates, found.origins)) {
    if (!graph[origin.node].hasFailed())
      continue;
    candidate.obstacle = Reason::DependsOnLeft;
    for (NodeId node = origin.firstNode; node <= origin.node; ++node) {
      if (graph[node].state == NodeState::Faulted)
        candidate.obstacle = Reason::Faults;
      if (graph[node].state == NodeState::Refused)
        candidate.obstacle = Reason::PastLimits;
    }
  }
}

std::vector<NodeId> targetsOf(const ConstantSubgraphs &found,
                              const Graph &graph,
                              std::span<const Decision> decisions) {
  std::vector<NodeId> nodes;
  for (auto [origin, decision] : llvm::zip(found.origins, decisions))
    if (decision.store && !graph[origin.node].isKnown())
      nodes.push_back(origin.node);
  return nodes;
}

Donors dyingAmong(Donors donors, const ConstantSubgraphs &found,
                  std::span<const Decision> decisions) {
  for (auto [origin, decision] : llvm::zip(found.origins, decisions))
    if (!decision.dies)
      donors.erase(origin.node);
  return donors;
}

class Folder {
public:
  Folder(ModuleOp module, const FoldOptions &options)
      : module(module), options(options), store(options),
        evaluator(graph, workersOf(module.getContext())) {}

  LogicalResult run() {
    {
      ShapeArithmetic arithmetic;
      module.walk([&](Operation *op) { arithmetic.tryFold(op); });
    }
    store.eraseDeadOps(module);

    found = findConstantSubgraphs(module, graph, evaluator, options);
    decisions = decideAndEvaluate(
        found, graph, evaluator, options,
        options.releaseInputs ? findDonorBlobs(module, found) : Donors());

    LogicalResult result = report();
    for (auto [origin, decision] : llvm::zip(found.origins, decisions))
      if (decision.store)
        store.replace(origin.op->getResult(origin.result),
                      Constant::of(graph[origin.node]));
    for (scf::IfOp branch : llvm::reverse(found.decidedBranches))
      branch.erase();
    store.eraseDeadOps(module);
    store.releaseDeadBlobs(module);
    return result;
  }

private:
  void noticeFindings() {
    for (const auto &[node, finding] : evaluator.findings()) {
      const auto &origin = *llvm::partition_point(
          found.origins, [id = node](const auto &o) { return o.node < id; });
      // An op that stays has not been folded to an infinity.
      if (!finding.fault &&
          decisions[&origin - found.origins.data()].left != Reason::None)
        continue;
      found.notices.push_back(
          {origin.order,
           finding.fault ? Notice::Kind::Fault : Notice::Kind::NonFinite,
           origin.op->getLoc(), origin.op,
           finding.position == kNoPosition
               ? finding.message
               : finding.message + wording::atIndex(indexAt(finding.position,
                                                            graph[node].shape)),
           finding.fault.value_or(FaultKind())});
    }
  }

  void noticeLeftOps() {
    for (auto [candidate, origin, decision] :
         llvm::zip(found.candidates, found.origins, decisions))
      if (std::string reason = explain(candidate, decision, options);
          !reason.empty())
        found.notices.push_back({origin.order, Notice::Kind::Left,
                                 origin.op->getLoc(), origin.op, reason});
  }

  LogicalResult report() {
    noticeFindings();
    if (options.explain)
      noticeLeftOps();
    std::vector<Notice> &notices = found.notices;
    llvm::sort(notices, [](const Notice &a, const Notice &b) {
      return std::tie(a.order, a.kind, a.message) <
             std::tie(b.order, b.kind, b.message);
    });

    Reporter reporter(module, options);
    for (const auto &[order, kind, location, op, message, fault] : notices) {
      if (kind == Notice::Kind::Fault)
        reporter.fault(op, fault, message);
      else if (kind == Notice::Kind::NonFinite)
        reporter.nonFinite(location, message);
      else if (kind == Notice::Kind::BadInput)
        reporter.error(location, message);
      else
        emitRemark(location, kLeftUnfolded) << message;
    }
    return reporter.finish();
  }

  ModuleOp module;
  const FoldOptions &options;
  ConstantStore store;
  Graph graph;
  Evaluator evaluator;
  ConstantSubgraphs found;
  std::vector<Decision> decisions;
};

struct FoldPass : ModulePass<FoldPass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FoldPass)
  static constexpr StringLiteral kArgument = "pleat-fold";
  static constexpr StringLiteral kDescription = "Evaluate what is constant";

  explicit FoldPass(const FoldOptions &options) : flags(*this, options) {}
  FoldPass(const FoldPass &other)
      : ModulePass(other), flags(*this, other.flags.get()) {}

  void runOnOperation() override {
    if (failed(foldModule(getOperation(), flags.get())))
      signalPassFailure();
  }

  FoldFlags flags;
};

} // namespace

Workers workersOf(MLIRContext *context) {
  return {static_cast<int>(context->getNumThreads()),
          [context](int count, absl::FunctionRef<void(int)> work) {
            // The caller takes a share: it is awake, and the pool may not be.
            llvm::ThreadPoolTaskGroup others(context->getThreadPool());
            for (int thread = 1; thread < count; ++thread)
              others.async([=] { work(thread); });
            work(0);
            others.wait();
          }};
}

std::vector<Decision> decideAndEvaluate(ConstantSubgraphs &found, Graph &graph,
                                        Evaluator &evaluator,
                                        const FoldOptions &options,
                                        const Donors &donors) {
  std::vector<Decision> decisions;
  // An op that turns out to fault stays, which changes what must be stored.
  do {
    markFailures(found, graph);
    decisions = decide(found.candidates, options);
  } while (!evaluator.evaluate(targetsOf(found, graph, decisions),
                               dyingAmong(donors, found, decisions)));
  return decisions;
}

LogicalResult foldModule(ModuleOp module, const FoldOptions &options) {
  return Folder(module, options).run();
}

std::unique_ptr<Pass> createFoldPass(const FoldOptions &options) {
  return std::make_unique<FoldPass>(options);
}

} // namespace pleat
