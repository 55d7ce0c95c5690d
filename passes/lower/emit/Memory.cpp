#include "passes/lower/emit/Memory.h"

#include "passes/lower/emit/Elements.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace pleat {

namespace {

/// The position in its buffer of entry `i` of a list, if that is a literal.
std::optional<int64_t> positionInList(const View &list, const Index &i) {
  std::optional<int64_t> stride =
      list.rank() == 0 ? 0 : literalOf(list.strides[0]);
  if (!stride || !literalOf(list.offset) || !literalOf(i))
    return std::nullopt;
  return literalOf(list.offset + i * *stride);
}

std::optional<Symbol> knownEntry(const View &list, const Index &i) {
  if (list.uniform || !list.mayBeList())
    return list.uniform;
  std::optional<int64_t> position = positionInList(list, i);
  if (!position || !list.buffer->known.contains(*position))
    return std::nullopt;
  return list.buffer->known.at(*position);
}

/// Follows the entries of a shape through the copies that put it together. So
/// an extent that was taken from a tensor is still known to be that tensor's.
void noteCopy(const View &from, const View &to) {
  std::map<int64_t, Symbol> &known = to.buffer->known;
  std::optional<int64_t> length = to.rank() == 1 ? literalOf(to.sizes[0]) : 1;
  if (!to.mayBeList() || !length || *length > kMaxRank ||
      !positionInList(to, 0))
    return known.clear();
  for (int64_t i = 0; i < *length; ++i) {
    std::optional<Symbol> entry = knownEntry(from, i);
    if (entry && from.type == to.type)
      known[*positionInList(to, i)] = *entry;
    else
      known.erase(*positionInList(to, i));
  }
}

} // namespace

std::shared_ptr<Buffer> Memory::track(Value memref, Index count,
                                      Buffer::Owner owner) {
  auto type = MemRefType::get({kDynamic}, getElementTypeOrSelf(memref));
  Value flat = memref;
  if (memref.getType() != type)
    flat = memref::ReinterpretCastOp::create(
        emit, type, memref, emit.getIndexAttr(0),
        ArrayRef<OpFoldResult>{emit.indexValue(count)},
        ArrayRef<OpFoldResult>{emit.getIndexAttr(1)});
  return {new Buffer{memref, flat, owner, count}, [this](Buffer *buffer) {
            dead.push_back(*buffer);
            delete buffer;
          }};
}

void Memory::freeDeadBuffers() {
  for (const Buffer &buffer : std::exchange(dead, {})) {
    if (buffer.owner == Buffer::Owner::Heap)
      memref::DeallocOp::create(emit, buffer.memref);
    else if (buffer.owner == Buffer::Owner::Stack)
      spareSlots[buffer.memref.getType()].push_back(buffer.memref);
  }
}

View Memory::adopt(ElementType type, Value memref, Buffer::Owner owner) {
  Indices sizes;
  for (OpFoldResult size : memref::getMixedSizes(emit, emit.getLoc(), memref))
    sizes.push_back(emit.indexOf(size));
  return View::dense(type, sizes, track(memref, countOf(sizes).value, owner));
}

Count Memory::checkedCount(ElementType type, const Indices &sizes) {
  Count count = countOf(sizes);
  status.check(count.overflowed, FaultKind::OutOfMemory, [&](Holes &holes) {
    return wording::outOfMemory(holes.list(sizes), type);
  });
  return count;
}

void Memory::checkAllocated(const View &view, Index count) {
  Index address = addressOf(emit, view.buffer->memref);
  status.check((address == 0) & (count != 0), FaultKind::OutOfMemory,
               [&](Holes &holes) {
                 return wording::outOfMemory(holes.list(view.sizes), view.type);
               });
}

