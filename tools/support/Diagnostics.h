// Bounds the number and the length of MLIR's diagnostics.
#ifndef PLEAT_TOOLS_SUPPORT_DIAGNOSTICS_H
#define PLEAT_TOOLS_SUPPORT_DIAGNOSTICS_H

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/SourceMgr.h"

#include <map>

namespace pleat {

/// Stands in front of MLIR's own handler, which quotes a whole source line even
/// if that holds a weight of 100 MB. It prints such diagnostics itself, with an
/// excerpt, drops those past the limit, and lets the others through.
class BoundedDiagnostics {
public:
  explicit BoundedDiagnostics(llvm::raw_ostream &out) : out(out) {}
  BoundedDiagnostics(const BoundedDiagnostics &) = delete;
  BoundedDiagnostics &operator=(const BoundedDiagnostics &) = delete;
  /// Says how many were dropped.
  ~BoundedDiagnostics();

  /// `source` must stay valid while diagnostics are emitted.
  void addSource(llvm::MemoryBufferRef source);

  /// It goes in front of the handlers that `context` has by now.
  void attachTo(mlir::MLIRContext *context);

private:
  /// Counts it, and says whether it is within the limit.
  bool admits(const mlir::Diagnostic &diagnostic);
  void print(mlir::Diagnostic &diagnostic);
  mlir::LogicalResult handle(mlir::Diagnostic &diagnostic);
  bool needsShortening(mlir::Diagnostic &diagnostic);
  void printAlone(mlir::Diagnostic &diagnostic);
  /// Empty if there is no such line, and nothing if the file is not one to
  /// read, such as a device.
  std::optional<llvm::StringRef> lineAt(mlir::FileLineColLoc place);

  llvm::raw_ostream &out;
  llvm::SourceMgr sources;
  /// The number of each file in `sources`, or 0 if it could not be read.
  llvm::StringMap<unsigned> sourceNumbers;
  std::map<mlir::DiagnosticSeverity, int64_t> counts;
};

} // namespace pleat

#endif // PLEAT_TOOLS_SUPPORT_DIAGNOSTICS_H
