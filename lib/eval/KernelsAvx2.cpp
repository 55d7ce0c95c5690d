#include "eval/KernelLoop.h"

#ifdef __x86_64__

namespace pleat {
namespace {

struct Avx2 {
  using Result = Kernel;

  template <class F, class... T>
  [[gnu::target("avx2,fma"), gnu::flatten]] static unsigned
  run(const void *const *operands, void *__restrict result, int64_t count) {
    return kernel::run<InstructionSet::Avx2, true, F, T...>(operands, result,
                                                            count);
  }

  template <class F, class... T>
  static Kernel make() {
    return run<F, T...>;
  }
};

} // namespace

Kernel findAvx2Kernel(const TypedOp &step) { return findFormula<Avx2>(step); }

} // namespace pleat

#endif // __x86_64__
