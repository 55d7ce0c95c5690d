// Functions, blocks, calls, branches and loops.
#include "dialect/Constants.h"
#include "dialect/Faulting.h"
#include "passes/lower/Abi.h"
#include "passes/lower/CallDepth.h"
#include "passes/lower/Divisions.h"
#include "passes/lower/FunctionLowering.h"
#include "passes/support/ExtentChecks.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace pleat {
namespace {

SmallVector<Type> carriedTypesOf(MLIRContext *context, TypeRange types) {
  auto lowered =
      llvm::map_to_vector(types, [](Type t) { return loweredTypeOf(t); });
  lowered.push_back(IntegerType::get(context, 32));
  return lowered;
}

bool isStaticTensor(Type type) {
  return isa<TensorType>(type) && staticCountOf(type);
}

MemRefType flatTypeOf(Type tensor) {
  return MemRefType::get({kDynamic}, memRefTypeOf(tensor).getElementType());
}

/// A step past the end stops there, so that the counter cannot wrap around.
Value advance(ImplicitLocOpBuilder &builder, Value counter, Value step,
              Value end) {
  Value next = arith::AddIOp::create(builder, counter, step);
  if (matchPattern(step, m_One()))
    return next;
  Value fits =
      arith::CmpIOp::create(builder, arith::CmpIPredicate::ult, step,
                            arith::SubIOp::create(builder, end, counter));
  return arith::SelectOp::create(builder, fits, next, end);
}

} // namespace

Type loweredTypeOf(Type type) {
  if (isa<TensorType>(type))
    return memRefTypeOf(type);
  std::optional<ElementType> element = elementTypeOf(type);
  return element ? registerType(type.getContext(), *element) : type;
}

FunctionType loweredTypeOf(func::FuncOp function) {
  Builder builder(function);
  auto inputs = llvm::map_to_vector(function.getArgumentTypes(),
                                    [](Type t) { return loweredTypeOf(t); });
  SmallVector<Type> results;
  for (Type type : function.getResultTypes()) {
    if (isa<TensorType>(type))
      inputs.push_back(isStaticTensor(type) ? memRefTypeOf(type)
                                            : flatTypeOf(type));
    if (!isStaticTensor(type))
      results.push_back(loweredTypeOf(type));
  }
  inputs.push_back(MemRefType::get({kRecordWords}, builder.getI64Type()));
  results.push_back(builder.getI32Type());
  return builder.getFunctionType(inputs, results);
}

LogicalResult FunctionLowering::run() {
  for (auto [argument, lowered] :
       llvm::zip(source.getArguments(), emit.function.getArguments()))
    bind(argument, lowered, Buffer::Owner::Other);
  lowerBlock(source.front(), [&](Operation *op) { lowerReturn(op); });
  return failure(hasFailed);
}

void FunctionLowering::refuse(Operation *op, const Twine &reason) {
  if (!std::exchange(hasFailed, true))
    emitError(op->getLoc())
        << "cannot lower '" << op->getName() << "': " << reason;
}

void FunctionLowering::bind(Value original, Value lowered,
                            Buffer::Owner owner) {
  std::optional<ElementType> type = elementTypeOf(original.getType());
  if (!type)
    foreign[original] = lowered;
  else if (isa<TensorType>(original.getType()))
    values.define(original, emit.adopt(*type, lowered, owner));
  else
    values.define(original, View::of(emit.symbolOf(lowered, *type)));
}

Value FunctionLowering::scalarOf(Value original) {
  if (!elementTypeOf(original.getType()))
    return foreign.lookup(original);
  return emit.valueOf(*values[original].uniform);
}

/// After a fault a value may be anything, even poison.
Condition FunctionLowering::conditionOf(Value original) {
  return select(emit.isRunning(), Condition::from(*values[original].uniform),
                false);
}

