// The shape rules that several ops share. Each is stated once, and serves the
// verifier, shape inference, folding and compiled code alike.
//
// A rule reports a fault that depends on extents to its checker. One that the
// ranks alone decide is its error.
#ifndef PLEAT_SEMANTICS_SHAPES_SHAPERULES_H
#define PLEAT_SEMANTICS_SHAPES_SHAPERULES_H

#include "semantics/shapes/ShapeChecker.h"

namespace pleat {

/// Checks the extents that `declared` gives, and makes them literals.
absl::StatusOr<Indices> meetShapes(ShapeChecker &checker, Indices found,
                                   ShapeRef declared);
/// The same, for a result: either may be unranked, and the limits on rank and
/// size apply.
absl::StatusOr<MaybeIndices> meetResult(ShapeChecker &checker,
                                        MaybeIndices found,
                                        const MaybeShape &declared);

/// Faults unless two shapes of one rank are equal.
void checkEqualShapes(ShapeChecker &checker, const Indices &found,
                      const Indices &declared);

/// Returns the extents with 0 for a negative one.
Indices checkNotNegative(ShapeChecker &checker, Indices extents);

/// Where it `matters`, faults unless 0 <= `position` < `extent`.
void checkPosition(ShapeChecker &checker, Condition matters,
                   const Index &position, int64_t axis, const Index &extent);

/// NumPy's broadcasting of two shapes.
Indices broadcastShapes(ShapeChecker &checker, const Indices &a,
                        const Indices &b);

/// The shape that `from` is reshaped to. `to` may hold one -1.
Indices reshapeShape(ShapeChecker &checker, const Indices &from,
                     const Indices &to);

/// Of two extents that a check has made equal, the one that says more.
inline const Index &betterKnown(const Index &a, const Index &b) {
  return literalOf(b) ? b : a;
}

} // namespace pleat

#endif // PLEAT_SEMANTICS_SHAPES_SHAPERULES_H
