// Gets `BoundedDiagnostics` in front of the handler that `MlirOptMain` makes.
#ifndef PLEAT_TOOLS_SUPPORT_OPTDIAGNOSTICS_H
#define PLEAT_TOOLS_SUPPORT_OPTDIAGNOSTICS_H

#include "tools/support/Diagnostics.h"

#include "mlir/IR/DialectRegistry.h"

namespace pleat {

/// `MlirOptMain` makes its own context, and offers no hook between that and the
/// parser. So `registry` is made to attach `diagnostics` when the parser loads
/// its first dialect.
void attachOnFirstDialect(BoundedDiagnostics &diagnostics,
                          mlir::DialectRegistry &registry);

} // namespace pleat

#endif // PLEAT_TOOLS_SUPPORT_OPTDIAGNOSTICS_H