SmallVector<Value> FunctionLowering::send(Operation *user, ValueRange sent) {
  ValueList lowered;
  for (Value value : sent) {
    if (!isa<TensorType>(value.getType())) {
      lowered.push_back(scalarOf(value));
      continue;
    }
    bool canMove = values.isLastUser(user, value) &&
                   values[value].buffer->owner == Buffer::Owner::Heap;
    View owned = canMove ? values[value]
                         : emit.copyOf(values[value], /*mayUseStack=*/false);
    owned.buffer->owner = Buffer::Owner::Other;
    lowered.push_back(emit.asMemRef(owned, memRefTypeOf(value.getType())));
  }
  lowered.push_back(emit.valueOf(emit.status.rep));
  return lowered;
}

void FunctionLowering::receive(ValueRange originals, ValueRange received) {
  emit.status =
      Emitter::Status::from(emit.symbolOf(received.back(), ElementType::I32));
  for (auto [original, lowered] : llvm::zip(originals, received))
    bind(original, lowered, Buffer::Owner::Heap);
}

void FunctionLowering::lowerBlock(
    Block &block, function_ref<void(Operation *)> lowerTerminator) {
  Fusion fusion(emit, values, extents);
  for (Operation &op : block.without_terminator()) {
    emit.freeDeadBuffers();
    if (!hasFailed)
      lowerOp(&op, fusion);
  }
  if (hasFailed)
    return;
  fusion.finishAll();
  emit.setLoc(block.back().getLoc());
  lowerTerminator(&block.back());
  // The terminator has been emitted, and the last buffers die before it.
  values.release(&block.back());
  OpBuilder::InsertionGuard guard(emit);
  Block *lowered = emit.getInsertionBlock();
  if (lowered->mightHaveTerminator())
    emit.setInsertionPoint(&lowered->back());
  emit.freeDeadBuffers();
}

void FunctionLowering::lowerOp(Operation *op, Fusion &fusion) {
  emit.setLoc(op->getLoc());
  if (kindOf(op) || isa<LookupOp>(op))
    return fusion.add(op);

  op->walk([&](Operation *user) {
    for (OpOperand &use : user->getOpOperands())
      if (values.readsElements(use))
        fusion.finish(use.get());
  });
  bool isQuiet =
      isValueOp(op)
          ? !canFault(op)
          : isa<KeepOp>(op) || op->hasTrait<OpTrait::ConstantLike>() ||
                (isa_and_present<arith::ArithDialect>(op->getDialect()) &&
                 isPure(op) && !isRiskyDivision(op));
  if (!isQuiet)
    fusion.finishFaultingGroup();

  auto call = dyn_cast<func::CallOp>(op);
  auto callee =
      call ? emit.globals.symbols.lookup<func::FuncOp>(call.getCallee())
           : nullptr;
  if (TypedAttr attribute = op->getNumResults() == 1
                                ? constantAttributeOf(op->getResult(0))
                                : nullptr)
    lowerConstant(op, attribute);
  else if (isValueOp(op))
    defineResult(op, lowerLayoutOp(op));
  else if (auto custom = dyn_cast<CustomOp>(op))
    lowerCustom(custom);
  else if (callee && !callee.isExternal())
    lowerCall(call, callee);
  else if (isa<scf::IfOp, scf::IndexSwitchOp, scf::ExecuteRegionOp>(op))
    lowerBranches(op);
  else if (auto loop = dyn_cast<scf::ForOp>(op))
    lowerFor(loop);
  else if (auto loop = dyn_cast<scf::WhileOp>(op))
    lowerWhile(loop);
  else if (auto structured = dyn_cast<linalg::LinalgOp>(op);
           structured && structured.hasPureTensorSemantics())
    lowerLinalg(structured);
  else if (std::optional<View> view = lowerTensorOp(op))
    defineResult(op, std::move(*view));
  else if (isExtentCheck(op))
    lowerExtentCheck(cast<cf::AssertOp>(op));
  else if (!isa<KeepOp>(op))
    lowerOpaque(op);
  values.release(op);
}

