// Constants, and Pleat's layout ops.
#include "dialect/Constants.h"
#include "passes/lower/FunctionLowering.h"
#include "passes/lower/Layout.h"
#include "semantics/Errors.h"

using namespace mlir;

namespace pleat {

void FunctionLowering::lowerConstant(Operation *op, TypedAttr attribute) {
  absl::StatusOr<Constant> constant = readConstant(attribute);
  if (!constant.ok())
    return refuse(op, messageOf(constant.status()));
  Indices sizes(constant->shape.begin(), constant->shape.end());
  Value result = op->getResult(0);
  if (constant->splat || constant->count() <= 1 ||
      !values.needsElements(result)) {
    Element value =
        constant->count() == 0 ? Element{constant->type} : constant->at(0);
    return values.define(result, View::of(Symbol::of(value), sizes));
  }
  memref::GlobalOp global = emit.globals.constant(
      attribute.getAsOpaquePointer(), constant->type, constant->data,
      constant->count(), dyn_cast<DenseResourceElementsAttr>(attribute));
  Value memory =
      memref::GetGlobalOp::create(emit, global.getType(), global.getName());
  values.define(
      result,
      View::dense(
          constant->type, sizes,
          emit.adopt(constant->type, memory, Buffer::Owner::Other).buffer));
}

void FunctionLowering::defineResult(Operation *op, View view) {
  if (hasFailed)
    return;
  Value result = op->getResult(0);
  view.sizes = layout::declare(emit, view.sizes, *shapeOf(result.getType()));
  values.define(result, std::move(view));
}

Indices FunctionLowering::readList(Value list, int64_t length) {
  const View &view = values[list];
  layout::declare(emit, view.sizes, {&length, 1});
  Lanes known = smallValues.lanes(list);
  known.resize(length);
  Indices entries;
  for (int64_t i = 0; i < length; ++i) {
    Symbol entry =
        known[i] ? Symbol::of(*known[i]) : emit.loadIfRunning(view, {i});
    entries.push_back(layout::toIndex(emit, entry));
  }
  return entries;
}

Indices FunctionLowering::requestedSizes(Operation *op, Value shape) {
  Type type = op->getResult(0).getType();
  return shape ? readList(shape, std::ssize(*shapeOf(type)))
               : sizesOf(type, {});
}

View FunctionLowering::fromElements(Value result, const Indices &sizes,
                                    const Symbols &elements) {
  if (!elements.empty() && llvm::all_equal(elements))
    return View::of(elements.front(), sizes);
  View view = values.allocateFor(result, sizes);
  View flat = View::dense(view.type, {std::ssize(elements)}, view.buffer);
  emit.ifRunning([&] {
    for (int64_t i = 0; i < std::ssize(elements); ++i)
      emit.store(elements[i], flat, {i});
  });
  return view;
}

View FunctionLowering::lowerSlice(SliceOp op) {
  View view = values[op.getX()];
  Knowledge types;
  SmallVector<SliceAxis> axes = *sliceAxesOf(op, view.rank(), types);
  SmallVector<Indices> lists;
  for (Value bound : op.getBounds())
    lists.push_back(readList(bound, std::ssize(axes)));
  for (auto [i, slice] : llvm::enumerate(axes)) {
    auto bound = [&, i = i](size_t list, std::optional<int64_t> known) {
      return known ? Index(*known) : lists[list][i];
    };
    view = layout::slice(emit, view, slice.axis, bound(0, slice.start),
                         bound(1, slice.stop), bound(2, slice.step));
  }
  return view;
}

View FunctionLowering::lowerConcat(Operation *op, int64_t axis) {
  Value result = op->getResult(0);
  std::vector<View> pieces;
  for (Value piece : op->getOperands())
    pieces.push_back(values[piece]);
  Indices sizes = layout::declare(emit, layout::concatSizes(emit, pieces, axis),
                                  *shapeOf(result.getType()));
  if (!values.needsElements(result))
    return {*elementTypeOf(result.getType()), sizes};
  View view = values.allocateFor(result, sizes);
  layout::concat(emit, pieces, axis, view);
  return view;
}

View FunctionLowering::lowerLayoutOp(Operation *op) {
  Value result = op->getResult(0);
  ElementType type = *elementTypeOf(result.getType());
  Shape declared = *shapeOf(result.getType());
  if (isa<ConcatOp>(op))
    return lowerConcat(op, axisOf(op, declared.size()));
  if (auto slice = dyn_cast<SliceOp>(op))
    return lowerSlice(slice);
  if (auto iota = dyn_cast<IotaOp>(op)) {
    Indices sizes = layout::declare(
        emit,
        layout::checkNotNegative(emit, requestedSizes(op, iota.getShape())),
        declared);
    if (!values.mustCompute(op))
      return {type, sizes};
    return layout::iota(emit, castOp(ElementType::I64, type, overflowOf(op)),
                        sizes, axisOf(op, declared.size()));
  }

  View x = values[op->getOperand(0)];
  if (!values.mustCompute(op))
    x = {x.type, x.sizes};
  if (auto broadcast = dyn_cast<BroadcastToOp>(op))
    return layout::broadcastTo(emit, x,
                               requestedSizes(op, broadcast.getShape()));
  if (auto reshape = dyn_cast<ReshapeOp>(op))
    return layout::reshape(emit, x, requestedSizes(op, reshape.getShape()));
  if (auto transpose = dyn_cast<TransposeOp>(op))
    return layout::transpose(x, transpose.getPermutation());
  if (auto gather = dyn_cast<GatherOp>(op)) {
    View indices = values[gather.getIndices()];
    int64_t axis = axisOf(op, x.rank());
    View view{type, layout::declare(emit, layout::gatherSizes(x, indices, axis),
                                    declared)};
    if (values.needsElements(result))
      view = values.allocateFor(result, view.sizes);
    if (values.mustCompute(op))
      layout::gather(emit, x, indices, axis, view);
    return view;
  }

  // Only `shape_of` is left.
  Symbols sizes;
  for (const Index &size : x.sizes)
    sizes.push_back(size.rep);
  return fromElements(result, {x.rank()}, sizes);
}

} // namespace pleat
