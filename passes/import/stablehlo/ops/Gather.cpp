// The ops that read or write windows at given indices, which they clamp.
#include "passes/import/stablehlo/Origins.h"
#include "passes/import/stablehlo/ops/Indexing.h"
#include "passes/import/stablehlo/ops/Rules.h"

using namespace mlir;

namespace pleat::hlo {
namespace {

/// The operands from `first` on, clamped to keep `window` in the first operand.
absl::StatusOr<Sizes> clampedStarts(const HloOp &x, size_t first,
                                    ArrayRef<Size> window) {
  PLEAT_TRY(x.expectOperands(first + x[0].rank()));
  PLEAT_TRY(checkFits(window, x[0]));
  Sizes starts;
  for (auto [axis, size] : llvm::enumerate(window)) {
    Expr start = x[first + axis];
    if (!start.is(kIntegers) || start.rank() != 0)
      return invalid("operand {} must be an integer of rank 0", first + axis);
    Size last = x[0].size(axis) - size;
    starts.push_back(last.is(0) ? last
                                : Size(x.importer, start)
                                      .apply(OpKind::Min, last)
                                      .apply(OpKind::Max, 0));
  }
  return starts;
}

Expr gatherRows(const Rows &rows, Expr operand) {
  Expr source = rows.reachedPartOf(operand);
  int64_t rank = std::ssize(rows.gridAt) + std::ssize(rows.rowAt);
  if (rows.indexed.size() == 1) {
    int64_t axis = rows.indexed.front();
    Axes at = rows.rowAt;
    at.insert(at.begin() + axis, rows.gridAt.begin(), rows.gridAt.end());
    return source.gather(axis, rows.coordinates.front().broadcastTo(rows.grid))
        .place(at, rank);
  }

  Axes at = join(rows.gridAt, rows.rowAt);
  if (rows.indexed.empty()) {
    Sizes sizes = rows.grid;
    sizes.append(source.sizes());
    return source.broadcastTo(sizes).place(at, rank);
  }
  ValueList entries;
  for (Expr coordinate : rows.coordinates)
    entries.push_back(withLastAxis(coordinate.broadcastTo(rows.grid)));
  Expr vectors = operand.with(
      ConcatOp::create(*operand.importer, entries, std::ssize(rows.grid)));
  return source.transpose(join(rows.indexed, rows.inRow))
      .gatherNd(vectors)
      .place(at, rank);
}

Mapped gatherWindows(const HloOp &x, Sizes window) {
  PLEAT_TRY(x.expectResults(1));
  PLEAT_TRY_ASSIGN(
      Indexing indexing,
      Indexing::read(x, "dimension_numbers", "gather",
                     {"start_index_map", "collapsed_slice_dims",
                      "operand_batching_dims", "start_indices_batching_dims",
                      "offset_dims"}));
  PLEAT_TRY(checkFits(window, x[0]));
  Axes dropped = otherAxes(x[0].rank(), indexing.kept);
  for (int64_t axis : dropped) {
    if (window[axis].asExtent() > 1)
      return invalid("it drops axis {}, whose slice size is above 1", axis);
    // A slice size of 0 reads one element too. It also lets the start be the
    // extent itself, and then the result is the implementation's choice.
    window[axis] = 1;
  }
  PLEAT_TRY(checkSizeLimit(window, indexing.indices->sizes()));

  Rows rows(indexing, x[0], window);
  Axes axes = join(rows.gridAt, rows.rowAt);
  Axes rowExtents = pick(toExtents(window), rows.inRow);
  Axes extents = join(toExtents(rows.grid), rowExtents);
  Axes shape(axes.size());
  for (auto [at, extent] : llvm::zip_equal(axes, extents))
    shape[at] = extent;
  PLEAT_TRY(x.expectResultShape(shape));
  if (!llvm::is_contained(shape, 0))
    for (int64_t axis : dropped)
      if (x[0].size(axis).is(0))
        return unsupported("it reads from the empty axis {}", axis);
  return give(x, gatherRows(rows, x[0]));
}

} // namespace

Mapped dynamicSlice(const HloOp &x) {
  if (x.size() < 1)
    return x.expectOperands(1);
  PLEAT_TRY_ASSIGN(Axes window, x.list("slice_sizes"));
  PLEAT_TRY_ASSIGN(Sizes starts, clampedStarts(x, 1, toSizes(window)));
  Expr result = x[0];
  for (auto [axis, start, size] : llvm::enumerate(starts, window)) {
    // A slice at a run-time start would hide that its extent is static.
    if (start.isLiteral() && x[0].size(axis).isLiteral())
      result = result.sliceAt(axis, start, start + size);
    else
      result = result.gather(axis, Expr::iota(x.importer, size) + start);
  }
  return give(x, result);
}

Mapped dynamicUpdateSlice(const HloOp &x) {
  if (x.size() < 2 || x[0].type() != x[1].type())
    return invalid("it needs a tensor and an update of one element type");
  PLEAT_TRY_ASSIGN(Sizes starts, clampedStarts(x, 2, x[1].sizes()));
  return give(x, x[0].updateSlice(x[1], starts));
}

Mapped gather(const HloOp &x) {
  PLEAT_TRY(x.expectOperands(2));
  PLEAT_TRY_ASSIGN(Axes window, x.list("slice_sizes"));
  return gatherWindows(x, toSizes(window));
}

Mapped dynamicGather(const HloOp &x) {
  PLEAT_TRY(x.expectOperands(3));
  PLEAT_TRY_ASSIGN(Sizes window, entriesOf(x, 2, x[0].rank()));
  return gatherWindows(x, window);
}

} // namespace pleat::hlo
