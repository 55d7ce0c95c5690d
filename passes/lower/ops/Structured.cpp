// Constants, and the ops that have a definition in lib/semantics/structured.
#include "dialect/Constants.h"
#include "passes/lower/Lowerable.h"
#include "passes/lower/emit/Elements.h"
#include "passes/lower/kernels/Group.h"
#include "passes/lower/ops/Lowerings.h"
#include "semantics/Errors.h"
#include "semantics/formulas/Indexing.h"
#include "semantics/machines/Trace.h"
#include "semantics/shapes/ShapeRules.h"

using namespace mlir;

namespace pleat {
namespace {

/// Emits the steps of one op's meaning, on views. If nothing needs the op's
/// elements, the views have none.
class ViewMachine final : public TensorMachine {
public:
  ViewMachine(LoweringContext &cx, Operation *op)
      : cx(cx), result(op->getResult(0)), computes(cx.values.mustCompute(op)),
        checksIndices(cx.proofs.elementFaultsOf(op).contains(
            FaultKind::IndexOutOfRange)) {}

  /// `isWritable` says that nothing else can see its buffer change.
  TensorId add(View view, bool isWritable = false) {
    if (isWritable)
      writable.insert(views.size());
    views.push_back(std::move(view));
    return views.size() - 1;
  }

  TensorId remap(TensorId x, const Indices &shape,
                 const IndexMap &map) override {
    return add(views[x].remap(shape, map));
  }

  TensorId reshape(TensorId x, const Indices &shape) override {
    return add(cx.memory.reshape(views[x], shape));
  }

  TensorId convert(TensorId x, ElementType type) override {
    if (!computes)
      return add({type, views[x].sizes});
    return add(cx.memory.convert(views[x], type));
  }

  TensorId take(TensorId x, TensorId indices, int64_t axis,
                const Indices &shape) override {
    View taken = allocateIfNeeded(views[x].type, shape);
    if (computes &&
        !gatherOnTarget(x, indices, axis, /*hasVectors=*/false, taken))
      gather(views[x], views[indices], axis, taken);
    return add(taken);
  }

  TensorId takeSlices(TensorId x, TensorId indices, int64_t batchAxes,
                      const Indices &shape) override {
    View taken = allocateIfNeeded(views[x].type, shape);
    if (gatherOnTarget(x, indices, batchAxes, /*hasVectors=*/true, taken))
      return add(taken);
    if (computes && checksIndices)
      checkSliceIndices(cx, views[x], views[indices], batchAxes);
    if (taken.buffer)
      emitGatherSlices(cx, views[x], views[indices], batchAxes, taken);
    return add(taken);
  }

  TensorId putSlices(TensorId x, TensorId indices, TensorId updates,
                     const std::optional<TypedOp> &combine,
                     const Indices &shape) override {
    if (!computes)
      return add({views[x].type, shape});
    View target = views[x];
    if (!writable.contains(x)) {
      target = cx.values.allocateFor(result, shape);
      cx.memory.copy(views[x], target);
    }
    target.sizes = shape;
    target.buffer->known.clear();
    if (checksIndices)
      checkSliceIndices(cx, target, views[indices], /*batchAxes=*/0);
    emitScatter(cx, target, views[indices], views[updates], combine);
    return add(target);
  }

  TensorId mapRows(TensorId x, const RowOp &op, const Indices &shape) override {
    if (!computes)
      return add({op.resultType(), shape});
    const View &input = views[x];
    // A row along no axis is one element, which is its own outcome.
    if (op.axes.empty())
      return convert(x, op.resultType());
    cx.memory.checkedCount(input.type, input.sizes);
    Kernel kernel{.sizes = input.sizes, .inputs = {input}, .rowAxes = op.axes};
    kernel.results = {kernel.addRowOp(op, 0, cx.emit.getLoc())};
    std::optional<RowPlacement> placement;
    if (op.shrinksRows())
      placement = placeRowResult(op, input.rank(), std::ssize(shape));
    return emitAlone(kernel, op.accumulation, shape, placement);
  }

  TensorId multiply(TensorId a, TensorId b, const Accumulation &sum,
                    const Indices &matrices, const Indices &shape) override {
    if (!computes)
      return add({sum.type, shape});
    Kernel kernel{.sizes = matrices};
    kernel.results = {
        kernel.addProduct(cx, views[a], views[b], sum, cx.emit.getLoc())};
    return emitAlone(kernel, sum, shape, std::nullopt);
  }

  TensorId assemble(ElementType type, const Indices &shape,
                    std::optional<TensorId> base,
                    std::span<const Placement> pieces) override {
    if (!computes)
      return add({type, shape});
    bool isInPlace = base && writable.contains(*base);
    View whole = isInPlace ? views[*base] : allocateIfNeeded(type, shape);
    if (base && !isInPlace)
      cx.memory.copy(views[*base], whole);
    for (const Placement &placed : pieces) {
      const View &piece = views[placed.piece];
      IndexMap place;
      for (int64_t axis = 0; axis < piece.rank(); ++axis)
        place.push_back({axis, placed.start[axis], placed.stepAlong(axis)});
      cx.memory.copy(piece, whole.remap(piece.sizes, place));
    }
    whole.sizes = shape;
    return add(whole);
  }

