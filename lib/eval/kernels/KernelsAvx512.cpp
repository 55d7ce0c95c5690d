#include "eval/kernels/KernelLoop.h"

#ifdef __x86_64__

namespace pleat {
namespace {

struct Avx512 {
  using Result = ArrayKernel;

  template <class F, class... T>
  [[gnu::target("avx512f,avx512bw,avx512dq,avx512vl,fma"),
    gnu::flatten]] static unsigned
  run(const void *const *operands, void *__restrict result, int64_t count) {
    return kernel::run<InstructionSet::Avx512, true, F, T...>(operands, result,
                                                              count);
  }

  /// Weights are computed in these two types. Each further one would cost build
  /// time, and gain little.
  template <class F, class... T>
  static ArrayKernel make() {
    using Out = typename dispatch::NativeResult<F, T...>::Type;
    if constexpr ((std::is_same_v<T, Out> && ...) &&
                  isIn(kTypeOf<Out>, kSetOf<float, int32_t>))
      return run<F, T...>;
    else
      return nullptr;
  }
};

} // namespace

ArrayKernel findAvx512Kernel(const TypedOp &step) {
  ArrayKernel kernel = findFormula<Avx512>(step);
  return kernel ? kernel : findAvx2Kernel(step);
}

} // namespace pleat

#endif // __x86_64__
