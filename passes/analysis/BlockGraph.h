// The part of the analysis for a region of several blocks.
#ifndef PLEAT_PASSES_ANALYSIS_BLOCKGRAPH_H
#define PLEAT_PASSES_ANALYSIS_BLOCKGRAPH_H

#include "passes/analysis/ConstantAnalysis.h"

#include "mlir/Analysis/CFGLoopInfo.h"
#include "mlir/IR/Dominance.h"

namespace pleat {

/// Visits each block after those that lead to it, back edges aside, and follows
/// only the edges that can be taken. A block's argument is constant if all of
/// those give it the same constant. A loop that is entered with constants, and
/// uses nothing else, is run.
class BlockGraphAnalysis {
public:
  BlockGraphAnalysis(ConstantAnalysis &analysis, mlir::Region &region)
      : analysis(analysis), region(region),
        loops(dominance.getDomTree(&region)) {}

  void run();

private:
  void visit(mlir::Block *block);
  void bindArguments(mlir::Block *block);
  void followEdges(mlir::Block *block);
  bool tryLoop(const mlir::CFGLoop &loop, Edge entry);
  bool finishLoop(const BlockLoop &loop, const Facts &results,
                  KnownValue origin);

  ConstantAnalysis &analysis;
  mlir::Region &region;
  mlir::DominanceInfo dominance;
  mlir::CFGLoopInfo loops;
  /// The place of each block that the entry leads to, in the order of visiting.
  llvm::DenseMap<mlir::Block *, size_t> positions;
  /// The edges so far that can be taken, by their target.
  llvm::DenseMap<mlir::Block *, llvm::SmallVector<Edge, 2>> entries;
  /// The blocks of the loops that have been run.
  llvm::DenseSet<mlir::Block *> finished;
};

} // namespace pleat

#endif // PLEAT_PASSES_ANALYSIS_BLOCKGRAPH_H
