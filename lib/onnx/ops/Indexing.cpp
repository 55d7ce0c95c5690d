// The ops that read or write elements by their coordinates.
#include "onnx/ops/Rules.h"

namespace pleat::onnx {
namespace {

using enum OpKind;
using enum ElementType;

/// The shape of what index tuples select, if the tuples' length is known.
absl::StatusOr<std::optional<Shape>> selectedShape(Call &call,
                                                   int64_t batchAxes) {
  const Shape &data = call.shape(0), &tuples = call.shape(1);
  if (batchAxes < 0 || batchAxes >= std::min(call.rank(0), call.rank(1)) ||
      !std::equal(data.begin(), data.begin() + batchAxes, tuples.begin(),
                  mayEqual))
    return call.mismatch();
  if (!tuples.back().isKnown())
    return std::optional<Shape>();
  if (tuples.back().constant > call.rank(0) - batchAxes)
    return call.mismatch();
  Shape shape(tuples.begin(), tuples.end() - 1);
  shape.insert(shape.end(), data.begin() + batchAxes + tuples.back().constant,
               data.end());
  return std::optional(shape);
}

absl::Status gatherNDRule(Call &call) {
  int64_t batchAxes = call.intAttribute("batch_dims").value_or(0);
  ONNX_LET(shape, selectedShape(call, batchAxes));
  Value &result = call.result(call.in(0).type, shape);
  if (shape)
    result.translation = [=](Emitter &e) {
      return e.builder.gatherNd(e.in(0), e.in(1), batchAxes);
    };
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
    Term updates = e.in(2).reshape({e.list(windows)});
    for (int64_t i = 0; i < std::ssize(starts); ++i) {
      Term update = e.builder.slice(updates, e.list({i}), e.list({i + 1}));
      result = e.builder.updateSlice(result, update, e.list(starts[i]));
    }
    return result;
  };
}

absl::StatusOr<Combiner> scatterCombiner(Call &call) {
  constexpr Combiner kCombiners[] = {Combiner::Replace, Combiner::Sum,
                                     Combiner::Prod, Combiner::Min,
                                     Combiner::Max};
  ONNX_CHECK(call.expectSameType(0, 2));
  ONNX_LET(choice, call.choiceAttribute("reduction",
                                        {"none", "add", "mul", "min", "max"}));
  Combiner combiner = kCombiners[choice];
  DataType type = call.in(0).type;
  if (combiner != Combiner::Replace && (isSmallType(type) || isComplex(type)))
    call.leave(kLacksType);
  if (combiner == Combiner::Min || combiner == Combiner::Max) {
    call.disputeNanIn(0);
    call.disputeNanIn(2);
  }
  return combiner;
}

/// The first input, with the third combined into it at these index tuples.
Term scattered(Emitter &e, const Term &tuples, Combiner combiner) {
  if (combiner == Combiner::Replace)
    return e.in(0).scatter(tuples, e.in(2));
  e.checkTotals();
  return e.narrow(
      e.in(0).widened().scatter(tuples, e.in(2).widened(), combiner));
}

absl::Status scatterNDRule(Call &call) {
  ONNX_LET(combiner, scatterCombiner(call));
  Value &result = call.result(call.in(0).type, call.shape(0));
  if (!call.in(1).shape || !call.in(2).shape)
    return absl::OkStatus();
  ONNX_LET(shape, selectedShape(call, 0));
  if (!shape)
    return absl::OkStatus();
  if (!std::ranges::equal(*shape, call.shape(2), mayEqual))
    return malformed("its updates have the shape {}, not {}",
                     describe(call.shape(2)), describe(*shape));
  if (combiner == Combiner::Replace)
    result.translation = scatterAsUpdates(call);
  if (!result.translation)
    result.translation = [=](Emitter &e) {
      return scattered(e, e.in(1), combiner);
    };
  return absl::OkStatus();
}

/// Off `axis`, the indices may cover less than the data, but not more.
absl::Status checkElementIndices(const Call &call, int64_t axis) {
  if (call.rank(0) != call.rank(1))
    return call.mismatch();
  for (int64_t other : firstAxes(call.rank(0))) {
    const Dim &have = call.shape(0)[other], &want = call.shape(1)[other];
    if (other != axis && have.isKnown() && want.isKnown() &&
        want.constant > have.constant)
      return call.mismatch();
  }
  return absl::OkStatus();
}

absl::Status gatherElementsRule(Call &call) {
  ONNX_LET(axis, call.axisAttribute(0));
  ONNX_CHECK(checkElementIndices(call, axis));
  call.result(call.in(0).type, call.shape(1), [=](Emitter &e) {
    return takeAlongAxis(e.in(0), e.in(1), axis, e.rank(0));
  });
  return absl::OkStatus();
}

absl::Status scatterElementsRule(Call &call) {
  ONNX_LET(axis, call.axisAttribute(0));
  ONNX_LET(combiner, scatterCombiner(call));
  Value &result = call.result(call.in(0).type, call.shape(0));
  if (!call.in(1).shape)
    return absl::OkStatus();
  ONNX_CHECK(checkElementIndices(call, axis));
  result.translation = [=](Emitter &e) {
    // An update goes to its own coordinates, except along `axis`.
    int64_t rank = e.rank(0);
    Expr shape = e.join({e.in(1).shape(), e.list({1})});
    std::vector<Term> coordinates;
    for (int64_t each : firstAxes(rank))
      coordinates.push_back(each == axis ? e.in(1).cast(I64).reshape({shape})
                                         : e.iota(shape, each));
    return scattered(e, e.builder.concat(coordinates, rank), combiner);
  };
  return absl::OkStatus();
}

Term oneHotOf(Emitter &e, int64_t axis) {
  int64_t rank = e.rank(0);
  Expr depth = e.in(1).cast(I64).scalar();
  Expr given = e.in(0).cast(I64);
  Expr indices = given + select(given(Lt, 0), depth, depth.number(0));
  Expr spread = indices.reshape({given.extents(firstAxes(axis)), e.list({1}),
                                 given.extents(axesBetween(axis, rank))});
  Expr isOn = e.iota(depth.column()).column(rank - axis)(Eq, spread);
  Expr values = e.in(2).reshape({e.list({2})});
  return select(isOn, values.slice(0, 1, 2), values.slice(0, 0, 1));
}

absl::Status oneHot(Call &call) {
  ONNX_LET(axis, normalizeAxis(call.intAttribute("axis").value_or(-1),
                               call.rank(0) + 1));
  ONNX_CHECK(call.expectRank(2, 1));
  if (call.in(1).shape && call.rank(1) > 1)
    return malformed("its depth should be a scalar");
  MaybeDim depth;
  // The depth may be a float.
  if (std::optional<Tensor> given = call.tensor(1);
      given && given->count() == 1)
    if (double number = given->at(0).toDouble(); number >= 1 && number < 0x1p53)
      depth = static_cast<int64_t>(number);
  Shape shape = call.shape(0);
  shape.insert(shape.begin() + axis, call.symbols.orFresh(depth));
  call.result(call.in(2).type, shape,
              [=](Emitter &e) { return oneHotOf(e, axis); });
  if (call.opset() < 11)
    call.disputeWhere("a negative index",
                      [](Emitter &e) { return e.in(0)(Lt, 0); });
  if (call.is(0, isFloat))
    call.disputeWhere("an index that is no integer",
                      [](Emitter &e) { return e.in(0)(Ne, e.in(0)(Trunc)); });
  return absl::OkStatus();
}

/// For each element of a matrix, its column minus its row.
Expr diagonalsOf(Emitter &e, const Term &rows, const Term &columns) {
  return e.iota(columns) - e.iota(rows).column(1);
}

absl::Status triluRule(Call &call) {
  bool isUpper = call.flagAttribute("upper", true);
  int64_t rank = call.rank(0);
  if (rank < 2)
    return malformed("its input has fewer than two axes");
  call.result(call.in(0).type, call.shape(0), [=](Emitter &e) {
    Expr x = e.in(0);
    Expr diagonals =
        diagonalsOf(e, x.extents({rank - 2}), x.extents({rank - 1}));
    Expr edge = e.has(1) ? e.in(1).scalar() : diagonals.number(0);
    return select(diagonals(isUpper ? Ge : Le, edge), x, x.number(0));
  });
  return absl::OkStatus();
}

absl::Status eyeLikeRule(Call &call) {
  int64_t diagonal = call.intAttribute("k").value_or(0);
  ONNX_CHECK(call.expectRank(0, 2));
  ONNX_LET(type, call.typeAttribute("dtype", call.in(0).type));
  std::optional<Ints> known = call.in(0).staticShape();
  // Only the input's shape counts, so it need not be a constant.
  if (known)
    call.node.readsInstead.emplace();
  call.result(type, call.in(0).shape, [=](Emitter &e) {
    auto extent = [&](int64_t axis) {
      return known ? e.list({(*known)[axis]}) : e.in(0).extents({axis});
    };
    Expr diagonals = diagonalsOf(e, extent(0), extent(1));
    return e.narrow(diagonals(Eq, e.list({diagonal})));
  });
  return absl::OkStatus();
}

} // namespace

