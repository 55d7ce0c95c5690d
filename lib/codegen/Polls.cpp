#include "codegen/Polls.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace pleat {
namespace {

/// A function polls when the trips of its loops have used this up.
constexpr int64_t kPollBudget = 1 << 18;
/// A trip takes 1, or this much if it makes a call, which may run for a
/// millisecond.
constexpr int64_t kCostOfCall = kPollBudget / 32;

int64_t costOf(const BasicBlock &block) {
  auto isCall = [](const Instruction &step) {
    return isa<CallInst>(step) && !isa<IntrinsicInst>(step);
  };
  return any_of(block, isCall) ? kCostOfCall : 0;
}

/// The blocks that a cycle comes back to, each with the cost of a trip.
SmallVector<std::pair<BasicBlock *, int64_t>> cycleHeadsOf(Function &function) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> backEdges;
  FindFunctionBackedges(function, backEdges);
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  SmallPtrSet<const BasicBlock *, 8> heads(from_range,
                                           make_second_range(backEdges));
  SmallVector<std::pair<BasicBlock *, int64_t>> found;
  for (BasicBlock &block : function) {
    if (!heads.contains(&block))
      continue;
    // A cycle with several entries is no `Loop`, and counts as a costly one.
    int64_t cost = loops.isLoopHeader(&block) ? 1 : kCostOfCall;
    if (cost == 1)
      for (const BasicBlock *part : loops.getLoopFor(&block)->blocks())
        cost = std::max(cost, costOf(*part));
    found.emplace_back(&block, cost);
  }
  return found;
}

void pollInLoops(Function &function, FunctionCallee poll) {
  auto heads = cycleHeadsOf(function);
  if (heads.empty())
    return;
  IRBuilder<> builder(&function.getEntryBlock().front());
  AllocaInst *budget = builder.CreateAlloca(builder.getInt64Ty());
  builder.CreateStore(builder.getInt64(kPollBudget), budget);
  MDNode *rarely =
      MDBuilder(function.getContext()).createUnlikelyBranchWeights();
  for (auto [head, cost] : heads) {
    builder.SetInsertPoint(head->getFirstInsertionPt());
    Value *before = builder.CreateLoad(builder.getInt64Ty(), budget);
    Value *after = builder.CreateSub(before, builder.getInt64(cost));
    builder.CreateStore(after, budget);
    Value *isSpent = builder.CreateIsNeg(after);
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(
        isSpent, builder.GetInsertPoint(), /*Unreachable=*/false, rarely));
    builder.CreateCall(poll);
    builder.CreateStore(builder.getInt64(kPollBudget), budget);
  }
  DominatorTree dominators(function);
  PromoteMemToReg(budget, dominators);
}

} // namespace

void insertPolls(Module &module, ArrayRef<std::string> kernels,
                 StringRef name) {
  FunctionCallee poll =
      module.getOrInsertFunction(name, Type::getVoidTy(module.getContext()));
  StringSet<> kernelNames(from_range, kernels);
  auto isOwnFunction = [&](const Function *function) {
    return function && !function->isDeclaration() &&
           !kernelNames.contains(function->getName());
  };
  auto callsOwnFunction = [&](const Instruction &step) {
    const auto *call = dyn_cast<CallInst>(&step);
    return call && isOwnFunction(call->getCalledFunction());
  };
  for (Function &function : module) {
    if (!isOwnFunction(&function))
      continue;
    pollInLoops(function, poll);
    // Calls alone can take exponential time.
    if (any_of(instructions(function), callsOwnFunction))
      CallInst::Create(poll, "",
                       function.getEntryBlock().getTerminator()->getIterator());
  }
}

} // namespace pleat
