// Views, the memory behind them, and loops over them.
#include "dialect/Types.h"
#include "passes/lower/Abi.h"
#include "passes/lower/Emitter.h"
#include "semantics/Trace.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace pleat {

Indices denseStridesOf(const Indices &sizes) {
  Indices strides(sizes.size(), 1);
  for (size_t axis = sizes.size(); axis > 1; --axis)
    strides[axis - 2] = strides[axis - 1] * sizes[axis - 1];
  return strides;
}

Condition isEmpty(const Indices &sizes) {
  Condition empty = false;
  for (const Index &size : sizes)
    empty = empty | (size == 0);
  return empty;
}

Count countOf(const Indices &sizes) {
  Count count{1, false};
  for (const Index &size : sizes) {
    if (literalOf(count.value) != 1)
      count.overflowed =
          count.overflowed | (mulHigh(bitsOf(count.value), bitsOf(size)) != 0);
    count.value = count.value * size;
  }
  count.overflowed = (count.overflowed | (bitsOf(count.value) > kMaxElements)) &
                     !isEmpty(sizes);
  return count;
}

View View::dense(ElementType type, const Indices &sizes,
                 std::shared_ptr<Buffer> buffer, Index offset) {
  return {type, sizes, {}, std::move(buffer), offset, denseStridesOf(sizes),
          true};
}

MemRefType memRefTypeOf(Type tensor) {
  return MemRefType::get(
      cast<RankedTensorType>(tensor).getShape(),
      memoryType(tensor.getContext(), *elementTypeOf(tensor)));
}

std::shared_ptr<Buffer> Emitter::track(Value memref, Index count,
                                       Buffer::Owner owner) {
  auto type = MemRefType::get({kDynamic}, getElementTypeOrSelf(memref));
  Value flat = memref;
  if (memref.getType() != type)
    flat = memref::ReinterpretCastOp::create(
        *this, type, memref, getIndexAttr(0),
        ArrayRef<OpFoldResult>{indexValue(count)},
        ArrayRef<OpFoldResult>{getIndexAttr(1)});
  return {new Buffer{memref, flat, owner}, [this](Buffer *buffer) {
            dead.push_back(*buffer);
            delete buffer;
          }};
}

void Emitter::freeDeadBuffers() {
  for (const Buffer &buffer : std::exchange(dead, {})) {
    if (buffer.owner == Buffer::Owner::Heap)
      memref::DeallocOp::create(*this, buffer.memref);
    else if (buffer.owner == Buffer::Owner::Stack)
      spareSlots[buffer.memref.getType()].push_back(buffer.memref);
  }
}

Value Emitter::stackSlot(MemRefType type) {
  auto top = OpBuilder::atBlockBegin(&function.front());
  return memref::AllocaOp::create(top, getLoc(), type);
}

View Emitter::adopt(ElementType type, Value memref, Buffer::Owner owner) {
  Indices sizes;
  for (OpFoldResult size : memref::getMixedSizes(*this, getLoc(), memref))
    sizes.push_back(indexOf(size));
  return View::dense(type, sizes, track(memref, countOf(sizes).value, owner));
}

Count Emitter::checkedCount(ElementType type, const Indices &sizes) {
  Count count = countOf(sizes);
  check(count.overflowed, FaultKind::OutOfMemory, [&](Holes &holes) {
    return wording::outOfMemory(holes.list(sizes), type);
  });
  return count;
}

Index Emitter::addressOf(Value memref) {
  return indexOf(memref::ExtractAlignedPointerAsIndexOp::create(*this, memref)
                     .getResult());
}

void Emitter::checkAllocated(const View &view, Index count) {
  Index address = addressOf(view.buffer->memref);
  check((address == 0) & (count != 0), FaultKind::OutOfMemory,
        [&](Holes &holes) {
          return wording::outOfMemory(holes.list(view.sizes), view.type);
        });
}

