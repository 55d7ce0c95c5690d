// `--pleat-check-overflow`: reports the signed ops that may overflow.
//
// It imports and inlines a copy of the module. Each op of the copy has the
// number of its source op in its location, and the worst verdict on a source op
// counts.
#include "passes/ranges/CheckOverflow.h"

#include "dialect/Declarations.h"
#include "passes/import/Import.h"
#include "passes/import/arith/Arith.h"
#include "passes/lower/foreign/Affine.h"
#include "passes/ranges/Origins.h"
#include "passes/simplify/Inline.h"
#include "passes/support/ModulePass.h"
#include "pleat/Limits.h"
#include "pleat/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Iterators.h"

#include <fmt/format.h>

using namespace mlir;

namespace pleat {
namespace {

struct SourceTag {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SourceTag)
};

std::optional<size_t> sourceNumberOf(Operation *op) {
  auto tagged = dyn_cast<OpaqueLoc>(op->getLoc());
  if (!tagged || tagged.getUnderlyingTypeID() != TypeID::get<SourceTag>())
    return std::nullopt;
  return tagged.getUnderlyingLocation();
}

/// In rising order of concern.
enum class Verdict : uint8_t {
  NoSignedArithmetic,
  Safe,
  NotJudged,
  Unbounded,
  MayOverflow
};

struct SourceFinding {
  Operation *op;
  Verdict verdict = Verdict::NoSignedArithmetic;
  std::string message;
  /// The op of the copy that the verdict is on.
  Operation *culprit = nullptr;
};

/// The end of the exact values that lies outside their type. One that something
/// bounds is preferred.
Bound endOutside(const ExactValues &values) {
  Interval room = Interval::of(values.type);
  Bound low = values.range.low;
  Bound high = values.range.high;
  bool prefersLow = low < room.low && !low.isOpenFor(values.type) &&
                    high.isOpenFor(values.type);
  return high > room.high && !prefersLow ? high : low;
}

bool hasElementsIn(Type type, TypeSet set) {
  std::optional<ElementType> element = elementTypeOf(type);
  return element && isIn(*element, set);
}

/// Whether importing has left an op that can overflow, as it does one on
/// vectors.
bool isUnmappedArithmetic(Operation *op) {
  // No integer that Pleat knows is wider than an `index`.
  if (isa<arith::IndexCastOp, index::CastSOp>(op))
    return getElementTypeOrSelf(op->getOperand(0)).isIndex();
  if (isa<arith::ArithIntegerOverflowFlagsInterface>(op))
    return !isMarkedAsUnsigned(op);
  return isa<arith::DivSIOp, arith::CeilDivSIOp, arith::FloorDivSIOp,
             arith::FPToSIOp, math::AbsIOp, math::IPowIOp, index::AddOp,
             index::SubOp, index::MulOp, index::ShlOp, index::DivSOp,
             index::CeilDivSOp, index::FloorDivSOp>(op);
}

/// Whether `op`, which stands for `source` or a part of it, is meant as an op
/// on signed integers.
bool isMeantAsSigned(Operation *op, Operation *source) {
  if (isMarkedAsUnsigned(source))
    return false;
  // A mapping may have read signless bits as unsigned, and now read them back.
  auto isUnsignedType = [](Type type) {
    return hasElementsIn(type, kUnsigned);
  };
  if (isa<CastOp>(op) && isUnsignedType(op->getOperand(0).getType()) &&
      llvm::none_of(source->getOperandTypes(), isUnsignedType))
    return false;
  return hasElementsIn(op->getResult(0).getType(), kSigned);
}

class OverflowChecker {
public:
  OverflowChecker(ModuleOp module, const OverflowCheckOptions &options)
      : module(module), copy(module.clone()), options(options) {}

