// Lets a kernel use SLEEF's vector entry points. The formula runs twice over a
// batch: once to collect the arguments of its call, and once with the answers.
// The compiler drops the half of each run that is unused.
#ifndef PLEAT_EVAL_KERNELS_KERNELSLEEF_H
#define PLEAT_EVAL_KERNELS_KERNELSLEEF_H

#include "eval/kernels/Kernels.h"
#include "semantics/machines/Native.h"

namespace pleat::kernel {

/// One SLEEF call for each element of a batch.
struct SleefBatch {
  static constexpr int64_t kCapacity = 256;

  /// Empty if the formula makes no call.
  std::string_view symbol;
  alignas(32) std::array<std::array<double, kCapacity>, 2> arguments;
  alignas(32) std::array<double, kCapacity> answers;

  void answer(int64_t count, InstructionSet set);
};

template <class Base>
struct CollectingMachine : Base {
  SleefBatch *batch;
  int64_t next = 0;

  template <class Function, class... N>
  PLEAT_INLINE Num<Native, double> sleef(const Function &function, N... x) {
    batch->symbol = function.symbol;
    size_t position = 0;
    ((batch->arguments[position++][next] = x.rep), ...);
    ++next;
    return 0;
  }
};

template <class Base>
struct ReplayingMachine : Base {
  const double *next;

  template <class Function, class... N>
  PLEAT_INLINE Num<Native, double> sleef(const Function &, N...) {
    return *next++;
  }
};

} // namespace pleat::kernel

#endif // PLEAT_EVAL_KERNELS_KERNELSLEEF_H
