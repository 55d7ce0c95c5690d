// Operands on which a function is most likely to leave its error bound.
#ifndef PLEAT_TEST_UNIT_FORMULAS_HARDCASES_H
#define PLEAT_TEST_UNIT_FORMULAS_HARDCASES_H

#include "test/unit/Samples.h"

namespace pleat::samples {

/// The edge values, and a few times `count` seeded rows: anywhere, at both ends
/// of the range, and beside the points where functions vanish or overflow.
Columns hardCasesFor(const TypedOp &op, size_t count);

} // namespace pleat::samples

#endif // PLEAT_TEST_UNIT_FORMULAS_HARDCASES_H
