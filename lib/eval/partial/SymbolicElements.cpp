#include "eval/partial/SymbolicElements.h"

#include "eval/kernels/Direct.h"
#include "eval/kernels/FloatMode.h"

#include <algorithm>

namespace pleat {

Symbol SymbolicElements::applyToElements(const TypedOp &op,
                                         const Symbols &operands) {
  if (std::ranges::all_of(operands, &Symbol::isLiteral)) {
    DefaultFloatMode mode;
    absl::InlinedVector<Element, kMaxArity> values;
    for (const Symbol &operand : operands)
      values.push_back(operand.literal);
    ScalarResult result = evaluateScalar(op, values);
    return result.fault ? unknown(op.result) : Symbol::of(result.value);
  }
  if (op.kind == OpKind::Select && operands[0].isLiteral()) {
    const Symbol &chosen = operands[operands[0].literal.as<bool>() ? 1 : 2];
    return chosen.type() == op.result ? chosen : unknown(op.result);
  }
  if (op.kind == OpKind::And || op.kind == OpKind::Or) {
    Symbol decisive = Traced::literal(op.kind == OpKind::Or);
    if (std::ranges::count(operands, decisive) != 0)
      return decisive;
  }
  auto isSignedInteger = [](const Symbol &x) { return isSigned(x.type()); };
  if (!std::ranges::all_of(operands, isSignedInteger))
    return unknown(op.result);
  if (op.kind == OpKind::AssumeRange)
    return declare(op, operands);

  MaybeDim a = SymbolicChecker::dimOf(operands.front());
  MaybeDim b = SymbolicChecker::dimOf(operands.back());
  bool castsToBool = op.kind == OpKind::Cast && op.result == ElementType::Bool;
  if (castsToBool || infoOf(op.kind).family == Family::Comparison) {
    std::optional<bool> holds =
        castsToBool ? compare(OpKind::Ne, a, 0) : compare(op.kind, a, b);
    return holds ? Traced::literal(*holds) : unknown(op.result);
  }
  return elementOf(applyToDims(op, a, b), op.result);
}

/// What is declared not to be negative may serve as an extent does.
Symbol SymbolicElements::declare(const TypedOp &op, const Symbols &operands) {
  MaybeDim x = SymbolicChecker::dimOf(operands[0]);
  if (!x && isNonNegative(SymbolicChecker::dimOf(operands[1])))
    x = checker.fresh();
  return elementOf(x, op.result);
}

Symbol SymbolicElements::elementOf(const MaybeDim &dim, ElementType type) {
  if (!dim)
    return unknown(type);
  Symbol element = checker.indexOf(dim).rep;
  if (element.isLiteral())
    return applyToElements(castOp(ElementType::I64, type, Overflow::Check),
                           {element});
  element.literal.type = type;
  return element;
}

MaybeDim SymbolicElements::applyToDims(const TypedOp &op, const MaybeDim &a,
                                       const MaybeDim &b) {
  using enum OpKind;
  if (!isSigned(op.result))
    return std::nullopt;
  if (op.kind == Cast && (isIn(op.result, roomyTypes) ||
                          bitWidth(op.result) >= bitWidth(op.operands[0])))
    return a;
  if (op.overflow != Overflow::Check || !isIn(op.result, exactTypes))
    return std::nullopt;
  switch (op.kind) {
  case Cast:
  case Pos:
    return a;
  case Neg:
    return productOf(a, -1);
  case Square:
    return productOf(a, a);
  case Abs:
    return isNonNegative(a) ? a : std::nullopt;
  case Div:
  case FloorDiv:
  case CeilDiv:
  case Rem:
  case Mod:
    return a && b ? divide(op.kind, *a, *b) : std::nullopt;
  case Min:
  case Max:
    if (compare(Le, a, b) == true)
      return op.kind == Min ? a : b;
    if (compare(Ge, a, b) == true)
      return op.kind == Min ? b : a;
    if (isNonNegative(a) && isNonNegative(b))
      return checker.symbolFor(op.kind, *a, *b);
    return std::nullopt;
  default:
    return applyExactly(op.kind, a, b);
  }
}

MaybeDim SymbolicElements::divide(OpKind kind, const Dim &a, const Dim &b) {
  using enum OpKind;
  bool givesRemainder = kind == Rem || kind == Mod;
  if (MaybeDim quotient = divideExactly(a, b))
    return givesRemainder ? 0 : quotient;
  bool truncates = kind == Div || kind == Rem;
  if (truncates && !isNonNegative(a))
    return std::nullopt;
  if (truncates)
    kind = givesRemainder ? Mod : FloorDiv;

  // If a number divides all the symbolic terms, only the constant is rounded.
  MaybeDim whole = divideExactly(differenceOf(a, a.constant), b);
  if (whole && b.isKnown()) {
    constexpr ElementType kType = ElementType::I64;
    MaybeDim rounded = SymbolicChecker::dimOf(applyToElements(
        {kind, {kType, kType}, kType},
        {Traced::literal(a.constant), Traced::literal(b.constant)}));
    return givesRemainder ? rounded : sumOf(whole, rounded);
  }
  if (isNonNegative(b) && (givesRemainder || isNonNegative(a)))
    return checker.symbolFor(kind, a, b);
  return std::nullopt;
}

} // namespace pleat
