// The steps that only move elements. Each takes the most specific upstream op
// that fits.
#include "dialect/Types.h"
#include "passes/lower/emit/Elements.h"
#include "passes/lower/tensors/steps/Steps.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace pleat::tensors {
namespace {

using AxisGroups = SmallVector<ReassociationIndices>;

/// A longer tensor is no shape, and is not worth an op for each element.
constexpr int64_t kMaxListLength = 16;

/// Shapes and positions are short lists of numbers. Those that are cut and
/// joined entry by entry need no memory, and their literals stay known.
bool isShapeOfList(const Indices &sizes) {
  return sizes.size() == 1 &&
         literalOf(sizes.front()).value_or(INT64_MAX) <= kMaxListLength;
}

bool hasKnownEntries(const Lowered &x) {
  return isShapeOfList(x.sizes) &&
         (x.uniform || x.tensor.getDefiningOp<tensor::FromElementsOp>());
}

Lowered listOf(Emitter &emit, ElementType type, const Symbols &entries) {
  Indices sizes = {std::ssize(entries)};
  if (entries.empty())
    return Lowered::blank(type, sizes);
  if (entries.size() == 1)
    return Lowered::of(entries.front(), sizes);
  Type spelling = emit.resultSpelling(type);
  auto scalars = llvm::map_to_vector(entries, [&](const Symbol &entry) {
    return emit.toScalar(entry, spelling);
  });
  return {type, sizes, tensor::FromElementsOp::create(emit, scalars)};
}

std::optional<Lowered> sliceList(Emitter &emit, const Lowered &x,
                                 const Indices &shape, const IndexMap &map) {
  if (!hasKnownEntries(x) || !isShapeOfList(shape))
    return std::nullopt;
  const AxisMap &axis = map.front();
  if (axis.window || !literalOf(axis.offset) || !literalOf(axis.step))
    return std::nullopt;
  Symbols entries;
  for (int64_t i = 0; i < *literalOf(shape.front()); ++i)
    entries.push_back(emit.extract(x, {axis.offset + axis.step * i}));
  return listOf(emit, x.type, entries);
}

/// Gives nothing unless the pieces are lists that follow each other.
std::optional<Lowered> joinLists(Emitter &emit, ElementType type,
                                 const Indices &shape,
                                 std::span<const Placement> placements,
                                 ArrayRef<Lowered> tensors) {
  if (!isShapeOfList(shape))
    return std::nullopt;
  Symbols entries;
  for (const Placement &placed : placements) {
    const Lowered &piece = tensors[placed.piece];
    if (!hasKnownEntries(piece) || literalOf(placed.stepAlong(0)) != 1 ||
        literalOf(placed.start.front()) != std::ssize(entries))
      return std::nullopt;
    for (int64_t i = 0; i < *literalOf(piece.sizes.front()); ++i)
      entries.push_back(convertElement(emit, emit.extract(piece, {i}), type));
  }
  if (literalOf(shape.front()) != std::ssize(entries))
    return std::nullopt;
  return listOf(emit, type, entries);
}

/// Whether upstream's verifier would refuse a slice that starts here. It must
/// be an empty one.
bool startsOutside(const Index &start, const Index &extent) {
  std::optional<int64_t> first = literalOf(start);
  return first &&
         (*first < 0 || *first >= literalOf(extent).value_or(INT64_MAX));
}

/// For a map that takes whole axes: a transpose, a broadcast, or nothing at
/// all. Gives null for one that both reorders and adds axes.
Value moveWholeAxes(Emitter &emit, Value x, const Indices &shape,
                    const IndexMap &map) {
  auto targets = llvm::map_to_vector(
      map, [](const AxisMap &axis) { return axis.resultAxis; });
  bool keepsOrder = llvm::is_sorted(targets);
  bool addsAxes = map.size() != shape.size();
  if (keepsOrder && !addsAxes)
    return x;
  if (!keepsOrder && addsAxes)
    return nullptr;
  Value output = emit.empty(shape, getElementTypeOrSelf(x));
  if (!addsAxes) {
    SmallVector<int64_t> permutation = invertPermutationVector(targets);
    return linalg::TransposeOp::create(emit, x, output, permutation)
        ->getResult(0);
  }
  SmallVector<int64_t> added;
  for (int64_t axis = 0; axis < std::ssize(shape); ++axis)
    if (!llvm::is_contained(targets, axis))
      added.push_back(axis);
  return linalg::BroadcastOp::create(emit, x, output, added)->getResult(0);
}

/// Gives null unless the map is a slice that goes forwards.
Value sliceForwards(Emitter &emit, const Lowered &x, const Indices &shape,
                    const IndexMap &map) {
  if (map.size() != shape.size())
    return nullptr;
  Indices start;
  Indices steps;
  for (int64_t i = 0; i < x.rank(); ++i) {
    const AxisMap &axis = map[i];
    int64_t step =
        literalOf(shape[i]) == 1 ? 1 : literalOf(axis.step).value_or(0);
    if (axis.resultAxis != i || axis.window || step < 1 ||
        step > kMaxStaticStep || startsOutside(axis.offset, x.sizes[i]))
      return nullptr;
    start.push_back(axis.offset);
    steps.push_back(step);
  }
  return emit.extractSlice(x.tensor, start, shape, steps);
}

/// For each of the `coarse` axes, the `fine` ones that it is made of. A
/// run-time extent may only be joined with extents of 1.
std::optional<AxisGroups> groupAxes(const ShapeChecker &checker,
                                    const Indices &fine,
                                    const Indices &coarse) {
  AxisGroups groups;
  int64_t next = 0;
  for (const Index &extent : coarse) {
    ReassociationIndices &group = groups.emplace_back();
    Index product = 1;
    while (group.empty() || !checker.isSame(product, extent)) {
      if (next == std::ssize(fine))
        return std::nullopt;
      const Index &factor = fine[next];
      if (literalOf(product) == 1)
        product = factor;
      else if (literalOf(product) && literalOf(factor))
        product = product * factor;
      else if (literalOf(factor) != 1)
        return std::nullopt;
      group.push_back(next++);
    }
  }
  for (; next < std::ssize(fine); ++next) {
    if (literalOf(fine[next]) != 1)
      return std::nullopt;
    groups.back().push_back(next);
  }
  return groups;
}

Value reshapeTensor(Emitter &emit, const Lowered &x, const Indices &shape) {
  if (emit.asserts.isSame(x.sizes, shape))
    return x.tensor;
  if (shape.size() == 1)
    return mergeAxesFrom(emit, x, 0).tensor;
  if (std::optional<AxisGroups> groups =
          groupAxes(emit.asserts, x.sizes, shape))
    return tensor::CollapseShapeOp::create(emit, x.tensor, *groups);

  Type type = tensorOf(toShape(shape), getElementTypeOrSelf(x.tensor));
  if (std::optional<AxisGroups> groups =
          groupAxes(emit.asserts, shape, x.sizes))
    return tensor::ExpandShapeOp::create(emit, type, x.tensor, *groups,
                                         emit.asMixed(shape));
  if (isStatic(toShape(x.sizes)) && isStatic(toShape(shape)))
    return reshapeTensor(emit, mergeAxesFrom(emit, x, 0), shape);

  // Upstream cannot lower a `tensor.expand_shape` into two run-time extents,
  // nor a `tensor.reshape` of every buffer.
  Lowered flat = mergeAxesFrom(emit, x, 0);
  Generic copy(emit, shape);
  return copy.finishResult(emit.extract(flat, {copy.rowMajorPosition()}))
      .tensor;
}

} // namespace

