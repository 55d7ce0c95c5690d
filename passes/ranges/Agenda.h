// The order in which the range analysis does its work.
//
// MLIR's solver works first in, first out. A chain of n branches would then be
// gone through n times, so the work waits here and is taken in program order. A
// loop is left only once it has settled.
#ifndef PLEAT_PASSES_RANGES_AGENDA_H
#define PLEAT_PASSES_RANGES_AGENDA_H

#include "mlir/IR/Operation.h"

#include <queue>

namespace pleat {

class Agenda {
public:
  struct Task {
    enum class Kind : uint8_t {
      /// Find the arguments of `block`.
      Arguments,
      /// The same, at the end of a trip round the loop that starts there.
      ArgumentsAgain,
      /// Find which of the regions or successors of `op` may run.
      Ways,
      /// Find the results of `op`, after any regions of it.
      Results,
    };

    Kind kind;
    mlir::Block *block;
    mlir::Operation *op = nullptr;
    bool isWaiting = false;
    /// How often it has been done.
    int visits = 0;
  };

  /// Nothing waits at first.
  explicit Agenda(mlir::Operation *root);

  /// The blocks that the entry of their region leads to, in order.
  std::vector<mlir::Block *> blocks;

  /// Each makes the tasks of its argument wait for their turn.
  void add(mlir::Block *block);
  void add(mlir::Operation *op);
  [[nodiscard]] bool isEmpty() const { return waiting.empty(); }
  /// The earliest task that waits.
  Task &take();

  /// Whether a jump from the end of one block to another goes round a loop.
  [[nodiscard]] bool leadsBack(mlir::Block *from, mlir::Block *to) const {
    return firstTasks.at(from) >= firstTasks.at(to);
  }

private:
  void listRegions(mlir::Operation *op);
  void listBlock(mlir::Block *block);
  size_t list(const Task &task);
  void wait(size_t task);

  /// In program order. The members below hold positions in this list.
  std::vector<Task> tasks;
  /// The `Arguments` task of each block, and its `ArgumentsAgain` if it has
  /// one.
  llvm::DenseMap<mlir::Block *, size_t> firstTasks;
  llvm::DenseMap<mlir::Block *, size_t> laterTasks;
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<size_t, 2>> tasksOfOps;
  std::priority_queue<size_t, std::vector<size_t>, std::greater<>> waiting;
  size_t lastTaken = 0;
};

} // namespace pleat

#endif // PLEAT_PASSES_RANGES_AGENDA_H