View Emitter::allocate(ElementType type, const Indices &sizes,
                       bool mayUseStack) {
  auto [count, overflowed] = checkedCount(type, sizes);
  Type element = memoryType(getContext(), type);
  if (literalOf(count) && TracedMachine::isNever(overflowed) && mayUseStack) {
    auto slotType = MemRefType::get({*literalOf(count)}, element);
    SmallVector<Value> &spare = spareSlots[slotType];
    int64_t bytes = *literalOf(count) * byteWidth(type);
    if (spare.empty() && bytes <= options.stackLimit - stackBytes) {
      stackBytes += bytes;
      spare.push_back(stackSlot(slotType));
    }
    if (!spare.empty())
      return View::dense(
          type, sizes,
          track(spare.pop_back_val(), count, Buffer::Owner::Stack));
  }
  Value memref =
      memref::AllocOp::create(*this, MemRefType::get({kDynamic}, element),
                              indexValue(select(isRunning(), count, 0)));
  View view =
      View::dense(type, sizes, track(memref, count, Buffer::Owner::Heap));
  checkAllocated(view, count);
  return view;
}

View Emitter::allocateResult(ElementType type, const Indices &sizes,
                             Value destination) {
  Index count = checkedCount(type, sizes).value;
  count = select(isRunning(), count, 0);
  Index capacity =
      indexOf(memref::getMixedSize(*this, getLoc(), destination, 0));
  auto choice = scf::IfOp::create(
      *this, valueOf(((count != 0) & (count <= capacity)).rep),
      [&](OpBuilder &builder, Location location) {
        scf::YieldOp::create(builder, location, destination);
      },
      [&, size = indexValue(count)](OpBuilder &builder, Location location) {
        scf::YieldOp::create(builder, location,
                             memref::AllocOp::create(
                                 builder, location,
                                 cast<MemRefType>(destination.getType()), size)
                                 .getResult());
      });
  View view = View::dense(
      type, sizes, track(choice.getResult(0), count, Buffer::Owner::Other));
  checkAllocated(view, count);
  return view;
}

Value Emitter::asMemRef(const View &view, MemRefType type) {
  if (view.buffer->memref.getType() == type && type.hasStaticShape())
    return view.buffer->memref;
  auto spell = [&](ArrayRef<int64_t> declared, const Indices &actual) {
    SmallVector<OpFoldResult> mixed;
    for (auto [known, value] : llvm::zip_equal(declared, actual))
      mixed.push_back(known == kDynamic ? OpFoldResult(indexValue(value))
                                        : getIndexAttr(known));
    return mixed;
  };
  return memref::ReinterpretCastOp::create(
      *this, type, view.buffer->flat, getIndexAttr(0),
      spell(type.getShape(), view.sizes),
      spell(type.getStridesAndOffset().first, view.strides));
}

View Emitter::copyOf(const View &view, bool mayUseStack) {
  View result = allocate(view.type, view.sizes, mayUseStack);
  copy(view, result);
  return result;
}

View Emitter::makeDense(const View &view) {
  return view.isDense ? view : copyOf(view);
}

View Emitter::makeWhole(const View &view) {
  return view.isWhole() ? view : copyOf(view);
}

void Emitter::copy(const View &from, const View &to) {
  ifRunning([&] {
    map(from, to, 1, {}, [&](const Symbols &values) {
      TracedMachine machine(*this, Pace::Careful);
      return Symbols{
          trace(machine, castOp(from.type, to.type, Overflow::Wrap), values)};
    });
  });
}

Symbol Emitter::fromMemory(Value value, ElementType type) {
  if (type != ElementType::Bool)
    return symbolOf(value, type);
  return (Num<Traced, uint8_t>::from(symbolOf(value, ElementType::U8)) != 0)
      .rep;
}

Value Emitter::toMemory(const Symbol &value) {
  return valueOf(value.type() == ElementType::Bool
                     ? convert<uint8_t>(Condition::from(value)).rep
                     : value);
}

