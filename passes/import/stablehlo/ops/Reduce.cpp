// `reduce`.
//
// The specification lets a reduction group its elements in any way, but keeps
// them in row-major order, because a body such as "the first that is not zero"
// does not commute.
#include "passes/import/stablehlo/ops/Reduce.h"

#include "dialect/Constants.h"
#include "passes/import/Expansions.h"
#include "passes/import/Scf.h"
#include "passes/import/stablehlo/Origins.h"
#include "passes/import/stablehlo/ops/Rules.h"

using namespace mlir;

namespace pleat::hlo {
namespace {

/// Combines neighbours along `axis`. An odd last element is kept as it is.
Mapped pairUp(const Body &body, ValueRange tensors, int64_t axis) {
  Importer &importer = *body.importer;
  auto slices = [&](Size start, Size stop, Size step) {
    return mapTuple(importer, tensors, [&](Expr tensor) {
      return tensor.sliceAt(axis, start, stop, step);
    });
  };
  Size length = Expr(importer, tensors.front()).size(axis);
  Size paired = length / 2 * 2;
  ValueList left = slices(0, paired, 2);
  ValueList right = slices(1, paired, 2);
  PLEAT_TRY_ASSIGN(ValueList results, body(left, right));
  if ((length - paired).is(0))
    return results;
  ValueList last = slices(paired, length, 1);
  for (auto [result, rest] : llvm::zip_equal(results, last))
    result = Expr(importer, result).concat(axis, {importer, rest});
  return results;
}

/// Reduces an axis that is too long for a chain to one element, in a tree.
Mapped shortenAxis(const Body &body, ValueList tensors, int64_t axis) {
  Importer &importer = *body.importer;
  auto lengthOf = [&](ValueRange tuple) {
    return Expr(importer, tuple.front()).size(axis);
  };
  Size length = lengthOf(tensors);
  if (length.isLiteral()) {
    while (length.asExtent() > kMaxChain && lengthOf(tensors).asExtent() > 1) {
      PLEAT_TRY_ASSIGN(tensors, pairUp(body, tensors, axis));
    }
    return tensors;
  }
  Expr given(importer, length.asValue(importer));
  Expr wanted = (given > kMaxChain).select(1, given);
  ValueList initial = mapTuple(importer, tensors, [&](Expr tensor) {
    return withDynamicExtent(tensor, axis);
  });
  auto isTooLong = [&](ValueRange now) { return wanted < lengthOf(now); };
  auto halve = [&](ValueRange now) { return pairUp(body, now, axis); };
  return repeatWhile(importer, initial, isTooLong, halve);
}

Mapped reduceInOrder(const Reduction &reduction, ArrayRef<int64_t> axes) {
  Importer &importer = *reduction.body.importer;
  Expr input = reduction.input();
  Sizes kept = input.sizes(otherAxes(input.rank(), axes));
  int64_t axis = axes.empty() ? 0 : axes.front();
  ValueList merged = mapTuple(importer, reduction.inputs, [&](Expr tensor) {
    return tensor.mergeAxes(axes);
  });
  PLEAT_TRY_ASSIGN(merged, shortenAxis(reduction.body, merged, axis));

  ValueList totals = mapTuple(importer, reduction.initials, [&](Expr initial) {
    return initial.broadcastTo(kept);
  });
  auto addElement = [&](Size i, ValueRange total) {
    ValueList elements = mapTuple(importer, merged, [&](Expr tensor) {
      return tensor.sliceAt(axis, i, i + 1).reshapeTo(kept);
    });
    return reduction.body(total, elements);
  };
  return repeat(importer, input.with(merged.front()).size(axis), totals,
                addElement);
}

/// `Max` or `Min`, if this is the body that JAX prints for `argmax` or
/// `argmin`:
///
///     wins = a > b | a != a
///     return wins ? a : b, wins | (a == b & i < j) ? i : j
std::optional<Combiner> extremeSoughtBy(const Body &body) {
  Block &block = *body.block;
  if (block.getNumArguments() != 4)
    return std::nullopt;
  Value a = block.getArgument(0), i = block.getArgument(1);
  Value b = block.getArgument(2), j = block.getArgument(3);
  BlockMatcher match(block);
  auto compares = [&](Value value, Value left, const char *how, Value right) {
    return match.comparisonOf(value) ==
           BlockMatcher::Comparison{left, right, how};
  };

  ValueList value = match.operandsOf(block.back().getOperand(0), "select");
  ValueList index = match.operandsOf(block.back().getOperand(1), "select");
  if (value.empty() || value[1] != a || value[2] != b || index.empty() ||
      index[1] != i || index[2] != j)
    return std::nullopt;
  ValueList wins = match.operandsOf(value[0], "or");
  ValueList winsOrTies = match.operandsOf(index[0], "or");
  if (wins.empty() || winsOrTies.empty() || winsOrTies[0] != value[0])
    return std::nullopt;
  ValueList ties = match.operandsOf(winsOrTies[1], "and");
  if (ties.empty() || !compares(ties[0], a, "EQ", b) ||
      !compares(ties[1], i, "LT", j) || !compares(wins[1], a, "NE", a))
    return std::nullopt;
  if (compares(wins[0], a, "GT", b))
    return Combiner::Max;
  return compares(wins[0], a, "LT", b) ? std::optional(Combiner::Min)
                                       : std::nullopt;
}

/// The extreme and its position, if the op is JAX's `argmax` or `argmin`.
std::optional<ValueList> findExtreme(const HloOp &x, const Reduction &reduction,
                                     int64_t axis) {
  std::optional<Combiner> extreme = extremeSoughtBy(reduction.body);
  if (!extreme)
    return std::nullopt;
  Expr input = reduction.input();
  Expr worst = input.identityOf(*extreme);
  std::optional<Element> firstIndex = knownScalarOf(x.op->getOperand(3));
  if (!reduction.startsWith(worst) || !firstIndex || firstIndex->bits != 0 ||
      !countsAlong(x.op->getOperand(1), axis) ||
      reduction.inputs[1] != x.operands[1])
    return std::nullopt;
  // Of two zeros the body keeps the later, where `reduce` goes by their signs.
  if (input.is(kFloats) && !x.op->getResult(0).use_empty())
    return std::nullopt;

  // An empty axis gives the initial values, so they stand in for an element.
  Sizes none(input.rank());
  Sizes added = none;
  added[axis] = 1 - input.size(axis).apply(OpKind::Min, 1);
  input = input.pad(worst, none, added);
  Expr index =
      extreme == Combiner::Max ? input.argMax(axis) : input.argMin(axis);
  Combiner logical = extreme == Combiner::Max ? Combiner::Or : Combiner::And;
  return ValueList{input.reduce(input.is(kBool) ? logical : *extreme, axis),
                   index.cast(x[1].element())};
}

} // namespace

absl::StatusOr<Reduction> Reduction::read(const HloOp &x, Region &region) {
  size_t count = x.op->getNumResults();
  PLEAT_TRY(x.expectEqualShapes(0, count));
  for (size_t i = 0; i < count; ++i)
    PLEAT_TRY(expectScalarLike(x, count + i, i));
  ValueRange inputs = x.operands.take_front(count);
  PLEAT_TRY_ASSIGN(Body body, Body::read(x.importer, region, inputs));
  return Reduction{body, body.promote(inputs),
                   body.promote(x.operands.slice(count, count)),
                   knownScalarOf(x.op->getOperand(count))};
}

std::optional<Combiner> Reduction::combiner() const {
  std::optional<Combiner> found = body.combiner();
  return found == Combiner::Replace ? std::nullopt : found;
}

bool Reduction::startsWith(Expr scalar) const {
  return knownInitial && knownInitial == splatOf(scalar.value);
}

Expr Reduction::withInitial(function_ref<Expr(Expr)> total) const {
  if (startsWith(neutralElement(input(), *combiner())))
    return total(input());
  // Adding 0 changes only a -0, and JAX starts every sum from it.
  bool isSumFromZero =
      combiner() == Combiner::Sum && startsWith(input().like(0));
  if (isSumFromZero)
    return total(input()) + initial();
  return expand::widened(input(), [&](Expr wide) {
    return total(wide).combine(*combiner(), initial().cast(wide.element()));
  });
}

Mapped reduce(const HloOp &x) {
  PLEAT_TRY(x.expectOperands(2 * size_t{x.op->getNumResults()}));
  PLEAT_TRY_ASSIGN(Reduction reduction, Reduction::read(x, x.op->getRegion(0)));
  PLEAT_TRY_ASSIGN(Axes axes, x.list("dimensions"));
  PLEAT_TRY(checkAxes(axes, x[0].rank(), "dimensions"));
  llvm::sort(axes);

  if (std::optional<Combiner> combiner = reduction.combiner())
    return give(x, reduction.withInitial([&](Expr input) {
      return input.reduce(*combiner, axes);
    }));
  if (axes.size() == 1)
    if (std::optional<ValueList> found = findExtreme(x, reduction, axes[0]))
      return give(x, *found);
  return give(x, reduceInOrder(reduction, axes));
}

} // namespace pleat::hlo
