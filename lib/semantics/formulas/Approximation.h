// What the function formulas share.
//
// An f32 function calls no library. The hot ones compute in f32, and the rest
// in f64, where the final rounding is the only error that counts.
#ifndef PLEAT_SEMANTICS_FORMULAS_APPROXIMATION_H
#define PLEAT_SEMANTICS_FORMULAS_APPROXIMATION_H

#include "semantics/formulas/Coefficients.h"
#include "semantics/formulas/Floats.h"
#include "semantics/machines/Sleef.h"

#include <numbers>

namespace pleat::formula {

/// Horner's rule, fused in f32.
template <size_t First = 0, class M, Float N, class T, size_t Size>
PLEAT_INLINE N polynomial([[maybe_unused]] M &m, [[maybe_unused]] N x,
                          const std::array<T, Size> &coefficients) {
  if constexpr (First + 1 == Size)
    return coefficients[First];
  else if constexpr (Float32<N>)
    return m.fma(polynomial<First + 1>(m, x, coefficients), x,
                 coefficients[First]);
  else
    return polynomial<First + 1>(m, x, coefficients) * x + coefficients[First];
}

/// Keeps a NaN.
template <Float N>
PLEAT_INLINE N atMost(N x, typename N::Type limit) {
  return select(x > limit, limit, x);
}

/// Keeps a NaN.
template <Float N>
PLEAT_INLINE N atLeast(N x, typename N::Type limit) {
  return select(x < limit, limit, x);
}

/// Adding this rounds a small number to a whole one, and leaves that in the low
/// bits of the sum. No conversion is needed, so a NaN does no harm.
template <class T>
inline constexpr T kRounder = T{1.5} / std::numeric_limits<T>::epsilon();

/// The result of an odd function at `x`, from its result at `|x|`.
template <Float N>
PLEAT_INLINE N oddExtension(N result, N x) {
  return bitcast<typename N::Type>(bitsOf(result) ^ (bitsOf(x) & kSignBit<N>));
}

/// For a function with f(x) = x + O(x^3), which rounds to `x` near zero.
template <Float N>
PLEAT_INLINE N identityNearZero(N x, N result) {
  return select(magnitude(x) < (Float32<N> ? 0x1p-12F : 0x1p-27F), x, result);
}

/// For a function with f(x) = x + curvature x^2 + O(x^3).
template <Float64 N>
PLEAT_INLINE N parabolaNearZero(N x, double curvature, N result) {
  return select(magnitude(x) < 0x1p-28, copySign(x + curvature * x * x, x),
                result);
}

/// The square root, to 46 bits, of zero or a number in f32's normal range. A
/// microcontroller has an instruction for the f32 root only.
template <Float64 N>
PLEAT_INLINE N refinedRoot(N x) {
  N seed = convert<double>(sqrt(convert<float>(x)));
  return 0.5 * (seed + x / atLeast(seed, 0x1p-100));
}

} // namespace pleat::formula

#endif // PLEAT_SEMANTICS_FORMULAS_APPROXIMATION_H
