// The ops that move elements.
#include "onnx/ops/Rules.h"

namespace pleat::onnx {
namespace {

using enum OpKind;

absl::Status transpose(Call &call) {
  ONNX_LET(order, transposeOrderOf(call, call.rank(0)));
  ONNX_LET(shape, call.symbols.transpose(call.shape(0), order));
  call.result(call.in(0).type, shape,
              [=](Emitter &e) { return e.builder.transpose(e.in(0), order); });
  return absl::OkStatus();
}

/// ONNX Runtime reads these stops as "to the end", in either direction. The
/// specification clamps them like any other.
constexpr int64_t kOpenStops[] = {INT32_MAX, INT64_MAX};

bool isOpen(const MaybeDim &stop) {
  return isKnown(stop) && std::ranges::count(kOpenStops, stop->constant) != 0;
}

/// Whether the two readings of `stop` can differ on an axis of this extent.
bool isDisputed(const Dim &extent, const MaybeDim &stop, const MaybeDim &step) {
  if (!isOpen(stop) || !isKnown(step))
    return false;
  return step->constant < 0 ||
         (extent.isKnown() && extent.constant > stop->constant);
}

bool reachesEnd(Call &call, const Dim &extent, const MaybeDim &stop) {
  // No tensor in memory has this many elements.
  constexpr int64_t kPastAnyExtent = int64_t{1} << 60;
  if (stop == extent)
    return true;
  if (!isKnown(stop) || stop->constant < INT32_MAX)
    return false;
  if (extent.isKnown())
    return extent.constant <= stop->constant;
  return stop->constant >= kPastAnyExtent || call.assume(kExtentsFitInt32);
}

struct Bounds {
  /// ONNX clamps a backward slice's start to 0, where Python would take
  /// nothing. Afterwards the two agree.
  void clampStart(int64_t extent) { start = std::max(start, -extent); }

