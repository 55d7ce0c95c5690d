// Cutting a tensor into pieces, and joining them.
#include "onnx/optimize/Rewrites.h"

#include <set>

namespace pleat::onnx {
namespace {

/// What a `Slice` takes along one axis.
struct Bounds {
  int64_t start, stop, step;
};
using BoundsByAxis = std::map<int64_t, Bounds>;

/// Nothing unless they are constant, and the rank is known.
std::optional<BoundsByAxis> boundsOf(Match &slice) {
  std::optional<Ints> starts = slice.listArgument("starts", 1);
  std::optional<Ints> stops = slice.listArgument("ends", 2);
  std::optional<Ints> axes = slice.listArgument("axes", 3);
  std::optional<Ints> steps = slice.listArgument("steps", 4);
  if (!starts || !stops || !axes || !steps || !slice.in(0).shape)
    return std::nullopt;
  size_t count = starts->size();
  if (steps->empty())
    steps->assign(count, 1);
  absl::StatusOr<Ints> normalized =
      normalizeAxes(axes->empty() ? firstAxes(count) : *axes, slice.rank(0));
  if (!normalized.ok() || normalized->size() != count ||
      stops->size() != count || steps->size() != count)
    return std::nullopt;
  BoundsByAxis bounds;
  for (size_t i = 0; i < count; ++i)
    bounds[(*normalized)[i]] = {(*starts)[i], (*stops)[i], (*steps)[i]};
  return bounds;
}

/// The same bounds as positions from the front. Nothing for a backward slice,
/// or for one that counts from the end of an axis whose extent is not known.
std::optional<Bounds> fromFront(Bounds bounds, const Dim &extent) {
  for (int64_t *bound : {&bounds.start, &bounds.stop}) {
    if (extent.isKnown() && *bound < 0)
      *bound = std::max<int64_t>(*bound + extent.constant, 0);
    if (extent.isKnown())
      *bound = std::min(*bound, extent.constant);
  }
  // ONNX Runtime takes the largest `int32` for the end of any axis.
  if (bounds.step < 0 || bounds.start < 0 || bounds.stop < 0 ||
      bounds.stop == INT32_MAX)
    return std::nullopt;
  return bounds;
}

/// `outer` counts the elements that `inner` takes.
std::optional<Bounds> compose(const Bounds &inner, const Bounds &outer) {
  auto positionOf = [&](int64_t index) {
    __int128_t position = inner.start + __int128_t{index} * inner.step;
    return static_cast<int64_t>(std::min<__int128_t>(position, INT64_MAX));
  };
  MaybeDim step = productOf(inner.step, outer.step);
  int64_t stop = std::min(inner.stop, positionOf(outer.stop));
  if (!step || stop == INT32_MAX)
    return std::nullopt;
  return Bounds{positionOf(outer.start), stop, step->constant};
}

Value *addSlice(Site &site, Value *x, const BoundsByAxis &bounds) {
  constexpr int64_t kOpsetOfBoundInputs = 10;
  Ints starts, stops, axes, steps;
  for (const auto &[axis, each] : bounds) {
    starts.push_back(each.start);
    stops.push_back(each.stop);
    axes.push_back(axis);
    steps.push_back(each.step);
  }
  if (site.opset() < kOpsetOfBoundInputs)
    return site.add("Slice", {x},
                    {{"starts", starts}, {"ends", stops}, {"axes", axes}});
  return site.add("Slice", {x, site.addList(starts), site.addList(stops),
                            site.addList(axes), site.addList(steps)});
}

Value *mergeSlices(Site &site) {
  std::optional<Match> inner = site.producer(0, "Slice");
  if (!inner)
    return nullptr;
  std::optional<BoundsByAxis> merged = boundsOf(*inner);
  std::optional<BoundsByAxis> own = boundsOf(site);
  if (!merged || !own)
    return nullptr;
  for (const auto &[axis, bounds] : *own) {
    auto [entry, isNewAxis] = merged->emplace(axis, bounds);
    if (isNewAxis)
      continue;
    std::optional<Bounds> first =
        fromFront(entry->second, inner->shape(0)[axis]);
    std::optional<Bounds> second = fromFront(bounds, site.shape(0)[axis]);
    std::optional<Bounds> both =
        first && second ? compose(*first, *second) : std::nullopt;
    if (!both)
      return nullptr;
    entry->second = *both;
  }
  return addSlice(site, inner->input(0), *merged);
}

/// A stretch of one axis.
struct Stretch {
  int64_t axis, start, stop;

