// What stands for each value of the source, and the way back to its own type.
#ifndef PLEAT_PASSES_LOWER_TENSORS_VALUES_H
#define PLEAT_PASSES_LOWER_TENSORS_VALUES_H

#include "passes/lower/tensors/emit/Emitter.h"

#include <absl/status/statusor.h>

namespace pleat::tensors {

/// Maps each value of the source to the `Lowered` that stands for it.
///
/// The ops of the source stay in place until `replaceAll`, since the proofs
/// refer to them.
class LoweredValues {
public:
  /// `entry` is the emitter's, and still as the source has it.
  LoweredValues(Emitter &emit, mlir::Block &entry)
      : emit(emit), firstOp(&entry.front()) {}

  /// For a value of a type that the dialect has, with a rank. If a pleat op
  /// gives it, that op must have been lowered.
  Lowered operator[](mlir::Value value);
  [[nodiscard]] bool contains(mlir::Value value) const {
    return known.contains(value);
  }

  /// Gives the result of a pleat op what stands for it. If an op of another
  /// dialect reads it, a value of its own type is made as well.
  void define(mlir::Value result, const Lowered &lowered);
  /// Hands those values to their readers.
  void replaceAll();

private:
  Lowered adopt(mlir::Value value);
  mlir::Value materialize(const Lowered &lowered, mlir::Type type);

  Emitter &emit;
  mlir::Operation *firstOp;
  llvm::DenseMap<mlir::Value, Lowered> known;
  llvm::MapVector<mlir::Value, mlir::Value> replacements;
};

bool isPleatOp(mlir::Operation *op);
/// Whether an operand or a result is an unranked tensor.
bool lacksRank(mlir::Operation *op);
bool isReadByOtherDialects(mlir::Value value);

/// An `arith.constant` that shares the data of a resource. It fails only if
/// that has the wrong size.
absl::StatusOr<Lowered> lowerConstant(Emitter &emit, mlir::TypedAttr attribute);

} // namespace pleat::tensors

#endif // PLEAT_PASSES_LOWER_TENSORS_VALUES_H
