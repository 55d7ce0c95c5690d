// The ops that run as custom kernels. The rules check all that a kernel takes
// for granted.
#include "onnx/kernels/Kernels.h"
#include "onnx/ops/Rules.h"

#include <cmath>

namespace pleat::onnx {
namespace {

using enum OpKind;
using enum ElementType;

/// Converts to a type that the arithmetic kernels take, and loses nothing.
Term widen(Emitter &e, const Term &x) {
  ElementType type = e.output.element();
  if (isFloat(type))
    return e.cast(x, type == F64 ? F64 : F32);
  return e.cast(x, type == Bool || isUnsigned(type) ? U64 : I64);
}

Term narrow(Emitter &e, const Term &x) {
  return e.cast(x, e.output.element(), e.overflow);
}

Term indices(Emitter &e) { return e.cast(e.in(1), I64); }

absl::Status mismatch(const Call &call) {
  return malformed("its inputs' shapes {} and {} do not go together",
                   describe(call.shape(0)), describe(call.shape(1)));
}

/// The shape of what index tuples select, if the tuples' length is known.
absl::StatusOr<std::optional<Shape>> selectedShape(Call &call,
                                                   int64_t batchAxes) {
  const Shape &data = call.shape(0), &tuples = call.shape(1);
  call.node.kernelMayFail = true;
  if (batchAxes < 0 || batchAxes >= std::min(call.rank(0), call.rank(1)) ||
      !std::equal(data.begin(), data.begin() + batchAxes, tuples.begin(),
                  mayEqual))
    return mismatch(call);
  if (!tuples.back().isKnown())
    return std::optional<Shape>();
  if (tuples.back().factor > call.rank(0) - batchAxes)
    return mismatch(call);
  Shape shape(tuples.begin(), tuples.end() - 1);
  shape.insert(shape.end(), data.begin() + batchAxes + tuples.back().factor,
               data.end());
  return std::optional(shape);
}

absl::Status gatherNDRule(Call &call) {
  int64_t batchAxes = call.intAttribute("batch_dims").value_or(0);
  ONNX_LET(shape, selectedShape(call, batchAxes));
  call.result(call.in(0).type, shape, [=](Emitter &e) {
    return e.kernel("onnx.GatherND", {e.in(0), indices(e)},
                    {{"batch_dims", batchAxes}});
  });
  return absl::OkStatus();
}

/// A few plain updates at known places become updates of slices, of which a
/// chain works in place. Empty for any other scatter.
Translation scatterAsUpdates(Call &call) {
  constexpr int64_t kMaxUpdates = 8;
  std::optional<Ints> data = call.in(0).staticShape();
  std::optional<Ints> tuples = call.in(1).staticShape();
  if (!data || !tuples || !call.in(2).staticShape() || tuples->back() == 0 ||
      countOf(*tuples) > kMaxUpdates * tuples->back())
    return nullptr;
  std::optional<Ints> entries = call.ints(1);
  if (!entries)
    return nullptr;
  int64_t length = tuples->back();
  std::vector<Ints> starts(entries->size() / length, Ints(data->size(), 0));
  for (int64_t i = 0; i < std::ssize(*entries); ++i) {
    int64_t extent = (*data)[i % length];
    int64_t index = (*entries)[i];
    if (index < -extent || index >= extent)
      return nullptr;
    starts[i / length][i % length] = index < 0 ? index + extent : index;
  }
  // The updates, as one window after another.
  Ints windows = *data;
  std::fill_n(windows.begin(), length, 1);
  windows.front() = std::ssize(starts);
  return [=](Emitter &e) {
    Term result = e.in(0);
    Term updates = e.reshape(e.in(2), windows);
    for (int64_t i = 0; i < std::ssize(starts); ++i) {
      Term update = e.builder.slice(updates, e.list({i}), e.list({i + 1}));
      result = e.builder.updateSlice(result, update, e.list(starts[i]));
    }
    return result;
  };
}

absl::Status scatterNDRule(Call &call) {
  constexpr std::string_view kNames[] = {"none", "add", "mul", "min", "max"};
  std::string name = call.stringAttribute("reduction").value_or("none");
  int64_t combiner = std::ranges::find(kNames, name) - kNames;
  if (combiner == std::ssize(kNames))
    return unsupported("its reduction is not known");
  if (call.in(1).shape && call.in(2).shape) {
    ONNX_LET(shape, selectedShape(call, 0));
    if (shape && !std::ranges::equal(*shape, call.shape(2), mayEqual))
      return malformed("its updates have the shape {}, not {}",
                       describe(call.shape(2)), describe(*shape));
  }
  if (Combiner(combiner) == Combiner::Replace && call.in(1).shape &&
      call.in(2).shape)
    if (Translation updates = scatterAsUpdates(call)) {
      call.result(call.in(0).type, call.shape(0), updates);
      return absl::OkStatus();
    }
  if (Combiner(combiner) >= Combiner::Min) {
    call.disputeNanIn(0);
    call.disputeNanIn(2);
  }
  call.result(call.in(0).type, call.shape(0), [=](Emitter &e) {
    return narrow(e,
                  e.kernel("onnx.ScatterND",
                           {widen(e, e.in(0)), indices(e), widen(e, e.in(2))},
                           {{"combiner", combiner}}));
  });
  return absl::OkStatus();
}

absl::Status gatherElementsRule(Call &call) {
  ONNX_LET(axis,
           normalizeAxis(call.intAttribute("axis").value_or(0), call.rank(0)));
  if (call.rank(0) != call.rank(1))
    return mismatch(call);
  for (int64_t other : firstAxes(call.rank(0))) {
    const Dim &have = call.shape(0)[other], &want = call.shape(1)[other];
    if (other != axis && have.isKnown() && want.isKnown() &&
        want.factor > have.factor)
      return mismatch(call);
  }
  call.node.kernelMayFail = true;
  call.result(call.in(0).type, call.shape(1), [=](Emitter &e) {
    return e.kernel("onnx.GatherElements", {e.in(0), indices(e)},
                    {{"axis", axis}});
  });
  return absl::OkStatus();
}

absl::Status cumSumRule(Call &call) {
  Attributes attributes;
  for (const char *flag : {"exclusive", "reverse"})
    attributes[flag] = call.intAttribute(flag).value_or(0) != 0;
  Value &result = call.result(call.in(0).type, call.shape(0));
  std::optional<int64_t> given = call.integer(1);
  if (!given)
    return absl::OkStatus();
  ONNX_LET(axis, normalizeAxis(*given, call.rank(0)));
  attributes["axis"] = axis;
  result.translation = [=](Emitter &e) {
    return narrow(e, e.kernel("onnx.CumSum", {widen(e, e.in(0))}, attributes));
  };
  return absl::OkStatus();
}

absl::Status productResult(Call &call, const Shape &left, const Shape &right,
                           Translation translation) {
  // Some seconds' worth.
  constexpr int64_t kMaxProducts = int64_t{1} << 33;
  ONNX_LET(shape, productShape(call, left, right));
  MaybeDim products = productOf(productOf(shape), left.back());
  // Integers are multiplied one at a time, with a check.
  int64_t workPerProduct =
      isFloat(toElementType(call.in(0).type).value_or(ElementType::F32)) ? 1
                                                                         : 6;
  if (!products || products->factor > kMaxProducts)
    call.leave("it needs more work than folding may take");
  else
    call.node.kernelWork = workPerProduct * products->factor;
  call.result(call.in(0).type, shape, std::move(translation));
  return absl::OkStatus();
}

Term product(Emitter &e, const Term &a, const Term &b) {
  return e.kernel("onnx.MatMul", {widen(e, a), widen(e, b)}, {});
}

absl::Status matMulRule(Call &call) {
  return productResult(call, call.shape(0), call.shape(1), [](Emitter &e) {
    return narrow(e, product(e, e.in(0), e.in(1)));
  });
}

absl::Status gemmRule(Call &call) {
  if (call.rank(0) != 2 || call.rank(1) != 2)
    return mismatch(call);
  double alpha = call.floatAttribute("alpha").value_or(1);
  double beta = call.floatAttribute("beta").value_or(1);
  auto orderOf = [&](const char *flag) {
    return call.intAttribute(flag).value_or(0) ? Ints{1, 0} : Ints{0, 1};
  };
  Ints a = orderOf("transA"), b = orderOf("transB");
  if (!call.is(0, isFloat))
    call.leave("it is folded only on floats");
  if (call.shape(0)[a[1]] == 0 && beta != 1)
    call.dispute("whether beta counts when the product is empty");
  return productResult(
      call, {call.shape(0)[a[0]], call.shape(0)[a[1]]},
      {call.shape(1)[b[0]], call.shape(1)[b[1]]}, [=](Emitter &e) {
        auto scale = [&](const Term &x, double by) {
          return e.apply(Mul, {x, e.number(by, x)});
        };
        Term sum = scale(product(e, e.builder.transpose(e.in(0), a),
                                 e.builder.transpose(e.in(1), b)),
                         alpha);
        if (e.has(2) && beta != 0)
          sum = e.apply(Add, {sum, scale(widen(e, e.in(2)), beta)});
        return narrow(e, sum);
      });
}

absl::Status triluRule(Call &call) {
  bool isUpper = call.intAttribute("upper") != 0;
  std::optional<int64_t> diagonal = call.has(1) ? call.integer(1) : 0;
  if (call.rank(0) < 2)
    return malformed("its input has fewer than two axes");
  Value &result = call.result(call.in(0).type, call.shape(0));
  if (diagonal)
    result.translation = [=](Emitter &e) {
      return e.kernel("onnx.Trilu", {e.in(0)},
                      {{"upper", isUpper}, {"k", *diagonal}});
    };
  return absl::OkStatus();
}

/// Those before each axis, and then those after.
absl::StatusOr<MaybeDims> padsOf(Call &call) {
  int64_t rank = call.rank(0);
  std::optional<MaybeDims> given = call.elements(1);
  if (std::optional<Ints> list = call.intsAttribute("pads"))
    given.emplace(list->begin(), list->end());
  std::optional<Ints> givenAxes = call.has(3) ? call.ints(3) : firstAxes(rank);
  if (!given || !givenAxes)
    return MaybeDims(2 * rank);
  ONNX_LET(axes, normalizeAxes(*givenAxes, rank));
  if (given->size() != 2 * axes.size())
    return malformed("it has {} pads for {} axes", given->size(), axes.size());
  MaybeDims pads(2 * rank, 0);
  for (size_t i = 0; i < axes.size(); ++i) {
    pads[axes[i]] = (*given)[i];
    pads[rank + axes[i]] = (*given)[axes.size() + i];
  }
  return pads;
}

absl::Status padRule(Call &call) {
  constexpr std::string_view kModes[] = {"constant", "reflect", "edge", "wrap"};
  std::string name = call.stringAttribute("mode").value_or("constant");
  int64_t mode = std::ranges::find(kModes, name) - kModes;
  if (mode == std::ssize(kModes))
    return unsupported("its mode is not known");
  double filler = call.floatAttribute("value").value_or(0);
  ONNX_LET(pads, padsOf(call));
  bool copiesInput =
      PadMode(mode) == PadMode::Reflect || PadMode(mode) == PadMode::Wrap;
  if (copiesInput && std::ranges::any_of(pads, [](const MaybeDim &pad) {
        return isKnown(pad) && pad->factor < 0;
      }))
    call.dispute("padding a tensor that is also cropped");
  Shape shape = call.shape(0);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    MaybeDim kept = shape[axis], padded = shape[axis];
    for (const MaybeDim &pad : {pads[axis], pads[shape.size() + axis]}) {
      padded = sumOf(padded, pad);
      kept = isNonNegative(pad) ? kept : sumOf(kept, pad);
    }
    bool needsElement = PadMode(mode) != PadMode::Constant && padded != 0;
    if (isKnown(kept) && kept->factor < (needsElement ? 1 : 0))
      return malformed("its pads leave nothing of axis {}", axis);
    shape[axis] = call.symbols.orFresh(kept ? padded : std::nullopt);
  }
  Value &result = call.result(call.in(0).type, shape);
  if (std::optional<Ints> known = toInts(pads))
    result.translation = [=](Emitter &e) {
      Term x = e.in(0);
      Term value = e.has(2) ? e.cast(e.reshape(e.in(2), {}), e.typeOf(x))
                            : e.number(filler, x);
      return e.kernel("onnx.Pad", {x, value},
                      {{"pads", *known}, {"mode", mode}});
    };
  return absl::OkStatus();
}

struct Reduction {
  const char *op;
  Combiner combiner;
  /// Applied to each element, and to the total.
  std::optional<OpKind> before, after;
};

constexpr Reduction kReductions[] = {
    {"ReduceSum", Combiner::Add},
    {"ReduceMean", Combiner::Add},
    {"ReduceProd", Combiner::Multiply},
    {"ReduceMin", Combiner::Min},
    {"ReduceMax", Combiner::Max},
    {"ReduceL1", Combiner::Add, Abs},
    {"ReduceL2", Combiner::Add, Square, Sqrt},
    {"ReduceSumSquare", Combiner::Add, Square},
    {"ReduceLogSum", Combiner::Add, {}, Log},
    {"ReduceLogSumExp", Combiner::Add, Exp, Log}};

Term reductionOf(Emitter &e, const Reduction &reduction, const Ints &axes) {
  auto total = [&](const Term &x, Combiner combiner) {
    return e.kernel("onnx.Reduce", {x},
                    {{"axes", axes},
                     {"combiner", static_cast<int64_t>(combiner)},
                     {"mean", e.output.producer->is("ReduceMean")}});
  };
  Term x = reduction.after ? e.cast(e.in(0), F64) : widen(e, e.in(0));
  // The largest element is taken out, so that `exp` cannot overflow.
  Term shift;
  if (reduction.before == Exp) {
    Term largest = total(x, Combiner::Max);
    shift =
        e.apply(Select, {e.apply(IsInf, {largest}), e.number(0, x), largest});
    Ints kept = *e.output.producer->inputs[0]->staticShape();
    for (int64_t axis : axes)
      kept[axis] = 1;
    x = e.apply(Sub, {x, e.reshape(shift, kept)});
  }
  x = total(reduction.before ? e.apply(*reduction.before, {x}) : x,
            reduction.combiner);
  if (reduction.after)
    x = e.apply(*reduction.after, {x});
  if (reduction.before == Exp)
    x = e.apply(Add, {x, shift});
  // The least of no integers is the type's largest.
  bool saturates = reduction.after || reduction.combiner >= Combiner::Min;
  return e.cast(x, e.output.element(),
                saturates ? Overflow::Saturate : e.overflow);
}

absl::Status reduceRule(Call &call, const Reduction &reduction) {
  bool keepsAxes = call.intAttribute("keepdims") != 0;
  bool emptyIsNone = call.intAttribute("noop_with_empty_axes").value_or(0) != 0;
  std::optional<Ints> given = call.listArgument("axes", 1);
  if (!given) {
    Value &result = call.result(call.in(0).type, std::nullopt);
    if (keepsAxes)
      for (Dim &dim : result.shape.emplace(call.rank(0)))
        dim = call.symbols.fresh();
    return absl::OkStatus();
  }
  ONNX_LET(axes, given->empty() && !emptyIsNone
                     ? firstAxes(call.rank(0))
                     : normalizeAxes(*given, call.rank(0)));
  call.node.kernelMayFail = call.node.is("ReduceMean") && call.is(0, isInteger);
  if (reduction.after && !call.is(0, isFloat))
    call.leave("it is folded only on floats");
  if (call.node.is("ReduceMean") &&
      std::ranges::any_of(
          axes, [&](int64_t axis) { return call.shape(0)[axis] == 0; }))
    call.dispute("the mean of nothing");
  if (reduction.combiner >= Combiner::Min)
    call.disputeNanIn(0);
  if (reduction.before == Exp && call.is(0, isFloat))
    call.disputeWhere("an infinity here", [](Emitter &e) {
      return e.apply(Eq, {e.in(0), e.number(INFINITY, e.in(0))});
    });
  ONNX_LET(shape, reducedShape(call, *given, keepsAxes, emptyIsNone));
  call.result(call.in(0).type, shape, [&reduction, axes](Emitter &e) {
    return reductionOf(e, reduction, axes);
  });
  return absl::OkStatus();
}

} // namespace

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

  bool isEmpty = std::ranges::count(input, 0) != 0;
  if (specified == ifEmpty ||
      (!isEmpty && (toInts(input) || call.assume(kNoExtentIsZero))))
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

