// The f32 circular functions and their inverses.
#ifndef PLEAT_SEMANTICS_FORMULAS_TRIGONOMETRY_H
#define PLEAT_SEMANTICS_FORMULAS_TRIGONOMETRY_H

#include "semantics/formulas/Approximation.h"

namespace pleat::formula {

/// An angle as `quadrant * pi / 2 + high + low`, where |high| <= 0.8. Only the
/// last two bits of the quadrant count.
template <Float32 N>
struct ReducedAngle {
  Bits<N> quadrant;
  N high;
  N low;
};

/// A test of the sign bit, which g++ vectorizes where it gives up on `& 1`.
template <Integer N>
PLEAT_INLINE BoolOf<N> isOddQuadrant(N quadrant) {
  return bitcast<int32_t>(quadrant << 31) < 0;
}

/// Where `reduceAngle` runs out of digits.
inline constexpr float kHugeAngle = 0x1p18F;

/// Cody and Waite's reduction. The first step is exact, and `low` recovers what
/// the second one rounds away.
template <class M, Float32 N>
PLEAT_INLINE ReducedAngle<N> reduceAngle(M &m, N x) {
  N biased = m.fma(x, 2 * std::numbers::inv_pi_v<float>, kRounder<float>);
  N n = biased - kRounder<float>;
  N rest = m.fma(n, -kHalfPi[0], x);
  N high = rest - n * kHalfPi[1];
  N low = m.fma(n, -kHalfPi[2], m.fma(n, -kHalfPi[1], rest - high));
  return {bitsOf(biased), high, low};
}

/// Payne and Hanek's reduction: of 2 / pi, only the 96 bits matter that make
/// neither whole turns nor dust when multiplied by this `x`.
template <class M, Float32 N>
PLEAT_INLINE ReducedAngle<N> reduceHugeAngle(M &m, N x) {
  using U = As<N, uint64_t>;
  U bits = convert<uint64_t>(bitsOf(x));
  U significand = (bits & 0x7fffff) | 0x800000;
  U start = (bits >> 23) - 88;
  U shift = start & 63;
  auto window = [&](U word) {
    return (m.read(kTwoOverPi, word) << shift) |
           (m.read(kTwoOverPi, word + 1) >> 1 >> (63 - shift));
  };
  // Quadrants, with 62 bits after the point.
  U quadrants = significand * window(start >> 6) +
                ((significand * (window((start >> 6) + 1) >> 32)) >> 32);
  auto rest = convert<double>(bitcast<int64_t>(quadrants << 2)) *
              (std::numbers::pi * 0x1p-65);
  N high = convert<float>(rest);
  return {convert<uint32_t>((quadrants + (uint64_t{1} << 61)) >> 62), high,
          convert<float>(rest - convert<double>(high))};
}

/// The sine of an angle that is first advanced by some quadrants.
template <uint32_t Advance>
struct Sine {
  template <class M, Float32 N>
  PLEAT_INLINE static N of(M &m, ReducedAngle<N> angle) {
    auto [quadrant, high, low] = angle;
    quadrant = quadrant + Advance;
    N squared = high * high;
    N cubed = squared * high;
    N sine = high + m.fma(cubed, polynomial(m, squared, kSin), low);
    N slope = m.fma(cubed, polynomial(m, squared, kCos), -low);
    N cosine = m.fma(high, m.fma(high, -0.5F, slope), 1);
    return oddExtension(select(isOddQuadrant(quadrant), cosine, sine),
                        bitcast<float>(quadrant << 30));
  }
};

struct Tangent {
  template <class M, Float32 N>
  PLEAT_INLINE static N of(M &m, ReducedAngle<N> angle) {
    auto r = convert<double>(angle.high) + convert<double>(angle.low);
    auto squared = r * r;
    auto sine = r + r * squared * polynomial(m, squared, kSin);
    auto cosine = 1 + squared * (squared * polynomial(m, squared, kCos) - 0.5);
    BoolOf<N> isTurned = isOddQuadrant(angle.quadrant);
    return convert<float>(select(isTurned, -cosine, sine) /
                          select(isTurned, sine, cosine));
  }
};

/// A periodic function at `|x|`. An infinity gives NaN on the usual path.
template <class Function, class M, Float32 N>
PLEAT_INLINE N periodic(M &m, N x) {
  N size = magnitude(x);
  return m.rare((size >= kHugeAngle) & (size < Limits<N>::infinity()),
                Function::of(m, reduceAngle(m, size)),
                [&] { return Function::of(m, reduceHugeAngle(m, size)); });
}

template <class M, Float32 N>
PLEAT_INLINE N sin(M &m, N x) {
  return oddExtension(periodic<Sine<0>>(m, x), x);
}

template <class M, Float32 N>
PLEAT_INLINE N cos(M &m, N x) {
  return periodic<Sine<1>>(m, x);
}

template <class M, Float32 N>
PLEAT_INLINE N tan(M &m, N x) {
  return oddExtension(periodic<Tangent>(m, x), x);
}

/// The angle of a finite point of the first quadrant, other than the origin. It
/// is measured from the nearest of the two axes and the diagonal.
template <class M, Float64 N>
PLEAT_INLINE N firstQuadrantAngle(M &m, N y, N x) {
  constexpr double kTanOfEighth = std::numbers::sqrt2 - 1;
  BoolOf<N> isFlat = y < kTanOfEighth * x;
  BoolOf<N> isSteep = x < kTanOfEighth * y;
  N t = select(isFlat, y, select(isSteep, -x, y - x)) /
        select(isFlat, x, select(isSteep, y, y + x));
  N base =
      select(isFlat, 0,
             select(isSteep, N(std::numbers::pi / 2), std::numbers::pi / 4));
  N squared = t * t;
  return base + (t + t * squared * polynomial(m, squared, kAtanWide));
}

/// Stands for infinity: any finite f32 divided by it rounds to zero.
inline constexpr double kFarPastF32 = 0x1p400;

template <Float32 N>
PLEAT_INLINE As<N, double> finiteMagnitude(N x) {
  return atMost(convert<double>(magnitude(x)), kFarPastF32);
}

/// Mirrors an angle of the first quadrant if `x` has a minus sign.
template <Float64 Wide, Float32 N>
PLEAT_INLINE N onSideOf(Wide angle, N x) {
  return convert<float>(
      select(bitcast<int32_t>(x) < 0, std::numbers::pi - angle, angle));
}

template <class M, Float32 N>
PLEAT_INLINE N atan(M &m, N x) {
  auto angle = firstQuadrantAngle(m, finiteMagnitude(x), As<N, double>(1));
  return oddExtension(convert<float>(angle), x);
}

template <class M, Float32 N>
PLEAT_INLINE N atan2(M &m, N y, N x) {
  auto angle = firstQuadrantAngle(m, finiteMagnitude(y),
                                  atLeast(finiteMagnitude(x), 1 / kFarPastF32));
  return oddExtension(onSideOf(angle, x), y);
}

template <class M, Float32 N>
PLEAT_INLINE N asin(M &m, N x) {
  auto size = convert<double>(magnitude(x));
  auto angle = firstQuadrantAngle(m, size, refinedRoot(1 - size * size));
  return oddExtension(convert<float>(angle), x);
}

template <class M, Float32 N>
PLEAT_INLINE N acos(M &m, N x) {
  auto size = convert<double>(magnitude(x));
  return onSideOf(firstQuadrantAngle(m, refinedRoot(1 - size * size), size), x);
}

} // namespace pleat::formula

#endif // PLEAT_SEMANTICS_FORMULAS_TRIGONOMETRY_H
