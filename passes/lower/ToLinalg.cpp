// The first stage: each function becomes one on memrefs, with a status.
#include "dialect/Inference.h"
#include "eval/FloatMode.h"
#include "passes/lower/Abi.h"
#include "passes/lower/CallDepth.h"
#include "passes/lower/CustomAbi.h"
#include "passes/lower/ForeignFloats.h"
#include "passes/lower/FunctionLowering.h"
#include "passes/lower/Stages.h"
#include "semantics/Errors.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace pleat {
namespace {

LogicalResult checkLowerable(Type type, Location location) {
  if (isa<UnrankedTensorType>(type))
    return emitError(location) << "cannot lower " << toString(type)
                               << ": shape inference could not find its rank";
  if (isa<TensorType>(type) && !checkSupported(type).ok())
    return emitError(location) << "cannot lower " << toString(type)
                               << ": the pleat dialect does not have this type";
  return success();
}

/// Shape inference leaves an operand unranked if its op makes no sense at the
/// rank that was found, as when it names an axis past it. This says so.
WalkResult explainRefusedRank(Operation *op) {
  struct BeforeCasts : Knowledge {
    MaybeShape shape(Value value) override {
      auto cast = value.getDefiningOp<tensor::CastOp>();
      return shapeOf(cast ? cast.getSource().getType() : value.getType());
    }
  } knowledge;
  if (isValueOp(op) &&
      llvm::any_of(op->getOperandTypes(), llvm::IsaPred<UnrankedTensorType>))
    if (absl::Status status = inferShape(op, knowledge).status(); !status.ok())
      return emitError(op->getLoc(), messageOf(status));
  return WalkResult::advance();
}

LogicalResult checkLowerable(func::FuncOp function) {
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

void eraseUnusedOps(Operation *root) {
  root->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (op != root && isOpTriviallyDead(op))
      op->erase();
  });
}

LogicalResult lowerToLinalg(ModuleOp module, const LowerOptions &options) {
  boundCallDepth(module);
  SmallVector<func::FuncOp> sources;
  for (Operation &op : *module.getBody()) {
    auto function = dyn_cast<func::FuncOp>(op);
    if (!function && (op.getNumRegions() != 0 || op.getNumResults() != 0))
      return emitError(op.getLoc()) << "cannot lower '" << op.getName()
                                    << "' outside of a 'func.func'";
    if (function && !function.isExternal()) {
      if (failed(checkLowerable(function)))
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
    if (failed(FunctionLowering(source, target, globals, own).run()))
      return failure();
    ArithTracer tracer(target, globals, own);
    expandForeignFloats(tracer);
    eraseUnusedOps(target);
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
