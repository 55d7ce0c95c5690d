// The loop nests that reduce. Each accumulator that is recognized becomes a
// `reduce` or a `matmul`. Any other body is applied trip by trip.
#include "dialect/Constants.h"
#include "passes/import/Contractions.h"
#include "passes/import/Expansions.h"
#include "passes/import/linalg/Indexing.h"
#include "passes/import/linalg/Loops.h"
#include "passes/import/linalg/Products.h"
#include "passes/import/linalg/Updates.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace pleat {
namespace {

/// The most ops that applying a body trip by trip may come to.
constexpr int64_t kMaxUnrolledOps = int64_t{1} << 15;

/// Whether `x` has an element for each trip of `loop`, and not one for all.
bool runsAlong(const IterationSpace &space, Expr x, int64_t loop) {
  int64_t axis = loop - (space.rank() - x.rank());
  return axis >= 0 && x.shape()[axis] != 1;
}

/// Gives `x` an axis for every loop, and repeats it along `loops`.
Expr repeatAlong(const IterationSpace &space, Expr x, ArrayRef<int64_t> loops) {
  Sizes sizes(space.rank(), 1);
  bool repeats = false;
  for (int64_t loop : firstAxes(space.rank())) {
    bool runs = runsAlong(space, x, loop);
    if (runs || llvm::is_contained(loops, loop))
      sizes[loop] = space.trips[loop];
    repeats |= !runs && !sizes[loop].is(1);
  }
  if (repeats)
    return x.broadcastTo(sizes);
  return x.rank() == space.rank() ? x : x.reshapeTo(sizes);
}

/// From an axis for each kept loop to one for every loop.
Expr inAllLoops(const IterationSpace &space, Expr x) {
  return x.place(ArrayRef(space.kept).take_back(x.rank()), space.rank());
}

/// Sums `a * b` over the reduced loops, as a `matmul`. A kept loop is a batch
/// if both factors run along it, a column if only `b` does, and otherwise a
/// row.
Expr sumOfProducts(const IterationSpace &space, Expr a, Expr b, Type element) {
  a = repeatAlong(space, a, space.reduced);
  b = repeatAlong(space, b, space.reduced);
  // These are positions among the kept loops.
  Axes batch, rows, columns;
  for (auto [position, loop] : llvm::enumerate(space.kept)) {
    if (!runsAlong(space, b, loop))
      rows.push_back(position);
    else
      (runsAlong(space, a, loop) ? batch : columns).push_back(position);
  }

  // Each factor drops the other's free loops, along which its extent is 1.
  auto prepare = [&](Expr &factor, ArrayRef<int64_t> dropped) {
    Axes loops = otherAxes(space.rank(), pick(space.kept, dropped));
    if (!dropped.empty())
      factor = factor.reshapeTo(factor.sizes(loops));
    Axes axisOfLoop(space.rank());
    for (auto [axis, loop] : llvm::enumerate(loops))
      axisOfLoop[loop] = axis;
    return expand::ContractionAxes{pick(axisOfLoop, pick(space.kept, batch)),
                                   pick(axisOfLoop, space.reduced)};
  };
  expand::ContractionAxes axesOfA = prepare(a, columns);
  expand::ContractionAxes axesOfB = prepare(b, rows);
  return expand::contract(a, axesOfA, b, axesOfB, element)
      .place(join(batch, join(rows, columns)), space.kept.size());
}

/// Numbers the trips that feed one result, from 0.
Expr tripNumbers(const IterationSpace &space) {
  Expr trip = Expr::index(space.x.importer, 0);
  for (int64_t loop : space.reduced)
    trip = trip * space.trips[loop] +
           positionsAlong(space.x.importer, space.trips, loop);
  return trip;
}

/// The term of the last trip on which `guard` holds, or else `initial`.
Expr lastTerm(const IterationSpace &space, Expr terms,
              std::optional<Expr> guard, Expr initial) {
  Expr trip = tripNumbers(space);
  auto greatest = [&](Expr x) {
    return repeatAlong(space, x, space.reduced)
        .reduce(Combiner::Max, space.reduced);
  };
  Expr last = greatest(guard ? guard->select(trip, -1) : trip);
  // One trip is left with its bits, and all others with none.
  Expr isLast = eq(trip, inAllLoops(space, last));
  // No integer is as wide as a 6-bit float.
  Expr held = terms.bitWidth() == 6 ? terms.widen() : terms;
  Expr bits = greatest(isLast.select(readAs(held, kAsUnsigned), 0));
  Expr term = writeAs(bits, held.element()).cast(terms.element());
  return (last < 0).select(initial, term);
}

/// Joins each bit on its own, along a new last axis.
Expr reduceBitByBit(const IterationSpace &space, Expr terms, OpKind kind) {
  Expr places =
      Expr::iota(*terms.importer, terms.bitWidth()).cast(terms.element());
  Expr bits =
      (terms.place(firstAxes(terms.rank()), terms.rank() + 1) >> places) & 1;
  Combiner combiner = kind == OpKind::BitAnd  ? Combiner::Prod
                      : kind == OpKind::BitOr ? Combiner::Max
                                              : Combiner::Sum;
  // The `Max` of nothing is the lowest number, whose last bit is 0.
  Expr joined = bits.reduce(combiner, space.reduced) & 1;
  return (joined << places).reduce(Combiner::Sum, joined.rank() - 1);
}

/// `reduce` has no bitwise combiners, so this joins one half with the other.
Expr reduceBits(const IterationSpace &space, Expr terms, OpKind kind,
                Expr identity) {
  int64_t axis = space.reduced.front();
  int64_t count = productOf(space.tripsOf(space.reduced)).asExtent();
  if (count == kDynamic)
    return reduceBitByBit(space, terms, kind);
  terms = terms.mergeAxes(space.reduced);
  while (count > 1) {
    int64_t half = count - count / 2;
    Sizes none(terms.rank());
    Sizes missing = none;
    missing[axis] = count % 2;
    Expr back = terms.slice(axis, half, count).pad(identity, none, missing);
    terms = terms.slice(axis, 0, half).apply(kind, back);
    count = half;
  }
  return terms.reshapeTo(terms.sizes(otherAxes(terms.rank(), axis)));
}

bool isBitwise(const Join &join) {
  using enum Join::Kind;
  return join.kind == BitAnd || join.kind == BitOr || join.kind == BitXor;
}

/// The term that leaves every accumulator as it is.
Expr neutralTerm(const Join &join, Expr like) {
  if (join.kind == Join::Kind::CombineNumbers && like.hasNan())
    return like.like(static_cast<double>(NAN));
  if (join.kind == Join::Kind::BitAnd && !like.is(kBool))
    return like.like(-1);
  if (join.kind == Join::Kind::Combine && join.combiner == Combiner::Sum)
    return like.like(-0.0);
  return like.identityOf(join.combiner);
}

bool haveSameBits(Expr a, Expr b) {
  std::optional<Element> one = splatOf(a.value);
  std::optional<Element> other = splatOf(b.value);
  return one && other && one->bits == other->bits;
}

/// A type in which a total of `terms` can wait for its initial value.
ElementType accumulatorFor(Expr terms, Overflow mode) {
  if (terms.is(kNarrowFloats))
    return ElementType::F32;
  return mode == Overflow::Check && terms.is(kSigned) ? ElementType::I64
                                                      : terms.type();
}

/// Joins an initial value with the total of its terms.
Expr joinTotal(const Join &join, Expr start, Expr total, Overflow mode) {
  return join.kind == Join::Kind::Subtract
             ? start.applyIn(mode, OpKind::Sub, total)
             : start.combine(join.combiner, total, mode);
}

/// A checked total of `i64` terms has no wider type to wait in. So `initial`
/// joins the first term, as it does in the loops.
Expr joinOnFirstTrip(const IterationSpace &space, const Join &join,
                     Expr initial, Expr terms) {
  // `a - b` is `~(~a + b)`, and one overflows just where the other does.
  bool subtracts = join.kind == Join::Kind::Subtract;
  Expr start = subtracts ? ~initial : initial;
  Expr isFirst = eq(tripNumbers(space), 0);
  Expr startOnce =
      isFirst.select(inAllLoops(space, start), neutralTerm(join, terms));
  Expr total = startOnce.combine(join.combiner, terms, Overflow::Check)
                   .reduce(join.combiner, space.reduced, /*keepAxes=*/false,
                           Overflow::Check);
  Size count = productOf(space.tripsOf(space.reduced));
  Expr hasTrips = Expr::index(space.x.importer, 0) < count;
  return hasTrips.select(subtracts ? ~total : total, initial);
}

/// Joins `initial` with `terms`, which run along all the reduced loops.
Expr joinTerms(const IterationSpace &space, const Join &join, Expr initial,
               Expr terms) {
  using enum Join::Kind;
  if (join.kind == CombineNumbers) {
    Expr total = expand::reduceNumbers(terms, join.combiner, space.reduced);
    return join.combiner == Combiner::Min ? expand::minNumber(initial, total)
                                          : expand::maxNumber(initial, total);
  }
  if (isBitwise(join) && !terms.is(kBool)) {
    OpKind kind = join.kind == BitAnd  ? OpKind::BitAnd
                  : join.kind == BitOr ? OpKind::BitOr
                                       : OpKind::BitXor;
    return initial.apply(
        kind, reduceBits(space, terms, kind, neutralTerm(join, terms)));
  }

  Overflow mode =
      join.promisesToFit ? space.x.importer.poisonMode() : Overflow::Wrap;
  if (haveSameBits(initial, neutralTerm(join, initial)) &&
      join.kind != Subtract)
    return terms.reduce(join.combiner, space.reduced, /*keepAxes=*/false, mode);

  // Only the result is rounded or checked, and not the total of the terms
  // alone.
  if (mode == Overflow::Check && terms.is(kSigned) && terms.bitWidth() == 64)
    return joinOnFirstTrip(space, join, initial, terms);
  ElementType wide = accumulatorFor(terms, mode);
  if (mode == Overflow::Check && join.combiner == Combiner::Prod)
    terms = eq(inAllLoops(space, initial), 0).select(0, terms);
  Expr total = terms.cast(wide).reduce(join.combiner, space.reduced,
                                       /*keepAxes=*/false, mode);
  Expr result = joinTotal(join, initial.cast(wide), total, mode);
  return result.cast(initial.element(), mode);
}

/// The result of one accumulator. The values of `update` are pleat's.
Expr accumulate(const IterationSpace &space, Update update, Expr initial,
                bool usesMatmul) {
  Join &join = update.join;
  Expr terms = initial.with(update.term);
  if (update.factor) {
    Expr factor = initial.with(update.factor);
    if (usesMatmul) {
      // A `matmul` starts from +0 itself.
      if (join.kind != Join::Kind::Subtract &&
          haveSameBits(initial, initial.like(0)))
        return sumOfProducts(space, terms, factor, terms.element());
      return expand::widened(initial, [&](Expr start) {
        Expr total = sumOfProducts(space, terms, factor, start.element());
        return joinTotal(join, start, total, Overflow::Wrap);
      });
    }
    terms = terms.is(kBool) ? terms & factor : terms * factor;
  }

  std::optional<Expr> guard;
  if (update.guard)
    guard = update.isGuardNegated ? ~terms.with(update.guard)
                                  : terms.with(update.guard);
  if (join.combiner == Combiner::Replace)
    return lastTerm(space, terms, guard, initial);

  Type element = initial.element();
  // The parity of a sum of bools is their `xor`.
  if (terms.is(kBool) && join.kind == Join::Kind::BitXor)
    join.kind = Join::Kind::Combine;
  bool isLogical =
      join.combiner == Combiner::And || join.combiner == Combiner::Or;
  if (!isLogical) {
    terms = readAs(terms, join.reading);
    initial = readAs(initial, join.reading);
  }
  if (guard)
    terms = guard->select(terms, neutralTerm(join, terms));
  Expr result =
      joinTerms(space, join, initial, repeatAlong(space, terms, space.reduced));
  return isLogical ? result : writeAs(result, element);
}

/// What an accumulator holds before each trip.
Expr runningExtreme(const IterationSpace &space, const Extreme &extreme,
                    Expr initial, Expr terms) {
  Type element = terms.element();
  terms = readAs(terms, extreme.reading);
  if (extreme.skipsNan)
    terms = terms.apply(OpKind::IsNan)
                .select(terms.identityOf(extreme.combiner), terms);

  // The trips that feed one result are laid out as a row, after its initial
  // value.
  Axes order = join(space.kept, space.reduced);
  int64_t axis = std::ssize(space.kept);
  Size count = productOf(space.tripsOf(space.reduced));
  Sizes sizes = space.tripsOf(space.kept);
  Expr first = readAs(initial, extreme.reading).broadcastTo(sizes);
  sizes.push_back(1);
  first = first.reshapeTo(sizes);
  sizes.back() = count;
  Expr rows =
      repeatAlong(space, terms, order).transpose(order).reshapeTo(sizes);
  Expr running = first.concat(axis, rows).scan(extreme.combiner, axis);
  Expr before = running.sliceAt(axis, 0, count).reshapeTo(space.tripsOf(order));
  return writeAs(before.place(order, space.rank()), element);
}

/// The body's arguments, with the running value of each accumulator that is
/// compared with something.
Mapped argumentsFor(const IterationSpace &space, const Updates &found) {
  ValueList arguments = space.inputs;
  arguments.resize(space.inputs.size() + found.results.size());
  ValueList running;
  for (auto [update, initial] :
       llvm::zip_equal(found.results, space.initials)) {
    Value &value = running.emplace_back();
    if (!update.extreme)
      continue;
    PLEAT_TRY_ASSIGN(ValueList terms,
                     space.apply(arguments, {found.dependent, {update.term}}));
    value = runningExtreme(space, *update.extreme, space.x[0].with(initial),
                           space.x[0].with(terms.front()));
  }
  llvm::copy(running, arguments.begin() + space.inputs.size());
  return arguments;
}

Mapped reduceRecognized(const IterationSpace &space, Updates found) {
  PLEAT_TRY_ASSIGN(ValueList arguments, argumentsFor(space, found));
  auto op = cast<linalg::LinalgOp>(space.x.op);
  SmallVector<bool> usesMatmul;
  for (const Update &update : found.results)
    usesMatmul.push_back(update.isFused ||
                         (update.factor && suitsMatmul(op, update)));
  // The body's values in `found` are replaced by what stands for them.
  SmallVector<Value *> places;
  for (Update &update : found.results)
    for (Value *place : {&update.term, &update.factor, &update.guard})
      if (*place)
        places.push_back(place);
  Importer::BodyPart part{found.ops, {}};
  for (Value *place : places)
    part.wanted.push_back(*place);
  PLEAT_TRY_ASSIGN(ValueList values, space.apply(arguments, part));
  for (auto [place, value] : llvm::zip_equal(places, values))
    *place = value;

  ValueList results;
  for (auto [i, update] : llvm::enumerate(found.results)) {
    Expr initial = space.x[0].with(space.initials[i]);
    results.push_back(accumulate(space, update, initial, usesMatmul[i]));
  }
  return results;
}

/// Whether compiled code might store an element for each trip, though no
/// operand is that large. A single `reduce` or `matmul` stores none of its
/// terms, unless they are gathered.
bool mayOutgrowOperands(const IterationSpace &space, const Updates &found) {
  if (hasOperandAlongAllLoops(cast<linalg::LinalgOp>(space.x.op)))
    return false;
  if (!space.body.getOps<tensor::ExtractOp>().empty())
    return true;
  const Update &update = found.results.front();
  bool isOneOp = update.join.kind == Join::Kind::Combine ||
                 update.join.kind == Join::Kind::Subtract ||
                 update.term.getType().isInteger(1);
  return found.results.size() > 1 || update.extreme || !isOneOp ||
         update.join.combiner == Combiner::Replace;
}

/// Whether the op is better left to the lowering, which runs the loops
/// themselves and needs no memory. But a float sum or product would then round
/// otherwise than when it is folded.
bool suitsLoops(const IterationSpace &space, const Updates &found) {
  auto goesBitByBit = [&](const Update &update) {
    return isBitwise(update.join) && !update.term.getType().isInteger(1) &&
           !productOf(space.tripsOf(space.reduced)).isLiteral();
  };
  if (llvm::any_of(found.results, dependsOnOrder))
    return false;
  return mayOutgrowOperands(space, found) ||
         llvm::any_of(found.results, goesBitByBit);
}

/// Applies the body once for each trip of the reduced loops, in their order.
Mapped reduceTripByTrip(const IterationSpace &space) {
  Importer &importer = space.x.importer;
  Axes extents = toExtents(space.tripsOf(space.reduced));
  int64_t most = kMaxUnrolledOps / space.body.getOperations().size();
  std::optional<int64_t> count = elementCount(extents);
  if (!count || *count > most)
    return unsupported("its body is no known reduction, and runs over {} "
                       "times for each result",
                       most);

  ValueList accumulators;
  for (Value initial : space.initials)
    accumulators.push_back(inAllLoops(space, {importer, initial}));
  SmallVector<Expr> counters;
  for (int64_t loop : firstAxes(space.rank()))
    counters.push_back(positionsAlong(importer, space.trips, loop));
  for (int64_t trip = 0; trip < *count; ++trip) {
    ValueList arguments = space.inputs;
    Shape index = indexAt(trip, extents);
    for (auto [loop, at] : llvm::zip_equal(space.reduced, index)) {
      counters[loop] = Expr::index(importer, at);
      for (Value &argument : arguments)
        if (Expr x(importer, argument); argument && runsAlong(space, x, loop))
          argument = x.slice(loop - (space.rank() - x.rank()), at, at + 1);
    }
    arguments.append(accumulators);
    PLEAT_TRY_ASSIGN(accumulators,
                     space.apply(arguments, space.wholeBody(), counters));
  }
  for (Value &accumulator : accumulators) {
    Expr total = repeatAlong(space, {importer, accumulator}, {});
    accumulator = total.reshapeTo(total.sizes(space.kept));
  }
  return accumulators;
}

} // namespace

Mapped reduceLoops(const IterationSpace &space) {
  std::optional<Updates> found = recognizeUpdates(space.body);
  // The lowering knows nothing of a user's mappings.
  bool lowersAlike =
      llvm::none_of(llvm::make_pointer_range(space.body), hasOpMapping);
  if (space.x.importer.purpose == Importer::Purpose::Run && lowersAlike &&
      (!found || suitsLoops(space, *found)))
    return unknownOp();
  return found ? reduceRecognized(space, *std::move(found))
               : reduceTripByTrip(space);
}

} // namespace pleat
