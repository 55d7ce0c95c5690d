// The transcendental functions. `Ops.def` states the error bound of each.
#ifndef PLEAT_SEMANTICS_FORMULAS_FUNCTIONS_H
#define PLEAT_SEMANTICS_FORMULAS_FUNCTIONS_H

#include "semantics/formulas/Doubles.h"
#include "semantics/formulas/Exponentials.h"
#include "semantics/formulas/Logarithms.h"
#include "semantics/formulas/Trigonometry.h"

namespace pleat::formula {

template <class M, Float N>
PLEAT_INLINE N rsqrt(M &, N x) {
  return 1 / sqrt(x);
}

/// The exponential never exceeds 1, so neither tail overflows or cancels.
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
