// The status of a lowered function, its checks, and the control flow that
// carries it.
//
// After a fault, code still runs to its end and frees what it allocated, but
// everything that touches an element is skipped. Sums on extents are not
// skipped, so they must be safe on any input.
#ifndef PLEAT_PASSES_LOWER_EMIT_STATUS_H
#define PLEAT_PASSES_LOWER_EMIT_STATUS_H

#include "passes/lower/emit/ArithTracer.h"
#include "semantics/shapes/ShapeChecker.h"

#include "llvm/Support/SaveAndRestore.h"

namespace pleat {

/// The bits of a value as a word of a fault record: a `ui64`, zero-extended.
Symbol wordOf(const Symbol &value);

/// It is the checker through which a shape rule becomes run-time code.
class Status final : public ShapeChecker {
public:
  /// 0, or the number of a fault site.
  using Code = Num<Traced, int32_t>;

  /// The last argument of the function is its fault record.
  explicit Status(ArithTracer &emit) : emit(emit) {}

  Code code = 0;
  Condition isRunning() { return code == 0; }

  void check(Condition fails, FaultKind kind, Message message) override;
  /// Fills the record if `condition` holds, and returns the site's code.
  Code record(Condition condition, FaultKind kind, Message message);

  /// Runs `body` unless something has faulted. Then it gives zeros of `types`.
  Symbols ifRunning(llvm::ArrayRef<ElementType> types,
                    llvm::function_ref<Symbols()> body);
  void ifRunning(llvm::function_ref<void()> body);
  /// Runs `body`, which may fault, if `condition` holds.
  void onlyIf(Condition condition, llvm::function_ref<void()> body);

  /// Visits each index in row-major order, carrying the status and `carried`.
  void
  forEach(const Indices &sizes, Symbols carried,
          llvm::function_ref<Symbols(const Indices &, const Symbols &)> body);
  void forEach(const Indices &sizes,
               llvm::function_ref<void(const Indices &)> body);

  /// Until what it returns is destroyed, no check is emitted if `areProved`.
  [[nodiscard]] llvm::SaveAndRestore<bool> skipChecksIf(bool areProved) {
    return {skipsChecks, areProved};
  }

  /// Called once, before the next check that may fail.
  llvm::function_ref<void()> beforeNextCheck;

private:
  Index unknownIndex() override {
    llvm_unreachable("a lowered tensor has a rank");
  }

  ArithTracer &emit;
  bool skipsChecks = false;
};

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_EMIT_STATUS_H
