#include "passes/import/Expansions.h"

#include <numbers>

using namespace mlir;

namespace pleat::expand {
namespace {

using enum OpKind;
using std::numbers::pi;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

/// Where the asymptotic series of the gamma functions are accurate in `f64`.
constexpr int kSeriesStart = 12;

/// The Bernoulli numbers B2, B4, … B14.
constexpr std::array kBernoulli = {1.0 / 6,  -1.0 / 30,     1.0 / 42, -1.0 / 30,
                                   5.0 / 66, -691.0 / 2730, 7.0 / 6};

/// The sum over n = 2, 4, … of Bn / divisor(n) / z^(n - 2).
Expr bernoulliSeries(Expr z, function_ref<double(double)> divisor) {
  Expr step = (1.0 / z).apply(Square);
  Expr sum = z.like(0);
  for (size_t i = kBernoulli.size(); i > 0; --i)
    sum = sum * step + kBernoulli[i - 1] / divisor(2.0 * i);
  return sum;
}

/// Brings the argument of a gamma function to where its series is accurate. A
/// negative one is reflected to `1 - x`, and a small one is shifted up by
/// `kSeriesStart`. Where a step does not apply, it gets a harmless number.
struct GammaArgument {
  explicit GammaArgument(Expr given)
      : x(given.cast(ElementType::F64)),
        isPole((x <= 0) & eq(x, x.apply(Floor))), reflects((x < 0) & ~isPole),
        positive(isPole.select(1, reflects.select(1.0 - x, x))),
        isSmall(positive < kSeriesStart), small(isSmall.select(positive, 1)),
        shifted(isSmall.select(positive + kSeriesStart, positive)),
        angle(reflects.select(x - x.apply(Round), 0.5) * pi) {}

