// Exact stand-ins for primitives that a target lacks or cannot vectorize.
#ifndef PLEAT_SEMANTICS_FORMULAS_EMULATED_H
#define PLEAT_SEMANTICS_FORMULAS_EMULATED_H

#include "semantics/machines/Num.h"

namespace pleat::formula {

/// Turns a result rounded to nearest into one rounded to odd, which survives
/// a second rounding to at least two bits fewer.
template <Float N>
PLEAT_INLINE N roundToOdd(N nearest, BoolOf<N> inexact,
                          BoolOf<N> awayFromZero) {
  Bits<N> bits = bitsOf(nearest);
  Bits<N> odd = select(awayFromZero, bits - 1, bits) | 1;
  return bitcast<typename N::Type>(select(inexact, odd, bits));
}

/// `a * b + c` as an f64 that is rounded to odd. The product is exact in f64,
/// and Knuth's two-sum gives the sum's error.
template <Float32 N>
PLEAT_INLINE As<N, double> oddFma(N a, N b, N c) {
  auto product = convert<double>(a) * convert<double>(b);
  auto addend = convert<double>(c);
  auto sum = product + addend;
  auto part = sum - product;
  auto error = (product - (sum - part)) + (addend - part);
  return roundToOdd(sum, magnitude(error) > 0.0, (error < 0.0) ^ (sum < 0.0));
}

template <Float32 N>
PLEAT_INLINE N emulatedFma(N a, N b, N c) {
  return convert<float>(oddFma(a, b, c));
}

/// Vector units divide only floats. With a significand wider than the
/// operands, no quotient rounds up to the next integer.
template <Integer N>
PLEAT_INLINE N divideAsFloats(N a, N b) {
  using T = typename N::Type;
  if constexpr (sizeof(T) < 4)
    return convert<T>(convert<int32_t>(convert<float>(a) / convert<float>(b)));
  else
    return convert<T>(convert<double>(a) / convert<double>(b));
}

} // namespace pleat::formula

#endif // PLEAT_SEMANTICS_FORMULAS_EMULATED_H
