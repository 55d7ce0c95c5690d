// The `tensor` dialect. What it leaves undefined, such as an index out of
// range, is a fault here.
#include "passes/lower/FunctionLowering.h"
#include "passes/lower/Layout.h"

#include "mlir/Dialect/UB/IR/UBOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace pleat {
namespace {

/// Reshapes `view` to `sizes`, which drop or add only axes of extent 1.
View withSizes(Emitter &emit, const View &view, const Indices &sizes) {
  return view.rank() == std::ssize(sizes) ? view
                                          : layout::reshape(emit, view, sizes);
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

} // namespace

Indices FunctionLowering::indicesOf(ArrayRef<OpFoldResult> mixed) {
  Indices indices;
  for (OpFoldResult index : mixed)
    indices.push_back(isa<Value>(index)
                          ? Index::from(*values[cast<Value>(index)].uniform)
                          : emit.indexOf(index));
  return indices;
}

Indices FunctionLowering::sizesOf(Type type, ValueRange dynamicSizes) {
  return layout::checkNotNegative(
      emit, indicesOf(getMixedValues(cast<RankedTensorType>(type).getShape(),
                                     dynamicSizes, emit)));
}

Indices FunctionLowering::checkedIndex(const Indices &sizes, ValueRange index) {
  Indices positions =
      indicesOf(SmallVector<OpFoldResult>(index.begin(), index.end()));
  for (auto [axis, position] : llvm::enumerate(positions))
    layout::checkPosition(emit, true, position, axis, sizes[axis]);
  return positions;
}

View FunctionLowering::checkedWindow(View view,
                                     OffsetSizeAndStrideOpInterface op) {
  Indices firsts = indicesOf(op.getMixedOffsets());
  Indices counts =
      layout::checkNotNegative(emit, indicesOf(op.getMixedSizes()));
  Indices steps = indicesOf(op.getMixedStrides());
  for (int64_t axis = 0; axis < view.rank(); ++axis) {
    Index travel = (counts[axis] - 1) * steps[axis];
    Condition wraps = mulHigh(counts[axis] - 1, steps[axis]) != (travel >> 63);
    for (Index position :
         {firsts[axis], select(wraps, -1, firsts[axis] + travel)})
      layout::checkPosition(emit, counts[axis] != 0, position, axis,
                            view.sizes[axis]);
    view = layout::window(view, axis, firsts[axis], counts[axis], steps[axis]);
  }
  return view;
}

View FunctionLowering::writable(Operation *user, Value value) {
  return values.isLastUser(user, value) ? values[value]
                                        : emit.copyOf(values[value]);
}

View FunctionLowering::generate(Value result, const Indices &sizes,
                                Block &body) {
  View view = emit.allocate(*elementTypeOf(result.getType()), sizes);
  emit.ifRunning([&] {
    emit.forEach(sizes, [&](const Indices &index) {
      for (auto [argument, i] : llvm::zip_equal(body.getArguments(), index))
        values.define(argument, View::of(i.rep));
      lowerBlock(body, [&](Operation *yield) {
        emit.store(*values[yield->getOperand(0)].uniform, view, index);
      });
    });
  });
  return view;
}

View FunctionLowering::lowerPad(tensor::PadOp op) {
  View source = values[op.getSource()];
  Indices low = layout::checkNotNegative(emit, indicesOf(op.getMixedLowPad()));
  Indices high =
      layout::checkNotNegative(emit, indicesOf(op.getMixedHighPad()));
  Indices sizes;
  for (auto [before, size, after] : llvm::zip_equal(low, source.sizes, high))
    sizes.push_back(select((before + size) < 0, -1, before + size + after));
  View view = generate(op, layout::checkNotNegative(emit, sizes),
                       op.getRegion().front());
  View middle = view;
  for (int64_t axis = 0; axis < view.rank(); ++axis)
    middle = layout::window(middle, axis, low[axis], source.sizes[axis], 1);
  emit.copy(source, middle);
  return view;
}

std::optional<View> FunctionLowering::lowerTensorOp(Operation *op) {
  if (op->getNumResults() != 1 || !elementTypeOf(op->getResult(0).getType()))
    return std::nullopt;
  Type type = op->getResult(0).getType();
  Symbol zero = Symbol::of({*elementTypeOf(type), 0});
  auto first = [&] { return values[op->getOperand(0)]; };

  return llvm::TypeSwitch<Operation *, std::optional<View>>(op)
      .Case([&](tensor::CastOp) { return first(); })
      .Case([&](tensor::RankOp) { return View::of(Index(first().rank()).rep); })
      .Case([&](tensor::DimOp dim) {
        Indices sizes = first().sizes;
        Index axis = checkedIndex({std::ssize(sizes)}, dim.getIndex()).front();
        Index extent = 0;
        for (auto [i, size] : llvm::enumerate(sizes))
          extent = select(axis == static_cast<int64_t>(i), size, extent);
        return View::of(extent.rep);
      })
      .Case([&](tensor::EmptyOp empty) {
        return View::of(zero, sizesOf(type, empty.getDynamicSizes()));
      })
      .Case([&](ub::PoisonOp) {
        Shape shape = *shapeOf(type);
        llvm::replace(shape, kDynamic, int64_t{0});
        return View::of(zero, Indices(shape.begin(), shape.end()));
      })
      .Case([&](tensor::SplatOp splat) {
        return View::of(*first().uniform,
                        sizesOf(type, splat.getDynamicSizes()));
      })
      .Case([&](tensor::FromElementsOp) {
        Symbols elements;
        for (Value element : op->getOperands())
          elements.push_back(*values[element].uniform);
        return fromElements(op->getResult(0), sizesOf(type, {}), elements);
      })
      .Case([&](tensor::GenerateOp source) {
        return generate(source, sizesOf(type, source.getDynamicExtents()),
                        source.getBody().front());
      })
      .Case([&](tensor::ExtractOp extract) {
        View view = first();
        Indices index = checkedIndex(view.sizes, extract.getIndices());
        return View::of(emit.loadIfRunning(view, index));
      })
      .Case([&](tensor::InsertOp insert) {
        View view = writable(op, insert.getDest());
        Indices index = checkedIndex(view.sizes, insert.getIndices());
        emit.ifRunning([&] { emit.store(*first().uniform, view, index); });
        return view;
      })
      .Case([&](tensor::ExtractSliceOp slice) {
        View view = checkedWindow(first(), slice);
        return withSizes(emit, view,
                         reducedSizes(view, slice.getDroppedDims()));
      })
      .Case([&](tensor::InsertSliceOp slice) {
        View view = writable(op, slice.getDest());
        View part = checkedWindow(view, slice);
        View source = first();
        Indices wanted = reducedSizes(part, slice.getDroppedDims());
        layout::checkSizes(emit, source.sizes, wanted);
        source.sizes = wanted;
        emit.copy(withSizes(emit, source, part.sizes), part);
        return view;
      })
      .Case([&](tensor::CollapseShapeOp collapse) {
        View view = first();
        return layout::reshape(
            emit, view,
            collapsedSizes(view.sizes, collapse.getReassociationIndices()));
      })
      .Case([&](tensor::ExpandShapeOp expand) {
        // Unlike `pleat.reshape`, these two take no -1.
        Indices sizes = layout::checkNotNegative(
            emit, indicesOf(expand.getMixedOutputShape()));
        View expanded = layout::reshape(emit, first(), sizes);
        layout::checkSizes(
            emit, first().sizes,
            collapsedSizes(sizes, expand.getReassociationIndices()));
        return expanded;
      })
      .Case([&](tensor::ReshapeOp reshape) {
        Indices sizes = layout::checkNotNegative(
            emit, requestedSizes(op, reshape.getShape()));
        return layout::reshape(emit, first(), sizes);
      })
      .Case([&](tensor::ConcatOp concat) {
        return lowerConcat(op, concat.getDim());
      })
      .Case([&](tensor::PadOp pad) { return lowerPad(pad); })
      .Default([](Operation *) { return std::nullopt; });
}

} // namespace pleat
