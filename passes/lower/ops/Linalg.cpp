// The `linalg` ops on tensors that have no mapping.
#include "passes/lower/emit/Elements.h"
#include "passes/lower/ops/Lowerings.h"
#include "semantics/shapes/ShapeRules.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

using namespace mlir;

namespace pleat {
namespace {

/// Faults if the loops take `index`, such as a convolution's `i + j`, off an
/// axis. It tries every value of the loops that `index` depends on, as a `mod`
/// need not be largest at their ends.
void checkReach(LoweringContext &cx, AffineExpr index,
                ArrayRef<std::optional<Index>> trips, int64_t axis,
                const Index &extent) {
  Indices tried;
  for (auto [loop, trip] : llvm::enumerate(trips))
    tried.push_back(index.isFunctionOfDim(loop) ? *trip
                                                : select(*trip == 0, *trip, 1));
  cx.status.forEach(tried, [&](const Indices &counters) {
    Value position = affine::AffineApplyOp::create(
        cx.emit, AffineMap::get(trips.size(), 0, index),
        ValueRange(llvm::map_to_vector(
            counters, [&](const Index &i) { return cx.emit.indexValue(i); })));
    checkPosition(cx.status, true, cx.emit.indexOf(position), axis, extent);
  });
}

} // namespace

/// The same op as a `linalg.generic` on memory. Its body is lowered like any
/// block, with the status in a stack slot.
void lowerLinalg(LoweringContext &cx, linalg::LinalgOp op) {
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  std::vector<View> views;
  // The verifier has made sure that each loop runs along some whole axis.
  SmallVector<std::optional<Index>> trips(op.getNumLoops());
  for (OpOperand &use : op->getOpOperands()) {
    if (!elementTypeOf(use.get().getType()))
      return cx.refuse(op, "an operand has a type that the dialect lacks");
    const View &view = cx.values[use.get()];
    // Upstream's loops assume that no stride is negative.
    bool isPlain =
        view.isDense ||
        (view.buffer && llvm::all_of(view.strides, [](const Index &stride) {
           return literalOf(stride) >= 0;
         }));
    views.push_back(op.isDpsInit(&use) ? writable(cx, op, use.get())
                    : isPlain          ? view
                                       : cx.memory.copyOf(view));
    for (auto [axis, index] :
         llvm::enumerate(maps[use.getOperandNumber()].getResults())) {
      auto loop = dyn_cast<AffineDimExpr>(index);
      if (!loop)
        continue;
      const Index &size = views.back().sizes[axis];
      std::optional<Index> &trip = trips[loop.getPosition()];
      checkEqualShapes(cx.status, {size}, {trip.value_or(size)});
      trip = size;
    }
  }

  cx.status.ifRunning([&] {
    for (auto [map, view] : llvm::zip_equal(maps, views))
      for (auto [axis, index] : llvm::enumerate(map.getResults()))
        if (!isa<AffineDimExpr>(index))
          checkReach(cx, index, trips, axis, view.sizes[axis]);
  });

  cx.status.ifRunning([&] {
    auto operands = llvm::map_to_vector(views, [&](const View &view) {
      return stridedMemRef(cx.emit, view,
                           llvm::to_vector(llvm::seq(view.rank())));
    });
    Value slot = cx.emit.stackSlot(MemRefType::get({}, cx.emit.getI32Type()));
    auto saveStatus = [&] {
      memref::StoreOp::create(cx.emit, cx.emit.valueOf(cx.status.code.rep),
                              slot);
    };
    auto loadStatus = [&] {
      receive(cx, {},
              memref::LoadOp::create(cx.emit, slot, ValueRange()).getResult());
    };
    saveStatus();
    auto generic = linalg::GenericOp::create(
        cx.emit, ValueRange(operands).take_front(op.getNumDpsInputs()),
        ValueRange(operands).take_back(op.getNumDpsInits()), maps,
        op.getIteratorTypesArray(), [](OpBuilder &, Location, ValueRange) {});
    {
      OpBuilder::InsertionGuard guard(cx.emit);
      cx.emit.setInsertionPointToEnd(generic.getBody());
      loadStatus();
      for (auto [argument, lowered, view] :
           llvm::zip(op.getBlock()->getArguments(),
                     generic.getBody()->getArguments(), views))
        cx.values.define(argument,
                         View::of(fromMemory(cx.emit, lowered, view.type)));
      lowerBlock(cx, *op.getBlock(), [&](Operation *yield) {
        auto results =
            llvm::map_to_vector(yield->getOperands(), [&](Value value) {
              return toMemory(cx.emit, *cx.values[value].uniform);
            });
        saveStatus();
        linalg::YieldOp::create(cx.emit, results);
      });
    }
    loadStatus();
  });
  for (auto [result, view] : llvm::zip_equal(
           op->getResults(), ArrayRef(views).take_back(op.getNumDpsInits())))
    cx.values.define(result, view);
}

} // namespace pleat
