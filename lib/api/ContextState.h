// What a `Context` owns, and how MLIR's diagnostics reach its callback.
#ifndef PLEAT_API_CONTEXTSTATE_H
#define PLEAT_API_CONTEXTSTATE_H

#include "pleat/Context.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/MLIRContext.h"
#include "llvm/Support/ThreadPool.h"

namespace pleat {

class detail::ContextState {
public:
  explicit ContextState(ContextOptions options);

  /// Tells the callback, and returns the same as a status.
  absl::Status fail(const Diagnostic &diagnostic) const;

  const ContextOptions options;
  mlir::MLIRContext mlirContext;
  /// How many blobs the builders have borrowed. Each gets its number in its
  /// name, since MLIR takes quadratic time to make equal names unique.
  int64_t borrowedBlobs = 0;
};

/// The message begins with the location, if there is one.
absl::Status toStatus(const Diagnostic &diagnostic);

SourceLocation fromLocation(mlir::Location location);
mlir::Location toLocation(mlir::MLIRContext *context,
                          const SourceLocation &location);

/// One call that works on a program. While it lives, MLIR's diagnostics go to
/// the context's callback, and the context has threads. None outlives the call,
/// since a forked process would wait for it in vain.
class CallScope {
public:
  /// Returns whether the callback is to hear of the diagnostic too.
  using Filter = std::function<bool(mlir::Location, const Diagnostic &)>;

  explicit CallScope(detail::ContextState &state, Filter filter = {});
  CallScope(const CallScope &) = delete;
  CallScope &operator=(const CallScope &) = delete;
  ~CallScope();

  /// The first error, if `result` is a failure. An interrupt comes before that.
  [[nodiscard]] absl::Status statusOf(mlir::LogicalResult result) const;

private:
  mlir::MLIRContext &context;
  /// Empty for one thread, and inside another call.
  std::optional<llvm::DefaultThreadPool> pool;
  absl::Status firstError;
  mlir::ScopedDiagnosticHandler handler;
};

} // namespace pleat

#endif // PLEAT_API_CONTEXTSTATE_H
