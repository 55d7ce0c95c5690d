// The identities of the elementwise ops, for a frontend that rewrites its own
// graph. Each holds for every input. Link `Pleat::Eval`, which needs no LLVM.
//
// `type` is that of the op's result. The caller checks that `x` has that type,
// and that no other operand broadcasts it.
#ifndef PLEAT_IDENTITIES_H
#define PLEAT_IDENTITIES_H

#include "pleat/Tensor.h"

namespace pleat {

/// op(x) -> x, as for `floor` of an integer.
bool changesNothing(OpKind op, ElementType type);

/// op(op(x)) -> op(x)
bool isIdempotent(OpKind op, ElementType type);

/// op(op(x)) -> x, if both have this mode.
bool undoesItself(OpKind op, ElementType type, Overflow overflow);

/// op(x, x) -> x
bool keepsEqualOperands(OpKind op, ElementType type);

/// op(x, c) -> x, or op(c, x) -> x unless `isRight`.
bool isNeutral(OpKind op, ElementType type, Scalar c, bool isRight);

} // namespace pleat

#endif // PLEAT_IDENTITIES_H
