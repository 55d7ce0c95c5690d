#include "semantics/shapes/ShapeRules.h"

#include "semantics/Errors.h"

#include <algorithm>

namespace pleat {

absl::StatusOr<Indices> meetShapes(ShapeChecker &checker, Indices found,
                                   ShapeRef declared) {
  if (found.size() != declared.size())
    return faultStatus(FaultKind::ShapeMismatch,
                       wording::notAsDeclared(wording::list(toShape(found)),
                                              wording::list(declared)));
  Condition differs = false;
  for (size_t axis = 0; axis < found.size(); ++axis)
    if (declared[axis] != kDynamic)
      differs = differs | (found[axis] != declared[axis]);
  checker.check(differs, FaultKind::ShapeMismatch, [&](Holes &holes) {
    return wording::notAsDeclared(holes.list(found), wording::list(declared));
  });
  for (size_t axis = 0; axis < found.size(); ++axis)
    if (declared[axis] != kDynamic)
      found[axis] = declared[axis];
  return found;
}

absl::StatusOr<MaybeIndices> meetResult(ShapeChecker &checker,
                                        MaybeIndices found,
                                        const MaybeShape &declared) {
  if (!found && !declared)
    return std::nullopt;
  if (!found) {
    found.emplace();
    for (size_t axis = 0; axis < declared->size(); ++axis)
      found->push_back(checker.unknownIndex());
  }
  if (declared) {
    PLEAT_TRY_ASSIGN(found, meetShapes(checker, *std::move(found), *declared));
  }
  Shape shape = toShape(*found);
  if (std::ssize(shape) > kMaxRank || (isStatic(shape) && !elementCount(shape)))
    return shapeMismatch(
        "the shape {} is past the limit of {} axes and 2^60 elements",
        wording::list(shape), kMaxRank);
  return found;
}

void checkEqualShapes(ShapeChecker &checker, const Indices &found,
                      const Indices &declared) {
  Condition differs = shapesDiffer(found, declared);
  checker.check(differs, FaultKind::ShapeMismatch, [&](Holes &holes) {
    return wording::notAsDeclared(holes.list(found), holes.list(declared));
  });
}

Indices checkNotNegative(ShapeChecker &checker, Indices extents) {
  Condition negative = false;
  for (const Index &extent : extents)
    negative = negative | (extent < 0);
  checker.check(negative, FaultKind::ShapeMismatch, [&](Holes &holes) {
    return wording::negativeExtent(holes.list(extents));
  });
  for (Index &extent : extents)
    extent = select(extent < 0, 0, extent);
  return extents;
}

void checkPosition(ShapeChecker &checker, Condition matters,
                   const Index &position, int64_t axis, const Index &extent) {
  // As an unsigned number, a negative position is past every extent.
  Condition isOutside = bitsOf(position) >= bitsOf(extent);
  checker.check(
      matters & isOutside, FaultKind::IndexOutOfRange, [&](Holes &holes) {
        return wording::indexOutOfRange(holes(position), axis, holes(extent));
      });
}

Indices broadcastShapes(ShapeChecker &checker, const Indices &a,
                        const Indices &b) {
  Indices result(std::max(a.size(), b.size()), 1);
  std::copy_backward(a.begin(), a.end(), result.end());
  int64_t firstAxis = std::ssize(result) - std::ssize(b);
  for (int64_t axis = firstAxis; axis < std::ssize(result); ++axis) {
    Index left = result[axis];
    Index right = b[axis - firstAxis];
    if (literalOf(right) == 1 || checker.covers(left, right))
      continue;
    if (literalOf(left) == 1 || checker.covers(right, left)) {
      result[axis] = right;
      continue;
    }
    checker.check((left != right) & (left != 1) & (right != 1),
                  FaultKind::ShapeMismatch, [&](Holes &holes) {
                    return wording::cannotBroadcast(holes.list(a),
                                                    holes.list(b), axis);
                  });
    if (literalOf(left) || literalOf(right)) {
      result[axis] = betterKnown(right, left);
    } else {
      result[axis] = select(left == 1, right, left);
      // What `left` covers must not depend on a check that may not have run.
      if (result[axis].rep != left.rep)
        checker.noteBroadcast(result[axis], left, right);
    }
  }
  return result;
}

Indices reshapeShape(ShapeChecker &checker, const Indices &from,
                     const Indices &to) {
  // The free extent, which is written as -1, first counts as 1.
  Indices result;
  Condition hasFree = false;
  Condition isMalformed = false;
  for (const Index &extent : to) {
    isMalformed = isMalformed | (extent < -1) | (hasFree & (extent == -1));
    hasFree = hasFree | (extent == -1);
    result.push_back(select(extent < 0, 1, extent));
  }
  isMalformed = isMalformed | (hasFree & isEmpty(result));

  Count have = countOf(from);
  Count wanted = countOf(result);
  Index free = checker.exactQuotient(have.value, wanted.value);
  Condition fits = select(hasFree, free * wanted.value == have.value,
                          wanted.value == have.value);
  checker.check(isMalformed | have.overflowed | wanted.overflowed | !fits,
                FaultKind::ShapeMismatch, [&](Holes &holes) {
                  return wording::cannotReshape(holes.list(from),
                                                holes.list(to));
                });
  for (size_t axis = 0; axis < to.size(); ++axis)
    result[axis] = select(to[axis] == -1, free, result[axis]);
  return result;
}

} // namespace pleat
