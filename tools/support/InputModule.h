// A module that a tool has read from a file, in order to compile it.
#ifndef PLEAT_TOOLS_SUPPORT_INPUTMODULE_H
#define PLEAT_TOOLS_SUPPORT_INPUTMODULE_H

#include "tools/support/Diagnostics.h"

#include <absl/status/status.h>

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/ThreadPool.h"

namespace pleat {

class KernelRegistry;

class InputModule {
public:
  /// Diagnostics go to `messages`. 0 threads means one for each core.
  explicit InputModule(llvm::raw_ostream &messages, unsigned threads = 0);

  /// Call it before `read`.
  void useKernels(const KernelRegistry &kernels);

  absl::Status read(llvm::StringRef path);

  /// Imports foreign ops, and with `fold` runs the whole default pipeline.
  absl::Status optimize(bool fold);

  mlir::ModuleOp module() { return *parsed; }

private:
  BoundedDiagnostics bounds;
  llvm::DefaultThreadPool pool;
  mlir::MLIRContext context;
  std::shared_ptr<llvm::SourceMgr> sources =
      std::make_shared<llvm::SourceMgr>();
  mlir::SourceMgrDiagnosticHandler diagnostics;
  mlir::OwningOpRef<mlir::ModuleOp> parsed;
};

} // namespace pleat

#endif // PLEAT_TOOLS_SUPPORT_INPUTMODULE_H
