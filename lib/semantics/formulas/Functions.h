// The transcendental functions.
#ifndef PLEAT_SEMANTICS_FORMULAS_FUNCTIONS_H
#define PLEAT_SEMANTICS_FORMULAS_FUNCTIONS_H

#include "semantics/Num.h"
#include "semantics/Sleef.h"

namespace pleat::formula {

#define PLEAT_ENTRY(name, accuracy, Signature)                                 \
  template <class M, Float N, class... Rest>                                   \
  PLEAT_INLINE N name(M &m, N x, Rest... rest) {                               \
    return convert<typename N::Type>(                                          \
        m.sleef(sleef::name, convert<double>(x), convert<double>(rest)...));   \
  }
PLEAT_SLEEF_FUNCTIONS(PLEAT_ENTRY)
#undef PLEAT_ENTRY

template <class M, Float N>
PLEAT_INLINE N rsqrt(M &, N x) {
  return 1 / sqrt(x);
}

template <class M, Float N>
PLEAT_INLINE N sigmoid(M &m, N x) {
  N small = exp(m, -magnitude(x));
  return select(x < 0, small, 1) / (1 + small);
}

template <class M, Float N>
PLEAT_INLINE N elu(M &m, N x) {
  return select(x < 0, expm1(m, x), x);
}

} // namespace pleat::formula

#endif // PLEAT_SEMANTICS_FORMULAS_FUNCTIONS_H
