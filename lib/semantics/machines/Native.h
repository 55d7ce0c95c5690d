// Formulas over the host's own numbers.
#ifndef PLEAT_SEMANTICS_MACHINES_NATIVE_H
#define PLEAT_SEMANTICS_MACHINES_NATIVE_H

#include "semantics/formulas/DoubleFma.h"
#include "semantics/formulas/Emulated.h"
#include "semantics/machines/Num.h"
#include "semantics/machines/Sleef.h"

#include <bit>
#include <cmath>

namespace pleat {

/// The domain in which a number is a C++ value, and a primitive computes.
struct Native {
  template <class T>
  using Rep = T;

  template <class T>
  PLEAT_INLINE static T literal(T value) {
    return value;
  }

  template <Primitive P, class Result, class T>
  PLEAT_INLINE static Result apply(T x) {
    if constexpr (P == Primitive::Neg)
      return -x;
    else if constexpr (P == Primitive::Abs)
      return std::fabs(x);
    else if constexpr (P == Primitive::Sqrt)
      return std::sqrt(x);
    else if constexpr (P == Primitive::Convert)
      return static_cast<Result>(x);
    else
      return __builtin_bit_cast(Result, x);
  }

  template <Primitive P, class Result, class T>
  PLEAT_INLINE static Result apply(T a, T b) {
    // Unsigned, and no narrower than `int`, so that integers wrap.
    using Wrapping =
        std::conditional_t<std::is_floating_point_v<T>, T,
                           std::common_type_t<BitsOf<T>, unsigned>>;
    auto x = static_cast<Wrapping>(a); // NOLINT(bugprone-signed-char-misuse)
    auto y = static_cast<Wrapping>(b); // NOLINT(bugprone-signed-char-misuse)
    if constexpr (P == Primitive::Add)
      return static_cast<T>(x + y);
    else if constexpr (P == Primitive::Sub)
      return static_cast<T>(x - y);
    else if constexpr (P == Primitive::Mul)
      return static_cast<T>(x * y);
    else if constexpr (P == Primitive::MulHigh)
      return static_cast<T>((static_cast<__uint128_t>(a) * b) >> 64);
    else if constexpr (P == Primitive::Div)
      return divide(a, b);
    else if constexpr (P == Primitive::And)
      return static_cast<T>(a & b);
    else if constexpr (P == Primitive::Or)
      return static_cast<T>(a | b);
    else if constexpr (P == Primitive::Xor)
      return static_cast<T>(a ^ b);
    else if constexpr (P == Primitive::Shl)
      return static_cast<T>(x << y);
    else if constexpr (P == Primitive::Shr)
      return static_cast<T>(a >> b);
    else if constexpr (P == Primitive::Eq)
      return a == b;
    else if constexpr (P == Primitive::Ne)
      return a != b;
    else if constexpr (P == Primitive::Lt)
      return a < b;
    else
      return a <= b;
  }

  template <Primitive P, class Result, class T>
  PLEAT_INLINE static T apply(bool condition, T a, T b) {
    return condition ? a : b;
  }

private:
  template <class T>
  PLEAT_INLINE static T divide(T a, T b) {
    if constexpr (std::is_integral_v<T> && sizeof(T) < 8)
      return formula::divideAsFloats(Num<Native, T>(a), Num<Native, T>(b)).rep;
    else
      return a / b;
  }
};

/// A machine's `flags` have a bit for each `FaultKind` that a formula raises,
/// and then these.
inline constexpr unsigned kRareFlag = 1U << 6;
inline constexpr unsigned kNonFiniteFlag = 1U << 7;
inline constexpr unsigned kFaultFlags = kRareFlag - 1;

constexpr unsigned flagOf(FaultKind kind) {
  return 1U << static_cast<unsigned>(kind);
}

/// The fault to report among `flags`, which must hold one.
constexpr FaultKind firstFault(unsigned flags) {
  return static_cast<FaultKind>(std::countr_zero(flags));
}

/// Has a bit set only if `x` is an infinity or a NaN.
template <class T>
PLEAT_INLINE BitsOf<T> nonFiniteBits(T x) {
  if constexpr (std::is_floating_point_v<T>)
    // NOLINTNEXTLINE(misc-redundant-expression)
    return __builtin_bit_cast(BitsOf<T>, x - x);
  else if constexpr (std::is_same_v<T, Half>)
    return (static_cast<uint16_t>(x) & 0x7c00) == 0x7c00;
  else if constexpr (std::is_same_v<T, BFloat16>)
    return (static_cast<uint16_t>(x) & 0x7f80) == 0x7f80;
  else
    return 0;
}

/// Whether a machine only flags that a `rare` path was needed, or takes it.
enum class RarePaths : uint8_t { Flag, Take };

/// `Flags` should be as wide as the data, so that they share vector lanes.
template <RarePaths P, bool HasFma, class Flags = unsigned>
struct NativeMachine {
  using Bool = Num<Native, bool>;
  using F32 = Num<Native, float>;
  using F64 = Num<Native, double>;

  Flags flags = 0;

  PLEAT_INLINE void raise(bool condition, unsigned flag) {
    flags |= condition ? static_cast<Flags>(flag) : Flags{0};
  }

  PLEAT_INLINE void fault(Bool condition, FaultKind kind) {
    raise(condition.rep, flagOf(kind));
  }

  PLEAT_INLINE F32 fma(F32 a, F32 b, F32 c) {
    if constexpr (HasFma)
      return __builtin_fmaf(a.rep, b.rep, c.rep);
    else
      return formula::emulatedFma(a, b, c);
  }

  PLEAT_INLINE F64 fma(F64 a, F64 b, F64 c) {
    if constexpr (HasFma)
      return __builtin_fma(a.rep, b.rep, c.rep);
    else
      return formula::emulatedFma(a, b, c);
  }

  template <class N, class Fn>
  PLEAT_INLINE N rare(Bool condition, N usual, [[maybe_unused]] Fn unusual) {
    if constexpr (P == RarePaths::Take)
      return condition.rep ? unusual() : usual;
    raise(condition.rep, kRareFlag);
    return usual;
  }

  template <class State, class GoOn, class Advance>
  PLEAT_INLINE State loop(State state, GoOn goOn, Advance advance) {
    while (goOn(state).rep)
      state = advance(state);
    return state;
  }

  template <class T, size_t Size, Integer Index>
  PLEAT_INLINE Num<Native, T> read(const std::array<T, Size> &table,
                                   Index index) {
    return table[index.rep];
  }

  template <class Function, class... N>
  PLEAT_INLINE Num<Native, double> sleef(const Function &function, N... x) {
    return function.scalar(x.rep...);
  }
};

} // namespace pleat

#endif // PLEAT_SEMANTICS_MACHINES_NATIVE_H
