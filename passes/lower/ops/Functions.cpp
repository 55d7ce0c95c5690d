// The bodies of functions, and calls to them. See Abi.h.
#include "passes/lower/Abi.h"
#include "passes/lower/CallDepth.h"
#include "passes/lower/emit/Elements.h"
#include "passes/lower/ops/Lowerings.h"
#include "pleat/Limits.h"

#include <fmt/format.h>

using namespace mlir;

namespace pleat {
namespace {

bool isStaticTensor(Type type) {
  return isa<TensorType>(type) && staticCountOf(type);
}

MemRefType flatTypeOf(Type tensor) {
  return MemRefType::get({kDynamic}, memRefTypeOf(tensor).getElementType());
}

void lowerReturn(LoweringContext &cx, Operation *op) {
  if (!isa<func::ReturnOp>(op))
    return cx.refuse(op, "a function must end in 'func.return'");
  SmallVector<Value> results;
  for (auto [index, value] : llvm::enumerate(op->getOperands())) {
    Type type = value.getType();
    if (!isa<TensorType>(type)) {
      results.push_back(cx.scalarOf(value));
      continue;
    }
    View placed = cx.values.placeResult(index, cx.values[value]);
    if (!isStaticTensor(type))
      results.push_back(asMemRef(cx.emit, placed, memRefTypeOf(type)));
  }
  results.push_back(cx.emit.valueOf(cx.status.code.rep));
  func::ReturnOp::create(cx.emit, results);
}

} // namespace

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

void lowerBody(LoweringContext &cx, func::FuncOp function) {
  for (auto [argument, lowered] :
       llvm::zip(function.getArguments(), cx.emit.function.getArguments()))
    cx.bind(argument, lowered, Buffer::Owner::Other);
  lowerBlock(cx, function.front(), [&](Operation *op) { lowerReturn(cx, op); });
}

void lowerCall(LoweringContext &cx, func::CallOp call, func::FuncOp callee) {
  SmallVector<Value> arguments;
  std::vector<View> held;
  for (Value operand : call.getOperands()) {
    if (!isa<TensorType>(operand.getType())) {
      arguments.push_back(cx.scalarOf(operand));
      continue;
    }
    held.push_back(cx.memory.makeWhole(cx.values[operand]));
    arguments.push_back(
        asMemRef(cx.emit, held.back(), memRefTypeOf(operand.getType())));
  }
  if (call->hasAttr(kCountedCallAttr)) {
    Index depth =
        Index::from(*cx.values[call.getOperands().back()].uniform) + 1;
    cx.status.check(
        depth > kMaxRecursionDepth, FaultKind::OutOfMemory, [](Holes &) {
          return fmt::format(
              "out of memory: the recursion is more than {} calls deep",
              kMaxRecursionDepth);
        });
    arguments.back() = cx.emit.valueOf(depth.rep);
  }
  SmallVector<Value> returned;
  for (Value result : call.getResults()) {
    Type type = result.getType();
    if (isStaticTensor(type)) {
      Shape shape = *shapeOf(type);
      held.push_back(
          cx.values.allocateFor(result, Indices(shape.begin(), shape.end())));
      arguments.push_back(asMemRef(cx.emit, held.back(), memRefTypeOf(type)));
      cx.values.define(result, held.back());
      continue;
    }
    returned.push_back(result);
    // With no room on offer, the callee returns new memory.
    if (isa<TensorType>(type))
      arguments.push_back(
          memref::CastOp::create(cx.emit, flatTypeOf(type),
                                 cx.emit.stackSlot(MemRefType::get(
                                     {0}, flatTypeOf(type).getElementType()))));
  }
  arguments.push_back(cx.emit.function.getArguments().back());

  ArrayRef<Type> types = loweredTypeOf(callee).getResults();
  auto guard = scf::IfOp::create(cx.emit, types,
                                 cx.emit.valueOf(cx.status.isRunning().rep),
                                 /*withElseRegion=*/true);
  {
    OpBuilder::InsertionGuard position(cx.emit);
    cx.emit.setInsertionPointToEnd(guard.thenBlock());
    scf::YieldOp::create(
        cx.emit,
        func::CallOp::create(cx.emit, callee.getName(), types, arguments)
            .getResults());
    cx.emit.setInsertionPointToEnd(guard.elseBlock());
    SmallVector<Value> nothing;
    for (Value result : returned) {
      auto tensor = dyn_cast<TensorType>(result.getType());
      nothing.push_back(tensor
                            ? memref::AllocOp::create(
                                  cx.emit, memRefTypeOf(tensor),
                                  SmallVector<Value>(tensor.getNumDynamicDims(),
                                                     cx.emit.indexValue(0)))
                            : cx.placeholder(loweredTypeOf(result.getType())));
    }
    nothing.push_back(cx.emit.valueOf(cx.status.code.rep));
    scf::YieldOp::create(cx.emit, nothing);
  }
  receive(cx, returned, guard.getResults());
}

} // namespace pleat
