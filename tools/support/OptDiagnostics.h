// Gets `BoundedDiagnostics` in front of the handler that `MlirOptMain` makes.
#ifndef PLEAT_TOOLS_SUPPORT_OPTDIAGNOSTICS_H
#define PLEAT_TOOLS_SUPPORT_OPTDIAGNOSTICS_H

#include "tools/support/Diagnostics.h"

#include "mlir/Tools/mlir-opt/MlirOptMain.h"

namespace pleat {

/// `MlirOptMain` makes its own context, and offers no hook between that and the
/// parser. So `registry` is made to attach `diagnostics` when the parser loads
/// its first dialect. What comes before that in `source` is parsed here too,
/// and this fails, with a message, if that part has an error.
mlir::LogicalResult boundOptDiagnostics(BoundedDiagnostics &diagnostics,
                                        llvm::MemoryBufferRef source,
                                        const mlir::MlirOptMainConfig &config,
                                        mlir::DialectRegistry &registry);

} // namespace pleat

#endif // PLEAT_TOOLS_SUPPORT_OPTDIAGNOSTICS_H