Expr takeAlongAxis(const Expr &x, const Expr &indices, int64_t axis,
                   int64_t rank) {
  Emitter &e = x.emitter();
  // With `axis` last, all the others are batch axes of a `gather_nd`.
  Ints swap = firstAxes(rank);
  std::swap(swap[axis], swap.back());
  Expr moved = indices.transpose(swap);
  Term data = x.transpose(swap);
  if (rank > 1)
    data = e.builder.slice(data, e.list(Ints(rank - 1, 0)),
                           moved.extents(firstAxes(rank - 1)));
  Expr tuples = moved.reshape({moved.shape(), e.list({1})});
  return Expr(e, e.builder.gatherNd(data, tuples, rank - 1)).transpose(swap);
}

void addIndexingRules(Rules &rules) {
  addHeavyRule(rules, {"GatherND"}, {2, 2, 2, gatherNDRule});
  addHeavyRule(rules, {"GatherElements"}, {2, 2, 2, gatherElementsRule});
  addHeavyRule(rules, {"ScatterND"}, {3, 3, 1, scatterNDRule});
  addHeavyRule(rules, {"Scatter", "ScatterElements"},
               {3, 3, 1, scatterElementsRule});
  addHeavyRule(rules, {"OneHot"}, {3, 3, 1, oneHot});
  rules["OneHot"].changesType = true;
  addHeavyRule(rules, {"Trilu"}, {1, 2, 1, triluRule});
  addHeavyRule(rules, {"EyeLike"}, {1, 1, 0, eyeLikeRule});
}

} // namespace pleat::onnx
