// Ops that read the same on many types: comparisons, bit ops and selection.
#ifndef PLEAT_SEMANTICS_FORMULAS_GENERIC_H
#define PLEAT_SEMANTICS_FORMULAS_GENERIC_H

#include "semantics/formulas/Floats.h"
#include "semantics/formulas/Integers.h"

#include <utility>

namespace pleat::formula {

template <class M, class N>
PLEAT_INLINE N pos(M &, N x) {
  return x;
}

template <class M, class N>
PLEAT_INLINE N choose(M &, BoolOf<N> condition, N a, N b) {
  return select(condition, a, b);
}

template <class M, class N>
PLEAT_INLINE N clamp(M &m, N x, N low, N high) {
  return min(m, max(m, x, low), high);
}

#define PLEAT_KEEPS_INTEGERS(name)                                             \
  template <class M, Integer N>                                                \
  PLEAT_INLINE N name(M &, N x) {                                              \
    return x;                                                                  \
  }
PLEAT_KEEPS_INTEGERS(floor)
PLEAT_KEEPS_INTEGERS(ceil)
PLEAT_KEEPS_INTEGERS(trunc)
PLEAT_KEEPS_INTEGERS(round)
PLEAT_KEEPS_INTEGERS(roundAway)
#undef PLEAT_KEEPS_INTEGERS

template <class M, class N>
PLEAT_INLINE BoolOf<N> isNan(M &, N x) {
  return x != x; // NOLINT(misc-redundant-expression)
}

template <class M, class N>
PLEAT_INLINE BoolOf<N> isInf(M &, [[maybe_unused]] N x) {
  if constexpr (Float<N>)
    return magnitude(x) == Limits<N>::infinity();
  else
    return false;
}

template <class M, class N>
PLEAT_INLINE N bitAnd(M &, N a, N b) {
  return a & b;
}

template <class M, class N>
PLEAT_INLINE N bitOr(M &, N a, N b) {
  return a | b;
}

template <class M, class N>
PLEAT_INLINE N bitXor(M &, N a, N b) {
  return a ^ b;
}

template <class M, class N>
PLEAT_INLINE N bitNot(M &, N x) {
  return ~x;
}

/// Two numbers of one type that compare as the values of `a` and `b` do. Types
/// that differ are two of i64, ui64 and f64.
template <class A, class B>
PLEAT_INLINE auto comparable(A a, B b) {
  if constexpr (std::is_same_v<A, B>) {
    return std::array{a, b};
  } else if constexpr (Integer<A> && Float<B>) {
    // Rounding keeps the order, so only a tie needs a look at the integers.
    using T = typename A::Type;
    B rounded = convert<double>(a);
    BoolOf<A> fits = b < static_cast<double>(Limits<A>::max());
    A whole = convert<T>(select((rounded == b) & fits, b, 0.0));
    B order = select((a < whole) | !fits, -1.0, convert<double>(a > whole));
    return std::array{select(rounded == b, order, rounded),
                      select(rounded == b, 0.0, b)};
  } else if constexpr (SignedInteger<A>) {
    return std::array{select(a < 0, 0, bitsOf(a)), select(a < 0, 1, b)};
  } else {
    auto swapped = comparable(b, a);
    return std::array{swapped[1], swapped[0]};
  }
}

#define PLEAT_COMPARISON(name, symbol)                                         \
  template <class M, class A, class B>                                         \
  PLEAT_INLINE BoolOf<A> name(M &, A a, B b) {                                 \
    auto pair = comparable(a, b);                                              \
    return pair[0] symbol pair[1];                                             \
  }
PLEAT_COMPARISON(eq, ==)
PLEAT_COMPARISON(ne, !=)
PLEAT_COMPARISON(lt, <)
PLEAT_COMPARISON(le, <=)
PLEAT_COMPARISON(gt, >)
PLEAT_COMPARISON(ge, >=)
#undef PLEAT_COMPARISON

} // namespace pleat::formula

#endif // PLEAT_SEMANTICS_FORMULAS_GENERIC_H
