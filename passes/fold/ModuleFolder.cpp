#include "passes/fold/ModuleFolder.h"

#include "passes/fold/NarrowMoves.h"
#include "passes/import/quant/Storage.h"
#include "passes/support/DeadOps.h"

using namespace mlir;

namespace pleat {

constexpr const char *kNoConstant = "its dialect has no constant of its type";

ModuleFolder::ModuleFolder(ModuleOp module, const FoldOptions &options,
                           ConstantStore &store, Source source,
                           bool warnsOfWrap)
    : module(module), options(options),
      analysis(module, source, options, warnsOfWrap), reporter(module, options),
      store(store), warnsOfWrap(warnsOfWrap) {}

Type ModuleFolder::storedTypeOf(Value value) const {
  const ConstantPart *part = analysis.parts.lookup(value);
  return part ? Type(part->type) : value.getType();
}

bool ModuleFolder::canBroadcastTo(OpResult result) {
  Type type = storedTypeOf(result);
  // The scales of a quantized type may lie along the axes of its tensor.
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.hasStaticShape() && !isQuantized(tensor) &&
         broadcastDialectFor(result);
}

/// Tells the policy which of the new results this pass cannot write as a
/// constant, or not as the broadcast of a core.
void ModuleFolder::markUnwritten() {
  for (; markedRecords < folding.records.size(); ++markedRecords) {
    const OpRecord &record = folding.records[markedRecords];
    Operation *op = opOf(record.op);
    for (auto [result, fact] : llvm::zip(op->getResults(), record.results)) {
      if (std::optional<StringRef> reason = whyNotWritten(result)) {
        folding.candidateOf(fact).obstacle = Reason::NotWritten;
        unwritten[op] = *reason;
      }
      if (fact.candidate != Fact::kNoCandidate && !canBroadcastTo(result))
        folding.candidateOf(fact).coreBytes.reset();
    }
  }
}

void ModuleFolder::decide() {
  do {
    markUnwritten();
    folding.decide();
  } while (analysis.enterLeftOps());
}

bool ModuleFolder::moveNarrowWeights() {
  if (!folding.hasDequantized)
    return false;
  decide();
  return pleat::moveNarrowWeights(analysis);
}

void ModuleFolder::decideAndEvaluate() {
  // An op that turns out to fault stays, which changes what must be stored.
  do {
    decide();
  } while (!folding.evaluate(reusableBuffers()));
}

void ModuleFolder::reportLeft(Operation *op, const std::string &reason) {
  if (options.explain)
    emitRemark(op->getLoc(), kLeftUnfolded) << reason;
}

void ModuleFolder::reportNotices() {
  for (const auto &[op, message] : analysis.malformedOps)
    reportMalformed(op, message);
  for (const auto &[op, target, needsControlFlow] : analysis.decidedBranches)
    if (!needsControlFlow)
      reporter.noteTaken(op->getRegion(target));

  // A loop that faults is walked into, so an op in it may be found twice. The
  // later finding owes nothing to the loop, and so says more.
  std::vector<OpNotice> notices = folding.takeNotices();
  DenseMap<OpId, const OpNotice *> lastFailures;
  for (const OpNotice &notice : notices)
    if (notice.kind <= Finding::Kind::Fault)
      lastFailures[notice.origin] = &notice;

  DenseSet<Operation *> wrapped;
  for (const OpNotice &notice : notices) {
    const OpRecord &record = folding.records[notice.record];
    // In place, a callee is seldom code that the user wrote.
    bool isAtCall =
        analysis.source == Source::MappedOps && isCall(opOf(record.op));
    Operation *place = opOf(isAtCall ? record.op : notice.origin);
    switch (notice.kind) {
    case Finding::Kind::BrokenPrecondition:
    case Finding::Kind::Fault:
      if (isAtCall || lastFailures[notice.origin] == &notice)
        reportFailure(place, notice, record);
      break;
    case Finding::Kind::Wrapped:
      if (wrapped.insert(place).second)
        reporter.warning(place->getLoc(), notice.message + "; it wraps");
      break;
    case Finding::Kind::NonFinite:
      // An op that stays has not been folded to an infinity.
      if (folding.whyLeft(record).empty())
        reporter.nonFinite(place->getLoc(), notice.message);
      break;
    }
  }
}

Value ModuleFolder::createLoad(OpBuilder &builder, Value replaced,
                               TypedAttr value) {
  std::optional<KnownValue> known = analysis.knownOf(replaced);
  if (!known || !known->global || !isa<TensorType>(value.getType()))
    return nullptr;
  return globals.createLoad(builder, replaced.getLoc(), *known->global, value);
}

Value ModuleFolder::createWhole(OpBuilder &builder, Value replaced,
                                const Constant &value) {
  return createConstant(builder, replaced, storedTypeOf(replaced), value);
}

/// Stores only `core`, broadcasts it to the shape `spread`, and merges the axes
/// of that into those of `replaced`.
Value ModuleFolder::createFromCore(OpBuilder &builder, OpResult replaced,
                                   Constant core, ShapeRef spread) {
  auto type = cast<RankedTensorType>(storedTypeOf(replaced));
  if (core.splat)
    return createWhole(builder, replaced,
                       {core.type, *shapeOf(type), core.splat});

  BroadcastDialect dialect = *broadcastDialectFor(replaced);
  Shape coreShape = core.shape;
  core.shape = operandShapeFor(dialect, coreShape);
  Value constant =
      createConstant(builder, replaced, type.clone(asArray(core.shape)), core);
  if (!constant)
    return nullptr;
  broadcasts.push_back(createBroadcast(dialect, builder, replaced.getLoc(),
                                       constant, coreShape,
                                       type.clone(asArray(spread))));
  return mergeAxes(dialect, builder, broadcasts.back(), type);
}

/// Returns false if there can be no such constant.
bool ModuleFolder::writeConstant(OpResult result, const Fact &fact) {
  const ConstantPart *part = analysis.parts.lookup(result);
  OpBuilder builder(part ? part->nest->generic : result.getOwner());
  Constant value = folding.values.valueOf(folding.storedValueOf(fact));
  Value constant = folding.decisionOn(fact).storesCore
                       ? createFromCore(builder, result, std::move(value),
                                        folding.spreadShapeOf(fact))
                       : createWhole(builder, result, value);
  if (!constant)
    return false;
  result.replaceAllUsesWith(part ? bodies.addInput(*part, constant) : constant);
  return true;
}

void ModuleFolder::writeConstants() {
  for (const OpRecord &record : folding.records) {
    Operation *op = opOf(record.op);
    std::string reason = folding.whyLeft(record, unwritten.lookup(op));
    for (auto [result, fact] : llvm::zip(op->getResults(), record.results)) {
      bool isStored = folding.decisionOn(fact).store && !result.use_empty();
      if (isStored && !writeConstant(result, fact))
        reason = kNoConstant;
    }
    if (!reason.empty())
      reportLeft(op, reason);
    else if (analysis.isCandidate(op))
      folded.insert(op);
  }
  bodies.finishInputs();
}

void ModuleFolder::noteErased(Operation *op) {
  store.noteBlobOf(op);
  folded.erase(op);
  for (Value operand : op->getOperands())
    if (operand)
      noteDroppedUse(operand);
}

void ModuleFolder::eraseFoldedOps(BranchRewriter &branches) {
  eraseUnusedOps(module, [&](Operation *op) {
    bool wasFolded = folded.contains(op);
    if (!wasFolded && !isLeftover(op))
      return false;
    if (wasFolded)
      noteFolded(op);
    for (Region &region : op->getRegions())
      region.walk([&](Operation *inner) {
        branches.forget(inner);
        noteErased(inner);
      });
    noteErased(op);
    return true;
  });
}

/// Returns whether there were any.
bool ModuleFolder::dropUnreadInputs() {
  SmallVector<Value> dropped = bodies.dropUnreadInputs(module);
  for (Value input : dropped)
    noteDroppedUse(input);
  return !dropped.empty();
}

LogicalResult ModuleFolder::run() {
  decideAndEvaluate();
  if (warnsOfWrap)
    folding.checkTheRest();
  reportNotices();

  for (const Global &global : analysis.reader.globals.all())
    if (global.isConstant())
      store.offer(global.value);
  BranchRewriter branches(analysis, [&](Operation *op) { noteErased(op); });
  branches.keepUnusedResults();
  writeConstants();
  for (Operation *loop :
       branches.replaceLoops(std::bind_front(&ModuleFolder::createWhole, this)))
    reportLeft(loop, kNoConstant);
  for (Value broadcast : broadcasts)
    bypassBroadcast(broadcast);
  eraseFoldedOps(branches);
  if (branches.takeDecidedBranches(module))
    eraseFoldedOps(branches);
  if (dropUnreadInputs())
    eraseFoldedOps(branches);
  eraseCalledFunctions();
  if (!analysis.reader.globals.empty())
    eraseDeadGlobals(module, [&](Attribute value) { store.noteBlob(value); });
  store.releaseDeadBlobs(module);
  return reporter.finish();
}

/// Erases the private functions that only the folded calls needed.
void ModuleFolder::eraseCalledFunctions() {
  DenseSet<Operation *> called = analysis.reader.calledFunctions();
  if (!called.empty() && !options.entry.empty())
    called.erase(module.lookupSymbol(options.entry));
  if (called.empty())
    return;
  for (Operation *function : called)
    function->walk([&](Operation *op) { store.noteBlobOf(op); });
  module.walk([&](ModuleOp each) { eraseDeadFunctions(each, called); });
}

std::string ModuleFolder::dump() {
  decideAndEvaluate();
  return folding.dump([](OpId id) {
    Operation *op = opOf(id);
    std::string name = op->getName().getStringRef().str();
    auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
    return place ? fmt::format("{}:{}: {}", place.getLine(), place.getColumn(),
                               name)
                 : name;
  });
}

} // namespace pleat
