// Turns each check into a `cf.assert`.
#ifndef PLEAT_PASSES_LOWER_TENSORS_EMIT_ASSERTS_H
#define PLEAT_PASSES_LOWER_TENSORS_EMIT_ASSERTS_H

#include "passes/lower/emit/ArithTracer.h"
#include "semantics/shapes/ShapeChecker.h"

namespace pleat::tensors {

/// A way in which an element may fault.
struct Fault {
  Condition holds;
  std::string message;
};

/// The checker through which a shape rule becomes asserts.
class Asserts final : public ShapeChecker {
public:
  explicit Asserts(ArithTracer &emit) : emit(emit) {}

  void check(Condition fails, FaultKind kind, Message message) override;
  void assertNot(const Fault &fault);

  /// The checks of the current shape rule have been proved to pass.
  bool areShapesProved = false;
  /// A check of the current shape rule fails on every run. The extents that it
  /// has given need not fit together then.
  bool hasSureFault = false;

private:
  Index unknownIndex() override {
    llvm_unreachable("a lowered tensor has a rank");
  }

  ArithTracer &emit;
  /// A block asserts each condition once.
  llvm::DenseSet<std::pair<mlir::Block *, mlir::Value>> asserted;
};

/// The message of an assert is fixed, so it has a `?` for a run-time number.
std::string describeNumber(const Symbol &number);

/// The result of an elementwise op on single elements, and its faults.
struct Computed {
  Symbol result;
  llvm::SmallVector<Fault, 2> faults;
};
Computed computeChecked(ArithTracer &emit, const TypedOp &op,
                        const Symbols &operands, FaultSet possibleFaults);

} // namespace pleat::tensors

#endif // PLEAT_PASSES_LOWER_TENSORS_EMIT_ASSERTS_H
