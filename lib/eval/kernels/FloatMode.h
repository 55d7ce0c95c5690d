#ifndef PLEAT_EVAL_KERNELS_FLOATMODE_H
#define PLEAT_EVAL_KERNELS_FLOATMODE_H

#include <cfenv>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace pleat {

/// While it lives, this thread rounds to nearest, keeps subnormals and traps
/// on nothing, whatever mode the caller had set.
class DefaultFloatMode {
public:
#ifdef __x86_64__
  DefaultFloatMode() : saved(_mm_getcsr()) { _mm_setcsr(kDefaultCsr); }
  ~DefaultFloatMode() { _mm_setcsr(saved); }
#else
  DefaultFloatMode() {
    std::fegetenv(&saved);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatMode() { std::fesetenv(&saved); }
#endif
  DefaultFloatMode(const DefaultFloatMode &) = delete;
  DefaultFloatMode &operator=(const DefaultFloatMode &) = delete;

private:
#ifdef __x86_64__
  static constexpr unsigned kDefaultCsr = 0x1f80;
  unsigned saved;
#else
  std::fenv_t saved;
#endif
};

} // namespace pleat

#endif // PLEAT_EVAL_KERNELS_FLOATMODE_H
