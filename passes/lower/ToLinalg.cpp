// The stage in which each function becomes one on memrefs, with a status.
#include "eval/kernels/FloatMode.h"
#include "passes/lower/Abi.h"
#include "passes/lower/CallDepth.h"
#include "passes/lower/CustomAbi.h"
#include "passes/lower/Lowerable.h"
#include "passes/lower/Stages.h"
#include "passes/lower/foreign/ForeignFloats.h"
#include "passes/lower/ops/Lowerings.h"
#include "passes/support/DeadOps.h"

using namespace mlir;

namespace pleat {
namespace {

LogicalResult checkFunction(func::FuncOp function) {
  if (function.walk(explainRefusedRank).wasInterrupted())
    return failure();
  WalkResult result = function.walk<WalkOrder::PreOrder>([](Operation *op) {
    for (Region &region : op->getRegions()) {
      if (region.getBlocks().size() > 1)
        return WalkResult(
            emitError(op->getLoc(), "cannot lower unstructured control flow"));
      for (Value argument : region.getArguments())
        if (failed(checkLowerable(argument.getType(), argument.getLoc())))
          return WalkResult::interrupt();
    }
    for (Type type : op->getResultTypes())
      if (failed(checkLowerable(type, op->getLoc())))
        return WalkResult::interrupt();
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

} // namespace

LogicalResult lowerToLinalg(ModuleOp module, const LowerOptions &options,
                            KernelTarget &kernelTarget) {
  SmallVector<func::FuncOp> sources;
  for (Operation &op : *module.getBody()) {
    auto function = dyn_cast<func::FuncOp>(op);
    if (!function && (op.getNumRegions() != 0 || op.getNumResults() != 0))
      return emitError(op.getLoc()) << "cannot lower '" << op.getName()
                                    << "' outside of a 'func.func'";
    if (function && !function.isExternal()) {
      if (failed(checkFunction(function)))
        return failure();
      sources.push_back(function);
    }
  }

  // Sums on literals are done here, in this thread's mode.
  DefaultFloatMode mode;
  Globals globals(module);
  SmallVector<OwningOpRef<func::FuncOp>> targets;
  for (func::FuncOp source : sources) {
    func::FuncOp target = *targets.emplace_back(func::FuncOp::create(
        source.getLoc(), source.getName(), loweredTypeOf(source)));
    target.setVisibility(source.getVisibility());
    target->setAttr(kSignatureAttr, TypeAttr::get(source.getFunctionType()));
    target.addEntryBlock();
    LowerOptions own = options;
    if (source->hasAttr(kSmallFrameAttr))
      own.stackLimit = 0;
    Proofs proofs(source);
    wrapWhatCannotOverflow(source, proofs);
    LoweringContext cx(source, target, proofs, globals, own, kernelTarget);
    lowerBody(cx, source);
    if (cx.hasFailed)
      return failure();
    ArithTracer tracer(target, globals, own);
    expandForeignFloats(tracer);
    eraseUnusedOps(target, isOpTriviallyDead);
  }
  for (auto [source, target] : llvm::zip_equal(sources, targets)) {
    OpBuilder(source).insert(target.release());
    source.erase();
  }
  module->setAttr(kFaultSitesAttr,
                  ArrayAttr::get(module.getContext(), globals.faultSites));
  module->removeAttr(kCustomCallsAttr);
  if (!globals.customCalls.empty())
    module->setAttr(kCustomCallsAttr,
                    ArrayAttr::get(module.getContext(), globals.customCalls));
  return success();
}

} // namespace pleat