  auto operator<=>(const Stretch &) const = default;
};

/// Nothing unless the node is a `Slice` that takes one stretch of `x`, along an
/// axis whose extent is known.
std::optional<Stretch> stretchOf(Node *node, const Value &x,
                                 Workspace &workspace) {
  if (!node || !node->is("Slice") || !isRewritable(*node) ||
      node->inputs[0] != &x)
    return std::nullopt;
  Match slice(*node, workspace);
  std::optional<BoundsByAxis> all = boundsOf(slice);
  if (!all || all->size() != 1)
    return std::nullopt;
  const auto &[axis, given] = *all->begin();
  const Dim &extent = slice.shape(0)[axis];
  std::optional<Bounds> bounds = fromFront(given, extent);
  if (!extent.isKnown() || !bounds || bounds->step != 1 ||
      bounds->start >= bounds->stop)
    return std::nullopt;
  return Stretch{axis, bounds->start, bounds->stop};
}

/// That of a `Concat` or a `Split`, from the front if the rank is known.
int64_t axisOf(Match &match) {
  int64_t axis = match.intAttribute("axis").value_or(0);
  const std::optional<Shape> &shape = match.output().shape;
  return axis < 0 && shape ? axis + std::ssize(*shape) : axis;
}

/// The part of a `Split` that is this stretch, or null.
Value *partAt(Match &split, const Stretch &stretch) {
  if (!split.output().translation || axisOf(split) != stretch.axis)
    return nullptr;
  MaybeDim start = 0;
  for (Value *part : split.node.outputs) {
    if (!part)
      return nullptr;
    MaybeDim stop = sumOf(start, (*part->shape)[stretch.axis]);
    if (start == stretch.start && stop == stretch.stop)
      return part;
    start = stop;
  }
  return nullptr;
}

/// The first of the slices drafts the `Split`, and the others find it.
Value *splitForSlices(Site &site) {
  // Each slice looks at all the others.
  constexpr size_t kMaxReaders = 16;
  Value &x = *site.input(0);
  std::optional<Stretch> own = stretchOf(&site.node, x, site.workspace);
  if (!own || !site.workspace.knowsReaders || site.readsDequantized() ||
      x.readers.size() > kMaxReaders || x.isConstant() ||
      !isOrdinaryType(x.type))
    return nullptr;

  std::set<Stretch> stretches;
  for (Node *reader : x.readers) {
    if (!reader || reader->scope != site.node.scope)
      continue;
    if (auto other = stretchOf(reader, x, site.workspace);
        other && other->axis == own->axis)
      stretches.insert(*other);
    if (site.workspace.earlierSplits.contains(reader)) {
      Match split(*reader, site.workspace);
      if (Value *part = partAt(split, *own))
        return part;
    }
  }
  Ints lengths;
  int64_t covered = 0;
  for (const Stretch &stretch : stretches) {
    if (stretch.start != covered)
      return nullptr;
    lengths.push_back(stretch.stop - stretch.start);
    covered = stretch.stop;
  }
  if (lengths.size() < 2 || site.shape(0)[own->axis] != covered)
    return nullptr;
  auto position = std::distance(stretches.begin(), stretches.find(*own));
  return site.addSplit(&x, own->axis, lengths)[position];
}

Value *dropEmptyPieces(Site &site) {
  // Only then has the rule checked the axis against the rank of each piece.
  if (!site.output().translation)
    return nullptr;
  int64_t axis = axisOf(site);
  std::vector<Value *> pieces = site.node.inputs;
  std::erase_if(
      pieces, [&](const Value *piece) { return piece->shape->at(axis) == 0; });
  if (pieces.empty() || pieces.size() == site.node.inputs.size())
    return nullptr;
  return site.addLike(site.node, pieces);
}

/// The `Concat` that gives a piece of another, if it can become a part of that.
std::optional<Match> nestedConcat(Match &outer, size_t piece) {
  std::optional<Match> inner = outer.producer(piece, "Concat");
  if (!inner || !outer.ownsInput(piece) || outer.in(piece).isConstant() ||
      axisOf(*inner) != axisOf(outer))
    return std::nullopt;
  return inner;
}

/// Whether the node will itself become a part of the `Concat` that reads it.
bool isNested(Site &site) {
  Node *reader = site.output().onlyReader();
  if (!reader || !reader->is("Concat") || !isRewritable(*reader))
    return false;
  Match outer(*reader, site.workspace);
  return reader->scope == site.node.scope && axisOf(outer) == axisOf(site);
}

/// Only the last node of a chain is rewritten, so each piece is copied once.
Value *flattenConcats(Site &site) {
  if (!site.workspace.knowsReaders || isNested(site))
    return nullptr;
  std::vector<Value *> pieces;
  // Each node with the number of its pieces that have been followed.
  std::vector<std::pair<Node *, size_t>> path = {{&site.node, 0}};
  bool hasNested = false;
  while (!path.empty()) {
    Match concat(*path.back().first, site.workspace);
    size_t next = path.back().second++;
    if (next == concat.node.inputs.size()) {
      path.pop_back();
    } else if (std::optional<Match> inner = nestedConcat(concat, next)) {
      path.emplace_back(&inner->node, 0);
      hasNested = true;
    } else {
      pieces.push_back(concat.input(next));
    }
  }
  return hasNested ? site.addLike(site.node, pieces) : nullptr;
}

Value *dropSplitAndConcat(Site &site) {
  std::optional<Match> split = site.producer(0, "Split");
  bool applies = split && split->node.outputs == site.node.inputs &&
                 axisOf(*split) == axisOf(site);
  return applies ? split->input(0) : nullptr;
}

} // namespace

void addPieceRewrites(Rewrites &rewrites) {
  rewrites.insert(
      rewrites.end(),
      {{"Slice(Slice(x)) -> Slice(x)", {"Slice"}, mergeSlices},
       {"Slice(x), Slice(x) that divide it -> Split(x)",
        {"Slice"},
        splitForSlices},
       {"Concat(x, empty, y) -> Concat(x, y)", {"Concat"}, dropEmptyPieces},
       {"Concat(Concat(x, y), z) -> Concat(x, y, z)",
        {"Concat"},
        flattenConcats},
       {"Concat(Split(x)) -> x", {"Concat"}, dropSplitAndConcat}});
}

} // namespace pleat::onnx
