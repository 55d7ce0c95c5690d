// The number that shape rules are written over.
//
// An `Index` is a literal or a value of some tracer. With the lowering's tracer
// it is an SSA value, and sums on it become code. With a `SymbolicChecker` it
// is a symbol, or simply unknown. Sums on literals are done at once either way.
#ifndef PLEAT_SEMANTICS_SHAPES_INDICES_H
#define PLEAT_SEMANTICS_SHAPES_INDICES_H

#include "semantics/machines/Traced.h"
#include "semantics/shapes/Shapes.h"

namespace pleat {

using Index = Num<Traced, int64_t>;
using Condition = Num<Traced, bool>;
using Indices = absl::InlinedVector<Index, 4>;
/// Nothing for an unranked tensor.
using MaybeIndices = std::optional<Indices>;

/// A tracer for shape rules alone, which have no control flow, tables or calls.
class IndexTracer : public Tracer {
  Symbol branch(Symbol, absl::FunctionRef<Symbol()>, Symbol) final {
    __builtin_unreachable();
  }
  Symbols loop(const Symbols &, absl::FunctionRef<Symbol(const Symbols &)>,
               absl::FunctionRef<Symbols(const Symbols &)>) final {
    __builtin_unreachable();
  }
  Symbol read(ElementType, const void *, int64_t, Symbol) final {
    __builtin_unreachable();
  }
  Symbol call(std::string_view, std::span<const Symbol>) final {
    __builtin_unreachable();
  }
};

/// The op that does on integers what a primitive does, when it wraps. Nothing
/// for `MulHigh` and those on floats.
std::optional<OpKind> opKindOf(Primitive primitive);

inline std::optional<int64_t> literalOf(const Index &index) {
  if (!index.rep.isLiteral())
    return std::nullopt;
  return index.rep.literal.as<int64_t>();
}

inline bool isNever(const Condition &condition) {
  return TracedMachine::isNever(condition);
}

/// Division of numbers that are known not to be negative.
inline Index quotient(Index a, Index b) {
  return bitcast<int64_t>(bitsOf(a) / bitsOf(b));
}

inline Index divideUp(Index a, Index b) { return quotient(a + b - 1, b); }
inline Index smaller(Index a, Index b) { return select(a < b, a, b); }

/// With `kDynamic` for each that is no literal.
Shape toShape(const Indices &extents);
MaybeShape toShape(const MaybeIndices &extents);

Indices denseStridesOf(const Indices &extents);
/// It wraps where `countOf` would overflow.
Index productOf(const Indices &extents);
/// The index at a row-major position.
Indices indexAt(Index position, const Indices &extents);
Condition isEmpty(const Indices &extents);

/// Whether two shapes of one rank differ on some axis.
Condition shapesDiffer(const Indices &a, const Indices &b);

struct Count {
  Index value;
  /// Past the limit of `elementCount`; `value` is then meaningless.
  Condition overflowed;
};
Count countOf(const Indices &extents);

} // namespace pleat

#endif // PLEAT_SEMANTICS_SHAPES_INDICES_H
