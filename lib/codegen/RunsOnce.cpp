#include "codegen/RunsOnce.h"

#include "passes/lower/Abi.h"
#include "passes/lower/emit/Globals.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace pleat {
namespace {

int64_t countOpsOutsideKernels(ModuleOp module) {
  // A memref is passed as five numbers or more, each of which is loaded and
  // stored.
  constexpr int64_t kOpsPerArgument = 10;
  int64_t count = 0;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function->hasAttr(kKernelAttr))
      continue;
    count += kOpsPerArgument * function.getNumArguments();
    function.walk([&](Operation *) { ++count; });
  }
  return count;
}

/// The public functions that nothing calls, and from there on each function
/// whose only call is in no loop.
SmallVector<func::FuncOp> functionsThatRunOnce(ModuleOp module,
                                               const SymbolTable &symbols) {
  DenseMap<StringRef, int64_t> callCounts;
  module.walk([&](func::CallOp call) { ++callCounts[call.getCallee()]; });
  SmallVector<func::FuncOp> found;
  for (auto function : module.getOps<func::FuncOp>())
    if (function.isPublic() && !callCounts.contains(function.getName()))
      found.push_back(function);
  for (size_t next = 0; next < found.size(); ++next) {
    func::FuncOp caller = found[next];
    caller.walk([&](func::CallOp call) {
      auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
      if (callee->hasAttr(kSignatureAttr) &&
          callCounts[call.getCallee()] == 1 &&
          !call->getParentOfType<LoopLikeOpInterface>())
        found.push_back(callee);
    });
  }
  return found;
}

/// Whether its trips are slow whatever its own code is: they allocate tensors.
bool allocates(Operation *loop) {
  return loop->walk([](memref::AllocOp) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

/// Replaces `loop` by a call of a new function, which it moves to.
void outline(Operation *loop, Globals &globals) {
  SetVector<Value> used(loop->operand_begin(), loop->operand_end());
  getUsedValuesDefinedAbove(loop->getRegions(), used);
  OpBuilder caller(loop);
  auto function =
      func::FuncOp::create(loop->getLoc(), "", caller.getFunctionType({}, {}));
  function.setPrivate();
  Block *body = function.addEntryBlock();
  auto callee = OpBuilder::atBlockEnd(body);

  SmallVector<Value> arguments;
  IRMapping inside;
  for (Value value : used) {
    if (auto constant = value.getDefiningOp<arith::ConstantOp>()) {
      callee.clone(*constant, inside);
      continue;
    }
    arguments.push_back(value);
    inside.map(value, body->addArgument(value.getType(), value.getLoc()));
  }
  func::ReturnOp::create(callee, loop->getLoc(),
                         callee.clone(*loop, inside)->getResults());
  function.setType(
      caller.getFunctionType(body->getArgumentTypes(), loop->getResultTypes()));
  globals.add(function, "pleat.loop.");
  loop->replaceAllUsesWith(
      func::CallOp::create(caller, loop->getLoc(), function, arguments));
  loop->erase();
}

void outlineBusyLoops(func::FuncOp function, Globals &globals) {
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op->hasAttr(kAfterFaultAttr))
      return WalkResult::skip();
    if (!isa<LoopLikeOpInterface>(op) || allocates(op))
      return WalkResult::advance();
    outline(op, globals);
    return WalkResult::skip();
  });
}

} // namespace

void markCodeThatRunsOnce(ModuleOp lowered, int64_t maxOps) {
  if (countOpsOutsideKernels(lowered) <= maxOps)
    return;
  Globals globals(lowered);
  Builder builder(lowered);
  for (func::FuncOp function : functionsThatRunOnce(lowered, globals.symbols)) {
    outlineBusyLoops(function, globals);
    function->setAttr("passthrough",
                      builder.getStrArrayAttr({"noinline", "optnone"}));
  }
}

} // namespace pleat
