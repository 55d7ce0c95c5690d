// The direct path for bare scalars. No size rule applies to them, so each op is
// evaluated and erased as it is met, and no intermediate becomes an attribute.
#ifndef PLEAT_PASSES_FOLD_SCALARS_H
#define PLEAT_PASSES_FOLD_SCALARS_H

#include "eval/Direct.h"

#include "mlir/IR/Operation.h"

namespace pleat {

class ScalarFolder {
public:
  struct Outcome {
    /// If so, the op has lost its operands and awaits `materialize`.
    bool folded = false;
    std::optional<FaultKind> fault;
    /// Words a fault, or a non-finite result.
    std::string message;
  };

  /// `isPinned` names the constants that must not be erased when unused.
  explicit ScalarFolder(llvm::function_ref<bool(mlir::Value)> isPinned)
      : isPinned(isPinned) {}

  /// Does nothing unless `op` is elementwise, on constant bare scalars.
  Outcome tryFold(mlir::Operation *op);

  /// Turns those operands of `op` that were folded into constants.
  void materializeOperands(mlir::Operation *op);
  void materializeAll();

  [[nodiscard]] bool isFolded(mlir::Value value) const {
    return values.contains(value);
  }

private:
  std::optional<Element> valueOf(mlir::Value value);
  /// All but the operands' types, if `op` is elementwise and gives a scalar.
  std::optional<TypedOp> typedOpFor(mlir::Operation *op);
  void materialize(mlir::Value value);

  llvm::function_ref<bool(mlir::Value)> isPinned;
  /// Few are live at once. A map on the heap would allocate again and again to
  /// drop its erased keys, which is slow in the heap that a parser leaves.
  llvm::SmallDenseMap<mlir::Value, Element, 32> values;
  /// Reading an op or an attribute costs more than the arithmetic does.
  llvm::DenseMap<mlir::Value, Element> constants;
  llvm::DenseMap<std::pair<mlir::OperationName, mlir::Type>,
                 std::optional<TypedOp>>
      kinds;
};

} // namespace pleat

#endif // PLEAT_PASSES_FOLD_SCALARS_H
