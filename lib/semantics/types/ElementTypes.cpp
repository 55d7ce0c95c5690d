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
  if (isIn(a, kHalves) && isIn(b, kHalves))
    return ElementType::F32;
  if (isSigned(a) == isSigned(b))
    return byteWidth(a) > byteWidth(b) ? a : b;

  if (isSigned(b))
    std::swap(a, b);
  for (ElementType wide : kElementTypes)
    if (isSigned(wide) && byteWidth(wide) >= byteWidth(a) &&
        byteWidth(wide) > byteWidth(b))
      return wide;
  return std::nullopt;
}

std::string describe(TypeSet set) {
  std::string text;
  for (ElementType type : kElementTypes) {
    if (!isIn(type, set))
      continue;
    bool isLast = (set >> static_cast<unsigned>(type)) == 1;
    if (!text.empty())
      text += isLast ? " or " : ", ";
    text += nameOf(type);
  }
  return text;
}

} // namespace pleat
