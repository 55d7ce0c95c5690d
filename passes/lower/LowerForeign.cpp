// The ops of other dialects, which keep their own meaning.
#include "passes/lower/Divisions.h"
#include "passes/lower/FunctionLowering.h"
#include "passes/lower/Layout.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace pleat {
namespace {

/// Between the type of a scalar and its lowered type, in either direction.
Value convertScalar(ImplicitLocOpBuilder &builder, Value value, Type type) {
  Type from = value.getType();
  if (from == type)
    return value;
  if (from.isIndex() || type.isIndex())
    return builder.createOrFold<arith::IndexCastOp>(type, value);
  if (isa<FloatType>(from) || isa<FloatType>(type))
    return builder.createOrFold<arith::BitcastOp>(type, value);
  return UnrealizedConversionCastOp::create(builder, type, value).getResult(0);
}

/// Faults if the loops take `index`, such as a convolution's `i + j`, off an
/// axis. It tries every value of the loops that `index` depends on, as a `mod`
/// need not be largest at their ends.
void checkReach(Emitter &emit, AffineExpr index,
                ArrayRef<std::optional<Index>> trips, int64_t axis,
                const Index &extent) {
  Indices tried;
  for (auto [loop, trip] : llvm::enumerate(trips))
    tried.push_back(index.isFunctionOfDim(loop) ? *trip
                                                : select(*trip == 0, *trip, 1));
  emit.forEach(tried, [&](const Indices &counters) {
    Value position = affine::AffineApplyOp::create(
        emit, AffineMap::get(trips.size(), 0, index),
        ValueRange(llvm::map_to_vector(
            counters, [&](const Index &i) { return emit.indexValue(i); })));
    layout::checkPosition(emit, true, emit.indexOf(position), axis, extent);
  });
}

} // namespace

Value FunctionLowering::placeholder(Type type) {
  if (type.isSignlessIntOrIndexOrFloat())
    return emit.constant(emit.getZeroAttr(type));
  return ub::PoisonOp::create(emit, type);
}

void FunctionLowering::lowerExtentCheck(cf::AssertOp check) {
  emit.check(!Condition::from(*values[check.getArg()].uniform),
             FaultKind::ShapeMismatch, [&](Holes &) {
               // In a fault's message, a brace would open a hole.
               std::string message = check.getMsg().str();
               llvm::replace(message, '{', '(');
               return message;
             });
}