Lowered remap(Emitter &emit, const Lowered &x, const Indices &shape,
              const IndexMap &map) {
  if (x.uniform)
    return Lowered::of(*x.uniform, shape);
  if (isSurelyEmpty(shape))
    return Lowered::blank(x.type, shape);
  if (std::optional<Lowered> entries = sliceList(emit, x, shape, map))
    return *entries;
  bool takesWholeAxes = llvm::all_of(llvm::seq(x.rank()), [&](int64_t axis) {
    return takesWholeAxis(emit.asserts, map[axis], x.sizes[axis], shape);
  });
  if (Value moved = takesWholeAxes ? moveWholeAxes(emit, x.tensor, shape, map)
                                   : sliceForwards(emit, x, shape, map))
    return emit.wrap(x.type, shape, moved);
  Generic copy(emit, shape);
  return copy.finishResult(copy.read(x, map));
}

Lowered mergeAxesFrom(Emitter &emit, const Lowered &x, int64_t firstAxis) {
  if (firstAxis == x.rank() - 1)
    return x;
  Indices sizes(x.sizes.begin(), x.sizes.begin() + firstAxis);
  sizes.push_back(productOf({x.sizes.begin() + firstAxis, x.sizes.end()}));
  if (x.uniform)
    return Lowered::of(*x.uniform, sizes);
  AxisGroups groups(sizes.size());
  for (int64_t axis = 0; axis < x.rank(); ++axis)
    groups[std::min(axis, firstAxis)].push_back(axis);
  return emit.wrap(x.type, sizes,
                   tensor::CollapseShapeOp::create(emit, x.tensor, groups));
}

Lowered reshape(Emitter &emit, const Lowered &x, const Indices &shape) {
  if (isSurelyEmpty(shape))
    return Lowered::blank(x.type, shape);
  if (x.rank() == 0 && shape.empty())
    return x;
  if (x.uniform || x.rank() == 0 || shape.empty())
    return Lowered::of(emit.extract(x, Indices(x.rank(), 0)), shape);
  return emit.wrap(x.type, shape, reshapeTensor(emit, x, shape));
}

Lowered assemble(Emitter &emit, ElementType type, const Indices &shape,
                 const Lowered *base, std::span<const Placement> placements,
                 ArrayRef<Lowered> tensors) {
  if (isSurelyEmpty(shape))
    return Lowered::blank(type, shape);
  if (std::optional<Lowered> joined =
          joinLists(emit, type, shape, placements, tensors))
    return *joined;
  Type spelling = base && base->tensor ? getElementTypeOrSelf(base->tensor)
                                       : emit.resultSpelling(type);
  Value whole =
      base ? spelledAs(emit, *base, spelling) : emit.empty(shape, spelling);
  whole = emit.wrap(type, shape, whole).tensor;
  for (const Placement &placed : placements) {
    const Lowered &piece = tensors[placed.piece];
    bool hasNoElements = isSurelyEmpty(piece.sizes);
    Indices steps;
    for (int64_t axis = 0; axis < piece.rank(); ++axis) {
      hasNoElements |= startsOutside(placed.start[axis], shape[axis]);
      bool moves = literalOf(piece.sizes[axis]) != 1;
      steps.push_back(moves ? placed.stepAlong(axis) : 1);
    }
    if (hasNoElements)
      continue;
    Value elements = spelledAs(emit, convertTo(emit, piece, type), spelling);
    whole = emit.insertSlice(elements, piece.sizes, whole, placed.start, steps);
  }
  return {type, shape, whole};
}

Lowered list(Emitter &emit, const Indices &values) {
  Symbols entries;
  for (const Index &value : values)
    entries.push_back(value.rep);
  return listOf(emit, ElementType::I64, entries);
}

} // namespace pleat::tensors
