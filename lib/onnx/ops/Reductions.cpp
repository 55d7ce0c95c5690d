// The ops that combine the elements along some axes.
#include "onnx/ops/Rules.h"

#include <cmath>

namespace pleat::onnx {
namespace {

using enum OpKind;
using enum ElementType;

/// The shape of the first input, reduced along `axes` as the node gives them.
/// No axes mean all of them, unless `emptyIsNone`. Nothing if the rank is in
/// doubt.
absl::StatusOr<std::optional<Shape>>
reducedShape(Call &call, const Ints &axes, bool keepsAxes, bool emptyIsNone) {
  const Shape &input = call.shape(0);
  auto reduce = [&](const Ints &reduced) {
    Shape shape;
    for (int64_t axis : firstAxes(call.rank(0)))
      if (bool stays = std::ranges::count(reduced, axis) == 0;
          stays || keepsAxes)
        shape.push_back(stays ? input[axis] : 1);
    return shape;
  };
  Ints all = firstAxes(call.rank(0));
  ONNX_LET(normalized, normalizeAxes(axes, call.rank(0)));
  Shape specified = reduce(axes.empty() && !emptyIsNone ? all : normalized);
  // Of an empty tensor, ONNX Runtime leaves an axis that is given as negative,
  // and takes no axes for all of them.
  Shape ifEmpty = reduce(axes.empty() ? all : axes);

  bool isEmpty = hasNoElements(input);
  if (specified == ifEmpty)
    return std::optional(specified);
  bool cannotBeEmpty =
      !isEmpty && (toInts(input) || call.assume(kNoExtentIsZero));
  if (cannotBeEmpty)
    return std::optional(specified);
  if (isEmpty)
    call.dispute("the shape that an empty tensor reduces to");
  if (specified.size() != ifEmpty.size())
    return std::optional<Shape>();
  for (size_t axis = 0; axis < specified.size(); ++axis)
    if (specified[axis] != ifEmpty[axis])
      specified[axis] = call.symbols.fresh();
  return std::optional(specified);
}

struct Reduction {
  [[nodiscard]] bool picksOne() const {
    return combiner == Combiner::Min || combiner == Combiner::Max;
  }

