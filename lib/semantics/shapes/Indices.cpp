#include "semantics/shapes/Indices.h"

namespace pleat {

std::optional<OpKind> opKindOf(Primitive primitive) {
  switch (primitive) {
  case Primitive::Add:
    return OpKind::Add;
  case Primitive::Sub:
    return OpKind::Sub;
  case Primitive::Mul:
    return OpKind::Mul;
  case Primitive::Div:
    return OpKind::Div;
  case Primitive::And:
    return OpKind::BitAnd;
  case Primitive::Or:
    return OpKind::BitOr;
  case Primitive::Xor:
    return OpKind::BitXor;
  case Primitive::Shl:
    return OpKind::Shl;
  case Primitive::Shr:
    return OpKind::Shr;
  case Primitive::Eq:
    return OpKind::Eq;
  case Primitive::Ne:
    return OpKind::Ne;
  case Primitive::Lt:
    return OpKind::Lt;
  case Primitive::Le:
    return OpKind::Le;
  case Primitive::Select:
    return OpKind::Select;
  case Primitive::Convert:
  case Primitive::Bitcast:
    return OpKind::Cast;
  default:
    return std::nullopt;
  }
}

Shape toShape(const Indices &extents) {
  Shape shape;
  for (const Index &extent : extents)
    shape.push_back(literalOf(extent).value_or(kDynamic));
  return shape;
}

MaybeShape toShape(const MaybeIndices &extents) {
  return extents ? MaybeShape(toShape(*extents)) : std::nullopt;
}

Indices denseStridesOf(const Indices &extents) {
  Indices strides(extents.size(), 1);
  for (size_t axis = extents.size(); axis > 1; --axis)
    strides[axis - 2] = strides[axis - 1] * extents[axis - 1];
  return strides;
}

Index productOf(const Indices &extents) {
  Index product = 1;
  for (const Index &extent : extents)
    product = product * extent;
  return product;
}

Indices indexAt(Index position, const Indices &extents) {
  Indices index(extents.size(), 0);
  for (size_t axis = extents.size(); axis-- > 1;) {
    // No position lies on an empty axis, but code may still be emitted for one.
    if (literalOf(extents[axis]).value_or(2) <= 1)
      continue;
    Index rest = quotient(position, extents[axis]);
    index[axis] = position - rest * extents[axis];
    position = rest;
  }
  if (!index.empty() && literalOf(extents.front()) != 1)
    index.front() = position;
  return index;
}

Condition isEmpty(const Indices &extents) {
  Condition empty = false;
  for (const Index &extent : extents)
    empty = empty | (extent == 0);
  return empty;
}

Condition shapesDiffer(const Indices &a, const Indices &b) {
  Condition differs = false;
  for (size_t axis = 0; axis < a.size(); ++axis)
    differs = differs | (a[axis] != b[axis]);
  return differs;
}

Count countOf(const Indices &extents) {
  Index count = 1;
  Condition wrapped = false;
  for (const Index &extent : extents) {
    if (literalOf(count) != 1)
      wrapped = wrapped | (mulHigh(bitsOf(count), bitsOf(extent)) != 0);
    count = count * extent;
  }
  Condition isTooLarge = wrapped | (bitsOf(count) > kMaxElements);
  return {count, isTooLarge & !isEmpty(extents)};
}

} // namespace pleat
