// Finds the formula for a step of a recipe. Including this instantiates every
// formula, so only the kernels and the tracer do.
#ifndef PLEAT_SEMANTICS_MACHINES_DISPATCH_H
#define PLEAT_SEMANTICS_MACHINES_DISPATCH_H

#include "semantics/formulas/Functions.h"
#include "semantics/formulas/Generic.h"
#include "semantics/formulas/Quotients.h"
#include "semantics/formulas/SmallTypes.h"
#include "semantics/machines/Native.h"
#include "semantics/types/OpTable.h"

namespace pleat {
namespace dispatch {

// A function template cannot be a template argument. So each formula is wrapped
// in a type, whose `apply` calls it.

template <OpKind Kind>
struct Formula;

#define PLEAT_OP(Name, mnemonic, name, ...)                                    \
  template <>                                                                  \
  struct Formula<OpKind::Name> {                                               \
    template <class M, class... N>                                             \
    PLEAT_INLINE static auto apply(M &m, N... x) {                             \
      return formula::name(m, x...);                                           \
    }                                                                          \
  };
#include "pleat/Ops.def"

/// Applies an overflow mode to a formula that gives an `Unfitted`.
template <class Unchecked, Overflow Mode>
struct Fitted {
  template <class M, class... N>
  PLEAT_INLINE static auto apply(M &m, N... x) {
    return formula::fit<Mode>(m, Unchecked::apply(m, x...));
  }
};

template <class To, Overflow Mode>
struct CastTo {
  template <class M, class N>
  PLEAT_INLINE static auto apply(M &m, N x) {
    return formula::cast<To, Mode>(m, x);
  }
};

template <class To>
struct BitcastTo {
  template <class M, class N>
  PLEAT_INLINE static auto apply(M &, N x) {
    return bitcast<To>(x);
  }
};

template <class To>
struct QuotientAs {
  template <class M, class A, class B>
  PLEAT_INLINE static auto apply(M &m, A a, B b) {
    return formula::roundedQuotient<To>(m, a, b);
  }
};

struct RoundToOdd {
  template <class M, class N>
  PLEAT_INLINE static auto apply(M &, N x) {
    return formula::toOddFloat(x);
  }
};

template <ElementType Small>
struct Decode {
  template <class M, class Byte>
  PLEAT_INLINE static auto apply(M &, Byte code) {
    if constexpr (isFloat(Small))
      return formula::decodeFloat<Small>(code);
    else
      return formula::decodeInteger<Small>(code);
  }
};

template <ElementType Small, Overflow Mode>
struct Encode {
  template <class M, class N>
  PLEAT_INLINE static auto apply(M &m, N x) {
    if constexpr (isFloat(Small))
      return formula::encodeFloat<Small, Mode == Overflow::Saturate>(x);
    else if constexpr (Float<N>)
      return formula::floatToSmallInteger<Small, Mode == Overflow::Check>(m, x);
    else
      return formula::fit<Mode>(m, formula::encodeInteger<Small>(x));
  }
};

struct OddFma {
  template <class M, class N>
  PLEAT_INLINE static auto apply(M &, N a, N b, N c) {
    return formula::oddFma(a, b, c);
  }
};

template <class F, class... T>
using NativeResult =
    decltype(F::apply(std::declval<NativeMachine<RarePaths::Flag, true> &>(),
                      std::declval<Num<Native, T>>()...));

// The functions below turn what a step says at run time into template
// arguments. Each instantiates only the combinations that a recipe can ask for,
// and gives an empty result for any other.

/// Only a formula that can overflow is instantiated for each mode.
template <class Client, class F, class... T>
typename Client::Result withMode(Overflow mode) {
  if constexpr (requires(NativeResult<F, T...> x) { x.overflowed; }) {
    if (mode == Overflow::Check)
      return Client::template make<Fitted<F, Overflow::Check>, T...>();
    if (mode == Overflow::Wrap)
      return Client::template make<Fitted<F, Overflow::Wrap>, T...>();
    return Client::template make<Fitted<F, Overflow::Saturate>, T...>();
  } else {
    return Client::template make<F, T...>();
  }
}

template <class Client, class From, class To>
typename Client::Result findCast(Overflow mode) {
  using enum Overflow;
  constexpr ElementType kFrom = kTypeOf<From>;
  constexpr bool kLossless = std::is_integral_v<From> &&
                             (std::is_signed_v<To> || !isSigned(kFrom)) &&
                             sizeof(From) < sizeof(To);
  if constexpr (isInteger(kTypeOf<To>) && !kLossless) {
    if (mode == Check)
      return Client::template make<CastTo<To, Check>, From>();
    if constexpr (isInteger(kFrom))
      if (mode == Saturate)
        return Client::template make<CastTo<To, Saturate>, From>();
  }
  return Client::template make<CastTo<To, Wrap>, From>();
}

/// For a cast between a small float and `f32`.
template <class Client, ElementType Small>
typename Client::Result findSmallFloatCast(const TypedOp &step) {
  if (step.result != Small)
    return Client::template make<Decode<Small>, uint8_t>();
  if (step.overflow == Overflow::Saturate)
    return Client::template make<Encode<Small, Overflow::Saturate>, float>();
  return Client::template make<Encode<Small, Overflow::Wrap>, float>();
}

/// For a cast between a small integer and its byte, or to it from a float.
template <class Client, ElementType Small>
typename Client::Result findSmallIntegerCast(const TypedOp &step) {
  using enum Overflow;
  if (step.result != Small)
    return Client::template make<Decode<Small>, uint8_t>();
  auto encode = [&]<class From>(From) {
    if (step.overflow == Check)
      return Client::template make<Encode<Small, Check>, From>();
    if constexpr (std::is_integral_v<From>)
      if (step.overflow == Wrap)
        return Client::template make<Encode<Small, Wrap>, From>();
    return Client::template make<Encode<Small, Saturate>, From>();
  };
  if (step.operands[0] == ElementType::F32)
    return encode(float{});
  if (step.operands[0] == ElementType::F64)
    return encode(double{});
  return encode(formula::ByteFor<Small>{});
}

template <class Client>
typename Client::Result findSmallCast(const TypedOp &step) {
  ElementType small = isSmall(step.result) ? step.result : step.operands[0];
  switch (small) {
#define PLEAT_ENTRY(Name, ...)                                                 \
  case ElementType::Name:                                                      \
    return findSmallIntegerCast<Client, ElementType::Name>(step);
    PLEAT_SMALL_INTEGERS(PLEAT_ENTRY)
#undef PLEAT_ENTRY
  default:
    return visitSmallFloat(small, [&]<ElementType Small>() {
      return findSmallFloatCast<Client, Small>(step);
    });
  }
}

/// For a cast from a type that `f32` does not hold exactly.
template <class Client>
typename Client::Result findOddCast(ElementType from) {
  return visitType(from, []<class From>(From) -> typename Client::Result {
    if constexpr (sizeof(From) >= 4 && !std::is_same_v<From, float>)
      return Client::template make<RoundToOdd, From>();
    return {};
  });
}

/// The formulas whose two types may differ.
template <class Client, OpKind Kind, class A, class B>
typename Client::Result findForPair([[maybe_unused]] Overflow mode) {
  constexpr TypeSet kPair = kSetOf<A, B>;
  constexpr bool kSame = std::is_same_v<A, B>;
  if constexpr (Kind == OpKind::Cast) {
    if constexpr (!kSame)
      return findCast<Client, A, B>(mode);
  } else if constexpr (Kind == OpKind::Bitcast) {
    if constexpr (kSame || (sizeof(A) == sizeof(B) && (kPair & kBool) == 0))
      return Client::template make<BitcastTo<B>, A>();
  } else if constexpr (kSame ? (kPair & kHalves) == 0
                             : sizeof(A) == 8 && sizeof(B) == 8) {
    return Client::template make<Formula<Kind>, A, B>();
  }
  return {};
}

template <class Client, class A, class B>
typename Client::Result findQuotient([[maybe_unused]] const TypedOp &step) {
  constexpr TypeSet kPair = kSetOf<A, B>;
  if constexpr (kPair == kSetOf<int32_t> ||
                (kPair & ~kSetOf<int64_t, uint64_t>) == 0) {
    if (step.roundsToOdd)
      return Client::template make<QuotientAs<formula::OddFloat>, A, B>();
    return visitType(step.result, []<class To>(To) -> typename Client::Result {
      if constexpr (isFloat(kTypeOf<To>))
        return Client::template make<QuotientAs<To>, A, B>();
      return {};
    });
  }
  return {};
}

template <class Client>
typename Client::Result findFloatFma(ElementType result) {
  if (result == ElementType::F64)
    return Client::template make<OddFma, float, float, float>();
  return Client::template make<Formula<OpKind::Fma>, float, float, float>();
}

template <class Client, OpKind Kind, class T>
typename Client::Result findForType(const TypedOp &step) {
  using F = Formula<Kind>;
  constexpr OpInfo kInfo = infoOf(Kind);
  constexpr TypeSet kComputeTypes =
      kInfo.family == Family::Logic ? kBool : kInfo.takes & ~kHalves;
  if constexpr (isConversion(Kind) || kInfo.family == Family::Comparison)
    return visitType(isConversion(Kind) ? step.result : step.operands[1],
                     [&]<class Other>(Other) {
                       return findForPair<Client, Kind, T, Other>(
                           step.overflow);
                     });
  else if constexpr (Kind == OpKind::Select)
    return Client::template make<F, bool, T, T>();
  else if constexpr (Kind == OpKind::TrueDiv)
    return visitType(step.operands[1], [&]<class Divisor>(Divisor) {
      return findQuotient<Client, T, Divisor>(step);
    });
  else if constexpr (Kind == OpKind::Fma && std::is_same_v<T, float>)
    return findFloatFma<Client>(step.result);
  else if constexpr (!isIn(kTypeOf<T>, kComputeTypes) ||
                     Kind == OpKind::Quantize || Kind == OpKind::Dequantize)
    return {};
  else if constexpr (kInfo.arity == 1)
    return withMode<Client, F, T>(step.overflow);
  else if constexpr (kInfo.arity == 2)
    return withMode<Client, F, T, T>(step.overflow);
  else
    return withMode<Client, F, T, T, T>(step.overflow);
}

template <class Client, OpKind Kind>
typename Client::Result findForKind(const TypedOp &step) {
  return visitType(
      step.operands[Kind == OpKind::Select ? 1 : 0],
      [&]<class T>(T) { return findForType<Client, Kind, T>(step); });
}

} // namespace dispatch

/// Returns `Client::make<F, T...>()`, where `F::apply` is the formula of a
/// recipe's `step` and `T...` are the types of its operands. A small type is a
/// `uint8_t` there, so a `select` or a `bitcast` of it is that of a byte.
template <class Client>
typename Client::Result findFormula(const TypedOp &step) {
  static constexpr std::array kFinders = {
#define PLEAT_OP(Name, ...) &dispatch::findForKind<Client, OpKind::Name>,
#include "pleat/Ops.def"
  };
  if (step.kind == OpKind::Cast) {
    if (step.roundsToOdd)
      return dispatch::findOddCast<Client>(step.operands[0]);
    if (isSmall(step.operands[0]) || isSmall(step.result))
      return dispatch::findSmallCast<Client>(step);
  }
  return kFinders[static_cast<size_t>(step.kind)](step);
}

} // namespace pleat

#endif // PLEAT_SEMANTICS_MACHINES_DISPATCH_H
