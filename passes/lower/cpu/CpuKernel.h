#ifndef PLEAT_PASSES_LOWER_CPU_CPUKERNEL_H
#define PLEAT_PASSES_LOWER_CPU_CPUKERNEL_H

#include "passes/lower/kernels/KernelTarget.h"

namespace pleat {

/// Makes each elementwise kernel a `linalg.generic`, which the next stage turns
/// into loops. Any other kernel becomes a function of loops at once.
///
/// That loop only notes that some element faulted or needed a rare path. A
/// second loop then redoes the work with care, or finds the first fault.
class CpuTarget : public KernelTarget {
public:
  void emitKernel(LoweringContext &cx, const Kernel &kernel) override;
};

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_CPU_CPUKERNEL_H
