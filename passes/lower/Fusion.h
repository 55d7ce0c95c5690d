// Gathers the elementwise ops of one block into groups, each a single loop. A
// group stays open until something outside it needs one of its results.
//
// At most one open group can fault, and it is emitted before anything else
// that can, so faults come in program order.
#ifndef PLEAT_PASSES_LOWER_FUSION_H
#define PLEAT_PASSES_LOWER_FUSION_H

#include "passes/lower/Group.h"
#include "passes/lower/KnownExtents.h"

#include <list>

namespace pleat {

class Fusion {
public:
  Fusion(Emitter &emit, Values &values, KnownExtents &extents)
      : emit(emit), values(values), extents(extents) {}

  /// Takes an elementwise op or a `lookup`.
  void add(mlir::Operation *op);

  /// Emits the group of `value`, if that is still open.
  void finish(mlir::Value value);
  void finishFaultingGroup();
  void finishAll();

private:
  using GroupRef = std::list<Group>::iterator;

  Indices resultSizes(mlir::Operation *op);
  bool canAbsorb(const Group &group, const Group &producer,
                 mlir::Operation *user);
  void absorb(GroupRef group, GroupRef producer);
  void close(GroupRef group);

  Emitter &emit;
  Values &values;
  KnownExtents &extents;
  std::list<Group> open;
  llvm::DenseMap<mlir::Value, GroupRef> groupOf;
  std::optional<GroupRef> faulting;
};

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_FUSION_H
