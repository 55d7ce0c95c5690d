#include "eval/Kernels.h"

namespace pleat {

InstructionSet bestInstructionSet() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return InstructionSet::Avx2;
#endif
  return InstructionSet::Baseline;
}

std::vector<InstructionSet> supportedInstructionSets() {
  std::vector<InstructionSet> sets = {InstructionSet::Baseline};
  if (bestInstructionSet() == InstructionSet::Avx2)
    sets.push_back(InstructionSet::Avx2);
  return sets;
}

Kernel findKernel(const TypedOp &step, [[maybe_unused]] InstructionSet set) {
#ifdef __x86_64__
  if (set == InstructionSet::Avx2)
    return findAvx2Kernel(step);
#endif
  return findBaselineKernel(step);
}

} // namespace pleat