View Memory::allocate(ElementType type, const Indices &sizes,
                      bool mayUseStack) {
  auto [count, overflowed] = checkedCount(type, sizes);
  Type element = memoryType(emit.getContext(), type);
  if (literalOf(count) && isNever(overflowed) && mayUseStack) {
    auto slotType = MemRefType::get({*literalOf(count)}, element);
    SmallVector<Value> &spare = spareSlots[slotType];
    int64_t bytes = *literalOf(count) * byteWidth(type);
    if (spare.empty() && bytes <= emit.options.stackLimit - stackBytes) {
      stackBytes += bytes;
      spare.push_back(emit.stackSlot(slotType));
    }
    if (!spare.empty())
      return View::dense(
          type, sizes,
          track(spare.pop_back_val(), count, Buffer::Owner::Stack));
  }
  Value memref = memref::AllocOp::create(
      emit, MemRefType::get({kDynamic}, element),
      emit.indexValue(select(status.isRunning(), count, 0)));
  View view =
      View::dense(type, sizes, track(memref, count, Buffer::Owner::Heap));
  checkAllocated(view, count);
  return view;
}

View Memory::allocateResult(ElementType type, const Indices &sizes,
                            Value destination) {
  Index wanted = checkedCount(type, sizes).value;
  Index count = select(status.isRunning(), wanted, 0);
  Index capacity =
      emit.indexOf(memref::getMixedSize(emit, emit.getLoc(), destination, 0));
  auto choice = scf::IfOp::create(
      emit, emit.valueOf(((count != 0) & (count <= capacity)).rep),
      [&](OpBuilder &builder, Location location) {
        scf::YieldOp::create(builder, location, destination);
      },
      [&, size = emit.indexValue(count)](OpBuilder &builder,
                                         Location location) {
        scf::YieldOp::create(builder, location,
                             memref::AllocOp::create(
                                 builder, location,
                                 cast<MemRefType>(destination.getType()), size)
                                 .getResult());
      });
  View view = View::dense(
      type, sizes, track(choice.getResult(0), wanted, Buffer::Owner::Other));
  checkAllocated(view, count);
  return view;
}

View Memory::copyOf(const View &view, bool mayUseStack) {
  View result = allocate(view.type, view.sizes, mayUseStack);
  copy(view, result);
  return result;
}

View Memory::makeDense(const View &view) {
  return view.isDense ? view : copyOf(view);
}

View Memory::makeWhole(const View &view) {
  return view.isWhole() ? view : copyOf(view);
}

Symbol Memory::loadIfRunning(const View &view, const Indices &index) {
  if (auto known = knownEntry(view, index.empty() ? 0 : index.front()))
    return *known;
  return status
      .ifRunning(view.type, [&] { return Symbols{load(emit, view, index)}; })
      .front();
}

void Memory::copy(const View &from, const View &to) {
  noteCopy(from, to);
  if (copyOnTarget(from, to))
    return;
  auto toTarget = [&](const Symbols &element) {
    return Symbols{convertElement(emit, element.front(), to.type)};
  };
  status.ifRunning([&] {
    if (!to.isOneElement()) {
      mapElements(emit, from, to, /*cost=*/1, {}, toTarget);
      return;
    }
    Indices first(to.rank(), 0);
    store(emit, toTarget({load(emit, from, first)}).front(), to, first);
  });
}

View Memory::convert(const View &view, ElementType type) {
  if (view.type == type)
    return view;
  if (view.uniform)
    return View::of(convertElement(emit, *view.uniform, type), view.sizes);
  // What a broadcast repeats is converted once.
  View distinct = view;
  for (int64_t axis = 0; axis < view.rank(); ++axis)
    if (literalOf(view.strides[axis]) == 0)
      distinct.sizes[axis] = select(view.sizes[axis] == 0, 0, Index(1));
  View converted = allocate(type, distinct.sizes);
  copy(distinct, converted);
  for (int64_t axis = 0; axis < view.rank(); ++axis) {
    if (literalOf(view.strides[axis]) != 0 || literalOf(view.sizes[axis]) == 1)
      continue;
    converted.strides[axis] = 0;
    converted.isDense = false;
  }
  converted.sizes = view.sizes;
  return converted;
}

View Memory::reshape(const View &view, const Indices &sizes) {
  if (!view.buffer)
    return {view.type, sizes, view.uniform};
  if (!view.isDense)
    if (std::optional<View> same = view.withUnitAxes(sizes))
      return *same;
  View dense = makeDense(view);
  return View::dense(view.type, sizes, dense.buffer, dense.offset);
}

} // namespace pleat
