// Gathers the elementwise ops of one block into groups, each of which becomes a
// kernel. A group stays open until something outside it needs one of its
// results.
//
// At most one open group can fault, and it is emitted before anything else that
// can, so faults come in program order.
#ifndef PLEAT_PASSES_LOWER_KERNELS_FUSION_H
#define PLEAT_PASSES_LOWER_KERNELS_FUSION_H

#include "passes/lower/kernels/Kernel.h"

#include <list>

namespace pleat {

class Fusion {
public:
  explicit Fusion(LoweringContext &cx) : cx(cx), values(cx.values) {}

  /// Whether `op` is elementwise or a `lookup`.
  static bool takes(mlir::Operation *op);
  void add(mlir::Operation *op);

  /// Emits the group of `value`, if that is still open.
  void finish(mlir::Value value);
  void finishFaultingGroup();
  void finishAll();

private:
  struct Group {
    Indices sizes;
    /// Every member that can fault has the group's own shape.
    llvm::SmallVector<mlir::Operation *> members;
    OpFacts facts;
  };
  using GroupRef = std::list<Group>::iterator;

  Indices resultSizes(mlir::Operation *op);
  OpFacts factsOf(mlir::Operation *op);
  Kernel::Step stepOf(mlir::Operation *op);
  void emitAsScalar(mlir::Operation *op, const Indices &sizes, bool canFault);
  bool canAbsorb(const Group &group, const Group &producer,
                 mlir::Operation *user);
  void absorb(GroupRef group, GroupRef producer);
  void emitKernel(const Group &group);
  void close(GroupRef group);

  LoweringContext &cx;
  ValueViews &values;
  std::list<Group> open;
  llvm::DenseMap<mlir::Value, GroupRef> groupOf;
  std::optional<GroupRef> faulting;
};

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_KERNELS_FUSION_H
