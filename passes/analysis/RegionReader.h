// Reads loops, branches and calls, with all the ops in them, into one routine.
#ifndef PLEAT_PASSES_ANALYSIS_REGIONREADER_H
#define PLEAT_PASSES_ANALYSIS_REGIONREADER_H

#include "passes/analysis/OpReader.h"

namespace pleat {

/// Why a loop or a call is left, if it reaches `op` and that cannot be read.
absl::Status cannotEvaluate(mlir::Operation *op, const absl::Status &reason);

/// Reads the ops in regions and blocks, and keeps the slot of each value.
///
/// An op that cannot be read matters only if it is reached. So a loop that
/// prints on a path that it never takes is still evaluated.
class RegionReader {
public:
  /// `inputs` are the first parameters of `builder`.
  RegionReader(OpReader &ops, RoutineBuilder &builder,
               llvm::ArrayRef<mlir::Value> inputs);

  absl::StatusOr<Slots> readControlFlow(mlir::Operation *op);
  /// The parameters are its arguments.
  Slots readFunction(mlir::FunctionOpInterface function);
  /// `initial` are the arguments of the first block. Gives the number of the
  /// exit that is taken, and then the values that escape.
  Slots readLoop(const BlockLoop &loop, mlir::ValueRange initial);

private:
  /// Ends a block that has no successor, or an edge that leaves the blocks.
  using Leave = llvm::function_ref<void(Edge)>;

  Slot slotOf(mlir::Value value);
  Slots slotsOf(mlir::ValueRange values);
  void bind(mlir::ValueRange values, const Slots &given);

  absl::StatusOr<Slots> readOp(mlir::Operation *op);
  /// Reads all but the terminator.
  void readBlock(mlir::Block &block, const Slots &arguments);
  /// Gives the operands of the terminator that leaves it.
  Slots readRegion(mlir::Region &region, const Slots &arguments,
                   size_t resultCount);
  void readBlocks(llvm::ArrayRef<mlir::Block *> blocks, const Slots &arguments,
                  Leave leave);
  absl::StatusOr<Slots> readFor(mlir::Operation *op);
  Slots readWhile(mlir::Operation *op);

  OpReader &ops;
  RoutineBuilder &builder;
  llvm::DenseMap<mlir::Value, Slot> slots;
};

} // namespace pleat

#endif // PLEAT_PASSES_ANALYSIS_REGIONREADER_H
