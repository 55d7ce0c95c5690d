#include "semantics/types/ElementTypes.h"

#include <utility>

namespace pleat {

std::optional<ElementType> commonType(ElementType a, ElementType b) {
  if (a == b || b == ElementType::Bool)
    return a;
  if (a == ElementType::Bool)
    return b;
  if (isFloat(a) != isFloat(b))
    return isFloat(a) ? a : b;
  if (isSmallFloat(a) || isSmallFloat(b))
    return std::nullopt;
  if (isIn(a, kHalves) && isIn(b, kHalves))
    return ElementType::F32;
  if (isSigned(a) == isSigned(b))
    return bitWidth(a) > bitWidth(b) ? a : b;

  // One is signed, and from here on that is `a`.
  if (isSigned(b))
    std::swap(a, b);
  using enum ElementType;
  for (ElementType wide : {I4, I8, I16, I32, I64})
    if (bitWidth(wide) >= bitWidth(a) && bitWidth(wide) > bitWidth(b))
      return wide;
  return std::nullopt;
}

std::string describe(TypeSet set) {
  // The small types are too many to list, so a whole kind of them is named.
  constexpr TypeSet kWithZero = kSmallFloats & kQuantized;
  bool hasIntegers = (set & kSmallIntegers) == kSmallIntegers;
  bool hasFloats = (set & kWithZero) == kWithZero;
  TypeSet named =
      (hasIntegers ? kSmallIntegers : 0) | (hasFloats ? kSmallFloats : 0);
  TypeSet listed = set & ~named;
  std::string text;
  for (ElementType type : kElementTypes) {
    if (!isIn(type, listed))
      continue;
    bool isLast = (listed >> static_cast<unsigned>(type)) == 1;
    if (!text.empty())
      text += isLast ? " or " : ", ";
    text += nameOf(type);
  }
  if (named != 0)
    text += text.empty() ? "the small " : ", and the small ";
  if (hasIntegers)
    text += hasFloats ? "integers and " : "integers";
  if (hasFloats)
    text += (~set & kSmallFloats) == 0 ? "floats" : "floats that have a zero";
  return text;
}

} // namespace pleat
