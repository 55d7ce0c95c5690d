#include "eval/kernels/Kernels.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace pleat {

InstructionSet bestInstructionSet() {
#ifdef __x86_64__
  // Older compilers cannot ask for F16C by name.
  static const bool hasF16c = [] {
    unsigned unused = 0;
    unsigned features = 0;
    __get_cpuid(1, &unused, &unused, &features, &unused);
    return (features & bit_F16C) != 0;
  }();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      hasF16c)
    return __builtin_cpu_supports("avx512bw") &&
                   __builtin_cpu_supports("avx512dq") &&
                   __builtin_cpu_supports("avx512vl")
               ? InstructionSet::Avx512
               : InstructionSet::Avx2;
#endif
  return InstructionSet::Baseline;
}

std::vector<InstructionSet> supportedInstructionSets() {
  using enum InstructionSet;
  std::vector<InstructionSet> sets;
  for (InstructionSet set : {Baseline, Avx2, Avx512})
    if (set <= bestInstructionSet())
      sets.push_back(set);
  return sets;
}

ArrayKernel findKernel(const TypedOp &step,
                       [[maybe_unused]] InstructionSet set) {
#ifdef __x86_64__
  if (set == InstructionSet::Avx512)
    return findAvx512Kernel(step);
  if (set == InstructionSet::Avx2)
    return findAvx2Kernel(step);
#endif
  return findBaselineKernel(step);
}

} // namespace pleat
