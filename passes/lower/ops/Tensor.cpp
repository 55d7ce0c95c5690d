// The `tensor` dialect. What it leaves undefined, such as an index out of
// range, is a fault here.
#include "eval/ranges/RangeChecker.h"
#include "passes/lower/emit/Elements.h"
#include "passes/lower/ops/Lowerings.h"
#include "semantics/shapes/ShapeRules.h"
#include "semantics/structured/Definitions.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace pleat {
namespace {

View reshape(LoweringContext &cx, const View &view, const Indices &requested) {
  return cx.memory.reshape(view,
                           reshapeShape(cx.status, view.sizes, requested));
}

/// Reshapes `view` to `sizes`, which drop or add only axes of extent 1.
View withSizes(LoweringContext &cx, const View &view, const Indices &sizes) {
  return view.rank() == std::ssize(sizes) ? view : reshape(cx, view, sizes);
}

/// The sizes of a window, without the axes that a rank-reducing slice drops.
Indices reducedSizes(const View &window, const llvm::SmallBitVector &dropped) {
  Indices sizes;
  for (auto [axis, size] : llvm::enumerate(window.sizes))
    if (!dropped.test(axis))
      sizes.push_back(size);
  return sizes;
}

/// The product of each group of `sizes`.
Indices collapsedSizes(const Indices &sizes,
                       ArrayRef<ReassociationIndices> groups) {
  Indices products;
  for (const ReassociationIndices &axes : groups) {
    Index product = 1;
    for (int64_t axis : axes)
      product = product * sizes[axis];
    products.push_back(product);
  }
  return products;
}

Indices indicesOf(LoweringContext &cx, ArrayRef<OpFoldResult> mixed) {
  Indices indices;
  for (OpFoldResult index : mixed)
    indices.push_back(isa<Value>(index)
                          ? Index::from(*cx.values[cast<Value>(index)].uniform)
                          : cx.emit.indexOf(index));
  return indices;
}

Indices sizesOf(LoweringContext &cx, Type type, ValueRange dynamicSizes) {
  return checkNotNegative(
      cx.status,
      indicesOf(cx, getMixedValues(cast<RankedTensorType>(type).getShape(),
                                   dynamicSizes, cx.emit)));
}

/// Runs checks on the ranges that the operands of one op have there.
class RangeTrial {
public:
  RangeTrial(LoweringContext &cx, Operation *op) : proofs(cx.proofs), op(op) {}

  Indices indicesOf(ArrayRef<OpFoldResult> mixed) {
    Indices indices;
    for (OpFoldResult index : mixed)
      indices.push_back(isa<Value>(index)
                            ? checker.indexOf(at(cast<Value>(index)).elements)
                            : Index(*getConstantIntValue(index)));
    return indices;
  }

  Indices sizesOf(Value tensor) {
    Indices sizes;
    ValueRanges ranges = at(tensor);
    for (const Interval &extent : *ranges.extents)
      sizes.push_back(checker.indexOf(extent));
    return sizes;
  }

  RangeChecker checker;

private:
  ValueRanges at(Value value) {
    return proofs.ranges.at(value, proofs.guards.scopeOf(op));
  }

