// Decides whether a fault is an error, and bounds the number of messages.
#ifndef PLEAT_PASSES_SUPPORT_REPORTER_H
#define PLEAT_PASSES_SUPPORT_REPORTER_H

#include "pleat/FoldOptions.h"
#include "pleat/Types.h"

#include "mlir/IR/BuiltinOps.h"

namespace pleat {

/// How each remark of `explain` begins.
inline constexpr llvm::StringLiteral kLeftUnfolded = "left unfolded: ";

/// A diagnostic carries the kind of its fault, unprinted.
void tagFault(mlir::InFlightDiagnostic diagnostic,
              std::optional<FaultKind> fault);
std::optional<FaultKind> taggedFault(mlir::Diagnostic &diagnostic);

/// What a diagnostic says of another place.
struct Note {
  mlir::Location location;
  std::string message;
};

class Reporter {
public:
  Reporter(mlir::ModuleOp module, const FoldOptions &options)
      : module(module), options(options) {}

  /// Says that a region runs whenever its op does. Call it before `fault`.
  void noteTaken(mlir::Region &region) {
    taken[region.getParentOp()] = &region;
  }

  /// Reports a fault, which by default is an error if `op` is sure to run.
  /// Which code is sure to run is worked out at the first call.
  void fault(mlir::Operation *op, FaultKind kind, llvm::StringRef message);
  /// Reports a fault that is a warning even if its op is sure to run, unless
  /// `on-fault` says otherwise.
  void lesserFault(mlir::Location location, std::optional<FaultKind> kind,
                   llvm::StringRef message, llvm::ArrayRef<Note> notes = {});
  /// For an op whose own dialect gives it no result, and which is left.
  void undefined(mlir::Location location, const std::string &message,
                 std::optional<FaultKind> kind = {}) {
    lesserFault(location, kind,
                message + "; the result is undefined, so the op is left");
  }
  void nonFinite(mlir::Location location, llvm::StringRef message);
  void error(mlir::Location location, llvm::StringRef message,
             std::optional<FaultKind> fault = {},
             llvm::ArrayRef<Note> notes = {});
  void warning(mlir::Location location, llvm::StringRef message,
               std::optional<FaultKind> fault = {},
               llvm::ArrayRef<Note> notes = {});

  /// Says how many messages were left out. Fails if there was an error.
  mlir::LogicalResult finish();

private:
  bool isSureToRun(mlir::Block *block);

  mlir::ModuleOp module;
  const FoldOptions &options;
  llvm::DenseSet<mlir::Block *> sureToRun;
  llvm::DenseMap<mlir::Operation *, mlir::Region *> taken;
  int64_t errors = 0;
  int64_t warnings = 0;
};

} // namespace pleat

#endif // PLEAT_PASSES_SUPPORT_REPORTER_H
