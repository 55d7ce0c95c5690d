// The formulas as loops over contiguous elements, one set per instruction set.
#ifndef PLEAT_EVAL_KERNELS_KERNELS_H
#define PLEAT_EVAL_KERNELS_KERNELS_H

#include "semantics/types/OpTable.h"

#include <vector>

namespace pleat {

/// Computes `count` elements, and returns the machine flags (see Native.h)
/// that any of them raised. The result may not overlap an operand.
using ArrayKernel = unsigned (*)(const void *const *operands, void *result,
                                 int64_t count);

enum class InstructionSet : uint8_t { Baseline, Avx2, Avx512 };

/// The sets that this CPU runs, slowest first.
std::vector<InstructionSet> supportedInstructionSets();
InstructionSet bestInstructionSet();

/// The kernel for a step of a recipe.
ArrayKernel findKernel(const TypedOp &step, InstructionSet set);

ArrayKernel findBaselineKernel(const TypedOp &step);
ArrayKernel findAvx2Kernel(const TypedOp &step);
ArrayKernel findAvx512Kernel(const TypedOp &step);

} // namespace pleat

#endif // PLEAT_EVAL_KERNELS_KERNELS_H
