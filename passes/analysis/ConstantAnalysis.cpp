#include "passes/analysis/ConstantAnalysis.h"

#include "dialect/Blobs.h"
#include "dialect/Constants.h"
#include "dialect/Definitions.h"
#include "eval/kernels/FloatMode.h"
#include "passes/analysis/BlockGraph.h"
#include "passes/layout/Blanks.h"
#include "passes/layout/Extents.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/RegionKindInterface.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/ThreadPool.h"

using namespace mlir;

namespace pleat {
namespace {

bool hasStaticOperands(Operation *op) {
  return llvm::all_of(op->getOperandTypes(), [](Type type) {
    return staticCountOf(type).has_value();
  });
}

/// An op that gives nothing has nothing to be folded to, unless it is a loop or
/// a call, which may then go. An op that gives `none` stands for a frontend's.
bool mayBeFolded(Operation *op, Source source) {
  // In place, the ops on a blank need the shape that its operands give it.
  if (isBlank(op))
    return source == Source::MappedOps && op->getNumOperands() != 0;
  if (op->hasTrait<OpTrait::IsTerminator>())
    return false;
  return isControlFlow(op) ||
         !llvm::all_of(op->getResultTypes(), llvm::IsaPred<NoneType>);
}

EvaluatorOptions evaluationIn(MLIRContext *context) {
  EvaluatorOptions evaluation{.workers = workersOf(context)};
  evaluation.afterReading = [context](const Node &node) {
    if (node.data)
      Blobs::of(context).noteRead(
          StringRef(static_cast<const char *>(node.data), node.denseBytes()));
  };
  return evaluation;
}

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

ConstantAnalysis::ConstantAnalysis(ModuleOp module, Source source,
                                   const FoldOptions &options, bool warnsOfWrap)
    : source(source), reader(module, source, warnsOfWrap),
      folding(options, evaluationIn(module.getContext())), options(options) {
  DefaultFloatMode mode;
  visitModule(module);
  finishWalk();
}

bool ConstantAnalysis::enterLeftOps() {
  DefaultFloatMode mode;
  std::vector<size_t> left;
  for (size_t record : std::exchange(unentered, {})) {
    bool isLeft = !folding.whyLeft(folding.records[record]).empty();
    (isLeft ? left : unentered).push_back(record);
  }
  for (size_t record : left) {
    Operation *op = opOf(folding.records[record].op);
    noteCallStays(op);
    visitRegions(op);
  }
  finishWalk();
  return !left.empty();
}

void ConstantAnalysis::finishWalk() {
  while (!functionsToEnter.empty()) {
    Operation *function = functionsToEnter.back();
    functionsToEnter.pop_back();
    visitRegions(function);
  }
  for (Value value : std::exchange(earlyUses, {}))
    if (std::optional<KnownValue> known = facts.lookup(value))
      folding.noteUse(known->fact, Folding::Use::RunTimeOp);
}

// The walk.

void ConstantAnalysis::visitModule(ModuleOp module) {
  // In that order, a function's arguments are known before its body is seen.
  CallOrder order(module, options.entry);
  for (Operation *op : order.callersFirst) {
    if (isFunction(op))
      visitFunction(cast<FunctionOpInterface>(op), order.callsOf(op));
    else
      visitOp(op);
  }
}

/// An argument is constant if every call gives it the same constant.
void ConstantAnalysis::visitFunction(FunctionOpInterface function,
                                     std::optional<size_t> callCount) {
  if (callCount) {
    calledFunctions.insert(function);
    const Calls &met = calls[function];
    if (!met.anyStays && reader.hasCalled(function)) {
      skippedFunctions.insert(function);
      return;
    }
    for (auto [parameter, argument] :
         llvm::zip(function.getArguments(), met.arguments)) {
      if (met.count != callCount || !argument)
        continue;
      KnownValue known = *argument;
      known.fact.needsControlFlow = true;
      facts.set(parameter, known);
    }
  }
  visitRegions(function);
}

void ConstantAnalysis::visitRegions(Operation *op) {
  for (Region &region : op->getRegions()) {
    if (region.hasOneBlock())
      visitBlock(region.front());
    else if (!region.empty())
      BlockGraphAnalysis(*this, region).run();
  }
}

void ConstantAnalysis::visitBlock(Block &block) {
  for (Operation &op : block)
    visitOp(&op);
}

/// A pleat op that never runs is still warned of, if it would fault.
void ConstantAnalysis::visitDeadBlock(Block &block) {
  llvm::SaveAndRestore dead(isInDeadCode, true);
  if (source == Source::PleatOps)
    visitBlock(block);
}

void ConstantAnalysis::visitOp(Operation *op) {
  if (source == Source::PleatOps && facts.tryScalarOp(op))
    return;
  if (tryLoad(op) || tryConstant(op) || tryBranch(op))
    return;
  if (source == Source::MappedOps && tryStaticExtent(op, facts, folding)) {
    candidates.insert(op);
    return;
  }
  if (auto module = dyn_cast<ModuleOp>(op))
    return visitModule(module);
  noteCall(op);
  size_t recordCount = folding.records.size();
  if (tryFold(op))
    return;
  // An op whose inputs are all constant has now been left, and stays whole.
  if (source == Source::MappedOps && folding.records.size() == recordCount) {
    if (tryPart(op))
      return;
    parts.enter(op);
  }
  noteOperandsOf(op);
  noteCallStays(op);
  visitRegions(op);
}

// One op.

/// The region or the successor that a branch takes, if that is known.
std::optional<unsigned> ConstantAnalysis::decideBranch(Operation *op,
                                                       bool &needsControlFlow) {
  std::optional<Choice> choice = isInDeadCode ? std::nullopt : choiceOf(op);
  std::optional<KnownValue> selector =
      choice ? facts.lookup(choice->selector) : std::nullopt;
  if (!selector || !folding.values.force(selector->fact.value))
    return std::nullopt;
  // Deciding an `scf.if` does not count as evaluating control flow, so a fault
  // in the region that it takes can be an error.
  needsControlFlow = selector->fact.needsControlFlow || !isa<scf::IfOp>(op);
  unsigned target =
      choice->targetFor(folding.values.valueOf(selector->fact.value).at(0));
  decidedBranches.push_back({op, target, needsControlFlow});
  return target;
}

/// Walks a decided branch with regions as if the one that it takes stood in its
/// place.
bool ConstantAnalysis::tryBranch(Operation *op) {
  bool needsControlFlow = false;
  std::optional<unsigned> target = op->getNumRegions() == 0
                                       ? std::nullopt
                                       : decideBranch(op, needsControlFlow);
  if (!target)
    return false;
  for (Region &region : op->getRegions())
    if (region.getRegionNumber() != *target && !region.empty())
      visitDeadBlock(region.front());
  Region &taken = op->getRegion(*target);
  if (taken.empty())
    return true;

  parts.enterBranch(op);
  for (Operation &inner : llvm::drop_end(taken.front()))
    visitOp(&inner);
  for (auto [result, given] :
       llvm::zip(op->getResults(), taken.front().back().getOperands())) {
    // It was in use, so its faults still count.
    if (result.use_empty() && source == Source::PleatOps)
      noteUse(given);
    if (std::optional<KnownValue> known = facts.lookup(given)) {
      known->fact.needsControlFlow |= needsControlFlow;
      facts.set(result, *known);
    } else if (!parts.alias(result, given)) {
      noteUse(given);
    }
  }
  return true;
}

/// Nothing if one of `values` is known only at run time.
std::optional<ConstantAnalysis::Inputs>
ConstantAnalysis::constantInputs(ArrayRef<Value> values) {
  Inputs inputs;
  for (Value value : values) {
    Operation *op = value.getDefiningOp();
    if (std::optional<KnownValue> known = facts.lookup(value)) {
      inputs.values.push_back(value);
      inputs.facts.push_back(known->fact);
      inputs.origin.addOriginOf(*known);
    } else if (unreadable.contains(value)) {
      inputs.obstacle.Update(unreadable[value]);
    } else if (!op || !isBlank(op) || op->getNumOperands() != 0) {
      return std::nullopt;
    } else if (std::optional<Constant> zeros = zerosOf(value);
               zeros && source == Source::MappedOps) {
      inputs.values.push_back(value);
      inputs.facts.push_back(folding.addConstant(*zeros, op));
    } else {
      inputs.hasBlank = true;
    }
  }
  return inputs;
}

/// Fails for an op that is not for this pass to fold.
absl::Status ConstantAnalysis::checkSource(Operation *op) const {
  bool isOwn = isValueOp(op) || isa<CustomOp>(op);
  if (isControlFlow(op))
    return absl::OkStatus();
  if (source == Source::MappedOps)
    return isOwn ? unknownOp() : absl::OkStatus();
  if (isOwn || hasDefinition(op))
    return absl::OkStatus();
  return unsupported("it is not a pleat op");
}

/// Records why an op cannot be read: as an error if the op is wrong, and
/// otherwise as the reason for which it is left.
void ConstantAnalysis::refuse(Operation *op, const absl::Status &reason,
                              bool hasInputs) {
  // MLIR has verified a registered op. One with a `?` may be well formed too,
  // and only its constants do not fit it.
  Cause cause = causeOf(reason);
  bool isMalformed = cause == Cause::Malformed && source == Source::MappedOps &&
                     !op->isRegistered() && hasStaticOperands(op);
  if (isMalformed || cause == Cause::CorruptData)
    malformedOps.push_back({op, messageOf(reason)});
  else if (hasInputs)
    folding.leave(op, {}, messageOf(reason));
}

/// Gives `op` the results of an earlier op that computes the same.
bool ConstantAnalysis::tryRepeat(Operation *op, const Inputs &inputs) {
  Operation *original = repeats.originalOf({op, inputs.values, inputs.facts});
  if (!original)
    return false;
  Facts results;
  for (Value result : original->getResults())
    results.push_back(facts.lookup(result)->fact);
  if (!folding.addRepeat(op, results))
    return false;
  for (auto [result, same] :
       llvm::zip_equal(op->getResults(), original->getResults()))
    facts.set(result, *facts.lookup(same));
  candidates.insert(op);
  return true;
}

/// Shows `folding` an op whose inputs are all constant. Returns false if the op
/// is still to be walked as run-time code, as a loop that is left must be.
bool ConstantAnalysis::tryFold(Operation *op) {
  bool hasControlFlow = isControlFlow(op);
  if (!mayBeFolded(op, source) || (hasControlFlow && isInDeadCode))
    return false;
  // Finding what its regions capture takes longer than this.
  if (hasControlFlow && !constantInputs(ValueList(op->getOperands())))
    return false;
  SmallVector<Value> read = inputsOf(op);
  std::optional<Inputs> inputs = constantInputs(read);
  if (!inputs)
    return false;
  // An operand that is not read is still needed if the op is left.
  if (!hasControlFlow && mappingOf(op))
    for (OpOperand &use : op->getOpOperands())
      if (!mappingOf(op)->reads(use))
        if (std::optional<KnownValue> known = facts.lookup(use.get()))
          inputs->facts.push_back(known->fact);

  absl::Status status = checkSource(op);
  // A mapping says better which operands an op reads, if the op has one.
  bool readsBlank =
      !hasControlFlow && (inputs->hasBlank || computesOnBlank(op));
  if (status.ok() && readsBlank && !isValueOp(op))
    status = reader.checkMapping(op);
  if (readsBlank)
    status.Update(unsupported("it reads an undefined value"));
  status.Update(inputs->obstacle);
  bool mayRepeat = inputs->origin.global && !hasControlFlow;
  if (status.ok() && mayRepeat && tryRepeat(op, *inputs))
    return true;
  absl::StatusOr<Facts> results =
      !status.ok()
          ? absl::StatusOr<Facts>(status)
          : folding.addOp(op, inputs->facts, op->getNumResults(),
                          [&](RoutineBuilder &builder) {
                            return reader.read(builder, op, inputs->values);
                          });
  if (!results.ok()) {
    refuse(op, results.status(), !read.empty() || hasControlFlow);
    return false;
  }

  bool isLeft = !folding.records.back().whyLeft.empty();
  KnownValue known = inputs->origin;
  for (const auto &[key, value] : folding.lastLoaded()) {
    Attribute attribute = Attribute::getFromOpaquePointer(key);
    innerConstants.insert(attribute);
    if (reader.globals.keeps(attribute))
      addStored(attribute, value);
    known.addOriginOf({.hasResource = isa<DenseResourceElementsAttr>(attribute),
                       .global = reader.globals.holderOf(attribute)});
  }
  for (auto [result, fact] : llvm::zip(op->getResults(), *results)) {
    known.fact = fact;
    // What follows a bare scalar that is left is run-time code like any other.
    if (!isLeft || source == Source::MappedOps ||
        isa<TensorType>(result.getType()))
      facts.set(result, known);
  }
  if (isLeft)
    return !hasControlFlow;

  candidates.insert(op);
  if (mayRepeat)
    repeats.remember({op, std::move(inputs->values), std::move(inputs->facts)});
  if (hasControlFlow)
    unentered.push_back(folding.records.size() - 1);
  // Compiled, it would run and perhaps fault, though nothing uses it.
  if (hasControlFlow && op->use_empty() && source == Source::PleatOps)
    for (const Fact &result : *results)
      if (!folding.values.isKnown(result.value))
        folding.noteUse(result, Folding::Use::RunTimeOp);
  return true;
}

bool ConstantAnalysis::tryPart(Operation *op) {
  ConstantParts::Outcome outcome = parts.visit(op);
  if (outcome == ConstantParts::Outcome::Candidate)
    candidates.insert(op);
  return outcome != ConstantParts::Outcome::RunTime;
}

std::optional<KnownValue> ConstantAnalysis::knownOf(Value value) {
  const ConstantPart *part = parts.lookup(value);
  return part ? part->known : facts.lookup(value);
}

// Uses.

/// Keeps those arguments of the callee that all its calls so far agree on.
void ConstantAnalysis::noteCall(Operation *call) {
  FunctionOpInterface callee = calleeOf(call, reader.symbols);
  if (!callee)
    return;
  Calls &met = calls[callee];
  met.arguments.resize(call->getNumOperands());
  for (auto [common, operand] : llvm::zip(met.arguments, call->getOperands())) {
    std::optional<KnownValue> known = facts.lookup(operand);
    bool agrees = known && known->fact.value.isConstant() &&
                  (met.count == 0 ||
                   (common && facts.areEqual(common->fact, known->fact)));
    if (!agrees)
      common.reset();
    else if (met.count == 0)
      common = known;
  }
  ++met.count;
}

void ConstantAnalysis::noteCallStays(Operation *call) {
  FunctionOpInterface callee = calleeOf(call, reader.symbols);
  if (!callee)
    return;
  calls[callee].anyStays = true;
  if (skippedFunctions.erase(callee))
    functionsToEnter.push_back(callee);
}

void ConstantAnalysis::noteUse(Value value, Folding::Use use) {
  if (std::optional<KnownValue> known = knownOf(value))
    folding.noteUse(known->fact, use);
  else if (value.getDefiningOp() && mayBeGraphRegion(*value.getParentRegion()))
    earlyUses.push_back(value);
}

void ConstantAnalysis::noteOperandsOf(Operation *op) {
  Operation *parent = op->getParentOp();
  bool leavesProgram =
      op->hasTrait<OpTrait::ReturnLike>() && isa<FunctionOpInterface>(parent) &&
      !calledFunctions.contains(parent) && !calls.contains(parent);
  // A dead op keeps its operands in use, but will not read them at run time.
  auto use = leavesProgram || isInDeadCode ? Folding::Use::Returned
                                           : Folding::Use::RunTimeOp;
  for (OpOperand &operand : op->getOpOperands())
    if (!parts.isUsedThroughBody(operand))
      noteUse(operand.get(), use);
}

} // namespace pleat
