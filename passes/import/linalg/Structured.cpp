// `tensor`'s layout ops, and the `linalg` ops that reduce nothing.
#include "dialect/Constants.h"
#include "dialect/Faulting.h"
#include "dialect/SmallValues.h"
#include "passes/import/Expansions.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace pleat {
namespace {

absl::StatusOr<Axes> integersOf(const SourceOp &x,
                                ArrayRef<OpFoldResult> list) {
  Axes integers;
  for (OpFoldResult entry : list) {
    if (auto attribute = dyn_cast<Attribute>(entry))
      integers.push_back(cast<IntegerAttr>(attribute).getInt());
    else if (auto known =
                 splatOf(x.importer.values.lookupOrDefault(cast<Value>(entry))))
      integers.push_back(known->toIndex());
    else
      return unsupported("its bounds are not constant");
  }
  return integers;
}

struct Window {
  Axes offsets, sizes, strides;
};

absl::StatusOr<Window> windowOf(const SourceOp &x, Expr whole) {
  auto op = cast<OffsetSizeAndStrideOpInterface>(x.op);
  Window w;
  PLEAT_TRY_ASSIGN(Axes shape, whole.staticShape());
  PLEAT_TRY_ASSIGN(w.offsets, integersOf(x, op.getMixedOffsets()));
  PLEAT_TRY_ASSIGN(w.sizes, integersOf(x, op.getMixedSizes()));
  PLEAT_TRY_ASSIGN(w.strides, integersOf(x, op.getMixedStrides()));
  for (auto [extent, offset, size, stride] :
       llvm::zip(shape, w.offsets, w.sizes, w.strides))
    if (offset < 0 || size < 0 || stride < 1 || stride > INT32_MAX ||
        offset + (size - __int128_t{1}) * stride >= extent)
      return unsupported("its window is out of bounds, or runs backwards");
  return w;
}

Axes withoutAxes(ArrayRef<int64_t> sizes, const llvm::SmallBitVector &axes) {
  Axes kept;
  for (auto [axis, size] : llvm::enumerate(sizes))
    if (!axes[axis])
      kept.push_back(size);
  return kept;
}

Mapped extractSlice(const SourceOp &x) {
  PLEAT_TRY_ASSIGN(Window w, windowOf(x, x[0]));
  Expr result = x[0];
  for (auto [axis, offset, size, stride] :
       llvm::enumerate(w.offsets, w.sizes, w.strides))
    result = result.slice(axis, offset, offset + size * stride, stride);
  llvm::SmallBitVector dropped =
      cast<tensor::ExtractSliceOp>(x.op).getDroppedDims();
  return ValueList{result.reshape(withoutAxes(w.sizes, dropped))};
}

Mapped insertSlice(const SourceOp &x) {
  PLEAT_TRY_ASSIGN(Window w, windowOf(x, x[1]));
  if (llvm::any_of(w.strides, [](int64_t stride) { return stride != 1; }))
    return unsupported("it has a stride");
  llvm::SmallBitVector added =
      cast<tensor::InsertSliceOp>(x.op).getDroppedDims();
  if (x[0].shape() != withoutAxes(w.sizes, added))
    return unsupported("its source does not have the sizes of its window");
  auto starts = llvm::map_to_vector(w.offsets, [&](int64_t offset) {
    return Expr::index(x.importer, offset);
  });
  return ValueList{expand::overwrite(x[1], x[0].reshape(w.sizes), starts)};
}

/// The operands from `first` on, as indices into `shape`.
SmallVector<Expr> indicesOf(const SourceOp &x, size_t first,
                            ArrayRef<int64_t> shape) {
  SmallVector<Expr> indices;
  for (auto [axis, extent] : llvm::enumerate(shape)) {
    Expr index = indices.emplace_back(x[first + axis].cast(ElementType::I64));
    x.undefinedWhere((index < 0) | (index >= extent),
                     fmt::format("an index is out of range for axis {}, whose "
                                 "extent is {}",
                                 axis, extent));
  }
  return indices;
}

Mapped extract(const SourceOp &x) {
  PLEAT_TRY_ASSIGN(Axes shape, x[0].staticShape());
  std::optional<Expr> position;
  for (auto [index, extent] : llvm::zip(indicesOf(x, 1, shape), shape))
    position = position ? *position * extent + index : index;
  return ValueList{
      position ? x[0].reshape({*elementCount(shape)}).gather(0, *position)
               : x[0]};
}

Mapped insert(const SourceOp &x) {
  PLEAT_TRY_ASSIGN(Axes shape, x[1].staticShape());
  return ValueList{expand::overwrite(x[1], x[0].reshape(Axes(shape.size(), 1)),
                                     indicesOf(x, 2, shape))};
}

Mapped extent(const SourceOp &x) {
  PLEAT_TRY_ASSIGN(Axes shape, x[0].staticShape());
  PLEAT_TRY_ASSIGN(Axes axis, integersOf(x, {x.op->getOperand(1)}));
  if (axis[0] < 0 || axis[0] >= std::ssize(shape))
    return unsupported("its axis is out of range");
  return ValueList{x[1].like(shape[axis[0]])};
}

Mapped fromElements(const SourceOp &x) {
  PLEAT_TRY_ASSIGN(Axes shape, x.resultShape());
  ValueList pieces;
  for (size_t i = 0; i < x.size(); ++i)
    pieces.push_back(x[i].reshape({1}));
  return ValueList{
      Expr(x.importer, ConcatOp::create(x.importer, pieces, 0)).reshape(shape)};
}

Mapped reshape(const SourceOp &x) {
  PLEAT_TRY_ASSIGN(Axes shape, x.resultShape());
  return ValueList{x[0].reshape(shape)};
}

Mapped expandShape(const SourceOp &x) {
  PLEAT_TRY_ASSIGN(Axes shape, x.resultShape());
  auto op = cast<tensor::ExpandShapeOp>(x.op);
  PLEAT_TRY_ASSIGN(Axes given, integersOf(x, op.getMixedOutputShape()));
  if (given != shape)
    return unsupported("its output_shape is not the shape of its result");
  return reshape(x);
}

/// `tensor.reshape`, whose shape operand must agree with its result type.
Mapped reshapeTo(const SourceOp &x) {
  PLEAT_TRY_ASSIGN(Axes shape, x.resultShape());
  if (x.importer.purpose == Importer::Purpose::FoldInPlace) {
    for (auto [axis, extent] : llvm::enumerate(shape))
      x.undefinedWhere(
          ne(x[1].slice(0, axis, axis + 1).cast(ElementType::I64), extent),
          "its shape operand is not the shape of its result");
    return reshape(x);
  }
  if (ArrayRef<int64_t>(shape) !=
      asArray(toShape(SmallValues().entriesOf(x[1]))))
    return unsupported("its shape operand has to be checked at run time");
  return reshape(x);
}

Mapped splat(const SourceOp &x) {
  PLEAT_TRY(x.resultShape().status());
  return ValueList{x[0]};
}

Expr positions(Importer &importer, ArrayRef<int64_t> shape, int64_t axis) {
  auto type = RankedTensorType::get({shape[axis]}, importer.getIndexType());
  return Expr(importer, IotaOp::create(importer, type, 0))
      .place(axis, shape.size());
}

/// Whether `op` has an element for each trip of every loop that may have none.
bool spansEmptyLoops(Operation *op, ArrayRef<int64_t> trips) {
  Shape shape = shapeOf(op->getResult(0).getType()).value_or(Shape());
  for (int64_t count : llvm::reverse(trips)) {
    int64_t extent = 1;
    if (!shape.empty()) {
      extent = shape.back();
      shape.pop_back();
    }
    if ((count == 0 || count == kDynamic) && extent == 1)
      return false;
  }
  return true;
}

/// Applies the body of a nest of loops. An op in it then runs once for each
/// element of its own operands, so it might fault though the loops are empty.
Mapped applyInLoops(const SourceOp &x, ValueRange arguments,
                    ArrayRef<int64_t> trips) {
  size_t before = x.importer.built.size();
  PLEAT_TRY_ASSIGN(ValueList results,
                   x.importer.applyBody(x.op->getRegion(0), arguments));
  if (x.importer.purpose == Importer::Purpose::FoldInPlace)
    return results;
  for (Operation *op : ArrayRef(x.importer.built).drop_front(before))
    if (isValueOp(op) && !spansEmptyLoops(op, trips) && canFaultOnElements(op))
      return unsupported("its body may fault, and its loops may be empty");
  return results;
}

/// Applies the op's body to each index of its result.
Mapped generate(const SourceOp &x) {
  PLEAT_TRY_ASSIGN(Axes shape, x.resultShape());
  ValueList indices;
  for (int64_t axis : firstAxes(shape.size()))
    indices.push_back(positions(x.importer, shape, axis));
  return applyInLoops(x, indices, shape);
}

Mapped pad(const SourceOp &x) {
  auto op = cast<tensor::PadOp>(x.op);
  if (op.getNofold())
    return unsupported("it is marked nofold");
  PLEAT_TRY(x[0].staticShape().status());
  PLEAT_TRY_ASSIGN(Axes low, integersOf(x, op.getMixedLowPad()));
  PLEAT_TRY_ASSIGN(Axes high, integersOf(x, op.getMixedHighPad()));
  PLEAT_TRY_ASSIGN(ValueList fillers, generate(x));
  Expr filler(x.importer, fillers[0]);
  if (!filler.shape().empty())
    return unsupported("its padding depends on the position");
  Expr result = x[0];
  for (int64_t axis : firstAxes(low.size())) {
    PLEAT_TRY_ASSIGN(result,
                     expand::pad(result, filler, axis, low[axis], high[axis]));
  }
  return ValueList{result};
}

Mapped mapTensorOp(const SourceOp &x) {
  using namespace tensor;
  // Compiled code does better to write into the buffer.
  if (x.importer.purpose == Importer::Purpose::Run &&
      isa<InsertOp, InsertSliceOp>(x.op))
    return unknownOp();
  return llvm::TypeSwitch<Operation *, Mapped>(x.op)
      .Case([&](tensor::BitcastOp) {
        return ValueList{x[0].bitcast(x.resultElement())};
      })
      .Case([&](tensor::CastOp) { return ValueList{x[0]}; })
      .Case([&](tensor::ConcatOp op) {
        return ValueList{
            pleat::ConcatOp::create(x.importer, x.operands, op.getDim())};
      })
      .Case([&](CollapseShapeOp) { return reshape(x); })
      .Case([&](ExpandShapeOp) { return expandShape(x); })
      .Case([&](tensor::ReshapeOp) { return reshapeTo(x); })
      .Case([&](DimOp) { return extent(x); })
      .Case([&](ExtractOp) { return extract(x); })
      .Case([&](ExtractSliceOp) { return extractSlice(x); })
      .Case([&](FromElementsOp) { return fromElements(x); })
      .Case([&](GenerateOp) { return generate(x); })
      .Case([&](InsertOp) { return insert(x); })
      .Case([&](InsertSliceOp) { return insertSlice(x); })
      .Case([&](PadOp) { return pad(x); })
      .Case([&](SplatOp) { return splat(x); })
      .Default([](Operation *) { return unknownOp(); });
}

/// Gives an operand one axis for each loop.
absl::StatusOr<Expr> inLoopOrder(Expr x, AffineMap map) {
  Axes loops, kept;
  Axes shape = x.shape();
  for (auto [axis, index] : llvm::enumerate(map.getResults())) {
    auto loop = dyn_cast<AffineDimExpr>(index);
    auto fixed = dyn_cast<AffineConstantExpr>(index);
    if (loop && !llvm::is_contained(loops, loop.getPosition())) {
      loops.push_back(loop.getPosition());
      kept.push_back(shape[axis]);
    } else if (fixed && fixed.getValue() >= 0 &&
               fixed.getValue() < shape[axis]) {
      x = x.slice(axis, fixed.getValue(), fixed.getValue() + 1);
    } else {
      return unsupported(
          "an indexing map does more than permute and broadcast");
    }
  }
  return x.reshape(kept).place(loops, map.getNumDims());
}

/// All the axes that one loop runs along must have one extent.
void requireEqualLoopExtents(const SourceOp &x, linalg::LinalgOp op) {
  SmallVector<std::optional<SourceOp::OperandAxis>> firsts(op.getNumLoops());
  for (OpOperand &operand : op->getOpOperands()) {
    AffineMap map = op.getMatchingIndexingMap(&operand);
    for (int64_t axis : firstAxes(map.getNumResults())) {
      auto loop = dyn_cast<AffineDimExpr>(map.getResult(axis));
      if (!loop)
        continue;
      SourceOp::OperandAxis own{operand.getOperandNumber(), axis};
      std::optional<SourceOp::OperandAxis> &first = firsts[loop.getPosition()];
      first = first.value_or(own);
      x.requireEqualExtents(*first, own);
    }
  }
}

Mapped mapLoopNest(const SourceOp &x, linalg::LinalgOp op) {
  if (!op.hasPureTensorSemantics() ||
      op.getNumParallelLoops() != op.getNumLoops())
    return unsupported("it has a reduction, or works on buffers");
  requireEqualLoopExtents(x, op);
  ValueList arguments;
  for (OpOperand *operand : op.getOpOperandsMatchingBBargs()) {
    Value &argument = arguments.emplace_back();
    if (op.payloadUsesValueFromOperand(operand)) {
      PLEAT_TRY_ASSIGN(argument,
                       inLoopOrder(x[operand->getOperandNumber()],
                                   op.getMatchingIndexingMap(operand)));
    }
  }
  PLEAT_TRY_ASSIGN(ValueList results,
                   applyInLoops(x, arguments, op.getStaticLoopRanges()));
  for (auto [result, init] : llvm::zip(results, op.getDpsInitsMutable())) {
    AffineMap map = op.getMatchingIndexingMap(&init);
    if (!map.isPermutation())
      return unsupported("it does not write each element once");
    Expr value(x.importer, result);
    Axes axes(map.getNumResults());
    for (int64_t axis : firstAxes(axes.size()))
      axes[map.getDimPosition(axis)] = axis;
    result = value.place(ArrayRef(axes).take_back(value.shape().size()),
                         axes.size());
    if (!staticCountOf(init.get().getType()))
      result = BroadcastToOp::create(
          x.importer, result,
          ShapeOfOp::create(x.importer, x.operands[init.getOperandNumber()]));
  }
  return results;
}

class StructuredMapping final : public BuiltinMapping {
  Mapped build(Importer &importer, Operation *op,
               ValueRange operands) const override {
    PLEAT_TRY(checkTypes(op->getOperandTypes()));
    PLEAT_TRY(checkTypes(op->getResultTypes()));
    SourceOp x(importer, op, operands);
    if (auto nest = dyn_cast<linalg::LinalgOp>(op))
      return mapLoopNest(x, nest);
    if (auto index = dyn_cast<linalg::IndexOp>(op);
        index && importer.isInBody())
      return ValueList{positions(
          importer,
          cast<linalg::LinalgOp>(op->getParentOp()).getStaticLoopRanges(),
          index.getDim())};
    return mapTensorOp(x);
  }

  [[nodiscard]] bool reads(OpOperand &operand) const override {
    auto nest = dyn_cast<linalg::LinalgOp>(operand.getOwner());
    return !nest || !staticCountOf(operand.get().getType()) ||
           !nest.isDpsInit(&operand) ||
           nest.payloadUsesValueFromOperand(&operand);
  }
};

} // namespace

const Mapping &structuredMapping() {
  static const StructuredMapping mapping;
  return mapping;
}

} // namespace pleat
