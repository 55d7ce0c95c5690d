// Sets of integers from a lowest to a highest, and exact arithmetic on them.
#ifndef PLEAT_SEMANTICS_RANGES_INTERVAL_H
#define PLEAT_SEMANTICS_RANGES_INTERVAL_H

#include "semantics/types/Element.h"
#include "semantics/types/Relations.h"

#include <absl/status/statusor.h>

#include <compare>

namespace pleat {

/// One end of an interval.
struct Bound {
  using Number = __int128_t;
  /// 10^37. Arithmetic stops here, far past every type.
  static constexpr Number kFar =
      Number{10'000'000'000'000'000'000U} * 1'000'000'000'000'000'000;

  // NOLINTNEXTLINE(google-explicit-constructor): numbers mix with bounds.
  constexpr Bound(Number value = 0, int64_t openWidth = 0)
      : value(value), openWidth(openWidth) {}

  /// Past every number that an op can give.
  static constexpr Bound infinity() {
    return {kFar, bitWidth(ElementType::I64)};
  }

  /// Whether it comes only from the limit of an input's type, which is at least
  /// as wide as `type`. Such a bound is true, but not worth a warning: any sum
  /// of two unbounded `i32` may overflow an `i32`. The limits of an `i8` input,
  /// however, do say something of an `i32` op.
  [[nodiscard]] bool isOpenFor(ElementType type) const {
    return openWidth >= bitWidth(type);
  }

  [[nodiscard]] std::string toString() const;

  // These compare values alone.
  friend bool operator==(Bound a, Bound b) { return a.value == b.value; }
  friend auto operator<=>(Bound a, Bound b) { return a.value <=> b.value; }

  Number value;
  /// If it comes only from the limits of types: the bits of the widest. Else 0.
  int64_t openWidth;
};

Bound operator-(Bound x);
Bound operator+(Bound a, Bound b);
inline Bound operator-(Bound a, Bound b) { return a + -b; }
Bound operator*(Bound a, Bound b);
/// `exponent` is not negative.
Bound power(Bound base, Bound exponent);
/// Of two equal bounds, these prefer the less open.
Bound lower(Bound a, Bound b);
Bound higher(Bound a, Bound b);

/// Both ends are included. By default it is empty, which says that there is no
/// element: the op faults, or the tensor is empty.
struct Interval {
  Bound low = 1;
  Bound high = 0;
  /// It lacks 0, although that may lie between its ends.
  bool skipsZero = false;

  static Interval point(Bound only) { return {only, only}; }
  /// For an integer or a bool.
  static Interval of(Element element);
  /// All of a type, with open ends. A float's holds every integer.
  static Interval of(ElementType type);
  /// What an extent may be.
  static Interval ofExtents();

  [[nodiscard]] bool isEmpty() const { return low > high; }
  [[nodiscard]] bool isPoint() const { return low == high; }
  [[nodiscard]] int64_t openWidth() const {
    return std::max(low.openWidth, high.openWidth);
  }
  void setOpenWidth(int64_t bits) { low.openWidth = high.openWidth = bits; }
  [[nodiscard]] bool contains(Bound number) const {
    return low <= number && number <= high && (number != 0 || !skipsZero);
  }
  [[nodiscard]] bool includes(const Interval &other) const;
  /// The one value of a point that fits `type`.
  [[nodiscard]] Element toElement(ElementType type) const;
  /// "[0, 255]", or "7" for a point.
  [[nodiscard]] std::string toString() const;

  friend bool operator==(const Interval &a, const Interval &b) {
    return a.includes(b) && b.includes(a);
  }
};

/// The smallest interval that includes both.
Interval hull(const Interval &a, const Interval &b);
Interval intersection(const Interval &a, const Interval &b);

/// The ends of the range that a user declares for integers of `type`, cut to
/// that type. It fails if no value is left.
absl::StatusOr<std::array<Element, 2>> declaredEnds(ElementType type,
                                                    const Interval &declared);

Orderings possibleOrderings(const Interval &a, const Interval &b);
/// The part of `x` that stands to some of `other` in one of the `orderings`.
Interval narrow(const Interval &x, Orderings orderings, const Interval &other);

// An empty operand gives an empty result.
Interval operator-(const Interval &x);
Interval operator+(const Interval &a, const Interval &b);
inline Interval operator-(const Interval &a, const Interval &b) {
  return a + -b;
}
Interval operator*(const Interval &a, const Interval &b);
Interval magnitudes(const Interval &x);
/// No exponent is negative.
Interval power(const Interval &base, const Interval &exponent);

/// The products of any `count` numbers, each of which is among `factors`.
Interval productsOf(const Interval &count, const Interval &factors);

} // namespace pleat

#endif // PLEAT_SEMANTICS_RANGES_INTERVAL_H