absl::StatusOr<Shape> productShape(Call &call, const Shape &left,
                                   const Shape &right) {
  if (left.empty() || right.empty() ||
      !mayEqual(left.back(), right.end()[right.size() == 1 ? -1 : -2]))
    return malformed("cannot multiply {} by {}", describe(left),
                     describe(right));
  auto batchOf = [](const Shape &shape) {
    return Shape(shape.begin(), shape.end() - (shape.size() == 1 ? 1 : 2));
  };
  ONNX_LET(shape, call.symbols.broadcast(batchOf(left), batchOf(right)));
  if (left.size() > 1)
    shape.push_back(left.end()[-2]);
  if (right.size() > 1)
    shape.push_back(right.back());
  return shape;
}

void addKernelRules(Rules &rules) {
  constexpr bool kIsKernel = true;
  rules["GatherND"] = {2, 2, 2, gatherNDRule, kIsKernel};
  rules["GatherElements"] = {2, 2, 2, gatherElementsRule, kIsKernel};
  rules["ScatterND"] = {3, 3, 1, scatterNDRule, kIsKernel};
  rules["CumSum"] = {2, 2, 1, cumSumRule, kIsKernel};
  rules["MatMul"] = {2, 2, 2, matMulRule, kIsKernel};
  rules["Gemm"] = {2, 3, 2, gemmRule, kIsKernel};
  rules["Trilu"] = {1, 2, 1, triluRule, kIsKernel};
  rules["Pad"] = {1, 4, 1, padRule, kIsKernel};
  for (const Reduction &reduction : kReductions)
    rules[reduction.op] = {
        1, 2, 1, [&](Call &call) { return reduceRule(call, reduction); },
        kIsKernel};
}

} // namespace pleat::onnx
