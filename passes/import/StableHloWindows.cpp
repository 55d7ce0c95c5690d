// The ops that read, write or combine windows of a tensor.
#include "passes/import/Expansions.h"
#include "passes/import/StableHlo.h"

using namespace mlir;

namespace pleat {
namespace {

using enum OpKind;

/// A scatter is unrolled into one update for each index.
constexpr int64_t kMaxScatterIndices = 64;

Axes otherAxes(int64_t rank, ArrayRef<int64_t> axes) {
  return llvm::filter_to_vector(firstAxes(rank), [&](int64_t axis) {
    return !llvm::is_contained(axes, axis);
  });
}

Axes pick(ArrayRef<int64_t> values, ArrayRef<int64_t> positions) {
  return llvm::map_to_vector(positions, [&](int64_t i) { return values[i]; });
}

/// Merges the sorted `axes` into one, which stands where the first did.
Expr mergeAxes(Expr x, ArrayRef<int64_t> axes) {
  Axes shape = x.shape();
  Axes order = otherAxes(shape.size(), axes);
  Axes merged = pick(shape, order);
  int64_t at = axes.empty() ? 0 : axes.front();
  merged.insert(merged.begin() + at,
                elementCount(pick(shape, axes)).value_or(0));
  order.insert(order.begin() + at, axes.begin(), axes.end());
  return x.transpose(order).reshape(merged);
}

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
    return Values{x[0].like(0)};
  for (int64_t axis : otherAxes(shape.size(), d.kept))
    if (window[axis] != 1)
      return invalid("it drops axis {}, whose slice size is not 1", axis);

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

/// Applies the op's body to `a` and `b`, whose types it must take and give.
Mapped combine(const HloOp &x, ValueRange a, ValueRange b) {
  if (x.op->getNumRegions() != 1)
    return invalid("it needs one region");
  Values arguments = a;
  llvm::append_range(arguments, b);
  auto isAlike = [](Value one, Value other) {
    return elementTypeOf(one.getType()) == elementTypeOf(other.getType());
  };
  Region &body = x.op->getRegion(0);
  if (!llvm::all_of_zip(body.getArguments(), arguments, isAlike))
    return unsupported("its body does not take its operands' types");
  PLEAT_TRY_ASSIGN(Values results, x.importer.applyBody(body, arguments));
  if (!llvm::all_of_zip(results, a, isAlike))
    return invalid("its body does not give its operands' types");
  for (Value &result : results)
    result = Expr(x.importer, result).broadcast(Expr(x.importer, b[0]).shape());
  return results;
}

Mapped scatter(const HloOp &x) {
  if (x.size() != 3)
    return unsupported("it does not scatter into just one tensor");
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
    // A window that is partly out of bounds is skipped whole.
    Expr fits = eq(indices.like(0), 0);
    for (int64_t axis : d.addressed) {
      Expr start = indices.slice(0, next, next + 1).reshape({});
      starts[axis] = start.apply(Clamp, 0, shape[axis] - window[axis]);
      fits = fits & eq(start, starts[axis]);
      ++next;
    }
    Expr old = windowOf(result, starts, window);
    PLEAT_TRY_ASSIGN(Values changed,
                     combine(x, old.value,
                             updates.slice(0, n, n + 1).reshape(window).value));
    result = expand::overwrite(result, fits.select(old.with(changed[0]), old),
                               starts);
  }
  return give(x, result);
}

/// Halves the merged axis again and again. The specification allows any order.
Mapped reduce(const HloOp &x) {
  size_t count = x.op->getNumResults();
  PLEAT_TRY(x.expectOperands(2 * count));
  Axes shape = x[0].shape();
  PLEAT_TRY_ASSIGN(Axes axes, x.list("dimensions"));
  PLEAT_TRY(checkAxes(axes, shape.size(), "dimensions"));
  llvm::sort(axes);
  Axes kept = pick(shape, otherAxes(shape.size(), axes));
  PLEAT_TRY(x.expectResultShape(kept));
  Values rest;
  for (size_t i = 0; i < count; ++i) {
    PLEAT_TRY(expectScalarLike(x, count + i, i));
    if (x[i].shape() != shape)
      return invalid("its inputs differ in shape");
    rest.push_back(mergeAxes(x[i], axes));
  }

  int64_t axis = axes.empty() ? 0 : axes.front();
  auto part = [&](int64_t start, int64_t stop) {
    return llvm::map_to_vector(rest, [&](Value value) -> Value {
      return x[0].with(value).slice(axis, start, stop);
    });
  };
  Values total = x.operands.drop_front(count);
  for (int64_t n = elementCount(pick(shape, axes)).value_or(0); n > 0; n /= 2) {
    if (n % 2 == 1) {
      Values last = part(n - 1, n);
      for (Value &value : last)
        value = x[0].with(value).reshape(kept);
      PLEAT_TRY_ASSIGN(total, combine(x, total, last));
    }
    if (n > 1) {
      Values front = part(0, n / 2);
      PLEAT_TRY_ASSIGN(rest, combine(x, front, part(n / 2, n - n % 2)));
    }
  }
  return total;
}

/// Combines `size` elements that lie `gap` apart along an axis, from each
/// start. Each step doubles the run that an element of `runs` stands for.
absl::StatusOr<Expr> slideWindow(const HloOp &x, Expr runs, int64_t axis,
                                 int64_t size, int64_t gap) {
  int64_t extent = runs.shape()[axis];
  int64_t starts = extent - (size - 1) * gap;
  std::optional<Expr> total;
  for (int64_t run = 1; run <= size; run *= 2) {
    if ((size & run) != 0) {
      int64_t covered = size % run * gap;
      Expr part = runs.slice(axis, covered, covered + starts);
      PLEAT_TRY_ASSIGN(Values joined, total
                                          ? combine(x, total->value, part.value)
                                          : Values{part});
      total = part.with(joined[0]);
    }
    if (2 * run <= size) {
      extent -= run * gap;
      Expr front = runs.slice(axis, 0, extent);
      PLEAT_TRY_ASSIGN(
          Values doubled,
          combine(x, front.value,
                  runs.slice(axis, run * gap, run * gap + extent).value));
      runs = runs.with(doubled[0]);
    }
  }
  return *total;
}

/// JAX's `cumsum` and its kin, and pooling.
Mapped reduceWindow(const HloOp &x) {
  if (x.size() != 2)
    return unsupported("it does not reduce just one tensor");
  PLEAT_TRY(expectScalarLike(x, 1, 0));
  int64_t rank = x.typeOf(0).getRank();
  auto positive = [&](StringRef name,
                      bool isOptional = true) -> absl::StatusOr<Axes> {
    PLEAT_TRY_ASSIGN(Axes list, isOptional && !x.op->getAttr(name)
                                    ? Axes(rank, 1)
                                    : x.list(name, rank));
    if (llvm::any_of(list, [](int64_t entry) { return entry < 1; }))
      return invalid("'{}' must be positive", name.str());
    return list;
  };
  PLEAT_TRY_ASSIGN(Axes sizes,
                   positive("window_dimensions", /*isOptional=*/false));
  PLEAT_TRY_ASSIGN(Axes strides, positive("window_strides"));
  PLEAT_TRY_ASSIGN(Axes spacings, positive("base_dilations"));
  PLEAT_TRY_ASSIGN(Axes gaps, positive("window_dilations"));
  PLEAT_TRY_ASSIGN(Axes edges, x.op->getAttr("padding")
                                   ? x.list("padding", 2 * rank)
                                   : Axes(2 * rank, 0));
  if (x.resultType().getNumElements() == 0)
    return Values{x[1]};

  Expr result = x[0];
  for (int64_t i : firstAxes(rank)) {
    PLEAT_TRY_ASSIGN(result, expand::pad(result, x[1], i, edges[2 * i],
                                         edges[2 * i + 1], spacings[i] - 1));
    PLEAT_TRY_ASSIGN(Axes shape, result.staticShape());
    if ((sizes[i] - __int128_t{1}) * gaps[i] >= shape[i])
      return invalid("its window does not fit along axis {}", i);
    PLEAT_TRY_ASSIGN(result, slideWindow(x, result, i, sizes[i], gaps[i]));
    result =
        result.slice(i, 0, shape[i] - (sizes[i] - 1) * gaps[i], strides[i]);
  }
  PLEAT_TRY_ASSIGN(Values total, combine(x, x[1].value, result.value));
  return give(x, result.with(total[0]));
}

} // namespace

HloRule hloWindowRule(StringRef name) {
  return llvm::StringSwitch<HloRule>(name)
      .Case("dynamic_slice", onStaticShapes<dynamicSlice>)
      .Case("dynamic_update_slice", onStaticShapes<dynamicUpdateSlice>)
      .Case("gather", onStaticShapes<gather>)
      .Case("reduce", onStaticShapes<reduce>)
      .Case("reduce_window", onStaticShapes<reduceWindow>)
      .Case("scatter", onStaticShapes<scatter>)
      .Default(nullptr);
}

} // namespace pleat
