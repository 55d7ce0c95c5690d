// Slow functions with more digits than f64, for the rare paths where SLEEF
// leaves its bounds.
#ifndef PLEAT_SEMANTICS_FORMULAS_PRECISE_H
#define PLEAT_SEMANTICS_FORMULAS_PRECISE_H

#include "semantics/formulas/DoubleDouble.h"
#include "semantics/formulas/Logarithms.h"

namespace pleat::formula {

/// 2^doublings exp(x), for |x| < 1000.
template <class M, Float64 N>
PLEAT_INLINE N preciseExp(M &m, DoubleDouble<N> x, double doublings = 0) {
  using Pair = DoubleDouble<N>;
  N n = round(m, x.high * std::numbers::log2e);
  Pair r = Pair{x.high - n * kLn2Wide[0]} + Pair{x.low - n * kLn2Wide[1]};
  N excess = m.sleef(sleef::expm1, r.high);
  N sum = 1 + excess;
  sum = sum + ((1 - sum) + excess + r.low * sum);
  Bits<N> biased = bitsOf(n + (doublings + kRounder<double> + 2 * 1023));
  Bits<N> half = biased >> 1;
  return sum * bitcast<double>(half << 52) *
         bitcast<double>((biased - half) << 52);
}

/// log(x) to 80 bits for a positive, finite `x`, by the series of
/// 2 atanh((x - 1) / (x + 1)).
template <class M, Float64 N>
PLEAT_INLINE DoubleDouble<N> preciseLog(M &m, N x) {
  using Pair = DoubleDouble<N>;
  using State = std::array<N, 3>;
  BoolOf<N> isSubnormal = x < Limits<N>::min();
  Scaled<N> parts = splitExponent(select(isSubnormal, x * 0x1p52, x));
  N n = parts.exponent - select(isSubnormal, N(52), 0);
  Pair s = (parts.significand - 1) / (Pair{parts.significand} + Pair{1});
  Pair squared = s * s;
  State last = m.loop(
      State{0, 0, 29}, [](const State &state) { return state[2] > 0; },
      [&](const State &state) {
        Pair sum = Pair{state[0], state[1]} * squared + 2 / Pair{state[2]};
        return State{sum.high, sum.low, state[2] - 2};
      });
  return Pair{n} * Pair{kLn2Wide[0], kLn2Wide[1]} + s * Pair{last[0], last[1]};
}

/// erfc(x) for 26 < x < 28, by its asymptotic series.
template <class M, Float64 N>
PLEAT_INLINE N preciseErfc(M &m, N x) {
  using Pair = DoubleDouble<N>;
  N u = 0.5 / (x * x);
  N series = 0;
  for (int odd = 13; odd > 0; odd -= 2)
    series = -odd * u * (1 + series);
  Pair logOfDivisor = preciseLog(m, x) + Pair{kLogRootPi[0], kLogRootPi[1]};
  return preciseExp(m, Pair{-x} * Pair{x} +
                           Pair{-logOfDivisor.high, -logOfDivisor.low} +
                           Pair{m.sleef(sleef::log1p, series)});
}

/// How far `x` is from the multiple of pi / 2 that it is very close to, for
/// |x| < 2^50.
template <class M, Float64 N>
PLEAT_INLINE DoubleDouble<N> pastRightAngle(M &m, N x) {
  using Pair = DoubleDouble<N>;
  using State = std::array<N, 3>;
  N n = round(m, x * (2 * std::numbers::inv_pi));
  State last = m.loop(
      State{x, 0, 0},
      [](const State &state) { return state[2] < kHalfPiWide.size(); },
      [&](const State &state) {
        N term = m.read(kHalfPiWide, convert<int32_t>(state[2]));
        Pair rest = Pair{state[0], state[1]} + Pair{-n} * Pair{term};
        return State{rest.high, rest.low, state[2] + 1};
      });
  return {last[0], last[1]};
}

} // namespace pleat::formula

#endif // PLEAT_SEMANTICS_FORMULAS_PRECISE_H
