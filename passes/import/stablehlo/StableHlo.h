// StableHLO and CHLO as unregistered ops. MLIR verifies nothing about those, so
// everything that is read from one is checked here.
#ifndef PLEAT_PASSES_IMPORT_STABLEHLO_STABLEHLO_H
#define PLEAT_PASSES_IMPORT_STABLEHLO_STABLEHLO_H

#include "passes/import/Expr.h"
#include "passes/import/stablehlo/syntax/HloAttr.h"

namespace pleat {

/// An op whose operands and results are all tensors that Pleat has.
class HloOp : public SourceOp {
public:
  using SourceOp::SourceOp;

  [[nodiscard]] mlir::RankedTensorType typeOf(size_t operand) const {
    return llvm::cast<mlir::RankedTensorType>(
        op->getOperand(operand).getType());
  }
  [[nodiscard]] mlir::RankedTensorType resultType() const {
    return llvm::cast<mlir::RankedTensorType>(op->getResult(0).getType());
  }

  absl::Status expectOperands(size_t count) const;
  absl::Status expectResults(size_t count) const;
  absl::Status expectResultShape(llvm::ArrayRef<int64_t> shape,
                                 size_t result = 0) const;
  absl::Status expectOneElementType(size_t one, size_t other) const;
  /// These leave a `?` to be checked at run time.
  absl::Status expectEqualExtents(OperandAxis one, OperandAxis other) const;
  absl::Status expectEqualShapes(size_t first, size_t count) const;

  absl::StatusOr<int64_t> integer(llvm::StringRef name) const;
  absl::StatusOr<bool> flag(llvm::StringRef name) const;
  /// An integer that is an axis of `rank` axes.
  absl::StatusOr<int64_t> axis(llvm::StringRef name, int64_t rank) const;
  absl::StatusOr<Axes> list(llvm::StringRef name,
                            std::optional<size_t> size = {}) const;
  /// An attribute of StableHLO's own, such as a `#stablehlo.gather<…>` for the
  /// mnemonic `gather`.
  absl::StatusOr<hlo::HloAttr> record(llvm::StringRef name,
                                      llvm::StringRef mnemonic) const;
};

/// The `NE` of an attribute `#stablehlo<comparison_direction NE>`. Empty if
/// `op` has no attribute `name` with that mnemonic.
llvm::StringRef keywordOf(mlir::Operation *op, llvm::StringRef name,
                          llvm::StringRef mnemonic);

/// Checks that `axes` are distinct axes of `rank` axes.
absl::Status checkAxes(llvm::ArrayRef<int64_t> axes, int64_t rank,
                       llvm::StringRef name);

using HloRule = Mapped (*)(const HloOp &);

/// What a rule has built, if it has the declared shapes.
Mapped give(const HloOp &x, Expr result);
Mapped give(const HloOp &x, Mapped results);

/// Checks that operand `scalar` is one element of the type of operand `other`.
absl::Status expectScalarLike(const HloOp &x, size_t scalar, size_t other);

/// The extent of an axis of `x` once it is padded, which must not be negative.
absl::StatusOr<Size> paddedExtent(Expr x, int64_t axis, Size low, Size high,
                                  Size interior);
/// Checks that Pleat could hold a tensor with all these axes, were none empty.
absl::Status checkSizeLimit(llvm::ArrayRef<Size> sizes,
                            llvm::ArrayRef<Size> moreSizes = {});

/// Adds a last axis of extent 1.
Expr withLastAxis(Expr x);
/// An integer that sorts as a float does in the total order. Any other type is
/// its own key.
Expr totalOrderKey(Expr x);

/// `unsupported` if the op has a property that its rule knows nothing of, which
/// could change its meaning.
absl::Status checkProperties(mlir::Operation *op);
/// Whether a function must be computed in `f64` to be as accurate as its
/// `result_accuracy` asks. `unsupported` if even that is not enough.
absl::StatusOr<bool> needsDoubles(const HloOp &x);

/// Whether `op` is an `if` or a `case`.
bool isHloBranch(mlir::Operation *op);
/// Whether it is a `while`.
bool isHloLoop(mlir::Operation *op);
/// Check that such an op is well formed.
absl::Status checkHloBranch(mlir::Operation *op);
absl::Status checkHloLoop(mlir::Operation *op);

/// Turns an `if`, `case`, `while` or `composite` into `scf` or `func` ops, and
/// drops what only guides a compiler. Returns false for any other op.
absl::StatusOr<bool> rewriteHloStructure(mlir::Operation *op);

/// Whether it is an elementwise op whose operands have the shape of its result,
/// or rank 0.
bool isHloElementwise(mlir::Operation *op);

} // namespace pleat

#endif // PLEAT_PASSES_IMPORT_STABLEHLO_STABLEHLO_H
