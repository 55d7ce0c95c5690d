#include "semantics/ranges/RangeRules.h"

#include "semantics/machines/Trace.h"

#include <algorithm>

namespace pleat {
namespace {

constexpr Interval kNegatives = {-Bound::kFar, -1};
constexpr Interval kPositives = {1, Bound::kFar};
constexpr Interval kNonNegatives = {0, Bound::kFar};

/// The greatest whole number that is at most `a / b`.
Bound floorQuotient(Bound a, Bound b) {
  bool roundsUp = a.value % b.value != 0 && (a < 0) != (b < 0);
  Bound::Number quotient = a.value / b.value - (roundsUp ? 1 : 0);
  // Even an unbounded divisor keeps the quotient between 0 and ±a. So it is
  // open only if `a` is.
  return {quotient, a.openWidth};
}

/// Where an op rounds its quotient to.
enum class Toward : uint8_t { Zero, Down, Up };

Bound quotientOf(Bound a, Bound b, Toward direction) {
  if (direction == Toward::Zero)
    direction = (a < 0) == (b < 0) ? Toward::Down : Toward::Up;
  return direction == Toward::Down ? floorQuotient(a, b)
                                   : -floorQuotient(-a, b);
}

/// For divisors of one sign, the extremes lie at the corners.
Interval quotientsOf(const Interval &a, const Interval &b, Toward direction) {
  Interval quotients;
  for (const Interval &sign : {kNegatives, kPositives}) {
    Interval divisors = intersection(b, sign);
    if (divisors.isEmpty())
      continue;
    Interval corners;
    for (Bound x : {a.low, a.high})
      for (Bound y : {divisors.low, divisors.high})
        corners = hull(corners, Interval::point(quotientOf(x, y, direction)));
    corners.skipsZero = false;
    quotients = hull(quotients, corners);
  }
  return quotients;
}

Interval remaindersOf(const Interval &a, const Interval &b,
                      const Interval &quotients, Toward direction) {
  // A remainder is smaller than the divisor, and has the sign of one operand.
  Bound largest = magnitudes(b).high - 1;
  const Interval &signGiver = direction == Toward::Zero ? a : b;
  Interval remainders = {signGiver.low < 0 ? -largest : 0,
                         signGiver.high > 0 ? largest : 0};
  // Where the quotient is not negative, it is no larger than the dividend.
  if (direction == Toward::Zero || quotients.low >= 0)
    remainders = intersection(remainders, hull(a, Interval::point(0)));
  return intersection(remainders, a - quotients * b);
}

RangeOutcome divideRanges(const TypedOp &op, const Interval &a,
                          const Interval &b, Toward direction) {
  Interval quotients = quotientsOf(a, b, direction);
  RangeOutcome outcome = fitRange(quotients, op.result, op.overflow);
  if (b.contains(0))
    outcome.faults.add(FaultKind::DivisionByZero);
  bool givesRemainder = op.kind == OpKind::Rem || op.kind == OpKind::Mod;
  if (givesRemainder && !outcome.result.isEmpty())
    outcome.result = remaindersOf(a, b, quotients, direction);
  return outcome;
}

RangeOutcome raiseRange(const TypedOp &op, const Interval &base,
                        const Interval &exponent) {
  Interval powers = power(base, intersection(exponent, kNonNegatives));
  // A negative exponent acts as its magnitude, on the two bases that take one.
  Interval inverted = -intersection(exponent, kNegatives);
  Interval units = intersection(base, {-1, 1, /*skipsZero=*/true});
  powers = hull(powers, power(units, inverted));
  RangeOutcome outcome = fitRange(powers, op.result, op.overflow);
  if (!inverted.isEmpty() && units != base)
    outcome.faults.add(FaultKind::NegativeExponent);
  return outcome;
}

/// The least 2^k such that both intervals lie from -2^k to 2^k - 1.
Bound bitLimit(const Interval &a, const Interval &b) {
  Interval both = hull(a, b);
  Bound largest = higher(both.high, -both.low - 1);
  Bound limit(1, largest.openWidth);
  while (limit <= largest)
    limit.value *= 2;
  return limit;
}

Interval applyToBits(OpKind kind, const Interval &a, const Interval &b) {
  if (a.isPoint() && b.isPoint()) {
    Bound::Number x = a.low.value;
    Bound::Number y = b.low.value;
    Bound::Number bits = kind == OpKind::BitAnd  ? x & y
                         : kind == OpKind::BitOr ? x | y
                                                 : x ^ y;
    return Interval::point(bits);
  }
  Bound limit = bitLimit(a, b);
  bool mayBeNegative = a.low < 0 || b.low < 0;
  Interval result = {mayBeNegative ? -limit : 0, limit - 1};
  // Setting bits lowers no number, unless one is the sign bit.
  if (kind == OpKind::BitOr && !mayBeNegative)
    result.low = higher(a.low, b.low);
  if (kind == OpKind::BitAnd)
    for (const Interval &mask : {a, b})
      if (mask.low >= 0)
        result = intersection(result, {0, mask.high});
  return result;
}

Interval truthOf(const Interval &x, ElementType type) {
  if (isFloat(type))
    return {0, 1};
  return {x.contains(0) ? 0 : 1, x == Interval::point(0) ? 0 : 1};
}

Interval compareRanges(const TypedOp &op, const Interval &a,
                       const Interval &b) {
  std::optional<bool> holds;
  if (!isFloat(op.operands[0]) && !isFloat(op.operands[1]))
    holds = decide(op.kind, possibleOrderings(a, b));
  return holds ? Interval::point(*holds ? 1 : 0) : Interval{0, 1};
}

Interval applyLogic(const TypedOp &op, const Interval &a, const Interval &b) {
  Interval first = truthOf(a, op.operands[0]);
  if (op.kind == OpKind::Not)
    return Interval::point(1) - first;
  OpKind onBits = op.kind == OpKind::And  ? OpKind::BitAnd
                  : op.kind == OpKind::Or ? OpKind::BitOr
                                          : OpKind::BitXor;
  return applyToBits(onBits, first, truthOf(b, op.operands[1]));
}

Interval minimumOf(const Interval &a, const Interval &b) {
  return {lower(a.low, b.low), lower(a.high, b.high)};
}

Interval maximumOf(const Interval &a, const Interval &b) {
  return -minimumOf(-a, -b);
}

RangeOutcome withoutRule(const TypedOp &op) {
  return {Interval::of(op.result), std::nullopt,
          factsOf(op).canFault ? FaultSet::all() : FaultSet()};
}

RangeOutcome castRange(const TypedOp &op, const Interval &x) {
  ElementType from = op.operands[0];
  if (op.result == ElementType::Bool)
    return {truthOf(x, from)};
  if (isFloat(from))
    return withoutRule(op);
  if (op.kind == OpKind::Bitcast)
    return {fitRange(x, op.result, Overflow::Wrap).result};
  if (!Interval::of(op.result).includes(Interval::of(from)))
    return fitRange(x, op.result, op.overflow);
  return {x};
}

RangeOutcome applyToIntegers(const TypedOp &op, const Interval &a,
                             const Interval &b, const Interval &c) {
  using enum OpKind;
  auto fitted = [&](const Interval &exact) {
    return fitRange(exact, op.result, op.overflow);
  };
  auto squares = [](const Interval &x) {
    return magnitudes(x) * magnitudes(x);
  };
  switch (op.kind) {
  case Add:
    return fitted(a + b);
  case Sub:
    return fitted(a - b);
  case Mul:
    return fitted(a * b);
  case Neg:
    return fitted(-a);
  case Abs:
    return fitted(magnitudes(a));
  case Square:
    return fitted(squares(a));
  case SquaredDiff:
    return fitted(squares(a - b));
  case Div:
  case Rem:
    return divideRanges(op, a, b, Toward::Zero);
  case FloorDiv:
  case Mod:
    return divideRanges(op, a, b, Toward::Down);
  case CeilDiv:
    return divideRanges(op, a, b, Toward::Up);
  case Pow:
    return raiseRange(op, a, b);
  case Shl:
    return fitted(a * shiftFactors(b, op.result));
  case Shr:
    return {quotientsOf(a, shiftFactors(b, op.result), Toward::Down)};
  case Pos:
  case Floor:
  case Ceil:
  case Trunc:
  case Round:
  case RoundAway:
    return {a};
  case Sign:
    return {minimumOf(maximumOf(a, Interval::point(-1)), Interval::point(1))};
  case Min:
    return {minimumOf(a, b)};
  case Max:
    return {maximumOf(a, b)};
  case Clamp:
    return {minimumOf(maximumOf(a, b), c)};
  case BitAnd:
  case BitOr:
  case BitXor:
    return {applyToBits(op.kind, a, b)};
  case BitNot: {
    Bound allOnes = isSigned(op.result) ? -1 : Interval::of(op.result).high;
    return {Interval::point(allOnes) - a};
  }
  case Select:
    return {
        hull(a.contains(1) ? b : Interval(), a.contains(0) ? c : Interval())};
  case Cast:
  case Bitcast:
    return castRange(op, a);
  case AssumeRange: {
    RangeOutcome outcome{intersection(a, {b.low, c.high})};
    if (a.low < b.high || a.high > c.low)
      outcome.faults.add(FaultKind::Domain);
    return outcome;
  }
  default:
    return withoutRule(op);
  }
}

} // namespace

Interval shiftFactors(const Interval &counts, ElementType type) {
  Bound width = bitWidth(type);
  Interval effective = intersection(counts, {0, width});
  // Any other count acts as the width.
  if (counts.low < 0 || counts.high > width) {
    width.openWidth =
        (counts.high > width ? counts.high : counts.low).openWidth;
    effective = {effective.isEmpty() ? width : effective.low, width};
  }
  return {power(Bound(2), effective.low), power(Bound(2), effective.high)};
}

RangeOutcome fitRange(const Interval &exact, ElementType type, Overflow mode) {
  Interval room = Interval::of(type);
  RangeOutcome outcome{exact, exact};
  if (room.includes(exact))
    return outcome;
  // The type's limits are reached by way of the exact values.
  room.low.openWidth = exact.low.openWidth;
  room.high.openWidth = exact.high.openWidth;
  if (mode == Overflow::Check) {
    outcome.faults.add(FaultKind::Overflow);
    outcome.result = intersection(exact, room);
  } else if (mode == Overflow::Saturate) {
    outcome.result = minimumOf(maximumOf(exact, Interval::point(room.low)),
                               Interval::point(room.high));
  } else {
    // Values that all wrap the same number of times stay together.
    Bound period = room.high.value - room.low.value + 1;
    Bound turns = floorQuotient(exact.low - room.low.value, period);
    Interval moved = exact - Interval::point(turns * period);
    bool isFar = magnitudes(exact).high >= Bound::kFar / 2;
    // Otherwise the result may be anything. Its ends are open, like those of an
    // unbounded input, so that the ops after it are not blamed.
    room.setOpenWidth(bitWidth(type));
    bool neverGivesZero = !exact.contains(0) && magnitudes(exact).high < period;
    Interval anywhere =
        intersection(room, {-Bound::kFar, Bound::kFar, neverGivesZero});
    outcome.result = !isFar && room.includes(moved) ? moved : anywhere;
  }
  return outcome;
}

RangeOutcome applyToRanges(const TypedOp &op,
                           std::span<const Interval> operands) {
  if (std::ranges::any_of(operands, &Interval::isEmpty))
    return {};
  std::array<Interval, kMaxArity> x;
  std::ranges::copy(operands, x.begin());

  Family family = infoOf(op.kind).family;
  if (family == Family::Comparison)
    return {compareRanges(op, x[0], x[1])};
  if (family == Family::Logic)
    return {applyLogic(op, x[0], x[1])};
  if (family == Family::Predicate)
    return {{0, isFloat(op.operands[0]) ? 1 : 0}};
  if (!isFloat(op.result))
    return applyToIntegers(op, x[0], x[1], x[2]);

  RangeOutcome outcome{Interval::of(op.result)};
  bool dividesIntegers = family == Family::Quotient &&
                         !isFloat(op.operands[0]) && !isFloat(op.operands[1]);
  if (dividesIntegers && x[1].contains(0))
    outcome.faults.add(FaultKind::DivisionByZero);
  if (dividesIntegers && x[1] == Interval::point(0))
    outcome.result = {};
  return outcome;
}

Interval convertRange(const Interval &x, ElementType from, ElementType to) {
  return applyToRanges(castOp(from, to, Overflow::Wrap), {&x, 1}).result;
}

} // namespace pleat
