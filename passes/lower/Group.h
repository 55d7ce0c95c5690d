// The code for a group of fused elementwise ops.
#ifndef PLEAT_PASSES_LOWER_GROUP_H
#define PLEAT_PASSES_LOWER_GROUP_H

#include "passes/lower/KnownExtents.h"
#include "passes/lower/Values.h"
#include "semantics/Trace.h"

namespace pleat {

struct Group {
  Indices sizes;
  /// Every member that can fault has the group's own shape.
  llvm::SmallVector<mlir::Operation *> members;
  OpFacts facts;
};

/// The operands that are read element by element: all but a table.
mlir::OperandRange elementOperandsOf(mlir::Operation *op);

/// Emits the group and defines the values that others read.
///
/// The loop only notes that some element faulted or needed a rare path. A
/// second loop then redoes the work with care, or finds the first fault.
void emitGroup(Emitter &emit, Values &values, const KnownExtents &extents,
               const Group &group);

/// Emits an op whose operands are each one value for all elements, as scalars.
void emitUniform(Emitter &emit, Values &values, mlir::Operation *op,
                 const Indices &sizes, const Symbols &operands);

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_GROUP_H
