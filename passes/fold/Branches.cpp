#include "passes/fold/Branches.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/DepthFirstIterator.h"

using namespace mlir;

namespace pleat {
namespace {

/// In a graph region a branch may give its own result, and the region of an
/// unregistered op may use a value before it is defined.
bool canBeInlined(Block &block) {
  Operation *branch = block.getParentOp();
  for (Value given : block.back().getOperands())
    if (given.getDefiningOp() == branch)
      return false;
  if (branch->isRegistered())
    return true;
  for (Operation &op : block)
    for (Operation *user : op.getUsers())
      if (!op.isBeforeInBlock(block.findAncestorOpInBlock(*user)))
        return false;
  return true;
}

} // namespace

BranchRewriter::BranchRewriter(const ConstantAnalysis &analysis,
                               std::function<void(Operation *)> onErase)
    : analysis(analysis), onErase(std::move(onErase)) {
  for (const ConstantAnalysis::DecidedBranch &branch : analysis.decidedBranches)
    remaining.insert(branch.op);
}

void BranchRewriter::notifyOperationErased(Operation *op) {
  forget(op);
  keeper.forget(op);
  onErase(op);
}

void BranchRewriter::keep(Value value) {
  OpBuilder builder(value.getContext());
  if (analysis.source == Source::PleatOps)
    keeper.keep(value, builder);
}

void BranchRewriter::keepUnusedResults() {
  if (analysis.source != Source::PleatOps)
    return;
  for (const ConstantAnalysis::DecidedBranch &branch :
       analysis.decidedBranches) {
    OpBuilder builder(branch.op);
    builder.setInsertionPointAfter(branch.op);
    for (Value result : branch.op->getResults())
      if (result.use_empty() && checkSupported(result.getType()).ok())
        KeepOp::create(builder, branch.op->getLoc(), result);
  }
}

SmallVector<Operation *>
BranchRewriter::replaceLoops(CreateConstant createConstant) {
  SmallVector<Operation *> left;
  for (const auto &[header, exit, escaping] : analysis.finishedLoops) {
    OpBuilder builder = OpBuilder::atBlockBegin(header);
    Operation *first = &header->front();
    SmallVector<Value> constants;
    for (const auto &[value, constant] : escaping)
      constants.push_back(createConstant(builder, value, constant));
    if (llvm::is_contained(constants, nullptr)) {
      left.push_back(&header->back());
      continue;
    }
    for (auto [escape, constant] : llvm::zip_equal(escaping, constants))
      Value(escape.first).replaceAllUsesWith(constant);
    // Nothing leads to the rest of the loop any more.
    header->splitBlock(first);
    builder.setInsertionPointToEnd(header);
    cf::BranchOp::create(builder, exit.terminator->getLoc(), exit.target(),
                         exit.operands());
  }
  return left;
}

void BranchRewriter::inlineRegion(RewriterBase &rewriter, Operation *op,
                                  unsigned taken) {
  if (!llvm::all_of(op->getRegion(taken), canBeInlined))
    return;
  for (Region &region : op->getRegions())
    if (region.getRegionNumber() != taken)
      visitUsedValuesDefinedAbove(region,
                                  [&](OpOperand *use) { keep(use->get()); });
  if (op->getRegion(taken).empty())
    return rewriter.eraseOp(op);
  Block &block = op->getRegion(taken).front();
  Operation *terminator = &block.back();
  rewriter.inlineBlockBefore(&block, op);
  rewriter.replaceOp(op, terminator->getOperands());
  rewriter.eraseOp(terminator);
}

void BranchRewriter::eraseDeadBlocks(RewriterBase &rewriter, Region &region) {
  auto reached = llvm::depth_first(&region.front());
  DenseSet<Block *> live(reached.begin(), reached.end());
  for (Block &block : region) {
    if (live.contains(&block))
      continue;
    block.walk([&](Operation *op) {
      for (Value operand : op->getOperands()) {
        Block *home =
            region.findAncestorBlockInRegion(*operand.getParentBlock());
        if (!home || live.contains(home))
          keep(operand);
      }
    });
  }
  (void)eraseUnreachableBlocks(rewriter, region);
}

/// Joins each block to the only one that leads to it.
void BranchRewriter::mergeBlocks(RewriterBase &rewriter, Region &region) {
  for (Block &block : region) {
    while (auto jump = dyn_cast<cf::BranchOp>(block.back())) {
      Block *next = jump.getDest();
      if (next == &block || !next->getSinglePredecessor())
        break;
      SmallVector<Value> operands = jump.getDestOperands();
      for (auto [argument, operand] : llvm::zip(next->getArguments(), operands))
        if (argument.use_empty())
          keep(operand);
      rewriter.eraseOp(jump);
      rewriter.mergeBlocks(next, &block, operands);
    }
  }
}

bool BranchRewriter::takeDecidedBranches(ModuleOp module) {
  IRRewriter rewriter(module.getContext(), this);
  for (const auto &[op, target, needsControlFlow] : analysis.decidedBranches) {
    if (!remaining.erase(op))
      continue;
    if (op->getNumRegions() != 0) {
      inlineRegion(rewriter, op, target);
      continue;
    }
    for (Value operand : op->getOperands())
      keep(operand);
    Edge edge{op, target};
    rewriter.setInsertionPoint(op);
    rewriter.replaceOpWithNewOp<cf::BranchOp>(op, edge.target(),
                                              edge.operands());
  }
  if (!analysis.simplerRegions.empty())
    module.walk([&](Region *region) {
      if (!analysis.simplerRegions.contains(region))
        return;
      eraseDeadBlocks(rewriter, *region);
      mergeBlocks(rewriter, *region);
    });
  return !analysis.decidedBranches.empty() || !analysis.simplerRegions.empty();
}

} // namespace pleat