  TensorId iota(const TypedOp &cast, const Indices &shape,
                int64_t axis) override {
    if (!computes)
      return add({cast.result, shape});
    Indices lineSizes(shape.size(), 1);
    lineSizes[axis] = select(isEmpty(shape), 0, shape[axis]);
    View line = cx.memory.allocate(cast.result, lineSizes);
    auto storePosition = [&](const Indices &index) {
      TracedMachine machine(cx.emit, RarePaths::Take);
      store(cx.emit, trace(machine, cast, {&index[axis].rep, 1}), line, index);
      for (const auto &fault : machine.faults)
        cx.status.check(fault.holds, fault.kind, [&](Holes &holes) {
          return describeFault(holes, fault.kind, cast, {index[axis].rep},
                               index);
        });
    };
    if (!cx.target.emitIota(cx, cast, line, axis))
      cx.status.ifRunning([&] { cx.status.forEach(lineSizes, storePosition); });
    line.sizes[axis] = shape[axis];
    return add(line.remap(shape, broadcastMap(cx.status, line.sizes, shape)));
  }

  TensorId list(const Indices &values) override {
    Symbols elements;
    for (const Index &value : values)
      elements.push_back(value.rep);
    return add(fromElements(cx, result, {std::ssize(values)}, elements));
  }

  std::vector<View> views;

private:
  View allocateIfNeeded(ElementType type, const Indices &shape) {
    return cx.values.needsElements(result)
               ? cx.values.allocateFor(result, shape)
               : View{type, shape};
  }

  bool gatherOnTarget(TensorId x, TensorId indices, int64_t axis,
                      bool hasVectors, const View &taken) {
    return taken.buffer &&
           cx.target.emitGather(cx, {views[x], views[indices], axis, hasVectors,
                                     checksIndices, taken});
  }

  /// Gives a kernel of one op its memory, runs it, and reports an overflow.
  TensorId emitAlone(Kernel &kernel, const Accumulation &how,
                     const Indices &shape,
                     const std::optional<RowPlacement> &placement) {
    auto overSizes = [&](const View &view) {
      return placement ? viewOverRows(view, *placement, kernel.sizes)
                       : View::dense(view.type, kernel.sizes, view.buffer);
    };
    View output = cx.values.allocateFor(result, shape);
    kernel.outputs = {overSizes(output)};
    if (!how.canFault()) {
      cx.target.emitKernel(cx, kernel);
      return add(output);
    }
    View overflows = cx.memory.allocate(ElementType::Bool, shape);
    kernel.overflows = overSizes(overflows);
    cx.target.emitKernel(cx, kernel);
    auto checkElement = [&](const Indices &index) {
      cx.status.check(Condition::from(load(cx.emit, overflows, index)),
                      FaultKind::Overflow, [&](Holes &holes) {
                        return how.describeOverflow() +
                               wording::atIndex(holes.each(index));
                      });
    };
    cx.status.ifRunning([&] { cx.status.forEach(shape, checkElement); });
    return add(output);
  }

  /// Checks the indices, and fills `taken` if it has memory.
  void gather(const View &source, const View &indices, int64_t axis,
              const View &taken) {
    const auto *split = taken.sizes.begin() + axis + indices.rank();
    Indices outerSizes(taken.sizes.begin(), split);
    Indices innerSizes(split, taken.sizes.end());
    const Index &extent = source.sizes[axis];
    auto copyRun = [&](const Indices &outer) {
      Symbol index =
          load(cx.emit, indices, {outer.begin() + axis, outer.end()});
      auto found = formula::gatherPosition(toIndex(cx.emit, index), extent);
      cx.status.check(checksIndices ? !found.inRange : Condition(false),
                      FaultKind::IndexOutOfRange, [&](Holes &holes) {
                        Indices place = outer;
                        place.resize(taken.rank(), 0);
                        return describeBadIndex(holes, index, axis, extent,
                                                place);
                      });
      auto copyElement = [&](const Indices &inner) {
        Indices from(outer.begin(), outer.begin() + axis);
        from.push_back(found.position);
        from.insert(from.end(), inner.begin(), inner.end());
        Indices to = outer;
        to.insert(to.end(), inner.begin(), inner.end());
        store(cx.emit, load(cx.emit, source, from), taken, to);
      };
      if (taken.buffer)
        cx.status.ifRunning(
            [&] { cx.status.forEach(innerSizes, copyElement); });
    };
    // With no element to fill, no index is used.
    cx.status.ifRunning([&] {
      cx.status.onlyIf(!isEmpty(innerSizes),
                       [&] { cx.status.forEach(outerSizes, copyRun); });
    });
  }