void FunctionLowering::lowerReturn(Operation *op) {
  if (!isa<func::ReturnOp>(op))
    return refuse(op, "a function must end in 'func.return'");
  ValueList results;
  for (auto [index, value] : llvm::enumerate(op->getOperands())) {
    Type type = value.getType();
    if (!isa<TensorType>(type)) {
      results.push_back(scalarOf(value));
      continue;
    }
    View placed = values.placeResult(index, values[value]);
    if (!isStaticTensor(type))
      results.push_back(emit.asMemRef(placed, memRefTypeOf(type)));
  }
  results.push_back(emit.valueOf(emit.status.rep));
  func::ReturnOp::create(emit, results);
}

void FunctionLowering::lowerCall(func::CallOp call, func::FuncOp callee) {
  ValueList arguments;
  std::vector<View> held;
  for (Value operand : call.getOperands()) {
    if (!isa<TensorType>(operand.getType())) {
      arguments.push_back(scalarOf(operand));
      continue;
    }
    held.push_back(emit.makeWhole(values[operand]));
    arguments.push_back(
        emit.asMemRef(held.back(), memRefTypeOf(operand.getType())));
  }
  if (call->hasAttr(kCountedCallAttr)) {
    Index depth = Index::from(*values[call.getOperands().back()].uniform) + 1;
    emit.check(depth > kMaxRecursionDepth, FaultKind::OutOfMemory, [](Holes &) {
      return fmt::format(
          "out of memory: the recursion is more than {} calls deep",
          kMaxRecursionDepth);
    });
    arguments.back() = emit.valueOf(depth.rep);
  }
  ValueList returned;
  for (Value result : call.getResults()) {
    Type type = result.getType();
    if (isStaticTensor(type)) {
      held.push_back(values.allocateFor(result, sizesOf(type, {})));
      arguments.push_back(emit.asMemRef(held.back(), memRefTypeOf(type)));
      values.define(result, held.back());
      continue;
    }
    returned.push_back(result);
    // With no room on offer, the callee returns new memory.
    if (isa<TensorType>(type))
      arguments.push_back(
          memref::CastOp::create(emit, flatTypeOf(type),
                                 emit.stackSlot(MemRefType::get(
                                     {0}, flatTypeOf(type).getElementType()))));
  }
  arguments.push_back(emit.function.getArguments().back());

  ArrayRef<Type> types = loweredTypeOf(callee).getResults();
  auto guard =
      scf::IfOp::create(emit, types, emit.valueOf(emit.isRunning().rep),
                        /*withElseRegion=*/true);
  {
    OpBuilder::InsertionGuard position(emit);
    emit.setInsertionPointToEnd(guard.thenBlock());
    scf::YieldOp::create(
        emit, func::CallOp::create(emit, callee.getName(), types, arguments)
                  .getResults());
    emit.setInsertionPointToEnd(guard.elseBlock());
    ValueList nothing;
    for (Value result : returned) {
      auto tensor = dyn_cast<TensorType>(result.getType());
      nothing.push_back(
          tensor ? memref::AllocOp::create(emit, memRefTypeOf(tensor),
                                           ValueList(tensor.getNumDynamicDims(),
                                                     emit.indexValue(0)))
                 : placeholder(loweredTypeOf(result.getType())));
    }
    nothing.push_back(emit.valueOf(emit.status.rep));
    scf::YieldOp::create(emit, nothing);
  }
  receive(returned, guard.getResults());
}

