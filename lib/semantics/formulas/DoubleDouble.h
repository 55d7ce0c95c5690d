// Numbers with twice the digits of f64, for the few f64 results that SLEEF
// cannot give. The algorithms are Dekker's, which need no fused multiply-add.
#ifndef PLEAT_SEMANTICS_FORMULAS_DOUBLEDOUBLE_H
#define PLEAT_SEMANTICS_FORMULAS_DOUBLEDOUBLE_H

#include "semantics/machines/Num.h"

namespace pleat::formula {

/// The number `high + low`, where `low` is far smaller. Nothing may overflow.
template <Float64 N>
struct DoubleDouble {
  N high;
  N low = 0;

  PLEAT_INLINE friend DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
    N sum = a.high + b.high;
    N part = sum - a.high;
    N error = (a.high - (sum - part)) + (b.high - part);
    return normalized(sum, error + (a.low + b.low));
  }

  PLEAT_INLINE friend DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
    DoubleDouble x = halves(a.high);
    DoubleDouble y = halves(b.high);
    N product = a.high * b.high;
    N error = x.high * y.high - product + x.high * y.low + x.low * y.high +
              x.low * y.low;
    return normalized(product, error + (a.high * b.low + a.low * b.high));
  }

  PLEAT_INLINE friend DoubleDouble operator/(N a, DoubleDouble b) {
    N quotient = a / b.high;
    DoubleDouble back = DoubleDouble{quotient} * b;
    return {quotient, (a - back.high - back.low) / b.high};
  }

private:
  PLEAT_INLINE static DoubleDouble normalized(N large, N small) {
    N sum = large + small;
    return {sum, (large - sum) + small};
  }

  /// Two parts of 26 bits, whose products are exact.
  PLEAT_INLINE static DoubleDouble halves(N x) {
    N scaled = x * (0x1p27 + 1);
    N upper = scaled - (scaled - x);
    return {upper, x - upper};
  }
};

} // namespace pleat::formula

#endif // PLEAT_SEMANTICS_FORMULAS_DOUBLEDOUBLE_H
