// A part of `RangeFlow`: the counters of loops, and what loops carry.
//
// A value that only has something added on each trip, or is only multiplied, is
// bounded by the number of trips. Any other is found by going round the loop
// until nothing changes.
#include "passes/ranges/RangeFlow.h"

using namespace mlir;

namespace pleat {
namespace {

/// A stride is looked for through this many ops of a loop's body.
constexpr int kMaxOpsInStride = 32;

/// How many numbers of `range` there may be, if they lie `step` or more apart.
Bound countIn(const Interval &range, Bound step) {
  if (range.isEmpty())
    return 0;
  Bound width = range.high - range.low;
  return {width.value / step.value + 1, width.openWidth};
}

/// Whether the loop's test hands a value to the body in the position it has.
bool testPassesOn(scf::WhileOp loop, unsigned position) {
  OperandRange passed = loop.getConditionOp().getArgs();
  return position < passed.size() && position < loop.getNumOperands() &&
         passed[position] == loop.getBeforeArguments()[position];
}

/// What a progression of this type may be, after up to `most` strides.
ValueRanges fitProgression(const Progression &progression, Bound most,
                           Type type) {
  Interval exact = progression.after(most);
  Overflow mode = progression.stride.mayWrap ? Overflow::Wrap : Overflow::Check;
  ValueRanges ranges = rangesOf(type);
  ranges.elements = fitRange(exact, *elementTypeOf(type), mode).result;
  // If it wraps, the op in the loop that does so is still to be reported.
  if (!ranges.elements.includes(exact))
    ranges.elements.setOpenWidth(exact.openWidth());
  return ranges;
}

} // namespace

Interval Progression::after(Bound most) const {
  Interval strides = {0, most};
  return hull(first, stride.multiplies
                         ? first * productsOf(strides, stride.step)
                         : first + strides * stride.step);
}

LoopLikeOpInterface loopCountedBy(Value value) {
  auto loop =
      dyn_cast<LoopLikeOpInterface>(value.getParentBlock()->getParentOp());
  bool counts = loop && llvm::is_contained(loop.getLoopInductionVars().value_or(
                                               SmallVector<Value>()),
                                           value);
  return counts ? loop : nullptr;
}

Interval RangeFlow::boundOf(OpFoldResult bound, Operation *loop) {
  auto value = dyn_cast<Value>(bound);
  if (!value)
    return Interval::point(cast<IntegerAttr>(cast<Attribute>(bound)).getInt());
  // The dialect's bools are 0 and 1, but a loop takes true for -1.
  std::optional<ElementType> type = elementTypeOf(value.getType());
  if (!type || !isSigned(*type))
    return {-Bound::infinity(), Bound::infinity()};
  return at(value, guards.scopeOf(loop)).elements;
}

/// How the lower bound may stand to the upper.
Orderings RangeFlow::orderingsOfBounds(scf::ForOp loop) {
  // The ranges of the bounds are signed, and say nothing of such a comparison.
  if (loop.getUnsignedCmp())
    return {.below = true, .equal = true, .above = true};
  return possibleOrderings(boundOf(loop.getLowerBound(), loop),
                           boundOf(loop.getUpperBound(), loop));
}

bool RangeFlow::mayRunBody(scf::ForOp loop) {
  return orderingsOfBounds(loop).below;
}

bool RangeFlow::maySkipBody(scf::ForOp loop) {
  Orderings bounds = orderingsOfBounds(loop);
  return bounds.equal || bounds.above;
}

/// Nothing unless `argument` is the counter of a loop.
std::optional<Interval> RangeFlow::counterRange(BlockArgument argument) {
  LoopLikeOpInterface loop = loopCountedBy(argument);
  if (!loop)
    return std::nullopt;
  SmallVector<Value> counters = *loop.getLoopInductionVars();
  size_t position = llvm::find(counters, argument) - counters.begin();

  Interval whole = Interval::of(*elementTypeOf(argument.getType()));
  auto firsts = loop.getLoopLowerBounds();
  auto ends = loop.getLoopUpperBounds();
  auto steps = loop.getLoopSteps();
  if (!firsts || !ends || !steps)
    return whole;
  Interval first = boundOf((*firsts)[position], loop);
  Interval end = boundOf((*ends)[position], loop);
  Interval step = boundOf((*steps)[position], loop);
  auto counted = dyn_cast<scf::ForOp>(*loop);
  if (counted && counted.getUnsignedCmp() && (first.low < 0 || end.low < 0))
    return whole;
  Interval range = intersection(whole, {first.low, end.high - 1});
  if (first.isPoint() && step.isPoint() && step.low > 0 && !range.isEmpty())
    range.high = range.low + (countIn(range, step.low) - 1) * step.low;
  return range;
}

/// Empty while no trip has reached the value.
Interval RangeFlow::rangeSoFar(OpOperand &use) {
  return rangesOfValue(use.get()) ? at(use).elements : Interval();
}

/// Nothing unless `next` is always `current` plus something.
std::optional<Stride> RangeFlow::addedBetween(Value current, Value next,
                                              int &opsLeft) {
  if (next == current)
    return Stride{Interval::point(0)};
  Operation *op = next.getDefiningOp();
  if (!op || --opsLeft < 0 || next.getType() != current.getType())
    return std::nullopt;
  if (isa<SelectOp>(op)) {
    std::optional<Stride> a = addedBetween(current, op->getOperand(1), opsLeft);
    std::optional<Stride> b = addedBetween(current, op->getOperand(2), opsLeft);
    if (!a || !b)
      return std::nullopt;
    return Stride{hull(a->step, b->step), a->mayWrap || b->mayWrap};
  }
  if (!isa<AddOp, SubOp>(op))
    return addedByRegions(current, cast<OpResult>(next), opsLeft);
  if (overflowOf(op) == Overflow::Saturate)
    return std::nullopt;
  // `current` may be behind either term of a sum, but not what is subtracted.
  unsigned candidates = isa<AddOp>(op) ? 2 : 1;
  for (unsigned position = 0; position < candidates; ++position) {
    std::optional<Stride> before =
        addedBetween(current, op->getOperand(position), opsLeft);
    if (!before)
      continue;
    Interval term = rangeSoFar(op->getOpOperand(1 - position));
    return Stride{isa<AddOp>(op) ? before->step + term : before->step - term,
                  before->mayWrap || overflowOf(op) == Overflow::Wrap};
  }
  return std::nullopt;
}

/// The same for the result of a branch, or of an inner loop.
std::optional<Stride> RangeFlow::addedByRegions(Value current, OpResult next,
                                                int &opsLeft) {
  Operation *op = next.getOwner();
  unsigned position = next.getResultNumber();
  auto yieldedBy = [&](Region &region) {
    return region.front().back().getOperand(position);
  };
  if (auto inner = dyn_cast<scf::ForOp>(op)) {
    std::optional<Stride> before =
        addedBetween(current, inner.getInitArgs()[position], opsLeft);
    std::optional<Stride> each =
        addedBetween(inner.getRegionIterArg(position),
                     yieldedBy(inner.getRegion()), opsLeft);
    std::optional<Bound> trips = mostTripsOf(inner);
    if (!before || !each || !trips)
      return std::nullopt;
    Interval total = hull(Interval::point(0), Interval{0, *trips} * each->step);
    return Stride{before->step + total, before->mayWrap || each->mayWrap};
  }
  if (!isa<scf::IfOp, scf::IndexSwitchOp>(op))
    return std::nullopt;
  Stride either;
  for (Region &region : op->getRegions()) {
    std::optional<Stride> way =
        addedBetween(current, yieldedBy(region), opsLeft);
    if (!way)
      return std::nullopt;
    either = {hull(either.step, way->step), either.mayWrap || way->mayWrap};
  }
  return either;
}

std::optional<Stride> RangeFlow::strideOf(Value current, Value next) {
  Type type = current.getType();
  if (type != next.getType() || !staticCountOf(type) ||
      !isInteger(*elementTypeOf(type)))
    return std::nullopt;
  Operation *op = next.getDefiningOp();
  if (!isa_and_present<MulOp, ShlOp>(op)) {
    int opsLeft = kMaxOpsInStride;
    return addedBetween(current, next, opsLeft);
  }
  unsigned position = isa<MulOp>(op) && op->getOperand(1) == current ? 1 : 0;
  if (op->getOperand(position) != current ||
      overflowOf(op) == Overflow::Saturate)
    return std::nullopt;
  Interval other = rangeSoFar(op->getOpOperand(1 - position));
  if (isa<ShlOp>(op) && !other.isEmpty())
    other = shiftFactors(other, *elementTypeOf(type));
  return Stride{other, overflowOf(op) == Overflow::Wrap, /*multiplies=*/true};
}

std::optional<Stride> RangeFlow::strideOf(scf::WhileOp loop,
                                          unsigned position) {
  if (!testPassesOn(loop, position))
    return std::nullopt;
  return strideOf(loop.getAfterArguments()[position],
                  loop.getYieldOp().getOperand(position));
}

std::optional<Bound> RangeFlow::mostTripsOf(scf::ForOp loop) {
  Interval step = boundOf(loop.getStep(), loop);
  if (step.low <= 0 || !hasRanges(loop.getInductionVar()))
    return std::nullopt;
  return countIn(*counterRange(loop.getBody()->getArgument(0)), step.low);
}

/// Goes by a counter that the loop tests, and that moves one way. Nothing if
/// the value at `position` is tested too, as it cannot be bounded by itself.
std::optional<Bound> RangeFlow::mostTripsOf(scf::WhileOp loop,
                                            unsigned position) {
  std::optional<Bound> most;
  for (const Guard &guard :
       guards.scopeOf(loop.getConditionOp(), Guards::kGoesOn)->guards) {
    auto tested = dyn_cast<BlockArgument>(guard.value);
    if (!tested || !hasRanges(tested) ||
        tested.getOwner() != loop.getBeforeBody() || guard.axis)
      continue;
    if (tested.getArgNumber() == position)
      return std::nullopt;
    std::optional<Stride> stride = strideOf(loop, tested.getArgNumber());
    if (!stride || stride->multiplies || stride->step.isEmpty() ||
        (stride->step.low <= 0 && stride->step.high >= 0))
      continue;
    Interval counter = at(tested, guards.scopeOf(loop.getAfterBody())).elements;
    bool mayTurn =
        stride->mayWrap &&
        !rangesOf(tested.getType()).elements.includes(counter + stride->step);
    Bound trips = countIn(counter, magnitudes(stride->step).low);
    if (!mayTurn)
      most = lower(trips, most.value_or(trips));
  }
  return most;
}

std::optional<Progression> RangeFlow::progressionOf(BlockArgument argument) {
  Operation *parent = argument.getOwner()->getParentOp();
  OpOperand *initial = nullptr;
  std::optional<Stride> stride;
  std::optional<Bound> trips;
  if (auto counted = dyn_cast<scf::ForOp>(parent);
      counted && argument != counted.getInductionVar()) {
    initial = counted.getTiedLoopInit(argument);
    stride =
        strideOf(argument, counted.getTiedLoopYieldedValue(argument)->get());
    trips = stride ? mostTripsOf(counted) : std::nullopt;
  } else if (auto open = dyn_cast<scf::WhileOp>(parent)) {
    unsigned position = argument.getArgNumber();
    stride = strideOf(open, position);
    initial = stride ? &open->getOpOperand(position) : nullptr;
    trips = stride ? mostTripsOf(open, position) : std::nullopt;
  }
  if (!trips)
    return std::nullopt;
  return Progression{at(*initial).elements, *stride, *trips};
}

RangeFlow::Inflows RangeFlow::inflowsOfCarried(scf::ForOp loop,
                                               BlockArgument argument) {
  if (std::optional<Progression> known = progressionOf(argument))
    return {{fitProgression(*known, known->mostTrips - 1, argument.getType())}};
  Inflows inflows = {{at(*loop.getTiedLoopInit(argument))}};
  addPassed(inflows, loop.getTiedLoopYieldedValue(argument)->get(),
            guards.scopeOf(&loop.getBody()->back()), loop.getBody());
  return inflows;
}

RangeFlow::Inflows RangeFlow::inflowsOfCarried(scf::WhileOp loop,
                                               BlockArgument argument) {
  unsigned position = argument.getArgNumber();
  Type type = argument.getType();
  Block *body = loop.getAfterBody();
  std::optional<Progression> known = progressionOf(argument);
  if (argument.getOwner() == body) {
    ValueRanges passed =
        at(loop.getConditionOp().getArgs()[position], guards.scopeOf(body));
    if (known)
      passed.narrowElements(
          fitProgression(*known, known->mostTrips - 1, type).elements);
    return {{passed}};
  }
  if (known)
    return {{fitProgression(*known, known->mostTrips, type)}};
  Inflows inflows = {{at(loop->getOpOperand(position))}};
  // JAX carries even a bound that never changes, and that brings nothing new.
  Value next = loop.getYieldOp().getOperand(position);
  bool isUnchanged =
      testPassesOn(loop, position) && next == body->getArgument(position);
  if (!isUnchanged)
    addPassed(inflows, next, guards.scopeOf(&body->back()), body);
  return inflows;
}

} // namespace pleat
