// Measures the error of a function's result with MPFR.
#ifndef PLEAT_TEST_UNIT_FORMULAS_ORACLE_H
#define PLEAT_TEST_UNIT_FORMULAS_ORACLE_H

#include "semantics/types/Element.h"

namespace pleat::samples {

/// How far `found` is from the true `kind(x, y)`, in units of the true value's
/// last place. It is infinite for a wrong sign, for a NaN or an infinity on one
/// side only, and for a missed zero. Missing a representable value counts as 1
/// at least. A unary function ignores `y`.
double ulpError(OpKind kind, Element x, Element y, Element found);

} // namespace pleat::samples

#endif // PLEAT_TEST_UNIT_FORMULAS_ORACLE_H
