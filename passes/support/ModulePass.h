#ifndef PLEAT_PASSES_SUPPORT_MODULEPASS_H
#define PLEAT_PASSES_SUPPORT_MODULEPASS_H

#include "pleat/Dialect.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace pleat {

/// The base of every pass. `Derived` gives `kArgument` and `kDescription`.
template <class Derived>
struct ModulePass
    : mlir::PassWrapper<Derived, mlir::OperationPass<mlir::ModuleOp>> {
  [[nodiscard]] llvm::StringRef getArgument() const final {
    return Derived::kArgument;
  }
  [[nodiscard]] llvm::StringRef getName() const final {
    return Derived::kArgument;
  }
  [[nodiscard]] llvm::StringRef getDescription() const final {
    return Derived::kDescription;
  }
  void getDependentDialects(mlir::DialectRegistry &registry) const override {
    registry.insert<PleatDialect>();
  }
};

} // namespace pleat

#endif // PLEAT_PASSES_SUPPORT_MODULEPASS_H
