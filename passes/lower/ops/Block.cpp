// Walks a block, and hands each op to fusion or to its own lowering.
#include "dialect/Constants.h"
#include "passes/lower/foreign/Divisions.h"
#include "passes/lower/kernels/Fusion.h"
#include "passes/lower/ops/Lowerings.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace pleat {
namespace {

/// Whether the op may run before an earlier one that can fault.
bool isQuiet(Operation *op, const Proofs &proofs) {
  if (isValueOp(op))
    return !proofs.canFault(op);
  bool isArith = isa_and_present<arith::ArithDialect>(op->getDialect());
  return isa<KeepOp>(op) || op->hasTrait<OpTrait::ConstantLike>() ||
         (isArith && isPure(op) && !isRiskyDivision(op));
}

void lowerUnfusedOp(LoweringContext &cx, Operation *op) {
  if (op->getNumResults() == 1)
    if (TypedAttr attribute = constantAttributeOf(op->getResult(0)))
      return lowerConstant(cx, op, attribute);
  if (auto structured = dyn_cast<StructuredOpInterface>(op))
    return lowerStructured(cx, op, *structured.getDefinition());
  if (auto custom = dyn_cast<CustomOp>(op))
    return lowerCustom(cx, custom);
  if (auto call = dyn_cast<func::CallOp>(op)) {
    auto callee =
        cx.emit.globals.symbols.lookup<func::FuncOp>(call.getCallee());
    if (callee && !callee.isExternal())
      return lowerCall(cx, call, callee);
  }
  if (isa<scf::IfOp, scf::IndexSwitchOp, scf::ExecuteRegionOp>(op))
    return lowerBranches(cx, op);
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return lowerFor(cx, loop);
  if (auto loop = dyn_cast<scf::WhileOp>(op))
    return lowerWhile(cx, loop);
  if (auto nest = dyn_cast<linalg::LinalgOp>(op);
      nest && nest.hasPureTensorSemantics())
    return lowerLinalg(cx, nest);
  if (auto assertion = dyn_cast<cf::AssertOp>(op))
    return lowerAssertion(cx, assertion);
  if (!isa<KeepOp>(op) && !lowerTensorOp(cx, op))
    lowerOpaque(cx, op);
}

void lowerOp(LoweringContext &cx, Operation *op, Fusion &fusion) {
  cx.emit.setLoc(cx.target.locationFor(op));
  if (fusion.add(op))
    return;
  op->walk([&](Operation *user) {
    for (OpOperand &use : user->getOpOperands())
      if (cx.values.readsElements(use))
        fusion.finish(use.get());
  });
  if (!isQuiet(op, cx.proofs))
    fusion.finishFaultingGroup();
  lowerUnfusedOp(cx, op);
  cx.values.release(op);
}

} // namespace

void lowerBlock(LoweringContext &cx, Block &block,
                function_ref<void(Operation *)> lowerTerminator) {
  EqualExtents::BlockScope scope(cx.equalExtents);
  Fusion fusion(cx);
  for (Operation &op : block.without_terminator()) {
    cx.memory.freeDeadBuffers();
    if (!cx.hasFailed)
      lowerOp(cx, &op, fusion);
  }
  if (cx.hasFailed)
    return;
  fusion.finishAll();
  cx.emit.setLoc(cx.target.locationFor(&block.back()));
  lowerTerminator(&block.back());
  // The terminator has been emitted, and the last buffers die before it.
  cx.values.release(&block.back());
  OpBuilder::InsertionGuard guard(cx.emit);
  Block *lowered = cx.emit.getInsertionBlock();
  if (lowered->mightHaveTerminator())
    cx.emit.setInsertionPoint(&lowered->back());
  cx.memory.freeDeadBuffers();
}

} // namespace pleat