  const char *op;
  Combiner combiner;
  /// Applied to each element, and to the total.
  std::optional<OpKind> before, after;
};

constexpr Reduction kReductions[] = {
    {"ReduceSum", Combiner::Sum},
    {"ReduceMean", Combiner::Sum},
    {"ReduceProd", Combiner::Prod},
    {"ReduceMin", Combiner::Min},
    {"ReduceMax", Combiner::Max},
    {"ReduceL1", Combiner::Sum, Abs},
    {"ReduceL2", Combiner::Sum, Square, Sqrt},
    {"ReduceSumSquare", Combiner::Sum, Square},
    {"ReduceLogSum", Combiner::Sum, {}, Log},
    {"ReduceLogSumExp", Combiner::Sum, Exp, Log}};

/// The largest element is taken out, so that `exp` cannot overflow.
Expr logSumExp(const Expr &x, const Ints &axes, bool keepsAxes) {
  Expr largest = x.reduce(Combiner::Max, axes);
  Expr shift = select(largest(IsInf), x.number(0), largest);
  Expr total = (x - shift)(Exp).sum(axes, keepsAxes)(Log);
  return total + shift.reshape({total.shape()});
}

Term reductionOf(Emitter &e, const Reduction &reduction, const Ints &axes,
                 bool keepsAxes) {
  if (reduction.picksOne()) {
    Combiner combiner = reduction.combiner;
    if (e.in(0).type() == Bool)
      combiner = combiner == Combiner::Min ? Combiner::And : Combiner::Or;
    return e.in(0).reduce(combiner, axes, keepsAxes);
  }
  e.checkTotals();
  Expr x = e.in(0).widened();
  if (e.output.producer->is("ReduceMean"))
    return e.narrow(x.mean(axes, keepsAxes));
  if (reduction.before == Exp)
    return e.narrow(logSumExp(x, axes, keepsAxes));
  if (reduction.before)
    x = x(*reduction.before);
  x = x.reduce(reduction.combiner, axes, keepsAxes);
  return e.narrow(reduction.after ? x(*reduction.after) : x);
}

absl::Status reduceRule(Call &call, const Reduction &reduction) {
  bool keepsAxes = call.flagAttribute("keepdims", true);
  bool emptyIsNone = call.flagAttribute("noop_with_empty_axes");
  std::optional<Ints> given = call.listArgument("axes", 1);
  if (!given) {
    Value &result = call.result(call.in(0).type, std::nullopt);
    if (keepsAxes)
      result.shape = call.freshShape(call.rank(0));
    return absl::OkStatus();
  }
  ONNX_LET(axes, given->empty() && !emptyIsNone
                     ? firstAxes(call.rank(0))
                     : normalizeAxes(*given, call.rank(0)));
  if (reduction.after)
    call.leaveUnlessFloat();
  if (call.node.is("ReduceMean") &&
      std::ranges::any_of(
          axes, [&](int64_t axis) { return call.shape(0)[axis] == 0; }))
    call.dispute("the mean of nothing");
  if (reduction.picksOne())
    call.disputeNanIn(0);
  if (reduction.before == Exp && call.is(0, isFloat))
    call.disputeWhere("an infinity here", [](Emitter &e) {
      return e.apply(Eq, {e.in(0), e.number(INFINITY, e.in(0))});
    });
  ONNX_LET(shape, reducedShape(call, *given, keepsAxes, emptyIsNone));
  call.result(call.in(0).type, shape, [=, &reduction](Emitter &e) {
    return reductionOf(e, reduction, axes, keepsAxes);
  });
  return absl::OkStatus();
}

absl::Status argExtremum(Call &call) {
  bool isMax = call.node.is("ArgMax");
  bool takesLast = call.flagAttribute("select_last_index");
  bool keepsAxis = call.flagAttribute("keepdims", true);
  int64_t given = call.intAttribute("axis").value_or(0);
  ONNX_LET(axis, normalizeAxis(given, call.rank(0)));
  ONNX_LET(shape, reducedShape(call, {given}, keepsAxis, false));
  call.disputeNanIn(0);
  call.result(toDataType(I64), shape, [=](Emitter &e) -> Term {
    Expr x = takesLast ? e.in(0).reverse(axis) : e.in(0);
    Term first = isMax ? e.builder.argMax(x, axis, keepsAxis)
                       : e.builder.argMin(x, axis, keepsAxis);
    return takesLast ? e.in(0).extents({axis}).scalar() - 1 - first : first;
  });
  return absl::OkStatus();
}

absl::Status cumulativeRule(Call &call) {
  bool isSum = call.node.is("CumSum");
  bool isExclusive = call.flagAttribute("exclusive");
  bool isReversed = call.flagAttribute("reverse");
  Value &result = call.result(call.in(0).type, call.shape(0));
  std::optional<int64_t> given = call.integer(1);
  if (!given)
    return absl::OkStatus();
  ONNX_LET(axis, normalizeAxis(*given, call.rank(0)));
  result.translation = [=](Emitter &e) {
    e.checkTotals();
    Expr x = (isReversed ? e.in(0).reverse(axis) : e.in(0)).widened();
    if (isExclusive) {
      // The identity comes in at the front, and the last element drops out.
      Ints shift(e.rank(0), 0);
      shift[axis] = 1;
      x = x.pad(isSum ? 0 : 1, e.list(shift), e.list(shift)(Neg));
    }
    x = x.scan(isSum ? Combiner::Sum : Combiner::Prod, axis);
    return e.narrow(isReversed ? x.reverse(axis) : x);
  };
  return absl::OkStatus();
}

} // namespace

void addReductionRules(Rules &rules) {
  for (const Reduction &reduction : kReductions)
    addHeavyRule(rules, {reduction.op}, {1, 2, 1, [&](Call &call) {
                                           return reduceRule(call, reduction);
                                         }});
  addHeavyRule(rules, {"ArgMax", "ArgMin"}, {1, 1, 1, argExtremum});
  rules["ArgMax"].changesType = true;
  rules["ArgMin"].changesType = true;
  addHeavyRule(rules, {"CumProd", "CumSum"}, {2, 2, 1, cumulativeRule});
}

} // namespace pleat::onnx
