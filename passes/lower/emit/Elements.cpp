#include "passes/lower/emit/Elements.h"

#include "dialect/Types.h"
#include "passes/lower/Abi.h"
#include "semantics/machines/Trace.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;

namespace pleat {
namespace {

Value positionOf(ArithTracer &emit, const View &view, const Indices &index) {
  Index position = view.offset;
  for (auto [i, stride] : llvm::zip_equal(index, view.strides))
    position = position + i * stride;
  return emit.indexValue(position);
}

} // namespace

MemRefType memRefTypeOf(Type tensor) {
  return MemRefType::get(
      cast<RankedTensorType>(tensor).getShape(),
      memoryType(tensor.getContext(), *elementTypeOf(tensor)));
}

Index addressOf(ArithTracer &emit, Value memref) {
  return emit.indexOf(
      memref::ExtractAlignedPointerAsIndexOp::create(emit, memref).getResult());
}

Value asMemRef(ArithTracer &emit, const View &view, MemRefType type) {
  if (view.buffer->memref.getType() == type && type.hasStaticShape())
    return view.buffer->memref;
  auto spell = [&](ArrayRef<int64_t> declared, const Indices &actual) {
    SmallVector<OpFoldResult> mixed;
    for (auto [known, value] : llvm::zip_equal(declared, actual))
      mixed.push_back(known == kDynamic ? OpFoldResult(emit.indexValue(value))
                                        : emit.getIndexAttr(known));
    return mixed;
  };
  return memref::ReinterpretCastOp::create(
      emit, type, view.buffer->flat, emit.getIndexAttr(0),
      spell(type.getShape(), view.sizes),
      spell(type.getStridesAndOffset().first, view.strides));
}

Symbol fromMemory(ArithTracer &emit, Value value, ElementType type) {
  if (type != ElementType::Bool)
    return emit.symbolOf(value, type);
  return (Num<Traced, uint8_t>::from(emit.symbolOf(value, ElementType::U8)) !=
          0)
      .rep;
}

Value toMemory(ArithTracer &emit, const Symbol &value) {
  return emit.valueOf(value.type() == ElementType::Bool
                          ? convert<uint8_t>(Condition::from(value)).rep
                          : value);
}

Symbol load(ArithTracer &emit, const View &view, const Indices &index) {
  if (view.uniform)
    return *view.uniform;
  return fromMemory(emit,
                    memref::LoadOp::create(emit, view.buffer->flat,
                                           positionOf(emit, view, index)),
                    view.type);
}

void store(ArithTracer &emit, const Symbol &value, const View &view,
           const Indices &index) {
  Value stored = toMemory(emit, value);
  memref::StoreOp::create(emit, stored, view.buffer->flat,
                          positionOf(emit, view, index));
}

void prefetch(ArithTracer &emit, const View &view, const Indices &index) {
  constexpr unsigned kSecondLevelCache = 2;
  memref::PrefetchOp::create(emit, view.buffer->flat,
                             positionOf(emit, view, index), /*isWrite=*/false,
                             kSecondLevelCache, /*isDataCache=*/true);
}

Symbol compute(Tracer &emit, const TypedOp &op, const Symbols &operands) {
  TracedMachine machine(emit, RarePaths::Take);
  return trace(machine, op, operands);
}

Symbol convertElement(Tracer &emit, const Symbol &element, ElementType to) {
  if (element.type() == to)
    return element;
  return compute(emit, castOp(element.type(), to, Overflow::Wrap), {element});
}

Value stridedMemRef(ArithTracer &emit, const View &view,
                    ArrayRef<int64_t> axes) {
  SmallVector<OpFoldResult> sizes;
  SmallVector<OpFoldResult> strides;
  Shape staticSizes;
  Shape staticStrides;
  for (int64_t axis : axes) {
    sizes.push_back(emit.mixedIndex(view.sizes[axis]));
    strides.push_back(emit.mixedIndex(view.strides[axis]));
    staticSizes.push_back(literalOf(view.sizes[axis]).value_or(kDynamic));
    staticStrides.push_back(literalOf(view.strides[axis]).value_or(kDynamic));
  }
  auto type = MemRefType::get(
      asArray(staticSizes), memoryType(emit.getContext(), view.type),
      StridedLayoutAttr::get(emit.getContext(),
                             literalOf(view.offset).value_or(kDynamic),
                             asArray(staticStrides)));
  return memref::ReinterpretCastOp::create(emit, type, view.buffer->flat,
                                           emit.mixedIndex(view.offset), sizes,
                                           strides);
}

Condition mapElements(ArithTracer &emit, ArrayRef<View> inputs,
                      ArrayRef<View> outputs, int cost,
                      std::optional<ElementType> flagType,
                      function_ref<Symbols(const Symbols &)> body) {
  if (isEmpty(outputs.front().sizes).rep == Condition(true).rep)
    return false;
  int64_t rank = outputs.front().rank();
  SmallVector<AffineMap> maps;
  auto add = [&](SmallVector<Value> &operands, const View &view, bool isInput) {
    SmallVector<int64_t> axes;
    for (int64_t axis = 0; axis < rank; ++axis)
      if (!isInput || literalOf(view.strides[axis]) != 0)
        axes.push_back(axis);
    operands.push_back(stridedMemRef(emit, view, axes));
    maps.push_back(AffineMap::getMultiDimMapWithTargets(
        rank, llvm::to_vector_of<unsigned>(axes), emit.getContext()));
  };
  SmallVector<Value> ins;
  SmallVector<Value> outs;
  for (const View &input : inputs)
    if (!input.uniform)
      add(ins, input, /*isInput=*/true);
  for (const View &output : outputs)
    add(outs, output, /*isInput=*/false);

  Value zero;
  if (flagType) {
    zero = emit.valueOf(Symbol::of({*flagType, 0}));
    outs.push_back(emit.stackSlot(MemRefType::get({}, zero.getType())));
    memref::StoreOp::create(emit, zero, outs.back());
    maps.push_back(AffineMap::get(rank, 0, emit.getContext()));
  }
  auto generic = linalg::GenericOp::create(
      emit, ins, outs, maps,
      SmallVector<utils::IteratorType>(
          rank, flagType ? utils::IteratorType::reduction
                         : utils::IteratorType::parallel),
      [](OpBuilder &, Location, ValueRange) {});
  generic->setDiscardableAttr(kCostAttr, emit.getI64IntegerAttr(cost));
  {
    OpBuilder::InsertionGuard guard(emit);
    Block *block = generic.getBody();
    emit.setInsertionPointToEnd(block);
    Symbols values;
    unsigned next = 0;
    for (const View &input : inputs)
      values.push_back(
          input.uniform
              ? *input.uniform
              : fromMemory(emit, block->getArgument(next++), input.type));
    Symbols results = body(values);
    SmallVector<Value> yielded;
    for (size_t i = 0; i < outputs.size(); ++i)
      yielded.push_back(toMemory(emit, results[i]));
    // LLVM would turn a sign extension into selects that do not vectorize.
    if (flagType)
      yielded.push_back(arith::OrIOp::create(
          emit, block->getArguments().back(),
          arith::ExtUIOp::create(emit, zero.getType(),
                                 emit.valueOf(results.back()))));
    linalg::YieldOp::create(emit, yielded);
  }
  if (!flagType)
    return false;
  Value flag = memref::LoadOp::create(emit, outs.back(), ValueRange());
  return Condition::from(emit.symbolOf(
      arith::CmpIOp::create(emit, arith::CmpIPredicate::ne, flag, zero),
      ElementType::Bool));
}

Index toIndex(Tracer &emit, const Symbol &integer) {
  return Index::from(compute(
      emit, castOp(integer.type(), ElementType::I64, Overflow::Saturate),
      {integer}));
}

} // namespace pleat