  Proofs &proofs;
  Operation *op;
};

void checkIndex(ShapeChecker &checker, const Indices &sizes,
                const Indices &positions) {
  for (auto [axis, position] : llvm::enumerate(positions))
    checkPosition(checker, true, position, axis, sizes[axis]);
}

Indices checkedIndex(LoweringContext &cx, Operation *op, Value tensor,
                     const Indices &sizes, ValueRange index) {
  SmallVector<OpFoldResult> mixed(index.begin(), index.end());
  RangeTrial trial(cx, op);
  checkIndex(trial.checker, trial.sizesOf(tensor), trial.indicesOf(mixed));
  Indices positions = indicesOf(cx, mixed);
  if (trial.checker.mayFault)
    checkIndex(cx.status, sizes, positions);
  return positions;
}

/// Returns the counts, with 0 for one that is negative.
Indices checkWindow(ShapeChecker &checker, const Indices &sizes,
                    const Indices &firsts, const Indices &given,
                    const Indices &steps) {
  Indices counts = checkNotNegative(checker, given);
  for (int64_t axis = 0; axis < std::ssize(sizes); ++axis) {
    Index travel = (counts[axis] - 1) * steps[axis];
    Condition wraps = mulHigh(counts[axis] - 1, steps[axis]) != (travel >> 63);
    for (Index position :
         {firsts[axis], select(wraps, -1, firsts[axis] + travel)})
      checkPosition(checker, counts[axis] != 0, position, axis, sizes[axis]);
  }
  return counts;
}

/// `view` is that of `tensor`.
View checkedWindow(LoweringContext &cx, Value tensor, const View &view,
                   OffsetSizeAndStrideOpInterface op) {
  RangeTrial trial(cx, op);
  checkWindow(trial.checker, trial.sizesOf(tensor),
              trial.indicesOf(op.getMixedOffsets()),
              trial.indicesOf(op.getMixedSizes()),
              trial.indicesOf(op.getMixedStrides()));
  auto proved = cx.status.skipChecksIf(!trial.checker.mayFault);
  Indices firsts = indicesOf(cx, op.getMixedOffsets());
  Indices steps = indicesOf(cx, op.getMixedStrides());
  Indices counts = checkWindow(cx.status, view.sizes, firsts,
                               indicesOf(cx, op.getMixedSizes()), steps);
  IndexMap map;
  for (int64_t axis = 0; axis < view.rank(); ++axis)
    map.push_back({axis, firsts[axis], steps[axis]});
  return view.remap(counts, map);
}

View generate(LoweringContext &cx, Value result, const Indices &sizes,
              Block &body) {
  View view = cx.memory.allocate(*elementTypeOf(result.getType()), sizes);
  cx.status.ifRunning([&] {
    cx.status.forEach(sizes, [&](const Indices &index) {
      for (auto [argument, i] : llvm::zip_equal(body.getArguments(), index))
        cx.values.define(argument, View::of(i.rep));
      lowerBlock(cx, body, [&](Operation *yield) {
        store(cx.emit, *cx.values[yield->getOperand(0)].uniform, view, index);
      });
    });
  });
  return view;
}

View lowerPad(LoweringContext &cx, tensor::PadOp op) {
  View source = cx.values[op.getSource()];
  Indices low = checkNotNegative(cx.status, indicesOf(cx, op.getMixedLowPad()));
  Indices high =
      checkNotNegative(cx.status, indicesOf(cx, op.getMixedHighPad()));
  Indices sizes;
  for (auto [before, size, after] : llvm::zip_equal(low, source.sizes, high))
    sizes.push_back(select((before + size) < 0, -1, before + size + after));
  View view = generate(cx, op, checkNotNegative(cx.status, sizes),
                       op.getRegion().front());
  cx.memory.copy(source, view.window(low, source.sizes));
  return view;
}

/// Nothing if the op is not one of these.
std::optional<View> viewOf(LoweringContext &cx, Operation *op) {
  Type type = op->getResult(0).getType();
  Symbol zero = Symbol::of({*elementTypeOf(type), 0});
  auto first = [&] { return cx.values[op->getOperand(0)]; };

  return llvm::TypeSwitch<Operation *, std::optional<View>>(op)
      .Case([&](tensor::CastOp) { return first(); })
      .Case([&](tensor::RankOp) { return View::of(Index(first().rank()).rep); })
      .Case([&](tensor::DimOp dim) {
        Indices sizes = first().sizes;
        Index axis = indicesOf(cx, OpFoldResult(dim.getIndex())).front();
        if (cx.proofs.mayFaultOnShapes(op))
          checkIndex(cx.status, {std::ssize(sizes)}, {axis});
        Index extent = 0;
        for (auto [i, size] : llvm::enumerate(sizes))
          extent = select(axis == static_cast<int64_t>(i), size, extent);
        return View::of(extent.rep);
      })
      .Case([&](tensor::EmptyOp empty) {
        return View::of(zero, sizesOf(cx, type, empty.getDynamicSizes()));
      })
      .Case([&](ub::PoisonOp) {
        Shape shape = *shapeOf(type);
        llvm::replace(shape, kDynamic, int64_t{0});
        return View::of(zero, Indices(shape.begin(), shape.end()));
      })
      .Case([&](tensor::SplatOp splat) {
        return View::of(*first().uniform,
                        sizesOf(cx, type, splat.getDynamicSizes()));
      })
      .Case([&](tensor::FromElementsOp) {
        Symbols elements;
        for (Value element : op->getOperands())
          elements.push_back(*cx.values[element].uniform);
        return fromElements(cx, op->getResult(0), sizesOf(cx, type, {}),
                            elements);
      })
      .Case([&](tensor::GenerateOp source) {
        return generate(cx, source,
                        sizesOf(cx, type, source.getDynamicExtents()),
                        source.getBody().front());
      })
      .Case([&](tensor::ExtractOp extract) {
        View view = first();
        Indices index = checkedIndex(cx, op, extract.getTensor(), view.sizes,
                                     extract.getIndices());
        return View::of(cx.memory.loadIfRunning(view, index));
      })
      .Case([&](tensor::InsertOp insert) {
        View view = writable(cx, op, insert.getDest());
        Indices index = checkedIndex(cx, op, insert.getDest(), view.sizes,
                                     insert.getIndices());
        cx.status.ifRunning(
            [&] { store(cx.emit, *first().uniform, view, index); });
        return view;
      })
      .Case([&](tensor::ExtractSliceOp slice) {
        View view = checkedWindow(cx, slice.getSource(), first(), slice);
        return withSizes(cx, view, reducedSizes(view, slice.getDroppedDims()));
      })
      .Case([&](tensor::InsertSliceOp slice) {
        View view = writable(cx, op, slice.getDest());
        View part = checkedWindow(cx, slice.getDest(), view, slice);
        View source = first();
        Indices wanted = reducedSizes(part, slice.getDroppedDims());
        checkEqualShapes(cx.status, source.sizes, wanted);
        source.sizes = wanted;
        cx.memory.copy(withSizes(cx, source, part.sizes), part);
        return view;
      })
      .Case([&](tensor::CollapseShapeOp collapse) {
        View view = first();
        return reshape(
            cx, view,
            collapsedSizes(view.sizes, collapse.getReassociationIndices()));
      })
      .Case([&](tensor::ExpandShapeOp expand) {
        // Unlike `pleat.reshape`, these two take no -1.
        Indices sizes = checkNotNegative(
            cx.status, indicesOf(cx, expand.getMixedOutputShape()));
        View expanded = reshape(cx, first(), sizes);
        checkEqualShapes(
            cx.status, first().sizes,
            collapsedSizes(sizes, expand.getReassociationIndices()));
        return expanded;
      })
      .Case([&](tensor::ReshapeOp source) {
        Indices sizes =
            checkNotNegative(cx.status, readList(cx, source.getShape(),
                                                 std::ssize(*shapeOf(type))));
        return reshape(cx, first(), sizes);
      })
      .Case([&](tensor::PadOp pad) { return lowerPad(cx, pad); })
      .Default([](Operation *) { return std::nullopt; });
}

} // namespace

View writable(LoweringContext &cx, Operation *user, Value value) {
  View view = cx.values.isLastUser(user, value)
                  ? cx.values[value]
                  : cx.memory.copyOf(cx.values[value]);
  view.buffer->known.clear();
  return view;
}

bool lowerTensorOp(LoweringContext &cx, Operation *op) {
  if (op->getNumResults() != 1 || !elementTypeOf(op->getResult(0).getType()))
    return false;
  if (auto concat = dyn_cast<tensor::ConcatOp>(op)) {
    lowerStructured(cx, op, *structured::concat(concat.getDim()));
    return true;
  }
  std::optional<View> view = viewOf(cx, op);
  if (!view || cx.hasFailed)
    return view.has_value();
  Value result = op->getResult(0);
  view->sizes = *meetShapes(cx.status, view->sizes, *shapeOf(result.getType()));
  cx.values.define(result, *std::move(view));
  return true;
}

} // namespace pleat