/// Whichever branch runs after a fault skips its work, so none is guarded.
void FunctionLowering::lowerBranches(Operation *op) {
  OperationState state(op->getLoc(), op->getName());
  state.addTypes(carriedTypesOf(op->getContext(), op->getResultTypes()));
  state.addAttributes(op->getAttrs());
  if (isa<scf::IfOp>(op))
    state.addOperands(emit.valueOf(conditionOf(op->getOperand(0)).rep));
  else if (isa<scf::IndexSwitchOp>(op))
    state.addOperands(emit.indexValue(select(
        emit.isRunning(), Index::from(*values[op->getOperand(0)].uniform), 0)));
  for (unsigned i = 0; i < op->getNumRegions(); ++i)
    state.addRegion()->emplaceBlock();
  Operation *lowered = emit.OpBuilder::create(state);

  Emitter::Status before = emit.status;
  for (auto [from, to] : llvm::zip(op->getRegions(), lowered->getRegions())) {
    OpBuilder::InsertionGuard guard(emit);
    emit.setInsertionPointToEnd(&to.front());
    emit.status = before;
    if (from.empty())
      scf::YieldOp::create(emit, send(op, {}));
    else
      lowerBlock(from.front(), [&](Operation *yield) {
        scf::YieldOp::create(emit, send(yield, yield->getOperands()));
      });
  }
  receive(op->getResults(), lowered->getResults());
}

/// A fault must end the loop, which only an `scf.while` can do.
void FunctionLowering::lowerFor(scf::ForOp loop) {
  if (!elementTypeOf(loop.getInductionVar().getType()))
    return refuse(loop, "its counter has a type that the dialect lacks");
  ValueList first = send(loop, loop.getInitArgs());
  first.insert(first.begin(), scalarOf(loop.getLowerBound()));
  auto lowered = scf::WhileOp::create(emit, ValueRange(first).getTypes(), first,
                                      nullptr, nullptr);
  {
    OpBuilder::InsertionGuard guard(emit);
    emit.setInsertionPointToEnd(lowered.getBeforeBody());
    ValueRange state = lowered.getBeforeArguments();
    receive({}, state);
    Value inRange =
        arith::CmpIOp::create(emit,
                              loop.getUnsignedCmp() ? arith::CmpIPredicate::ult
                                                    : arith::CmpIPredicate::slt,
                              state.front(), scalarOf(loop.getUpperBound()));
    Condition goOn = select(
        emit.isRunning(),
        Condition::from(emit.symbolOf(inRange, ElementType::Bool)), false);
    scf::ConditionOp::create(emit, emit.valueOf(goOn.rep), state);

    emit.setInsertionPointToEnd(lowered.getAfterBody());
    state = lowered.getAfterArguments();
    receive(loop.getBody()->getArguments(), state);
    emit.status = 0;
    lowerBlock(*loop.getBody(), [&](Operation *yield) {
      ValueList next = send(yield, yield->getOperands());
      next.insert(next.begin(),
                  advance(emit, state.front(), scalarOf(loop.getStep()),
                          scalarOf(loop.getUpperBound())));
      scf::YieldOp::create(emit, next);
    });
  }
  receive(loop.getResults(), lowered.getResults().drop_front());
}

void FunctionLowering::lowerWhile(scf::WhileOp loop) {
  auto lowered = scf::WhileOp::create(
      emit, carriedTypesOf(loop.getContext(), loop.getResultTypes()),
      send(loop, loop.getInits()), nullptr, nullptr);
  {
    OpBuilder::InsertionGuard guard(emit);
    emit.setInsertionPointToEnd(lowered.getBeforeBody());
    receive(loop.getBeforeArguments(), lowered.getBeforeArguments());
    lowerBlock(*loop.getBeforeBody(), [&](Operation *end) {
      ValueList state = send(end, end->getOperands().drop_front());
      scf::ConditionOp::create(
          emit, emit.valueOf(conditionOf(end->getOperand(0)).rep), state);
    });
    emit.setInsertionPointToEnd(lowered.getAfterBody());
    receive(loop.getAfterArguments(), lowered.getAfterArguments());
    emit.status = 0;
    lowerBlock(*loop.getAfterBody(), [&](Operation *yield) {
      scf::YieldOp::create(emit, send(yield, yield->getOperands()));
    });
  }
  receive(loop.getResults(), lowered.getResults());
}

} // namespace pleat