  int64_t start, stop, step;
};

/// The run-time form of `Bounds::clampStart`, for a slice that may go
/// backwards.
Term sliceEitherWay(Emitter &e, const Ints &axes) {
  auto input = [&](size_t i) { return e.cast(e.in(i), ElementType::I64); };
  Term start = input(1), stop = input(2), step = input(4);
  Term extents = e.builder.gather(e.builder.shapeOf(e.in(0)), e.list(axes), 0);
  start = e.apply(Max, {start, e.apply(Neg, {extents})});
  Term isBackward = e.apply(Lt, {step, e.list({0})});
  for (int64_t open : kOpenStops) {
    Term runsToFront =
        e.apply(And, {isBackward, e.apply(Eq, {stop, e.list({open})})});
    stop = e.apply(Select, {runsToFront, e.list({INT64_MIN}), stop});
  }
  return e.builder.slice(e.in(0), start, stop, step, axes);
}

absl::Status slice(Call &call) {
  auto read = [&](std::string_view name,
                  size_t input) -> std::optional<MaybeDims> {
    if (call.has(input))
      return call.elements(input);
    Ints values = call.intsAttribute(name).value_or(Ints());
    return MaybeDims(values.begin(), values.end());
  };
  std::optional<MaybeDims> starts = read("starts", 1);
  std::optional<MaybeDims> stops = read("ends", 2);
  // Unlike the others, the steps have never been an attribute.
  std::optional<MaybeDims> steps = call.has(4) ? call.elements(4) : MaybeDims();
  std::optional<Ints> givenAxes = call.listArgument("axes", 3);
  Shape shape = call.shape(0);
  if (!starts || !stops || !steps || !givenAxes) {
    call.result(call.in(0).type, call.freshShape(call.rank(0)));
    return absl::OkStatus();
  }
  size_t count = starts->size();
  if (steps->empty())
    steps->assign(count, 1);
  ONNX_LET(axes,
           normalizeAxes(givenAxes->empty() ? firstAxes(count) : *givenAxes,
                         call.rank(0)));
  if (stops->size() != count || steps->size() != count || axes.size() != count)
    return malformed("its starts, ends, axes and steps differ in length");

  Ints knownStarts, knownStops, knownSteps;
  bool mayGoBackwards = false, areClamped = true;
  for (size_t i = 0; i < count; ++i) {
    const MaybeDim &start = (*starts)[i], &stop = (*stops)[i],
                   &step = (*steps)[i];
    if (step == 0)
      return malformed("it has a step of 0");
    Dim &dim = shape[axes[i]];
    mayGoBackwards |= !isNonNegative(step);
    areClamped &= dim.isKnown();
    if (isDisputed(dim, stop, step)) {
      call.dispute("a slice that stops at the largest integer");
      call.importsAnyway = true;
      dim = call.symbols.fresh();
      continue;
    }
    bool isWhole = start == 0 && step == 1 && reachesEnd(call, dim, stop);
    if (!isKnown(start) || !isKnown(stop) || !isKnown(step)) {
      dim = isWhole ? dim : call.symbols.fresh();
      continue;
    }
    Bounds bounds{start->constant, stop->constant, step->constant};
    if (dim.isKnown())
      bounds.clampStart(dim.constant);
    if (!isWhole) {
      ONNX_LET(length,
               call.symbols.slice(dim, bounds.start, bounds.stop, bounds.step));
      dim = length;
    }
    knownStarts.push_back(bounds.start);
    knownStops.push_back(bounds.stop);
    knownSteps.push_back(bounds.step);
  }

  bool areKnown = knownStarts.size() == count;
  if ((!areKnown || mayGoBackwards) && !(call.has(1) && call.has(2)))
    return malformed("it lacks its starts or its ends");
  call.result(call.in(0).type, shape, [=](Emitter &e) -> Term {
    if (count == 0)
      return e.in(0);
    if (mayGoBackwards && !(areKnown && areClamped))
      return sliceEitherWay(e, axes);
    if (areKnown)
      return e.builder.slice(e.in(0), e.list(knownStarts), e.list(knownStops),
                             e.list(knownSteps), axes);
    return e.builder.slice(e.in(0), e.in(1), e.in(2),
                           e.has(4) ? std::optional(e.in(4)) : std::nullopt,
                           axes);
  });
  return absl::OkStatus();
}

/// ONNX Runtime's `Concat` does not look at the extents of an empty operand off
/// its axis. So they must not settle those that a `filled` one leaves open.
void takeOpenExtents(Shape &empty, const Shape &filled, int64_t axis) {
  if (empty.size() != filled.size())
    return;
  for (int64_t other = 0; other < std::ssize(empty); ++other)
    if (other != axis && !filled[other].isKnown())
      empty[other] = filled[other];
}

absl::Status concat(Call &call) {
  std::optional<int64_t> given = call.intAttribute("axis");
  if (!given)
    return malformed("it has no axis");
  size_t count = call.node.inputs.size();
  ONNX_LET(axis, normalizeAxis(*given, call.rank(0)));
  auto isEmpty = [](const Value *input) {
    return hasNoElements(*input->shape);
  };
  auto filled = std::ranges::find_if_not(call.node.inputs, isEmpty);
  std::vector<Shape> pieces;
  for (size_t i = 0; i < count; ++i) {
    ONNX_CHECK(call.expectSameType(0, i));
    Shape &piece = pieces.emplace_back(call.shape(i));
    if (hasNoElements(piece) && filled != call.node.inputs.end())
      takeOpenExtents(piece, *(*filled)->shape, axis);
  }
  ONNX_LET(shape, call.symbols.concat(pieces, axis));
  call.result(call.in(0).type, shape, [=](Emitter &e) {
    std::vector<Term> terms(count);
    for (size_t i = 0; i < count; ++i)
      terms[i] = e.in(i);
    return e.builder.concat(terms, axis);
  });
  return absl::OkStatus();
}

/// A size is missing where it is known only at run time.
absl::StatusOr<MaybeDims> splitSizes(Call &call, const Dim &extent) {
  int64_t parts = std::ssize(call.node.outputs);
  if (call.intAttribute("num_outputs").value_or(parts) != parts)
    return malformed("its num_outputs is not its number of outputs");
  std::optional<Ints> given = call.listArgument("split", 1);
  MaybeDims sizes(parts, divideExactly(extent, parts));
  if (!given) {
    sizes = call.elements(1).value_or(MaybeDims(parts));
  } else if (!given->empty()) {
    sizes.assign(given->begin(), given->end());
  } else if (extent.isKnown() && !sizes.front()) {
    // The last part may be shorter since opset 18. Before it, -1 is refused
    // below.
    int64_t size = extent.constant / parts + 1;
    sizes.assign(parts, size);
    sizes.back() =
        call.opset() >= 18 ? extent.constant - size * (parts - 1) : -1;
  }
  MaybeDim total = 0;
  for (const MaybeDim &size : sizes)
    total =
        isKnown(size) && size->constant < 0 ? std::nullopt : sumOf(total, size);
  bool addUp = total && (!extent.isKnown() || total == extent);
  if (std::ssize(sizes) != parts || (toInts(sizes) && !addUp))
    return malformed("cannot split {} into these {} parts",
                     describe(call.shape(0)), parts);
  return sizes;
}

absl::Status split(Call &call) {
  ONNX_LET(axis, call.axisAttribute(0));
  Shape shape = call.shape(0);
  ONNX_LET(sizes, splitSizes(call, shape[axis]));
  bool areKnown = toInts(sizes).has_value();
  int64_t start = 0;
  for (const MaybeDim &size : sizes) {
    shape[axis] = call.symbols.orFresh(size);
    Value &part = call.result(call.in(0).type, shape);
    if (!areKnown)
      continue;
    int64_t stop = start + size->constant;
    part.translation = [=](Emitter &e) {
      return e.builder.slice(e.in(0), e.list({start}), e.list({stop}), {},
                             {axis});
    };
    start = stop;
  }
  return absl::OkStatus();
}

absl::Status gather(Call &call) {
  ONNX_LET(axis, call.axisAttribute(0));
  ONNX_LET(shape, call.symbols.gather(call.shape(0), call.shape(1), axis));
  call.result(call.in(0).type, shape, [=](Emitter &e) {
    return e.builder.gather(e.in(0), e.in(1), axis);
  });
  return absl::OkStatus();
}

/// Unlike NumPy's `broadcast_to`, it also broadcasts the shape to the input.
absl::Status expand(Call &call) {
  ONNX_LET(wanted, call.shapeOperand(1));
  std::optional<Shape> shape;
  if (wanted) {
    ONNX_LET(both, call.symbols.broadcast(call.shape(0), *wanted));
    shape = both;
  }
  call.result(call.in(0).type, shape, [](Emitter &e) -> Term {
    if (std::optional<Ints> extents = e.output.staticShape())
      return e.builder.broadcastTo(e.in(0), e.list(*extents));
    // An elementwise op broadcasts both ways, and this one changes no element.
    Term always = e.builder.constant(Tensor::splat(Scalar::of(true)));
    return e.apply(Select,
                   {e.builder.broadcastTo(always, e.in(1)), e.in(0), e.in(0)});
  });
  return absl::OkStatus();
}

/// Gives each axis an outer one, broadcasts that, and merges the two.
Term tileOf(Emitter &e, int64_t rank) {
  if (rank == 0)
    return e.in(0);
  std::vector<Term> spaced, repeated;
  for (int64_t axis : firstAxes(rank)) {
    Term extent = e.in(0).count({axis});
    spaced.insert(spaced.end(), {e.list({1}), extent});
    repeated.insert(repeated.end(),
                    {e.builder.gather(e.in(1), e.list({axis}), 0), extent});
  }
  Term copies = e.builder.broadcastTo(
      e.builder.reshape(e.in(0), e.builder.concat(spaced, 0)),
      e.builder.concat(repeated, 0));
  return e.builder.reshape(copies, e.outputShape([&] {
    return e.apply(Mul, {e.builder.shapeOf(e.in(0)), e.in(1)});
  }));
}

absl::Status tile(Call &call) {
  int64_t rank = call.rank(0);
  ONNX_LET(repeats, call.shapeOperand(1));
  if (repeats && std::ssize(*repeats) != rank)
    return malformed("it has {} repeats for rank {}", repeats->size(), rank);
  Shape shape = call.shape(0);
  for (int64_t axis : firstAxes(rank))
    shape[axis] = call.symbols.orFresh(
        repeats ? productOf(shape[axis], (*repeats)[axis]) : std::nullopt);
  call.result(call.in(0).type, shape,
              [=](Emitter &e) { return tileOf(e, rank); });
  return absl::OkStatus();
}

/// Splits the axes of an image into blocks, reorders those, and merges them.
Term blocksMoved(Emitter &e, int64_t size, bool isToSpace, bool isDepthFirst) {
  Expr x = e.in(0);
  Expr block = e.list({size});
  Expr batch = x.extents({0});
  Expr depth = x.extents({1});
  Expr height = x.extents({2});
  Expr width = x.extents({3});
  if (!isToSpace)
    return x
        .reshape({batch, depth, height / block, block, width / block, block})
        .transpose({0, 3, 5, 1, 2, 4})
        .reshape({batch, depth * block * block, height / block, width / block});
  Expr channels = depth / block / block;
  Expr moved = isDepthFirst
                   ? x.reshape({batch, block, block, channels, height, width})
                         .transpose({0, 3, 4, 1, 5, 2})
                   : x.reshape({batch, channels, block, block, height, width})
                         .transpose({0, 1, 4, 2, 5, 3});
  return moved.reshape({batch, channels, height * block, width * block});
}

absl::Status moveBlocks(Call &call) {
  ONNX_CHECK(call.expectRank(0, 4));
  int64_t block = call.intAttribute("blocksize").value_or(0);
  if (block < 1)
    return malformed("its blocksize must be positive");
  bool isToSpace = call.node.is("DepthToSpace");
  bool isDepthFirst = true;
  if (isToSpace) {
    ONNX_LET(mode, call.choiceAttribute("mode", {"DCR", "CRD"}));
    isDepthFirst = mode == 0;
  }
  Shape shape = call.shape(0);
  for (size_t axis = 1; axis < shape.size(); ++axis) {
    bool isDepth = axis == 1;
    MaybeDim factor = isDepth ? productOf(block, block) : block;
    bool shrinks = isDepth == isToSpace;
    if (shrinks && shape[axis].isKnown() && !divideExactly(shape[axis], factor))
      return malformed("its blocks do not fill {}", describe(call.shape(0)));
    shape[axis] =
        call.symbols.orFresh(shrinks ? divideExactly(shape[axis], factor)
                                     : productOf(shape[axis], factor));
  }
  call.result(call.in(0).type, shape, [=](Emitter &e) {
    return blocksMoved(e, block, isToSpace, isDepthFirst);
  });
  return absl::OkStatus();
}

} // namespace

absl::StatusOr<Ints> transposeOrderOf(Call &call, int64_t rank) {
  Ints reversed = firstAxes(rank);
  std::ranges::reverse(reversed);
  return normalizeAxes(call.intsAttribute("perm").value_or(reversed), rank);
}

void addLayoutRules(Rules &rules) {
  rules["Transpose"] = {1, 1, 1, transpose};
  rules["Slice"] = {1, 5, 1, slice};
  rules["Concat"] = {1, Rule::kVariadic, Rule::kVariadic, concat};
  rules["Split"] = {1, 2, 1, split};
  rules["Gather"] = {2, 2, 2, gather};
  rules["Expand"] = {2, 2, 1, expand};
  rules["Tile"] = {2, 2, 1, tile};
  for (const char *op : {"DepthToSpace", "SpaceToDepth"})
    rules[op] = {1, 1, 1, moveBlocks};
}

} // namespace pleat::onnx
