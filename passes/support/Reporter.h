// Decides whether a fault is an error, and bounds the number of messages.
#ifndef PLEAT_PASSES_SUPPORT_REPORTER_H
#define PLEAT_PASSES_SUPPORT_REPORTER_H

#include "pleat/FoldOptions.h"

#include "mlir/IR/BuiltinOps.h"

namespace pleat {

/// The most errors, and the most warnings, that one pass prints.
inline constexpr int64_t kMaxMessages = 100;

class Reporter {
public:
  Reporter(mlir::ModuleOp module, const FoldOptions &options)
      : module(module), options(options) {}

  /// Which code is sure to run is worked out at the first call.
  void fault(mlir::Operation *op, llvm::StringRef message);
  void nonFinite(mlir::Location location, llvm::StringRef message);
  void error(mlir::Location location, llvm::StringRef message);
  void warning(mlir::Location location, llvm::StringRef message);

  /// Says how many messages were left out. Fails if there was an error.
  mlir::LogicalResult finish();

private:
  bool isSureToRun(mlir::Block *block);

  mlir::ModuleOp module;
  const FoldOptions &options;
  llvm::DenseSet<mlir::Block *> sureToRun;
  int64_t errors = 0;
  int64_t warnings = 0;
};

} // namespace pleat

#endif // PLEAT_PASSES_SUPPORT_REPORTER_H