  FailureOr<OverflowList> run() {
    numberOps();
    warnOfUnknownDeclarations(module);
    expandDeclarations(*copy);
    if (failed(lowerAffineOps(*copy)) || failed(importForAnalysis(*copy)))
      return failure();
    inlinePrivateFunctions(*copy);
    Guards guards(*copy, ForeignOps::Trusted);
    RangeAnalysis analysis(*copy, guards);
    judgeOps(analysis);
    return list(analysis);
  }

private:
  void numberOps() {
    module->walk<WalkOrder::PreOrder>(
        [&](Operation *op) { findings.push_back({op}); });
    size_t number = 0;
    copy->walk<WalkOrder::PreOrder>([&](Operation *op) {
      size_t own = number++;
      // The body of a named `linalg` op is not written, and so is a part of it.
      Operation *parent = op->getParentOp();
      bool isPart =
          isa_and_present<linalg::LinalgOp>(parent) &&
          !isa<linalg::GenericOp, linalg::MapOp, linalg::ReduceOp>(parent);
      op->setLoc(
          isPart ? parent->getLoc()
                 : OpaqueLoc::get(own, TypeID::get<SourceTag>(), op->getLoc()));
    });
  }

  /// Whether the elements of `op` go into those of its source op's results. A
  /// mapping also works out indices and shapes, which its user has not written.
  bool isSourcesOwn(Operation *op) const {
    auto leadsToResult = [&](OpOperand &use) {
      Operation *user = use.getOwner();
      if (user->getLoc() != op->getLoc() || !hasDefinition(user))
        return true;
      Role role = roleOf(instanceOf(user).definition, use.getOperandNumber());
      return role == Role::Data &&
             hasElementsIn(user->getResult(0).getType(), kIntegers) &&
             sourcesOwn.contains(user);
    };
    return op->use_empty() || llvm::any_of(op->getUses(), leadsToResult);
  }

  void judgeOps(RangeAnalysis &analysis) {
    copy->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
      std::optional<size_t> number = sourceNumberOf(op);
      if (number && isUnmappedArithmetic(op))
        findings[*number].verdict =
            std::max(findings[*number].verdict, Verdict::NotJudged);
      if (!number || !hasDefinition(op) || !isSourcesOwn(op))
        return;
      sourcesOwn.insert(op);
      SourceFinding &finding = findings[*number];
      if (!isMeantAsSigned(op, finding.op))
        return;
      SourceFinding found = judge(op, analysis);
      // The walk goes backwards, and the first of equals is to count.
      if (found.verdict >= finding.verdict)
        finding = {finding.op, found.verdict, found.message, op};
    });
  }

  static SourceFinding judge(Operation *op, RangeAnalysis &analysis) {
    OpRanges found = inferRanges(op, analysis.operandsOf(op));
    ElementType type = *elementTypeOf(op->getResult(0).getType());
    bool castsFloat =
        isa<CastOp>(op) && isFloat(*elementTypeOf(op->getOperand(0).getType()));
    if (castsFloat && overflowOf(op) != Overflow::Saturate)
      return {
          op, Verdict::Unbounded,
          fmt::format("may overflow: nothing bounds a float that is cast to {}",
                      nameOf(type))};
    // A remainder that wraps is the right one.
    if (!found.exact || found.exact->mode == Overflow::Saturate ||
        (isa<RemOp, ModOp>(op) && found.exact->mode == Overflow::Wrap))
      return {op};
    if (found.exact->fit() || !analysis.isReachable(op->getBlock()))
      return {op, Verdict::Safe};
    ExactValues shown = *found.exact;
    bool isUnbounded = endOutside(shown).isOpenFor(type);
    // What a loop carries has wrapped or stopped at the limit, which says
    // little.
    if (std::optional<ExactValues> whole = exactValuesOverLoop(op, analysis);
        whole && !whole->fit() && !isUnbounded)
      shown = *std::move(whole);
    return {op, isUnbounded ? Verdict::Unbounded : Verdict::MayOverflow,
            fmt::format("may overflow: {} reaches {}, past {}",
                        shown.expression, endOutside(shown).toString(),
                        nameOf(type))};
  }

  OverflowList list(RangeAnalysis &analysis) {
    OverflowList listed;
    std::map<Verdict, int64_t> counts;
    Verdict least =
        options.listUnbounded ? Verdict::Unbounded : Verdict::MayOverflow;
    for (const SourceFinding &finding : findings) {
      ++counts[finding.verdict];
      if (finding.verdict < least)
        continue;
      std::vector<Note> notes;
      if (std::ssize(listed.ops) < kMaxMessages)
        notes = explainOverflow(finding.culprit, analysis);
      listed.ops.push_back({finding.op->getLoc(), finding.message, notes,
                            finding.verdict == Verdict::Unbounded});
    }
    listed.counts = {counts[Verdict::Safe], counts[Verdict::MayOverflow],
                     counts[Verdict::Unbounded], counts[Verdict::NotJudged]};
    return listed;
  }

  ModuleOp module;
  OwningOpRef<ModuleOp> copy;
  OverflowCheckOptions options;
  /// One for each op of the module, by its number.
  std::vector<SourceFinding> findings;
  /// The ops of the copy for which `isSourcesOwn` has held.
  DenseSet<Operation *> sourcesOwn;
};

