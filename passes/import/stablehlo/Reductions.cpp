// `reduce` and `reduce_window`.
//
// The specification lets a reduction group its elements in any way, but keeps
// them in row-major order, because a body such as "the first that is not zero"
// does not commute. Only a body that is known to commute is regrouped freely.
#include "passes/import/Expansions.h"
#include "passes/import/stablehlo/StableHlo.h"

using namespace mlir;

namespace pleat {
namespace {

/// XLA combines up to this many elements one by one, from the left. Doing the
/// same gives its result even for a body that is not associative.
constexpr int64_t kMaxChain = 32;

/// Whether the body is just one commutative, associative op on its arguments.
bool commutes(Region &body) {
  if (!body.hasOneBlock() || !llvm::hasNItems(body.front(), 2))
    return false;
  Operation &op = body.front().front();
  Operation &end = body.front().back();
  return llvm::is_contained({"stablehlo.add", "stablehlo.and",
                             "stablehlo.maximum", "stablehlo.minimum",
                             "stablehlo.multiply", "stablehlo.or",
                             "stablehlo.xor"},
                            op.getName().getStringRef()) &&
         (llvm::equal(op.getOperands(), body.getArguments()) ||
          llvm::equal(op.getOperands(), llvm::reverse(body.getArguments()))) &&
         llvm::equal(end.getOperands(), op.getResults());
}

/// Reduces the `length` elements along `axis` of each of `tensors`, to results
/// of the shape `kept`.
Mapped reduceAxis(const HloOp &x, ValueList tensors, int64_t axis,
                  int64_t length, ArrayRef<int64_t> kept) {
  auto slices = [&](int64_t start, int64_t stop, int64_t step) {
    return llvm::map_to_vector(tensors, [&](Value tensor) -> Value {
      return x[0].with(tensor).slice(axis, start, stop, step);
    });
  };
  // The parts that are left to combine one by one, from the last to the first.
  SmallVector<ValueList> parts;
  auto takeLast = [&] {
    ValueList &last = parts.emplace_back(slices(length - 1, length, 1));
    for (Value &value : last)
      value = x[0].with(value).reshape(kept);
    --length;
  };

  bool mayReorder = commutes(x.op->getRegion(0));
  bool isChain = !mayReorder && length <= kMaxChain;
  while (length > 0) {
    if (isChain || length % 2 == 1) {
      takeLast();
      continue;
    }
    // Two halves are quicker to read than neighbours.
    int64_t half = length / 2;
    ValueList left = mayReorder ? slices(0, half, 1) : slices(0, length, 2);
    ValueList right =
        mayReorder ? slices(half, length, 1) : slices(1, length, 2);
    PLEAT_TRY_ASSIGN(tensors, combine(x, left, right));
    length = half;
  }

  if (!mayReorder)
    std::reverse(parts.begin(), parts.end());
  ValueList total = x.operands.take_back(tensors.size());
  for (const ValueList &part : parts) {
    PLEAT_TRY_ASSIGN(total, combine(x, total, part));
  }
  return total;
}

Mapped reduce(const HloOp &x) {
  size_t count = x.op->getNumResults();
  PLEAT_TRY(x.expectOperands(2 * count));
  PLEAT_TRY(checkCombiner(x, count));
  Axes shape = x[0].shape();
  PLEAT_TRY_ASSIGN(Axes axes, x.list("dimensions"));
  PLEAT_TRY(checkAxes(axes, shape.size(), "dimensions"));
  llvm::sort(axes);
  Axes kept = pick(shape, otherAxes(shape.size(), axes));
  PLEAT_TRY(x.expectResultShape(kept));
  ValueList merged;
  for (size_t i = 0; i < count; ++i) {
    PLEAT_TRY(expectScalarLike(x, count + i, i));
    if (x[i].shape() != shape)
      return invalid("its inputs differ in shape");
    merged.push_back(mergeAxes(x[i], axes));
  }
  return reduceAxis(x, merged, axes.empty() ? 0 : axes.front(),
                    elementCount(pick(shape, axes)).value_or(0), kept);
}

using Computed = absl::StatusOr<Expr>;

Computed combineTwo(const HloOp &x, Expr left, Expr right) {
  PLEAT_TRY_ASSIGN(ValueList results, combine(x, left.value, right.value));
  return right.with(results[0]);
}

/// The attributes of a `reduce_window`, with an entry for each axis.
struct Window {
  Axes sizes, strides;
  /// The distance between the input's elements, and between the window's.
  Axes spacings, gaps;
  /// Two entries for each axis: the padding before it, and after it.
  Axes edges;
};

absl::StatusOr<Window> readWindow(const HloOp &x) {
  int64_t rank = x.typeOf(0).getRank();
  auto positive = [&](StringRef name) -> absl::StatusOr<Axes> {
    PLEAT_TRY_ASSIGN(Axes list, x.list(name, rank));
    if (llvm::any_of(list, [](int64_t entry) { return entry < 1; }))
      return invalid("'{}' must be positive", name.str());
    return list;
  };
  auto positiveOrOnes = [&](StringRef name) {
    return x.op->getAttr(name) ? positive(name) : Axes(rank, 1);
  };
  Window window;
  PLEAT_TRY_ASSIGN(window.sizes, positive("window_dimensions"));
  PLEAT_TRY_ASSIGN(window.strides, positiveOrOnes("window_strides"));
  PLEAT_TRY_ASSIGN(window.spacings, positiveOrOnes("base_dilations"));
  PLEAT_TRY_ASSIGN(window.gaps, positiveOrOnes("window_dilations"));
  PLEAT_TRY_ASSIGN(window.edges, x.op->getAttr("padding")
                                     ? x.list("padding", 2 * rank)
                                     : Axes(2 * rank, 0));
  return window;
}

/// The specification pads with the initial value, and XLA skips the padding.
/// They agree only if combining with that value once more changes nothing.
absl::Status checkPaddingIsNeutral(const HloOp &x) {
  constexpr StringLiteral kReason =
      "it pads with a value that is not neutral: XLA skips the padding, and "
      "the specification does not";
  auto checkEqual = [&](Expr combined, Expr alone) {
    // Only a NaN differs from itself.
    Expr areNans = ne(combined, combined) & ne(alone, alone);
    x.undefinedWhere(ne(combined, alone) & ~areNans, kReason);
  };
  Expr input = x[0];
  Expr initial = x[1];
  PLEAT_TRY_ASSIGN(Expr twice, combineTwo(x, initial, initial));
  checkEqual(twice, initial);
  if (commutes(x.op->getRegion(0)))
    return absl::OkStatus();
  PLEAT_TRY_ASSIGN(Expr once, combineTwo(x, initial, input));
  PLEAT_TRY_ASSIGN(Expr followed,
                   combineTwo(x, once, initial.broadcast(input.shape())));
  checkEqual(followed, once);
  return absl::OkStatus();
}

/// The number of places along `axis` at which the window fits.
int64_t startsAlong(Expr padded, const Window &window, int64_t axis) {
  return padded.shape()[axis] - (window.sizes[axis] - 1) * window.gaps[axis];
}

/// Combines the elements of each window one by one, in row-major order.
Computed chainWindows(const HloOp &x, Expr padded, const Window &window) {
  Expr total = x[1];
  for (int64_t n = 0; n < *elementCount(window.sizes); ++n) {
    Shape offsets = indexAt(n, window.sizes);
    Expr elements = padded;
    for (auto [axis, offset] : llvm::enumerate(offsets)) {
      int64_t first = offset * window.gaps[axis];
      int64_t stop = first + startsAlong(padded, window, axis);
      elements = elements.slice(axis, first, stop, window.strides[axis]);
    }
    PLEAT_TRY_ASSIGN(total, combineTwo(x, total, elements));
  }
  return total;
}

/// Combines the elements of each window along one axis, in their order. Each
/// step doubles the run that an element of `runs` stands for.
Computed slideWindow(const HloOp &x, Expr runs, const Window &window,
                     int64_t axis) {
  int64_t size = window.sizes[axis];
  int64_t gap = window.gaps[axis];
  int64_t starts = startsAlong(runs, window, axis);
  int64_t extent = runs.shape()[axis];
  std::optional<Expr> total;
  for (int64_t run = 1; run <= size; run *= 2) {
    if ((size & run) != 0) {
      int64_t covered = size % run * gap;
      Expr part = runs.slice(axis, covered, covered + starts);
      PLEAT_TRY_ASSIGN(total, total ? combineTwo(x, *total, part) : part);
    }
    if (2 * run <= size) {
      extent -= run * gap;
      Expr front = runs.slice(axis, 0, extent);
      Expr back = runs.slice(axis, run * gap, run * gap + extent);
      PLEAT_TRY_ASSIGN(runs, combineTwo(x, front, back));
    }
  }
  return total->slice(axis, 0, starts, window.strides[axis]);
}

/// Takes the last axis first, which keeps a window in row-major order.
Computed slideWindows(const HloOp &x, Expr padded, const Window &window) {
  for (int64_t axis = std::ssize(window.sizes) - 1; axis >= 0; --axis) {
    PLEAT_TRY_ASSIGN(padded, slideWindow(x, padded, window, axis));
  }
  return combineTwo(x, x[1], padded);
}

/// JAX's `cumsum` and its kin, and pooling.
Mapped reduceWindow(const HloOp &x) {
  if (x.size() != 2)
    return unsupported("it does not reduce just one tensor");
  PLEAT_TRY(expectScalarLike(x, 1, 0));
  PLEAT_TRY(checkCombiner(x, 1));
  PLEAT_TRY_ASSIGN(Window window, readWindow(x));
  if (x.resultType().getNumElements() == 0)
    return ValueList{x[1]};

  Expr padded = x[0];
  bool hasPadding = false;
  for (int64_t axis : firstAxes(window.sizes.size())) {
    int64_t low = window.edges[2 * axis];
    int64_t high = window.edges[2 * axis + 1];
    int64_t interior = window.spacings[axis] - 1;
    hasPadding |= low > 0 || high > 0 || interior > 0;
    PLEAT_TRY_ASSIGN(padded,
                     expand::pad(padded, x[1], axis, low, high, interior));
    PLEAT_TRY_ASSIGN(Axes shape, padded.staticShape());
    if ((window.sizes[axis] - __int128_t{1}) * window.gaps[axis] >= shape[axis])
      return invalid("its window does not fit along axis {}", axis);
  }
  if (hasPadding)
    PLEAT_TRY(checkPaddingIsNeutral(x));

  bool isChain =
      !commutes(x.op->getRegion(0)) && elementCount(window.sizes) <= kMaxChain;
  PLEAT_TRY_ASSIGN(Expr result, isChain ? chainWindows(x, padded, window)
                                        : slideWindows(x, padded, window));
  return give(x, result);
}

} // namespace

HloRule hloReductionRule(StringRef name) {
  return llvm::StringSwitch<HloRule>(name)
      .Case("reduce", onStaticShapes<reduce>)
      .Case("reduce_window", onStaticShapes<reduceWindow>)
      .Default(nullptr);
}

} // namespace pleat
