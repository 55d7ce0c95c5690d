// Makes the integer divisions of other dialects fault where the CPU would trap.
#ifndef PLEAT_PASSES_LOWER_FOREIGN_DIVISIONS_H
#define PLEAT_PASSES_LOWER_FOREIGN_DIVISIONS_H

#include "passes/lower/emit/Status.h"

#include "mlir/IR/IRMapping.h"

namespace pleat {

/// Whether `op` divides integers by something that may be 0 or -1.
bool isRiskyDivision(mlir::Operation *op);

/// Guards the divisions in an op that is copied to the output as it is.
///
/// The status cannot be passed through such an op's regions. So a bad division
/// divides by 1 instead and notes its number in a stack slot, which is checked
/// after the op.
class DivisionGuard {
public:
  /// Construct it where the copy of `op` is about to be emitted.
  DivisionGuard(ArithTracer &emit, Status &status, mlir::Operation *op);

  /// `copies` maps each op to its copy.
  void protect(const mlir::IRMapping &copies);

  /// Faults for the first bad division, if there was one.
  void check();

private:
  /// The slot holds 0 until a division fails, and then its `Failure` plus
  /// `kFailures` times its position in `divisions`.
  enum Failure : uint8_t { kZeroDivisor = 1, kOverflow, kFailures = kOverflow };

  void protect(mlir::Operation *copy, int32_t firstCode);

  ArithTracer &emit;
  Status &status;
  llvm::SmallVector<mlir::Operation *> divisions;
  mlir::Value slot;
};

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_FOREIGN_DIVISIONS_H