  Expr x, isPole, reflects;
  /// `positive` is `x` after the reflection, and `small` is that where it is
  /// to be shifted.
  Expr positive, isSmall, small;
  /// What the series is given.
  Expr shifted;
  /// Pi times `x`, less a multiple of pi, for the reflection formula.
  Expr angle;
};

Expr orElse(Expr x, Expr other) { return x.apply(IsNan).select(other, x); }

uint64_t signBitOf(Expr x) { return uint64_t{1} << (x.bitWidth() - 1); }

} // namespace

Expr logicalShift(Expr x, Expr count) {
  return (x.asUnsigned() >> count.asUnsigned()).bitcast(x.element());
}

Expr arithmeticShift(Expr x, Expr count) {
  return (x.asSigned() >> count.asSigned()).bitcast(x.element());
}

Expr popCount(Expr x) {
  Expr n = x.asUnsigned();
  if (n.is(kSmallIntegers))
    return popCount(n.cast(ElementType::U8)).cast(x.element());
  n = n - ((n >> 1) & 0x5555555555555555);
  n = (n & 0x3333333333333333) + ((n >> 2) & 0x3333333333333333);
  n = (n + (n >> 4)) & 0x0F0F0F0F0F0F0F0F;
  return ((n * 0x0101010101010101) >> (x.bitWidth() - 8)).bitcast(x.element());
}

Expr leadingZeros(Expr x) {
  Expr smeared = x.asUnsigned();
  for (int64_t shift = 1; shift < x.bitWidth(); shift *= 2)
    smeared = smeared | (smeared >> shift);
  return popCount(~smeared).bitcast(x.element());
}

Expr integerPower(Expr base, Expr exponent) {
  if (!base.is(kSigned))
    return base.apply(Pow, exponent);
  Expr inverts = exponent < 0;
  return (inverts & ne(base, 1) & ne(base, -1))
      .select(0, base.apply(Pow, inverts.select(exponent & 1, exponent)));
}

Expr widened(Expr x, function_ref<Expr(Expr)> compute) {
  return compute(x.widen()).cast(x.element());
}

Expr minNumber(Expr a, Expr b) { return orElse(a, b).apply(Min, orElse(b, a)); }
Expr maxNumber(Expr a, Expr b) { return orElse(a, b).apply(Max, orElse(b, a)); }

Expr reduceNumbers(Expr x, Combiner combiner, ArrayRef<int64_t> axes,
                   bool keepAxes) {
  if (!x.hasNan())
    return x.reduce(combiner, axes, keepAxes);
  Expr isNan = x.apply(IsNan);
  Expr numbers = isNan.select(x.identityOf(combiner), x);
  return isNan.reduce(Combiner::And, axes, keepAxes)
      .select(kNan, numbers.reduce(combiner, axes, keepAxes));
}

Expr isFinite(Expr x) {
  return x.hasInfinity() ? x.apply(Abs) < kInfinity : ~x.apply(IsNan);
}

Expr copySign(Expr magnitude, Expr sign) {
  // Some have no sign, and in others the code of -0 is NaN.
  if (magnitude.is(kSmallFloats) && !magnitude.hasInfinity())
    return copySign(magnitude.widen(), sign.widen()).cast(magnitude.element());
  uint64_t bit = signBitOf(sign);
  return ((magnitude.asUnsigned() & ~bit) | (sign.asUnsigned() & bit))
      .bitcast(magnitude.element());
}

Expr nextAfter(Expr from, Expr toward) {
  Expr bits = from.asUnsigned();
  Expr grows = eq(from < toward, from > 0);
  Expr next = grows.select(bits + 1, bits - 1).bitcast(from.element());
  // Where the code of -0 is NaN, the step from the least negative goes to +0.
  if (from.is(kSmallFloats))
    next = next.apply(IsNan).select(0, next);
  next = eq(from, 0).select(copySign(from.fromBits(1), toward), next);
  next = eq(from, toward).select(toward, next);
  if (!from.hasNan())
    return next;
  return (from.apply(IsNan) | toward.apply(IsNan)).select(kNan, next);
}

Expr inverseErf(Expr given) {
  return widened(given, [](Expr x) {
    Expr size = x.apply(Abs);
    Expr isRegular = size < 1;
    Expr p = isRegular.select(size, 0);
    // Winitzki's estimate is within 0.2%. Halley's method triples the digits.
    constexpr double kShape = 0.147;
    Expr w = -((-p).apply(Log1p) + p.apply(Log1p));
    Expr t = 2 / (pi * kShape) - w / 2;
    Expr y = ((t * t + w / kShape).apply(Sqrt) - t).apply(Max, 0).apply(Sqrt);
    constexpr double kSlope = 2 * std::numbers::inv_sqrtpi;
    y = (p < 0.05).select(p / kSlope, y);
    for (int step = x.is(kSetOf<double>) ? 3 : 2; step > 0; --step) {
      Expr error =
          (p < 0.5).select(y.apply(Erf) - p, (1.0 - p) - y.apply(Erfc));
      Expr change = error * (y * y).apply(Exp) / kSlope;
      y = y - change / (y * change + 1);
    }
    Expr edge = eq(size, 1).select(x.like(kInfinity), kNan);
    return copySign(isRegular.select(y, edge), x);
  });
}

Expr logGamma(Expr x) {
  GammaArgument a(x);
  Expr rising = a.small;
  for (int i = 1; i < kSeriesStart; ++i)
    rising = rising * (a.small + i);
  Expr z = a.shifted;
  Expr result = (z - 0.5) * (z.apply(Log) - 1) + (std::log(2 * pi) - 1) / 2 +
                bernoulliSeries(z, [](double n) { return n * (n - 1); }) / z -
                a.isSmall.select(rising, 1).apply(Log);
  result = (eq(a.x, 1) | eq(a.x, 2)).select(0, result);
  Expr mirrored =
      std::log(pi) - a.angle.apply(Sin).apply(Abs).apply(Log) - result;
  return a.isPole.select(kInfinity, a.reflects.select(mirrored, result))
      .cast(x.element());
}

Expr digamma(Expr x) {
  GammaArgument a(x);
  Expr skipped = 1.0 / a.small;
  for (int i = 1; i < kSeriesStart; ++i)
    skipped = skipped + 1.0 / (a.small + i);
  Expr z = a.shifted;
  Expr result = z.apply(Log) - 0.5 / z -
                bernoulliSeries(z, [](double n) { return n; }) / z / z -
                a.isSmall.select(skipped, 0);
  Expr mirrored = result - pi / a.angle.apply(Tan);
  return a.isPole.select(kNan, a.reflects.select(mirrored, result))
      .cast(x.element());
}

Expr scaledBesselI1(Expr given) {
  // With these counts of terms, both series are accurate in `f64` at the limit.
  constexpr double kLimit = 20;
  constexpr int kPowerTerms = 36;
  constexpr int kAsymptoticTerms = 24;
  Expr x = given.cast(ElementType::F64);
  Expr isSmall = x.apply(Abs) < kLimit;

  Expr small = isSmall.select(x, 0);
  Expr quarterSquare = (small / 2).apply(Square);
  Expr power = x.like(1);
  for (int k = kPowerTerms; k > 0; --k)
    power = power * quarterSquare * (1.0 / (k * (k + 1))) + 1;
  power = power * small * (-small.apply(Abs)).apply(Exp) / 2;

  Expr large = isSmall.select(kLimit, x.apply(Abs));
  Expr inverse = 1.0 / large;
  Expr asymptotic = x.like(1);
  for (int k = kAsymptoticTerms; k > 0; --k) {
    double odd = 2 * k - 1;
    asymptotic = asymptotic * inverse * ((odd * odd - 4) / (8 * k)) + 1;
  }
  asymptotic = asymptotic / large.apply(Sqrt) / std::sqrt(2 * pi);
  return isSmall.select(power, copySign(asymptotic, x)).cast(given.element());
}

Expr reducePrecision(Expr x, int64_t exponentBits, int64_t mantissaBits) {
  // XLA converts a small float to a wider one first, too.
  if (x.is(kSmallFloats))
    return reducePrecision(x.widen(), exponentBits, mantissaBits)
        .cast(x.element());
  int64_t mantissa = cast<FloatType>(x.element()).getFPMantissaWidth() - 1;
  int64_t exponent = x.bitWidth() - 1 - mantissa;
  Expr bits = x.asUnsigned();
  if (int64_t dropped = mantissa - mantissaBits; dropped > 0) {
    uint64_t unit = uint64_t{1} << dropped;
    bits = (bits + ((bits >> dropped) & 1) + (unit / 2 - 1)) & ~(unit - 1);
  }
  if (exponentBits < exponent) {
    auto biasOf = [](int64_t width) { return (1 << (width - 1)) - 1; };
    Expr sign = bits & signBitOf(x);
    Expr field = (bits ^ sign) >> mantissa;
    Expr infinity = sign | x.like(kInfinity).asUnsigned();
    bits = (field > biasOf(exponent) + biasOf(exponentBits))
               .select(infinity, bits);
    bits =
        (field <= biasOf(exponent) - biasOf(exponentBits)).select(sign, bits);
  }
  return x.apply(IsNan).select(x, bits.bitcast(x.element()));
}

} // namespace pleat::expand
