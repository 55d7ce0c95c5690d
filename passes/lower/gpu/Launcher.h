#ifndef PLEAT_PASSES_LOWER_GPU_LAUNCHER_H
#define PLEAT_PASSES_LOWER_GPU_LAUNCHER_H

#include "passes/lower/gpu/KernelPrinter.h"

namespace pleat {

/// Emits the host's call of kernel `number`, on `count` elements. It is skipped
/// after a fault, and may set the status. See `kLauncherAttr`.
void emitLaunch(LoweringContext &cx, int64_t number, const Index &count,
                const KernelPrinter::Printed &printed);

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_GPU_LAUNCHER_H
