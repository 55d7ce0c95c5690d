#include "passes/analysis/BlockGraph.h"

#include "passes/analysis/RegionReader.h"

#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;

namespace pleat {

void BlockGraphAnalysis::run() {
  llvm::ReversePostOrderTraversal<Block *> order(&region.front());
  for (auto [position, block] : llvm::enumerate(order))
    positions[block] = position;
  for (Block *block : order)
    if (!finished.contains(block))
      visit(block);
  // MLIR lets a block that nothing leads to use any value, even its own.
  for (Block &block : region)
    if (!positions.contains(&block))
      block.walk([&](Operation *op) { analysis.noteOperandsOf(op); });
}

void BlockGraphAnalysis::visit(Block *block) {
  CFGLoop *loop = loops.isLoopHeader(block) ? loops.getLoopFor(block) : nullptr;
  // A cycle that has two ways in is no loop to MLIR.
  bool mayBeEnteredLater =
      llvm::any_of(block->getPredecessors(), [&](Block *from) {
        return positions.contains(from) &&
               positions[from] >= positions[block] &&
               !(loop && loop->contains(from));
      });
  SmallVector<Edge, 2> edges = entries.lookup(block);
  if (!block->isEntryBlock() && edges.empty() && !mayBeEnteredLater)
    return analysis.visitDeadBlock(*block);

  if (!mayBeEnteredLater && !analysis.isInDeadCode) {
    if (loop && edges.size() == 1 && tryLoop(*loop, edges.front()))
      return;
    if (!loop && !edges.empty())
      bindArguments(block);
  }
  analysis.visitBlock(*block);
  followEdges(block);
}

void BlockGraphAnalysis::bindArguments(Block *block) {
  ArrayRef<Edge> edges = entries[block];
  if (!llvm::all_of(edges, std::mem_fn(&Edge::isUnderstood)))
    return;
  for (BlockArgument argument : block->getArguments()) {
    auto givenBy = [&](const Edge &edge) {
      return analysis.facts.lookup(edge.operands()[argument.getArgNumber()]);
    };
    std::optional<KnownValue> first = givenBy(edges.front());
    bool isConstant =
        first && llvm::all_of(edges, [&](const Edge &edge) {
          std::optional<KnownValue> other = givenBy(edge);
          return other && analysis.facts.areEqual(first->fact, other->fact);
        });
    if (!isConstant)
      continue;
    first->fact.needsControlFlow = true;
    analysis.facts.set(argument, *first);
    analysis.simplerRegions.insert(&region);
  }
}

void BlockGraphAnalysis::followEdges(Block *block) {
  if (block->empty() || block->getNumSuccessors() == 0)
    return;
  Operation *terminator = &block->back();
  bool needsControlFlow = true;
  std::optional<unsigned> taken =
      analysis.decideBranch(terminator, needsControlFlow);
  if (taken)
    analysis.simplerRegions.insert(&region);
  for (unsigned successor : llvm::seq(terminator->getNumSuccessors()))
    if (!taken || successor == taken)
      entries[terminator->getSuccessor(successor)].push_back(
          {terminator, successor});
}

/// Runs a loop that only `entry` leads into, if all that it uses is constant.
bool BlockGraphAnalysis::tryLoop(const CFGLoop &found, Edge entry) {
  if (!entry.isUnderstood() ||
      !analysis.constantInputs(ValueList(entry.operands())))
    return false;
  SmallVector<Block *> blocks(found.getBlocks());
  llvm::sort(blocks,
             [&](Block *a, Block *b) { return positions[a] < positions[b]; });
  BlockLoop loop(blocks);
  SetVector<Value> used(loop.captured.begin(), loop.captured.end());
  used.insert_range(entry.operands());
  auto inputs = analysis.constantInputs(used.getArrayRef());
  if (!inputs)
    return false;

  Operation *op = loop.representative();
  auto reading = [&](RoutineBuilder &builder) {
    return RegionReader(analysis.reader, builder, inputs->values)
        .readLoop(loop, entry.operands());
  };
  absl::StatusOr<Facts> results =
      inputs->obstacle.ok()
          ? analysis.folding.addOp(op, inputs->facts, 1 + loop.escaping.size(),
                                   reading)
          : inputs->obstacle;
  if (!results.ok())
    analysis.folding.leave(op, {}, messageOf(results.status()));
  if (!results.ok() || !finishLoop(loop, *results, inputs->origin))
    return false;
  for (Value value : loop.captured)
    analysis.noteUse(value);
  finished.insert_range(blocks);
  return true;
}

/// What follows the loop is walked as if it had been replaced already. So the
/// policy cannot be asked later, and its values must be small and at hand now.
bool BlockGraphAnalysis::finishLoop(const BlockLoop &loop, const Facts &results,
                                    KnownValue origin) {
  Folding &folding = analysis.folding;
  const FoldOptions &options = analysis.options;
  int64_t growth = 0;
  for (const Fact &result : results) {
    int64_t bytes =
        result.value.isNode() ? folding.candidateOf(result).bytes : 0;
    bool isTooLarge = bytes > options.maxGrowth - growth;
    if (isTooLarge ||
        bytes > options.maxTotalGrowth - analysis.growthOfLoops - growth) {
      folding.leave(
          loop.representative(), {},
          fmt::format("its results would add more than {}, which is {}",
                      isTooLarge ? "max-growth" : "max-total-growth",
                      isTooLarge ? options.maxGrowth : options.maxTotalGrowth));
      return false;
    }
    growth += bytes;
  }
  if (!folding.force(results))
    return false;
  analysis.growthOfLoops += growth;

  // The results are those of `RegionReader::readLoop`.
  int64_t exit = folding.values.valueOf(results.front().value).at(0).toIndex();
  ConstantAnalysis::FinishedLoop outcome{loop.blocks.front(), loop.exits[exit]};
  for (auto [value, result] :
       llvm::zip(loop.escaping, llvm::drop_begin(results))) {
    // It is not computed on the way to this exit.
    if (!result.value.isConstant())
      continue;
    Constant constant = folding.values.valueOf(result.value);
    origin.fact = folding.addConstant(constant, nullptr);
    origin.fact.needsControlFlow = true;
    analysis.facts.set(value, origin);
    outcome.escaping.emplace_back(value, constant);
  }
  entries[outcome.exit.target()].push_back(outcome.exit);
  analysis.finishedLoops.push_back(std::move(outcome));
  analysis.simplerRegions.insert(&region);
  return true;
}

} // namespace pleat