std::string summaryOf(const OverflowCounts &counts) {
  int64_t total =
      counts.safe + counts.mayOverflow + counts.unbounded + counts.notJudged;
  std::string summary =
      fmt::format("of {} signed {}: {} proved safe, {} may overflow, {} with "
                  "unbounded inputs",
                  total, total == 1 ? "op" : "ops", counts.safe,
                  counts.mayOverflow, counts.unbounded);
  if (counts.notJudged > 0)
    summary +=
        fmt::format(", {} not judged for want of a mapping", counts.notJudged);
  return summary;
}

LogicalResult reportOverflows(ModuleOp module, const OverflowList &list,
                              bool asErrors) {
  FoldOptions severity{.onFault = asErrors ? OnFault::Error : OnFault::Warn};
  Reporter reporter(module, severity);
  for (const ListedOverflow &op : list.ops)
    reporter.lesserFault(op.location, FaultKind::Overflow, op.message,
                         op.notes);
  LogicalResult result = reporter.finish();
  emitRemark(module.getLoc(), summaryOf(list.counts));
  return result;
}

struct CheckOverflowPass : ModulePass<CheckOverflowPass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CheckOverflowPass)
  static constexpr StringLiteral kArgument = "pleat-check-overflow";
  static constexpr StringLiteral kDescription =
      "Report the signed ops that may overflow, and change nothing";

  CheckOverflowPass(const OverflowCheckOptions &options, OverflowList *wanted)
      : wanted(wanted) {
    listUnbounded = options.listUnbounded;
    asErrors = options.asErrors;
  }
  CheckOverflowPass(const CheckOverflowPass &other)
      : ModulePass(other), wanted(other.wanted) {}

  void getDependentDialects(DialectRegistry &registry) const override {
    createImportPass()->getDependentDialects(registry);
    createToLinalgPass()->getDependentDialects(registry);
  }

  void runOnOperation() override {
    markAllAnalysesPreserved();
    FailureOr<OverflowList> list =
        OverflowChecker(getOperation(), {listUnbounded}).run();
    if (failed(list))
      return signalPassFailure();
    if (wanted)
      *wanted = *std::move(list);
    else if (failed(reportOverflows(getOperation(), *list, asErrors)))
      signalPassFailure();
  }

  /// If set, it gets the list, which is then not reported.
  OverflowList *wanted;

  Option<bool> listUnbounded{
      *this, "list-unbounded",
      llvm::cl::desc("Also list the ops whose inputs nothing bounds")};
  Option<bool> asErrors{*this, "as-errors",
                        llvm::cl::desc("Make each listed op an error")};
};

} // namespace

std::unique_ptr<Pass>
createCheckOverflowPass(const OverflowCheckOptions &options) {
  return std::make_unique<CheckOverflowPass>(options, nullptr);
}

std::unique_ptr<Pass>
createListOverflowsPass(const OverflowCheckOptions &options,
                        OverflowList &list) {
  return std::make_unique<CheckOverflowPass>(options, &list);
}

} // namespace pleat
