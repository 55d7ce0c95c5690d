// Lists of extents, which exporters take apart and put together again for each
// use. No rewrite here adds a `Shape` node to a tensor, since a second reader
// keeps a runtime from fusing the tensor's node with the next.
#include "onnx/optimize/Rewrites.h"

namespace pleat::onnx {
namespace {

/// Nothing unless it is an `int64` scalar or list of known extents.
std::optional<Dims> listedExtents(const Match &match, const Value &value) {
  if (value.type != toDataType(ElementType::I64) || !value.shape ||
      value.shape->size() > 1)
    return std::nullopt;
  return match.workspace.equals.extentsIn(value);
}

/// Nothing unless `list` has them all.
std::optional<Ints> positionsIn(const Match &match, const Value &list,
                                const Dims &extents) {
  Dims held = listedExtents(match, list).value_or(Dims());
  Ints positions;
  for (const Dim &extent : extents) {
    // A neighbour comes first, so that a run of equal numbers stays a run.
    auto next = held.begin() + (positions.empty() ? 0 : positions.back() + 1);
    auto found = next != held.end() && *next == extent
                     ? next
                     : std::ranges::find(held, extent);
    if (found == held.end())
      return std::nullopt;
    positions.push_back(found - held.begin());
  }
  return positions;
}

/// Some elements of the result of a `Shape` node.
struct Selection {
  Value *shape;
  Ints positions;
};

std::optional<Selection> selectionOf(const Site &site, const Dims &extents) {
  auto symbolic = std::ranges::find_if_not(extents, &Dim::isKnown);
  if (symbolic == extents.end())
    return std::nullopt;
  Value *shape =
      site.workspace.equals.findShapeWith(*site.node.scope, *symbolic);
  std::optional<Ints> positions =
      shape ? positionsIn(site, *shape, extents) : std::nullopt;
  return positions ? std::optional(Selection{shape, *positions}) : std::nullopt;
}

Value *gatherFromShape(Site &site) {
  std::optional<Dims> extents = listedExtents(site, site.output());
  if (!extents || site.node.is("Shape"))
    return nullptr;
  std::optional<Selection> selection = selectionOf(site, *extents);
  if (!selection || selection->shape == site.input(0))
    return nullptr;
  Value *indices = site.addConstant(
      Tensor::of(selection->positions, *site.output().staticShape()));
  return site.add("Gather", {selection->shape, indices});
}

/// PyTorch writes the target of an `Expand` as `Where(Equal(t, -1), 1, t)`.
Value *concatenateExtents(Site &site) {
  std::optional<Dims> extents = listedExtents(site, site.output());
  if (!extents || site.output().shape->empty())
    return nullptr;
  std::vector<Value *> pieces;
  for (const Dim &extent : *extents) {
    Value *piece =
        extent.isKnown()
            ? site.addList({extent.constant})
            : site.workspace.equals.findList(*site.node.scope, {extent});
    if (!piece)
      return nullptr;
    pieces.push_back(piece);
  }
  return site.add("Concat", pieces, {{"axis", int64_t{0}}});
}

Value *gatherNeighbours(Site &site) {
  auto ownedExtents = [&](size_t piece) {
    return site.ownsInput(piece) ? listedExtents(site, site.in(piece))
                                 : std::nullopt;
  };
  if (!listedExtents(site, site.output()))
    return nullptr;
  for (size_t i = 0; i + 1 < site.node.inputs.size(); ++i) {
    std::optional<Dims> both = ownedExtents(i);
    std::optional<Dims> second = ownedExtents(i + 1);
    if (!both || !second)
      continue;
    both->insert(both->end(), second->begin(), second->end());
    std::optional<Selection> selection = selectionOf(site, *both);
    if (!selection || selection->shape == site.input(i) ||
        selection->shape == site.input(i + 1))
      continue;
    std::vector<Value *> pieces = site.node.inputs;
    pieces[i] = site.add(
        "Gather", {selection->shape, site.addList(selection->positions)});
    pieces.erase(pieces.begin() + i + 1);
    return site.addLike(site.node, pieces);
  }
  return nullptr;
}

Value *narrowShape(Site &site) {
  constexpr int64_t kOpsetOfShapeBounds = 15;
  std::optional<Match> shape = site.producer(0, "Shape");
  std::optional<Dims> extents = listedExtents(site, site.output());
  if (!shape || !extents || site.opset() < kOpsetOfShapeBounds ||
      !site.ownsInput(0) || site.output().shape->empty() || !shape->in(0).shape)
    return nullptr;
  const Shape &all = shape->shape(0);
  auto run = std::ranges::search(all, *extents);
  if (run.empty())
    return nullptr;
  return site.add("Shape", {shape->input(0)},
                  {{"start", int64_t{run.begin() - all.begin()}},
                   {"end", int64_t{run.end() - all.begin()}}});
}

} // namespace

void addExtentRewrites(Rewrites &rewrites) {
  rewrites.insert(rewrites.end(),
                  {{"extents that an earlier Shape has -> Gather(that Shape)",
                    {},
                    gatherFromShape},
                   {"Where(c, [1, 1], [n, -1]) -> Concat(n, 1)",
                    {"Where"},
                    concatenateExtents},
                   {"Concat(Gather(s), Gather(s), y) -> Concat(Gather(s), y)",
                    {"Concat"},
                    gatherNeighbours},
                   {"Slice(Shape(x)) -> Shape(x, start, end)",
                    {"Gather", "Slice"},
                    narrowShape}});
}

} // namespace pleat::onnx
