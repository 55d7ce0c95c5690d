// The nodes that keep the elements and their order. A chain of them is spelled
// anew from the shapes at its two ends.
#include "onnx/optimize/Rewrites.h"
#include "onnx/optimize/rewrites/Layouts.h"

namespace pleat::onnx {
namespace {

/// A chain is followed back through this many nodes. It is shortened from its
/// start, so only the nodes that could not be merged make it longer than one.
constexpr size_t kMaxChainLength = 8;

/// The earlier tensors with the elements of the node's input, the farthest
/// first. Empty unless the node only reshapes.
std::vector<Value *> sourcesOf(Site &site) {
  std::vector<Value *> sources;
  if (!onlyReshapes(site))
    return sources;
  Node *reader = &site.node;
  while (sources.size() < kMaxChainLength) {
    std::optional<Match> step = Match(*reader, site.workspace).producer(0);
    if (!step || !step->has(0) || !onlyReshapes(*step))
      break;
    sources.insert(sources.begin(), step->input(0));
    reader = &step->node;
  }
  return sources;
}

/// The axes of `longer` that `shorter` lacks, if they all have the extent 1.
std::optional<Ints> extraUnitAxes(const Shape &longer, const Shape &shorter) {
  Ints axes;
  size_t matched = 0;
  for (int64_t axis = 0; axis < std::ssize(longer); ++axis) {
    if (matched < shorter.size() && longer[axis] == shorter[matched])
      ++matched;
    else if (longer[axis] == 1)
      axes.push_back(axis);
    else
      return std::nullopt;
  }
  if (matched < shorter.size() || axes.empty())
    return std::nullopt;
  return axes;
}

/// Whether the extent at `axis` of the node's result cannot be 0.
bool isNeverEmpty(Site &site, size_t axis) {
  if (isPositive((*site.output().shape)[axis]))
    return true;
  // A -1 can be worked out only if no other extent is 0.
  if (site.node.is("Reshape"))
    if (std::optional<MaybeDims> target = site.elements(1)) {
      auto inferred = std::ranges::find(*target, -1);
      if (inferred != target->end() && inferred != target->begin() + axis)
        return true;
    }
  return false;
}

/// One node without a run-time target that gives the site's result from `x`.
Value *spell(Site &site, Value *x) {
  if (!site.output().shape)
    return nullptr;
  const Shape &to = *site.output().shape;
  if (x->shape) {
    if (std::optional<Ints> added = extraUnitAxes(to, *x->shape))
      return site.addWithAxes("Unsqueeze", x, *added);
    if (std::optional<Ints> removed = extraUnitAxes(*x->shape, to))
      return site.addWithAxes("Squeeze", x, *removed);
  }
  std::optional<Ints> target = constantTarget(site, x->shape);
  return target ? site.add("Reshape", {x, site.addList(*target)}) : nullptr;
}

/// Whether the target of a `Reshape` means for `x` what it does for its input.
bool targetSuits(Site &site, const Value &x) {
  if (site.flagAttribute("allowzero"))
    return true;
  std::optional<MaybeDims> target = site.elements(1);
  if (!target)
    return false;
  Shape own = site.in(0).shape.value_or(Shape());
  Shape other = x.shape.value_or(Shape());
  for (size_t axis = 0; axis < target->size(); ++axis) {
    const MaybeDim &extent = (*target)[axis];
    bool copiesSame =
        axis < std::min(own.size(), other.size()) && own[axis] == other[axis];
    if (extent != -1 && !isPositive(extent) && !copiesSame)
      return false;
  }
  return true;
}

Value *dropRoundTrip(Site &site) {
  for (Value *source : sourcesOf(site))
    if (site.hasShapeOf(*source))
      return source;
  return nullptr;
}

Value *mergeReshapes(Site &site) {
  for (Value *source : sourcesOf(site)) {
    if (Value *result = spell(site, source))
      return result;
    if (site.node.is("Reshape") && targetSuits(site, *source))
      return site.addLike(site.node, {source, site.input(1)});
  }
  return nullptr;
}

Value *spellTarget(Site &site) {
  return site.in(1).isConstant() ? nullptr : spell(site, site.input(0));
}

/// Repeats each entry along one axis, as attention does with its shared heads.
Value *gatherRepeats(Site &site) {
  std::optional<Match> expand = site.producer(0, "Expand");
  std::optional<Match> unsqueeze = expand ? expand->producer(0) : std::nullopt;
  if (!unsqueeze || !site.ownsInput(0) || !unsqueeze->has(0) ||
      !onlyReshapes(*unsqueeze) || unsqueeze->readsDequantized())
    return nullptr;
  Value *x = unsqueeze->input(0);
  if (!x->shape || !site.output().shape ||
      x->shape->size() != site.output().shape->size())
    return nullptr;
  const Shape &to = *site.output().shape;
  int64_t axis = std::ranges::mismatch(*x->shape, to).in2 - to.begin();
  if (axis == std::ssize(to))
    return nullptr;
  MaybeDim repeats = divideExactly(to[axis], (*x->shape)[axis]);
  if (!to[axis].isKnown() || !isKnown(repeats) || !isPositive(repeats) ||
      to[axis].constant > kMaxExpandedBytes / sizeOf(ElementType::I64))
    return nullptr;

  Shape spaced = *x->shape;
  spaced.insert(spaced.begin() + axis + 1, 1);
  Shape expanded = spaced;
  expanded[axis + 1] = *repeats;
  Shape merged = *x->shape;
  merged[axis] = to[axis];
  if (expand->in(0).shape != spaced || site.in(0).shape != expanded ||
      to != merged)
    return nullptr;
  Ints indices(to[axis].constant);
  for (int64_t i = 0; i < std::ssize(indices); ++i)
    indices[i] = i / repeats->constant;
  return site.add("Gather", {x, site.addList(indices)}, {{"axis", axis}});
}

Value *toggleKeptAxes(Site &site) {
  std::optional<Match> reduction = site.producer(0);
  if (!reduction || !reduction->node.opType().starts_with("Reduce") ||
      !site.ownsInput(0) || !reduction->in(0).shape || !site.in(0).shape)
    return nullptr;
  std::optional<Ints> given = reduction->listArgument("axes", 1);
  if (!given || given->empty())
    return nullptr;
  absl::StatusOr<Ints> axes = normalizeAxes(*given, reduction->rank(0));
  if (!axes.ok())
    return nullptr;

  bool keepsAxes = !reduction->flagAttribute("keepdims", true);
  Shape shape;
  for (int64_t axis : firstAxes(reduction->rank(0))) {
    if (std::ranges::count(*axes, axis) == 0)
      shape.push_back(reduction->shape(0)[axis]);
    else if (keepsAxes)
      shape.emplace_back(1);
  }
  if (shape != site.output().shape)
    return nullptr;
  // ONNX Runtime does not reduce an empty tensor along a negative axis.
  auto isNegative = [](int64_t axis) { return axis < 0; };
  if (std::ranges::any_of(*given, isNegative) &&
      !std::ranges::all_of(reduction->shape(0), isPositive))
    return nullptr;
  return site.addLike(reduction->node, reduction->node.inputs,
                      {{"keepdims", int64_t{keepsAxes ? 1 : 0}}});
}

} // namespace

bool onlyReshapes(Match &match) {
  if (std::ranges::count(kReshapingOps, match.node.opType()) != 0)
    return true;
  const std::optional<Shape> &from = match.in(0).shape;
  const std::optional<Shape> &to = match.output().shape;
  if (!from || !to)
    return false;
  // To expand a tensor without repeating it only adds axes of extent 1.
  if (match.node.is("Expand"))
    return productOf(*from) && productOf(*from) == productOf(*to) &&
           from->size() <= to->size() &&
           std::equal(from->rbegin(), from->rend(), to->rbegin());
  std::optional<Ints> order =
      match.node.is("Transpose") ? permutationOf(match) : std::nullopt;
  if (!order)
    return false;
  std::erase_if(*order, [&](int64_t axis) { return (*from)[axis] == 1; });
  return std::ranges::is_sorted(*order);
}

// In a target, 0 copies an extent of the input, and -1 stands for what remains.
std::optional<Ints> constantTarget(Site &site,
                                   const std::optional<Shape> &from) {
  const Shape &to = *site.output().shape;
  Ints target;
  bool mayBeEmpty = false;
  for (size_t axis = 0; axis < to.size(); ++axis) {
    if (to[axis].isKnown() && to[axis] != 0) {
      target.push_back(to[axis].constant);
    } else if (from && axis < from->size() && (*from)[axis] == to[axis]) {
      target.push_back(0);
      mayBeEmpty |= !isNeverEmpty(site, axis);
    } else {
      target.push_back(-1);
    }
  }
  int64_t inferredCount = std::ranges::count(target, -1);
  if (inferredCount > 1 || hasNoElements(to))
    return std::nullopt;
  if (inferredCount == 1 && mayBeEmpty && !site.assume(kNoExtentIsZero))
    return std::nullopt;
  return target;
}

void addReshapeRewrites(Rewrites &rewrites) {
  std::vector<std::string_view> reshapes(std::begin(kReshapingOps),
                                         std::end(kReshapingOps));
  std::vector<std::string_view> chainEnds = reshapes;
  chainEnds.insert(chainEnds.end(), {"Expand", "Transpose"});
  rewrites.insert(
      rewrites.end(),
      {{"Reshape(Reshape(x)) back to its shape -> x", chainEnds, dropRoundTrip},
       {"Reshape(Reshape(x)) -> Reshape(x)", chainEnds, mergeReshapes},
       {"Reshape(x, computed) -> Reshape(x, [0, -1, 8])",
        {"Reshape"},
        spellTarget},
       {"Reshape(Expand(Unsqueeze(x))) -> Gather(x, [0, 0, 1, 1])",
        {"Reshape"},
        gatherRepeats},
       {"Unsqueeze(ReduceSum(x)) -> ReduceSum(x, keepdims)", reshapes,
        toggleKeptAxes}});
}

} // namespace pleat::onnx
