#include "passes/lower/CallDepth.h"

#include "pleat/Limits.h"

#include "pleat/Dialect.h"

#include "mlir/Analysis/CallGraph.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;

namespace pleat {
namespace {

/// Only the last functions of a chain of calls have tensors in their frames.
constexpr int kMaxLargeFrames = 16;

/// Leaves `function` as a call of the returned one, at depth 0.
func::FuncOp splitOffBody(func::FuncOp function, SymbolTable &symbols) {
  ImplicitLocOpBuilder builder(function.getLoc(), function.getContext());
  auto counted = func::FuncOp::create(builder, function.getName(),
                                      function.getFunctionType());
  counted->setDiscardableAttrs(function->getDiscardableAttrDictionary());
  counted.setPrivate();
  counted.getBody().takeBody(function.getBody());
  (void)counted.insertArgument(counted.getNumArguments(), builder.getI64Type(),
                               nullptr, builder.getLoc());
  symbols.insert(counted, function->getIterator());

  builder.setInsertionPointToEnd(function.addEntryBlock());
  SmallVector<Value> arguments(function.getArguments());
  arguments.push_back(
      ConstantOp::create(builder, builder.getI64IntegerAttr(0)));
  func::ReturnOp::create(
      builder, func::CallOp::create(builder, counted, arguments).getResults());
  return counted;
}

void countCalls(ArrayRef<func::FuncOp> recursive, SymbolTable &symbols) {
  llvm::MapVector<StringAttr, func::FuncOp> bodies;
  for (func::FuncOp function : recursive)
    bodies[function.getNameAttr()] = splitOffBody(function, symbols);
  for (func::FuncOp body : llvm::make_second_range(bodies))
    body.walk([&](func::CallOp call) {
      func::FuncOp callee = bodies.lookup(call.getCalleeAttr().getAttr());
      if (!callee)
        return;
      call.setCallee(callee.getName());
      call.getOperandsMutable().append(body.getArguments().back());
      call->setAttr(kCountedCallAttr, UnitAttr::get(call.getContext()));
    });
}

} // namespace

void boundCallDepth(ModuleOp module) {
  const CallGraph graph(module);
  DenseMap<const CallGraphNode *, int> heights;
  DenseSet<Operation *> inCycle;
  // Callees come first.
  for (auto group = llvm::scc_begin(&graph); !group.isAtEnd(); ++group) {
    for (const CallGraphNode *node : *group) {
      if (node->isExternal())
        continue;
      int height = 1;
      for (const CallGraphNode::Edge &edge : *node)
        height = std::max(height, heights.lookup(edge.getTarget()) + 1);
      heights[node] = height;
      Operation *function = node->getCallableRegion()->getParentOp();
      if (group.hasCycle())
        inCycle.insert(function);
      if (group.hasCycle() || height > kMaxLargeFrames)
        function->setAttr(kSmallFrameAttr, UnitAttr::get(module.getContext()));
    }
  }
  SymbolTable symbols(module);
  countCalls(llvm::filter_to_vector(module.getOps<func::FuncOp>(),
                                    [&](func::FuncOp function) {
                                      return inCycle.contains(function);
                                    }),
             symbols);
}

} // namespace pleat
