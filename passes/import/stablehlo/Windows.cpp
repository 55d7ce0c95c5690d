// The ops that read or write windows of a tensor at given indices.
#include "passes/import/Expansions.h"
#include "passes/import/stablehlo/StableHlo.h"

using namespace mlir;

namespace pleat {
namespace {

using enum OpKind;

/// A scatter is unrolled into one update for each index.
constexpr int64_t kMaxScatterIndices = 64;

Expr asIndex(Expr x) { return x.cast(ElementType::I64, Overflow::Saturate); }

absl::Status checkWindow(ArrayRef<int64_t> window, ArrayRef<int64_t> shape) {
  if (!llvm::all_of_zip(window, shape, [](int64_t size, int64_t extent) {
        return size >= 0 && size <= extent;
      }))
    return invalid("a window of [{}] does not fit in [{}]",
                   fmt::join(window, ", "), fmt::join(shape, ", "));
  return absl::OkStatus();
}

/// The operands from `first` on, clamped to keep `window` in the first operand.
absl::StatusOr<SmallVector<Expr>> clampedStarts(const HloOp &x, size_t first,
                                                ArrayRef<int64_t> window) {
  Axes shape = x[0].shape();
  PLEAT_TRY(x.expectOperands(first + shape.size()));
  PLEAT_TRY(checkWindow(window, shape));
  SmallVector<Expr> starts;
  for (int64_t axis : firstAxes(shape.size())) {
    Expr start = x[first + axis];
    if (!start.is(kIntegers) || !start.shape().empty())
      return invalid("operand {} must be an integer of rank 0", first + axis);
    starts.push_back(
        asIndex(start).apply(Clamp, 0, shape[axis] - window[axis]));
  }
  return starts;
}

Expr windowOf(Expr x, ArrayRef<Expr> starts, ArrayRef<int64_t> window) {
  Axes shape = x.shape();
  for (int64_t axis : firstAxes(shape.size()))
    if (window[axis] != shape[axis])
      x = x.gather(axis, Expr::iota(*x.importer, window[axis]) + starts[axis]);
  return x;
}

Mapped dynamicSlice(const HloOp &x) {
  if (x.size() < 1)
    return x.expectOperands(1);
  PLEAT_TRY_ASSIGN(Axes window, x.list("slice_sizes"));
  PLEAT_TRY_ASSIGN(auto starts, clampedStarts(x, 1, window));
  return give(x, windowOf(x[0], starts, window));
}

Mapped dynamicUpdateSlice(const HloOp &x) {
  if (x.size() < 2 || x[0].type() != x[1].type())
    return invalid("it needs a tensor and an update of one element type");
  PLEAT_TRY_ASSIGN(auto starts, clampedStarts(x, 2, x[1].shape()));
  return give(x, expand::overwrite(x[0], x[1], starts));
}

/// The dimension numbers of a gather. A scatter has the same, by other names.
struct Indexing {
  /// The operand's axes that the index vectors address, that are dropped from
  /// a window, that pair with `indexBatch`, and that are left.
  Axes addressed, collapsed, operandBatch, kept;
  /// The axes of `indices` that pair with `operandBatch`.
  Axes indexBatch;
  /// Where the `kept` axes are in the gathered tensor.
  Axes windowAxes;
  /// The shape of `indices` but for its last axis, which holds the vectors.
  Axes batch;
  std::optional<Expr> indices;
};

absl::StatusOr<Indexing> readIndexing(const HloOp &x, StringRef attribute,
                                      std::array<StringRef, 5> names) {
  Indexing d;
  for (auto [axes, name] :
       llvm::zip(std::array{&d.addressed, &d.collapsed, &d.operandBatch,
                            &d.indexBatch, &d.windowAxes},
                 names)) {
    PLEAT_TRY_ASSIGN(*axes, x.field(attribute, name));
  }
  PLEAT_TRY_ASSIGN(Axes vector, x.field(attribute, "index_vector_dim"));
  vector.resize(1);
  Axes shape = x[0].shape();
  Axes given = x[1].shape();
  if (!x[1].is(kIntegers))
    return invalid("its indices must be integers");
  if (vector[0] == std::ssize(given))
    given.push_back(1);
  Axes dropped = join(d.collapsed, d.operandBatch);
  PLEAT_TRY(checkAxes(dropped, shape.size(), names[1]));
  PLEAT_TRY(
      checkAxes(join(d.addressed, d.operandBatch), shape.size(), names[0]));
  PLEAT_TRY(
      checkAxes(join(vector, d.indexBatch), given.size(), "index_vector_dim"));
  d.kept = otherAxes(shape.size(), dropped);
  PLEAT_TRY(
      checkAxes(d.windowAxes, given.size() - 1 + d.kept.size(), names[4]));
  if (d.windowAxes.size() != d.kept.size() ||
      given[vector[0]] != std::ssize(d.addressed) ||
      pick(given, d.indexBatch) != pick(shape, d.operandBatch))
    return invalid("'{}' does not suit its operands' shapes", attribute.str());

  Axes batchAxes = otherAxes(given.size(), vector);
  d.batch = pick(given, batchAxes);
  for (int64_t &axis : d.indexBatch)
    axis -= axis > vector[0] ? 1 : 0;
  d.indices = asIndex(x[1].reshape(given).transpose(join(batchAxes, vector)));
  return d;
}

/// The axes that are not taken whole are merged, and gathered along at once.
Mapped gather(const HloOp &x) {
  PLEAT_TRY(x.expectOperands(2));
  PLEAT_TRY_ASSIGN(
      Indexing d, readIndexing(x, "dimension_numbers",
                               {"start_index_map", "collapsed_slice_dims",
                                "operand_batching_dims",
                                "start_indices_batching_dims", "offset_dims"}));
  Axes shape = x[0].shape();
  PLEAT_TRY_ASSIGN(Axes window, x.list("slice_sizes"));
  PLEAT_TRY(checkWindow(window, shape));
  Axes batchAt = otherAxes(d.batch.size() + d.kept.size(), d.windowAxes);
  Axes result(batchAt.size() + d.kept.size());
  for (auto [at, extent] : llvm::zip(join(batchAt, d.windowAxes),
                                     join(d.batch, pick(window, d.kept))))
    result[at] = extent;
  PLEAT_TRY(x.expectResultShape(result));
  if (llvm::is_contained(result, 0))
    return ValueList{x[0].like(0)};
  for (int64_t axis : otherAxes(shape.size(), d.kept)) {
    if (window[axis] > 1)
      return invalid("it drops axis {}, whose slice size is above 1", axis);
    if (shape[axis] == 0)
      return unsupported("it reads from the empty axis {}", axis);
    // A slice size of 0 reads one element too. It also lets the start be the
    // extent itself, and then the result is the implementation's choice.
    window[axis] = 1;
  }

  // The index has the batch axes, and then the kept axes that are cut.
  Axes whole, wholeAt, cut, indexAt = batchAt;
  for (auto [axis, at] : llvm::zip(d.kept, d.windowAxes)) {
    (window[axis] == shape[axis] ? whole : cut).push_back(axis);
    (window[axis] == shape[axis] ? wholeAt : indexAt).push_back(at);
  }
  auto along = [&](int64_t axis, int64_t count) {
    return Expr::iota(x.importer, count).place(axis, indexAt.size());
  };
  auto find = [](ArrayRef<int64_t> axes, int64_t axis) {
    return llvm::find(axes, axis) - axes.begin();
  };
  Axes merged = otherAxes(shape.size(), whole);
  std::optional<Expr> index;
  auto add = [&](Expr term) { index = index ? *index + term : term; };
  for (int64_t axis : merged) {
    if (index)
      index = *index * shape[axis];
    if (int64_t i = find(d.addressed, axis); i < std::ssize(d.addressed))
      add(d.indices->slice(d.batch.size(), i, i + 1)
              .reshape(join(d.batch, Axes(cut.size(), 1)))
              .apply(Clamp, 0, shape[axis] - window[axis]));
    if (int64_t i = find(d.operandBatch, axis); i < std::ssize(d.operandBatch))
      add(along(d.indexBatch[i], shape[axis]));
    if (int64_t i = find(cut, axis); i < std::ssize(cut))
      add(along(d.batch.size() + i, window[axis]));
  }
  if (!index)
    index = Expr::index(x.importer, 0);
  int64_t axis = merged.empty() ? 0 : merged.front();
  wholeAt.insert(wholeAt.begin() + axis, indexAt.begin(), indexAt.end());
  return give(x, mergeAxes(x[0], merged)
                     .gather(axis, index->broadcast(pick(result, indexAt)))
                     .place(wholeAt, result.size()));
}

Mapped scatter(const HloOp &x) {
  if (x.size() != 3)
    return unsupported("it does not scatter into just one tensor");
  PLEAT_TRY(checkCombiner(x, 1));
  PLEAT_TRY_ASSIGN(
      Indexing d,
      readIndexing(x, "scatter_dimension_numbers",
                   {"scatter_dims_to_operand_dims", "inserted_window_dims",
                    "input_batching_dims", "scatter_indices_batching_dims",
                    "update_window_dims"}));
  Axes shape = x[0].shape();
  Axes given = x[2].shape();
  Axes batchAt = otherAxes(given.size(), d.windowAxes);
  if (given.size() != d.batch.size() + d.kept.size() ||
      pick(given, batchAt) != d.batch)
    return invalid("its updates do not suit its indices");
  int64_t count = elementCount(d.batch).value_or(0);
  if (count > kMaxScatterIndices)
    return unsupported("it has more than {} indices", kMaxScatterIndices);
  if (llvm::is_contained(shape, 0))
    return give(x, x[0]);
  Axes window(shape.size(), 1);
  for (auto [axis, at] : llvm::zip(d.kept, d.windowAxes))
    window[axis] = given[at];
  PLEAT_TRY(checkWindow(window, shape));

  Expr updates =
      x[2].transpose(join(batchAt, d.windowAxes)).reshape(join(count, window));
  Expr indices = d.indices->reshape({count * std::ssize(d.addressed)});
  Expr result = x[0];
  for (int64_t n = 0, next = 0; n < count; ++n) {
    SmallVector<Expr> starts(shape.size(), indices.like(0));
    for (auto [axis, at] : llvm::zip(d.operandBatch, d.indexBatch))
      starts[axis] = indices.like(indexAt(n, d.batch)[at]);
    Expr fits = eq(indices.like(0), 0);
    Expr overlaps = fits;
    for (int64_t axis : d.addressed) {
      Expr start = indices.slice(0, next, next + 1).reshape({});
      starts[axis] = start.apply(Clamp, 0, shape[axis] - window[axis]);
      fits = fits & eq(start, starts[axis]);
      overlaps = overlaps & (start > -window[axis]) & (start < shape[axis]);
      ++next;
    }
    if (elementCount(window) > 1)
      x.undefinedWhere(overlaps & ~fits,
                       "a window is partly out of bounds: XLA skips all of it, "
                       "and the specification only that part");
    Expr old = windowOf(result, starts, window);
    PLEAT_TRY_ASSIGN(ValueList changed,
                     combine(x, old.value,
                             updates.slice(0, n, n + 1).reshape(window).value));
    result = expand::overwrite(result, fits.select(old.with(changed[0]), old),
                               starts);
  }
  return give(x, result);
}

} // namespace

HloRule hloWindowRule(StringRef name) {
  return llvm::StringSwitch<HloRule>(name)
      .Case("dynamic_slice", onStaticShapes<dynamicSlice>)
      .Case("dynamic_update_slice", onStaticShapes<dynamicUpdateSlice>)
      .Case("gather", onStaticShapes<gather>)
      .Case("scatter", onStaticShapes<scatter>)
      .Default(hloReductionRule(name));
}

} // namespace pleat