Value Emitter::positionOf(const View &view, const Indices &index) {
  Index position = view.offset;
  for (auto [i, stride] : llvm::zip_equal(index, view.strides))
    position = position + i * stride;
  return indexValue(position);
}

Symbol Emitter::load(const View &view, const Indices &index) {
  if (view.uniform)
    return *view.uniform;
  return fromMemory(
      memref::LoadOp::create(*this, view.buffer->flat, positionOf(view, index)),
      view.type);
}

Symbol Emitter::loadIfRunning(const View &view, const Indices &index) {
  return ifRunning(view.type, [&] { return Symbols{load(view, index)}; })
      .front();
}

void Emitter::store(const Symbol &value, const View &view,
                    const Indices &index) {
  Value stored = toMemory(value);
  memref::StoreOp::create(*this, stored, view.buffer->flat,
                          positionOf(view, index));
}

Value Emitter::strided(const View &view, ArrayRef<int64_t> axes) {
  SmallVector<OpFoldResult> sizes;
  SmallVector<OpFoldResult> strides;
  Shape staticSizes;
  Shape staticStrides;
  for (int64_t axis : axes) {
    sizes.push_back(mixedIndex(view.sizes[axis]));
    strides.push_back(mixedIndex(view.strides[axis]));
    staticSizes.push_back(literalOf(view.sizes[axis]).value_or(kDynamic));
    staticStrides.push_back(literalOf(view.strides[axis]).value_or(kDynamic));
  }
  auto type = MemRefType::get(
      asArray(staticSizes), memoryType(getContext(), view.type),
      StridedLayoutAttr::get(getContext(),
                             literalOf(view.offset).value_or(kDynamic),
                             asArray(staticStrides)));
  return memref::ReinterpretCastOp::create(
      *this, type, view.buffer->flat, mixedIndex(view.offset), sizes, strides);
}

Condition Emitter::map(ArrayRef<View> inputs, ArrayRef<View> outputs, int cost,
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
    operands.push_back(strided(view, axes));
    maps.push_back(AffineMap::getMultiDimMapWithTargets(
        rank, llvm::to_vector_of<unsigned>(axes), getContext()));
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
    zero = valueOf(Symbol::of({*flagType, 0}));
    outs.push_back(stackSlot(MemRefType::get({}, zero.getType())));
    memref::StoreOp::create(*this, zero, outs.back());
    maps.push_back(AffineMap::get(rank, 0, getContext()));
  }
  auto generic = linalg::GenericOp::create(
      *this, ins, outs, maps,
      SmallVector<utils::IteratorType>(
          rank, flagType ? utils::IteratorType::reduction
                         : utils::IteratorType::parallel),
      [](OpBuilder &, Location, ValueRange) {});
  generic->setDiscardableAttr(kCostAttr, getI64IntegerAttr(cost));
  {
    InsertionGuard guard(*this);
    Block *block = generic.getBody();
    setInsertionPointToEnd(block);
    Symbols values;
    unsigned next = 0;
    for (const View &input : inputs)
      values.push_back(
          input.uniform ? *input.uniform
                        : fromMemory(block->getArgument(next++), input.type));
    Symbols results = body(values);
    SmallVector<Value> yielded;
    for (size_t i = 0; i < outputs.size(); ++i)
      yielded.push_back(toMemory(results[i]));
    // LLVM would turn a sign extension into selects that do not vectorize.
    if (flagType)
      yielded.push_back(arith::OrIOp::create(
          *this, block->getArguments().back(),
          arith::ExtUIOp::create(*this, zero.getType(),
                                 valueOf(results.back()))));
    linalg::YieldOp::create(*this, yielded);
  }
  if (!flagType)
    return false;
  Value flag = memref::LoadOp::create(*this, outs.back(), ValueRange());
  return Condition::from(symbolOf(
      arith::CmpIOp::create(*this, arith::CmpIPredicate::ne, flag, zero),
      ElementType::Bool));
}

} // namespace pleat