  LoweringContext &cx;
  Value result;
  bool computes;
  bool checksIndices;
  llvm::SmallDenseSet<TensorId> writable;
};

/// The operands as the shape rule sees them.
std::vector<Operand> readOperands(LoweringContext &cx, Operation *op,
                                  const StructuredOp &definition) {
  std::vector<Operand> operands;
  for (auto [i, value] : llvm::enumerate(op->getOperands())) {
    if (definition.roleOf(i) != Role::Bounds) {
      operands.push_back({cx.values[value].sizes});
      cx.equalExtents.noteSizes(value, cx.values[value].sizes);
      continue;
    }
    int64_t length = boundsLengthOf(op, definition, value);
    operands.push_back({Indices{length}, readList(cx, value, length)});
  }
  return operands;
}

std::optional<Indices> resultSizes(LoweringContext &cx, Operation *op,
                                   const StructuredOp &definition,
                                   Operands operands) {
  auto proved = cx.status.skipChecksIf(!cx.proofs.mayFaultOnShapes(op));
  absl::StatusOr<MaybeIndices> found =
      definition.resultShape(cx.status, operands);
  absl::StatusOr<Indices> sizes =
      found.ok()
          ? meetShapes(cx.status, **found, *shapeOf(op->getResult(0).getType()))
          : found.status();
  if (!sizes.ok()) {
    cx.refuse(op, messageOf(sizes.status()));
    return std::nullopt;
  }
  cx.equalExtents.noteSizes(op->getResult(0), *sizes);
  return *sizes;
}

} // namespace

std::optional<Indices> emitShapeRule(LoweringContext &cx, Operation *op,
                                     const StructuredOp &definition) {
  return resultSizes(cx, op, definition, readOperands(cx, op, definition));
}

void lowerConstant(LoweringContext &cx, Operation *op, TypedAttr attribute) {
  absl::StatusOr<Constant> constant = readConstant(attribute);
  if (!constant.ok())
    return cx.refuse(op, messageOf(constant.status()));
  Indices sizes(constant->shape.begin(), constant->shape.end());
  Value result = op->getResult(0);
  if (constant->splat || constant->count() <= 1 ||
      !cx.values.needsElements(result)) {
    Element value =
        constant->count() == 0 ? Element{constant->type} : constant->at(0);
    return cx.values.define(result, View::of(Symbol::of(value), sizes));
  }
  memref::GlobalOp global = cx.emit.globals.constant(
      attribute.getAsOpaquePointer(), constant->type, constant->data,
      constant->count(), dyn_cast<DenseResourceElementsAttr>(attribute));
  Value memory =
      memref::GetGlobalOp::create(cx.emit, global.getType(), global.getName());
  View flat = cx.memory.adopt(constant->type, memory, Buffer::Owner::Other);
  cx.values.define(result, View::dense(constant->type, sizes, flat.buffer));
}

Indices readList(LoweringContext &cx, Value list, int64_t length) {
  const View &view = cx.values[list];
  checkEqualShapes(cx.status, view.sizes, {length});
  Symbols known = cx.smallValues.elementsOf(list);
  Indices entries;
  for (int64_t i = 0; i < length; ++i) {
    bool isKnown = i < std::ssize(known) && known[i].isLiteral();
    entries.push_back(toIndex(
        cx.emit, isKnown ? known[i] : cx.memory.loadIfRunning(view, {i})));
  }
  return entries;
}

View fromElements(LoweringContext &cx, Value result, const Indices &sizes,
                  const Symbols &elements) {
  if (!elements.empty() && llvm::all_equal(elements))
    return View::of(elements.front(), sizes);
  View view = cx.values.allocateFor(result, sizes);
  view.buffer->isHostList = true;
  if (view.mayBeList())
    for (auto [i, element] : llvm::enumerate(elements))
      view.buffer->known[static_cast<int64_t>(i)] = element;
  View flat = View::dense(view.type, {std::ssize(elements)}, view.buffer);
  cx.status.ifRunning([&] {
    for (int64_t i = 0; i < std::ssize(elements); ++i)
      store(cx.emit, elements[i], flat, {i});
  });
  return view;
}

void lowerStructured(LoweringContext &cx, Operation *op,
                     const StructuredOp &definition) {
  std::vector<Operand> operands = readOperands(cx, op, definition);
  std::optional<Indices> sizes = resultSizes(cx, op, definition, operands);
  if (!sizes)
    return;
  ViewMachine machine(cx, op);
  for (auto [i, value] : llvm::enumerate(op->getOperands())) {
    if (definition.roleOf(i) == Role::Bounds)
      continue;
    const View &view = cx.values[value];
    // Ask first: the machine's own view would count as a user of the buffer.
    bool isWritable = cx.values.isLastUser(op, value);
    operands[i].tensor = cx.values.mustCompute(op)
                             ? machine.add(view, isWritable)
                             : machine.add({view.type, view.sizes});
  }

  Value result = op->getResult(0);
  TensorId tensor = definition.apply(
      {machine, cx.status, operands, *elementTypeOf(result.getType()), *sizes});
  cx.values.define(result, machine.views[tensor]);
}

} // namespace pleat
