// What the lowering of each op is given.
#ifndef PLEAT_PASSES_LOWER_EMIT_CONTEXT_H
#define PLEAT_PASSES_LOWER_EMIT_CONTEXT_H

#include "dialect/SmallValues.h"
#include "passes/lower/emit/EqualExtents.h"
#include "passes/lower/emit/ValueViews.h"

namespace pleat {

class KernelTarget;

/// The type of a value after lowering. See Abi.h.
mlir::Type loweredTypeOf(mlir::Type type);

/// The state of one function.
struct LoweringContext {
  /// `lowered` has the lowered type of `source`, and an empty entry block.
  LoweringContext(mlir::func::FuncOp source, mlir::func::FuncOp lowered,
                  Proofs &proofs, Globals &globals, const LowerOptions &options,
                  KernelTarget &target)
      : proofs(proofs), emit(lowered, globals, options),
        values(memory, source, lowered, proofs), target(target) {}

  /// Says that `lowered` stands for a value of any type.
  void bind(mlir::Value original, mlir::Value lowered, Buffer::Owner owner);
  /// What stands for a value that is no tensor.
  mlir::Value scalarOf(mlir::Value original);
  /// What an op gives when a fault has made the code skip it.
  mlir::Value placeholder(mlir::Type type);
  /// Reports the first failure. Later ops are skipped.
  void refuse(mlir::Operation *op, const llvm::Twine &reason);

  Proofs &proofs;
  ArithTracer emit;
  Status status{emit};
  Memory memory{emit, status, [this](const View &from, const View &to) {
                  return copyOnTarget(from, to);
                }};
  ValueViews values;
  SmallValues smallValues;
  EqualExtents equalExtents{proofs, status};
  KernelTarget &target;
  /// Values of types that the dialect does not have.
  llvm::DenseMap<mlir::Value, mlir::Value> foreign;
  bool hasFailed = false;

private:
  bool copyOnTarget(const View &from, const View &to);
};

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_EMIT_CONTEXT_H
