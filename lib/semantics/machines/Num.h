// The abstract number that formulas are written over.
//
// A formula is a template that takes a machine `m` and some `Num`s. Over the
// `Native` domain it computes, and becomes a fold kernel. Over the `Traced`
// domain it emits the same steps as IR. Every primitive is exact on every
// target, so the two agree bit for bit.
//
// Besides the functions here, a formula may use its machine's
//   m.fault(condition, kind)      this element has no result
//   m.fma(a, b, c)                a * b + c with one rounding
//   m.rare(condition, usual, fn)  `condition ? fn() : usual`, where `fn` stays
//                                 out of the vector loop
//   m.loop(state, goOn, advance)  a while loop over an array of numbers
//   m.read(table, index)          an entry of a constant `std::array`
//   m.sleef(function, x...)       an f64 function from SLEEF
#ifndef PLEAT_SEMANTICS_MACHINES_NUM_H
#define PLEAT_SEMANTICS_MACHINES_NUM_H

#include "semantics/types/ElementTypes.h"

#include <concepts>
#include <limits>

/// Formulas must melt into the kernel's loop, or it will not vectorize.
#ifndef PLEAT_INLINE
#define PLEAT_INLINE [[gnu::always_inline]] inline
#endif

namespace pleat {

/// Integer `Add`, `Sub` and `Mul` wrap. The formula must keep a divisor
/// non-zero, a quotient and a float-to-integer conversion in range, and a
/// shift count below the width, even in a lane whose result it discards.
enum class Primitive : uint8_t {
  Add,
  Sub,
  Mul,
  MulHigh,
  Div,
  And,
  Or,
  Xor,
  Shl,
  Shr,
  Eq,
  Ne,
  Lt,
  Le,
  Neg,
  Abs,
  Sqrt,
  Fma,
  Select,
  Convert,
  Bitcast,
};

/// A number of the C++ type `T` in the domain `D`. The domain says how it is
/// held, as its `Rep`, and what a primitive does with it.
template <class D, class T>
struct Num {
  using Domain = D;
  using Type = T;
  using Bool = Num<D, bool>;
  using Rep = typename D::template Rep<T>;

  Rep rep;

  Num() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): literals mix with numbers.
  PLEAT_INLINE Num(T literal) : rep(D::literal(literal)) {}

  PLEAT_INLINE static Num from(Rep rep) {
    Num number;
    number.rep = rep;
    return number;
  }

  /// Applies a primitive whose operands have this type.
  template <Primitive P, class Result = T, class... Operands>
  PLEAT_INLINE static Num<D, Result> apply(Operands... operands) {
    return Num<D, Result>::from(
        D::template apply<P, Result, T>(operands.rep...));
  }

#define PLEAT_OPERATOR(symbol, Name, Result, first, second)                    \
  PLEAT_INLINE friend Num<D, Result> operator symbol(Num a, Num b) {           \
    return apply<Primitive::Name, Result>(first, second);                      \
  }
  PLEAT_OPERATOR(+, Add, T, a, b)
  PLEAT_OPERATOR(-, Sub, T, a, b)
  PLEAT_OPERATOR(*, Mul, T, a, b)
  PLEAT_OPERATOR(/, Div, T, a, b)
  PLEAT_OPERATOR(&, And, T, a, b)
  PLEAT_OPERATOR(|, Or, T, a, b)
  PLEAT_OPERATOR(^, Xor, T, a, b)
  PLEAT_OPERATOR(<<, Shl, T, a, b)
  PLEAT_OPERATOR(>>, Shr, T, a, b)
  PLEAT_OPERATOR(==, Eq, bool, a, b)
  PLEAT_OPERATOR(!=, Ne, bool, a, b)
  PLEAT_OPERATOR(<, Lt, bool, a, b)
  PLEAT_OPERATOR(<=, Le, bool, a, b)
  PLEAT_OPERATOR(>, Lt, bool, b, a)
  PLEAT_OPERATOR(>=, Le, bool, b, a)
#undef PLEAT_OPERATOR

  PLEAT_INLINE friend Num operator%(Num a, Num b) { return a - a / b * b; }
  PLEAT_INLINE friend Num operator~(Num a) { return a ^ static_cast<T>(-1); }
  PLEAT_INLINE friend Bool operator!(Num a) { return a == T{}; }
  PLEAT_INLINE friend Num operator-(Num a) {
    if constexpr (std::is_floating_point_v<T>)
      return apply<Primitive::Neg>(a);
    else
      return T{} - a;
  }
};

/// The number of type `T` in the domain of `N`.
template <class N, class T>
using As = Num<typename N::Domain, T>;
template <class N>
using BoolOf = As<N, bool>;
template <class N>
using Bits = As<N, BitsOf<typename N::Type>>;
template <class N>
using Limits = std::numeric_limits<typename N::Type>;

template <class N, TypeSet Set>
concept NumIn = isIn(kTypeOf<typename N::Type>, Set);
template <class N>
concept Integer = NumIn<N, kIntegers>;
template <class N>
concept SignedInteger = NumIn<N, kSigned>;
template <class N>
concept Float32 = NumIn<N, kSetOf<float>>;
template <class N>
concept Float64 = NumIn<N, kSetOf<double>>;
template <class N>
concept Float = NumIn<N, kSetOf<float, double>>;

/// Both branches are evaluated. Either may be a literal.
template <class D, class T>
PLEAT_INLINE Num<D, T> select(Num<D, bool> condition, Num<D, T> a,
                              std::type_identity_t<Num<D, T>> b) {
  return Num<D, T>::template apply<Primitive::Select>(condition, a, b);
}
template <class D, class T>
PLEAT_INLINE Num<D, T> select(Num<D, bool> condition, std::type_identity_t<T> a,
                              Num<D, T> b) {
  return select(condition, Num<D, T>(a), b);
}

/// As `static_cast`: integers wrap, floats round to nearest or truncate.
template <class To, class N>
PLEAT_INLINE As<N, To> convert(N x) {
  if constexpr (std::is_same_v<To, typename N::Type>)
    return x;
  else
    return N::template apply<Primitive::Convert, To>(x);
}

template <class To, class N>
PLEAT_INLINE As<N, To> bitcast(N x) {
  static_assert(sizeof(To) == sizeof(typename N::Type));
  return N::template apply<Primitive::Bitcast, To>(x);
}

template <class N>
PLEAT_INLINE Bits<N> bitsOf(N x) {
  return bitcast<BitsOf<typename N::Type>>(x);
}

/// The upper 64 bits of a product of 64-bit integers.
template <Integer N>
PLEAT_INLINE N mulHigh(N a, N b) {
  return N::template apply<Primitive::MulHigh>(a, b);
}

template <Float N>
PLEAT_INLINE N magnitude(N x) {
  return N::template apply<Primitive::Abs>(x);
}

template <Float N>
PLEAT_INLINE N sqrt(N x) {
  return N::template apply<Primitive::Sqrt>(x);
}

} // namespace pleat

#endif // PLEAT_SEMANTICS_MACHINES_NUM_H
