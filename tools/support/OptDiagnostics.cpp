#include "tools/support/OptDiagnostics.h"

#include "mlir/IR/BuiltinDialect.h"

using namespace mlir;

namespace pleat {
namespace {

/// An extension that names no dialect is applied to each one that is loaded.
class AttachOnFirstDialect final : public DialectExtensionBase {
public:
  explicit AttachOnFirstDialect(BoundedDiagnostics &diagnostics)
      : DialectExtensionBase({}), diagnostics(diagnostics) {}

  void apply(MLIRContext *context,
             MutableArrayRef<Dialect *> dialects) const override {
    // A context loads the builtin dialect as it is made, which is too early.
    if (!llvm::all_of(dialects, llvm::IsaPred<BuiltinDialect>) &&
        !std::exchange(isAttached, true))
      diagnostics.attachTo(context);
  }

  /// Each context gets a copy.
  [[nodiscard]] std::unique_ptr<DialectExtensionBase> clone() const override {
    return std::make_unique<AttachOnFirstDialect>(diagnostics);
  }

private:
  BoundedDiagnostics &diagnostics;
  mutable bool isAttached = false;
};

} // namespace

void attachOnFirstDialect(BoundedDiagnostics &diagnostics,
                          DialectRegistry &registry) {
  registry.addExtension(TypeID::get<BoundedDiagnostics>(),
                        std::make_unique<AttachOnFirstDialect>(diagnostics));
}

} // namespace pleat
