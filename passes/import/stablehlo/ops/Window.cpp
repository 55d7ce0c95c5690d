#include "passes/import/stablehlo/ops/Window.h"

#include "passes/import/Scf.h"

using namespace mlir;

namespace pleat::hlo {

absl::StatusOr<Window> makeWindow(const WindowLists &lists) {
  Window window;
  for (auto [axis, size] : llvm::enumerate(lists.sizes)) {
    Axes steps = toExtents({lists.strides[axis], lists.dilations[axis],
                            lists.inputDilations[axis]});
    if (!isStatic(steps))
      return unsupported("its strides or dilations are not constant");
    if (*llvm::min_element(steps) < 1 ||
        (size.isLiteral() && size.asExtent() < 1))
      return invalid("its window's sizes, strides and dilations must be "
                     "positive");
    window.push_back({.size = size,
                      .stride = steps[0],
                      .dilation = steps[1],
                      .low = lists.edges[2 * axis],
                      .high = lists.edges[2 * axis + 1],
                      .inputDilation = steps[2]});
  }
  return window;
}

absl::StatusOr<WindowLists> readWindowLists(const HloOp &x, int64_t rank,
                                            StringRef inputDilations,
                                            StringRef dilations) {
  auto read = [&](StringRef name, int64_t count,
                  int64_t fallback) -> absl::StatusOr<Sizes> {
    if (!x.op->getAttr(name))
      return Sizes(count, fallback);
    PLEAT_TRY_ASSIGN(Axes list, x.list(name, count));
    return toSizes(list);
  };
  WindowLists lists;
  PLEAT_TRY_ASSIGN(lists.sizes, read("window_dimensions", rank, 1));
  PLEAT_TRY_ASSIGN(lists.strides, read("window_strides", rank, 1));
  PLEAT_TRY_ASSIGN(lists.inputDilations, read(inputDilations, rank, 1));
  PLEAT_TRY_ASSIGN(lists.dilations, read(dilations, rank, 1));
  PLEAT_TRY_ASSIGN(lists.edges, read("padding", 2 * rank, 0));
  return lists;
}

absl::Status checkWindow(Expr x, ArrayRef<int64_t> axes, const Window &window) {
  Sizes sizes = x.sizes();
  for (auto [axis, sliding] : llvm::zip_equal(axes, window)) {
    PLEAT_TRY_ASSIGN(sizes[axis],
                     paddedExtent(x, axis, sliding.low, sliding.high,
                                  sliding.inputDilation - 1));
    sizes.push_back(sliding.size);
  }
  return checkSizeLimit(sizes);
}

Expr padFor(const Window &window, Expr x, Expr filler) {
  Sizes low, high, interior;
  for (const Sliding &sliding : window) {
    low.push_back(sliding.low);
    high.push_back(sliding.high);
    interior.push_back(sliding.inputDilation - 1);
  }
  return x.pad(filler, low, high, interior);
}

Size volumeOf(const Window &window) {
  Size volume = 1;
  for (const Sliding &sliding : window)
    volume = volume * sliding.size;
  return volume;
}

Size startCountOf(const Sliding &sliding, Size paddedExtent) {
  Size reach = (sliding.size - 1) * sliding.dilation;
  return (paddedExtent - reach).apply(OpKind::Max, 0);
}

Mapped chainWindows(Importer &importer, const Window &window, ValueRange padded,
                    ValueRange initials, Joining joining) {
  Sizes startCounts, windowCounts;
  for (auto [axis, sliding] : llvm::enumerate(window)) {
    Size starts =
        startCountOf(sliding, Expr(importer, padded.front()).size(axis));
    startCounts.push_back(starts);
    windowCounts.push_back((starts - 1) / sliding.stride + 1);
  }
  // Takes the element at `position` of every window.
  auto elementsAt = [&](Expr tensor, Size position) {
    for (int64_t axis = std::ssize(window) - 1; axis >= 0; --axis) {
      const Sliding &sliding = window[axis];
      Size rest = position / sliding.size;
      Size first = sliding.size.is(1)
                       ? 0
                       : (position - rest * sliding.size) * sliding.dilation;
      tensor = tensor.sliceAt(axis, first, first + startCounts[axis],
                              sliding.stride);
      position = rest;
    }
    return tensor;
  };
  ValueList totals = mapTuple(importer, initials, [&](Expr initial) {
    return initial.broadcastTo(windowCounts);
  });
  auto addElement = [&](Size position, ValueRange total) {
    ValueList elements = mapTuple(importer, padded, [&](Expr tensor) {
      return elementsAt(tensor, position);
    });
    return joining(total, elements);
  };
  return repeat(importer, volumeOf(window), totals, addElement);
}

} // namespace pleat::hlo