void FunctionLowering::lowerOpaque(Operation *op) {
  op->walk([&](Operation *inner) {
    auto call = dyn_cast<func::CallOp>(inner);
    bool isOurs =
        isa_and_present<PleatDialect>(inner->getDialect()) ||
        isa<func::ConstantOp>(inner) ||
        (call && !emit.globals.symbols.lookup<func::FuncOp>(call.getCallee())
                      .isExternal());
    if (llvm::any_of(inner->getOperandTypes(), llvm::IsaPred<TensorType>) ||
        llvm::any_of(inner->getResultTypes(), llvm::IsaPred<TensorType>) ||
        !inner->isRegistered() || isOurs)
      refuse(op, inner == op ? "Pleat has no lowering for it"
                             : "Pleat lowers nothing inside its regions");
  });
  if (hasFailed)
    return;

  llvm::SetVector<Value> used(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  IRMapping mapping;
  for (Value value : used)
    mapping.map(value, convertScalar(emit, scalarOf(value), value.getType()));
  DivisionGuard divisions(emit, op);
  auto clone = [&] {
    Operation *copy = emit.clone(*op, mapping);
    divisions.protect(mapping);
    return llvm::map_to_vector(copy->getResults(), [&](Value result) {
      return convertScalar(emit, result, loweredTypeOf(result.getType()));
    });
  };

  ValueList results;
  if (isPure(op) || emit.isRunning().rep == Condition(true).rep) {
    results = clone();
  } else {
    auto types = llvm::map_to_vector(op->getResultTypes(),
                                     [](Type t) { return loweredTypeOf(t); });
    auto guard =
        scf::IfOp::create(emit, types, emit.valueOf(emit.isRunning().rep),
                          /*addThenBlock=*/true, /*addElseBlock=*/true);
    OpBuilder::InsertionGuard position(emit);
    emit.setInsertionPointToEnd(guard.thenBlock());
    scf::YieldOp::create(emit, clone());
    emit.setInsertionPointToEnd(guard.elseBlock());
    scf::YieldOp::create(emit, llvm::map_to_vector(types, [&](Type type) {
                           return placeholder(type);
                         }));
    results = guard.getResults();
  }
  divisions.check();
  for (auto [result, lowered] : llvm::zip_equal(op->getResults(), results))
    bind(result, lowered, Buffer::Owner::Other);
}

/// The same op as a `linalg.generic` on memory. Its body is lowered like any
/// block, with the status in a stack slot.
void FunctionLowering::lowerLinalg(linalg::LinalgOp op) {
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  std::vector<View> views;
  // The verifier has made sure that each loop runs along some whole axis.
  SmallVector<std::optional<Index>> trips(op.getNumLoops());
  for (OpOperand &use : op->getOpOperands()) {
    if (!elementTypeOf(use.get().getType()))
      return refuse(op, "an operand has a type that the dialect lacks");
    const View &view = values[use.get()];
    // Upstream's loops assume that no stride is negative.
    bool isPlain =
        view.isDense ||
        (view.buffer && llvm::all_of(view.strides, [](const Index &stride) {
           return literalOf(stride) >= 0;
         }));
    views.push_back(op.isDpsInit(&use) ? writable(op, use.get())
                    : isPlain          ? view
                                       : emit.copyOf(view));
    for (auto [axis, index] :
         llvm::enumerate(maps[use.getOperandNumber()].getResults())) {
      auto loop = dyn_cast<AffineDimExpr>(index);
      if (!loop)
        continue;
      const Index &size = views.back().sizes[axis];
      std::optional<Index> &trip = trips[loop.getPosition()];
      layout::checkSizes(emit, {size}, {trip.value_or(size)});
      trip = size;
    }
  }

  emit.ifRunning([&] {
    for (auto [map, view] : llvm::zip_equal(maps, views))
      for (auto [axis, index] : llvm::enumerate(map.getResults()))
        if (!isa<AffineDimExpr>(index))
          checkReach(emit, index, trips, axis, view.sizes[axis]);
  });

  emit.ifRunning([&] {
    auto operands = llvm::map_to_vector(views, [&](const View &view) {
      return emit.strided(view, llvm::to_vector(llvm::seq(view.rank())));
    });
    Value slot = emit.stackSlot(MemRefType::get({}, emit.getI32Type()));
    auto saveStatus = [&] {
      memref::StoreOp::create(emit, emit.valueOf(emit.status.rep), slot);
    };
    auto loadStatus = [&] {
      receive({}, memref::LoadOp::create(emit, slot, ValueRange()).getResult());
    };
    saveStatus();
    auto generic = linalg::GenericOp::create(
        emit, ValueRange(operands).take_front(op.getNumDpsInputs()),
        ValueRange(operands).take_back(op.getNumDpsInits()), maps,
        op.getIteratorTypesArray(), [](OpBuilder &, Location, ValueRange) {});
    {
      OpBuilder::InsertionGuard guard(emit);
      emit.setInsertionPointToEnd(generic.getBody());
      loadStatus();
      for (auto [argument, lowered, view] :
           llvm::zip(op.getBlock()->getArguments(),
                     generic.getBody()->getArguments(), views))
        values.define(argument, View::of(emit.fromMemory(lowered, view.type)));
      lowerBlock(*op.getBlock(), [&](Operation *yield) {
        auto results =
            llvm::map_to_vector(yield->getOperands(), [&](Value value) {
              return emit.toMemory(*values[value].uniform);
            });
        saveStatus();
        linalg::YieldOp::create(emit, results);
      });
    }
    loadStatus();
  });
  for (auto [result, view] : llvm::zip_equal(
           op->getResults(), ArrayRef(views).take_back(op.getNumDpsInits())))
    values.define(result, view);
}

} // namespace pleat
