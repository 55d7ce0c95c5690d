// What the analysis knows of each of a module's values.
#ifndef PLEAT_PASSES_ANALYSIS_VALUEFACTS_H
#define PLEAT_PASSES_ANALYSIS_VALUEFACTS_H

#include "eval/kernels/Direct.h"
#include "eval/partial/Folding.h"
#include "passes/globals/GlobalAnalysis.h"

#include "mlir/IR/Operation.h"

namespace pleat {

/// A constant value and where it comes from, which decides how it is written.
struct KnownValue {
  /// Notes that it is computed from `input`, among others.
  void addOriginOf(const KnownValue &input) {
    hasResource |= input.hasResource;
    if (!constant)
      constant = input.constant;
    global = largerOf(global, input.global);
  }

  Fact fact;
  /// One of the constant ops that it is computed from.
  mlir::Operation *constant = nullptr;
  /// Whether it is computed from a `dense_resource`.
  bool hasResource = false;
  /// The largest tensor in a global that it is computed from.
  const Global *global = nullptr;
};

class ValueFacts {
public:
  explicit ValueFacts(Folding &folding) : folding(folding) {}

  /// Nothing for a run-time value.
  std::optional<KnownValue> lookup(mlir::Value value);
  void set(mlir::Value value, const KnownValue &known) {
    values[value] = known;
  }

  /// The value of an integer scalar, which is evaluated now if it is constant.
  std::optional<int64_t> indexOf(mlir::Value value);

  /// Folds an elementwise pleat op on known bare scalars, unless there is
  /// something to report. No size rule applies to such an op, so the policy
  /// hears of it only if another kind of op uses it. That makes long chains
  /// fast.
  bool tryScalarOp(mlir::Operation *op);

  /// Whether two values are sure to be the same constant.
  [[nodiscard]] bool areEqual(const Fact &a, const Fact &b) const;

private:
  std::optional<Fact> scalarOf(mlir::Value value);
  /// Null unless it is an elementwise op on bare scalars.
  const PreparedOp *preparedOpFor(mlir::Operation *op);

  Folding &folding;
  llvm::DenseMap<mlir::Value, KnownValue> values;
  /// The results of `tryScalarOp`. Few are live at once. A map on the heap
  /// would allocate again and again to drop its erased keys, which is slow in
  /// the heap that a parser leaves.
  llvm::SmallDenseMap<mlir::Value, Fact, 32> scalars;

  /// Preparing an op costs more than running it, and a chain repeats a few.
  struct Prepared {
    mlir::Operation *example = nullptr;
    std::unique_ptr<PreparedOp> op;
  };
  llvm::DenseMap<std::pair<mlir::OperationName, mlir::Type>, Prepared>
      preparedOps;
};

} // namespace pleat

#endif // PLEAT_PASSES_ANALYSIS_VALUEFACTS_H
