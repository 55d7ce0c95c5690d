#include "pleat/Identities.h"

#include "eval/kernels/FloatMode.h"
#include "semantics/types/ElementTypes.h"

#include <cmath>

namespace pleat {
namespace {

/// A small float may lack a sign or a zero, and even `x * 1` saturates its
/// infinity.
bool hasIdentities(ElementType type) { return !isSmallFloat(type); }

/// A float's zero must have the same sign, and an integer zero counts as +0.
bool isExactly(Scalar c, double number) {
  DefaultFloatMode mode;
  double value = c.toDouble();
  return value == number && std::signbit(value) == std::signbit(number);
}

} // namespace

bool changesNothing(OpKind op, ElementType type) {
  using enum OpKind;
  switch (op) {
  case Pos:     // +x -> x
  case Cast:    // cast to the same type -> x
  case Bitcast: // bitcast to the same type -> x
    return hasIdentities(type);
  case Floor: // Rounding an integer -> x
  case Ceil:
  case Trunc:
  case Round:
  case RoundAway:
    return isInteger(type);
  case Abs: // abs(unsigned) -> x
    return isUnsigned(type);
  default:
    return false;
  }
}

bool isIdempotent(OpKind op, ElementType type) {
  return op == OpKind::Abs && isFloat(type) && hasIdentities(type);
}

bool undoesItself(OpKind op, ElementType type, Overflow overflow) {
  if (!hasIdentities(type))
    return false;
  // A step must neither fault nor saturate.
  if (op == OpKind::Neg)
    return isFloat(type) || overflow == Overflow::Wrap;
  return op == OpKind::Not || op == OpKind::BitNot;
}

bool keepsEqualOperands(OpKind op, ElementType type) {
  using enum OpKind;
  bool picksOne = op == Min || op == Max;
  bool joinsBits = op == And || op == Or || op == BitAnd || op == BitOr;
  return (picksOne || joinsBits) && hasIdentities(type);
}

bool isNeutral(OpKind op, ElementType type, Scalar c, bool isRight) {
  using enum OpKind;
  if (!hasIdentities(type))
    return false;
  bool isReal = isFloat(type);
  switch (op) {
  case Add: // x + -0.0 -> x, but -0.0 + 0.0 is +0.0
    return isExactly(c, isReal ? -0.0 : 0.0);
  case Sub: // x - 0 -> x
  case Shl: // x << 0 -> x
  case Shr:
    return isRight && isExactly(c, 0);
  case Mul: // x * 1 -> x
  case And: // bool and true -> bool
    return isExactly(c, 1);
  case Div: // x / 1 -> x
    return isRight && isExactly(c, 1);
  case FloorDiv: // Integers only: a float would be rounded.
  case Pow:
    return isRight && !isReal && isExactly(c, 1);
  case Or: // x | 0 -> x
  case Xor:
  case BitOr:
  case BitXor:
    return isExactly(c, 0);
  case BitAnd: // x & -1 -> x
    return isExactly(c, type == ElementType::Bool ? 1 : -1);
  default:
    return false;
  }
}

} // namespace pleat
