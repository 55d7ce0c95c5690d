// The usual run of an `opt` tool: read one module, run the passes, and write
// it.
//
// `MlirOptMain` searches all of its input for expected diagnostics, even the
// weights in a bytecode file, and keeps every page of it in memory. On a large
// model that takes longer than folding does. So it gets only the runs that need
// one of its other modes.
#ifndef PLEAT_TOOLS_SUPPORT_PLAINRUN_H
#define PLEAT_TOOLS_SUPPORT_PLAINRUN_H

#include "tools/support/Diagnostics.h"

#include "mlir/Tools/mlir-opt/MlirOptMain.h"

namespace pleat {

/// Whether `runPlainly` can do all that `config` asks for.
bool isPlainRun(const mlir::MlirOptMainConfig &config);

mlir::LogicalResult runPlainly(std::unique_ptr<llvm::MemoryBuffer> input,
                               llvm::raw_ostream &output,
                               const mlir::DialectRegistry &registry,
                               const mlir::MlirOptMainConfig &config,
                               BoundedDiagnostics &diagnostics);

} // namespace pleat

#endif // PLEAT_TOOLS_SUPPORT_PLAINRUN_H
