#include "passes/analysis/CallOrder.h"

#include "passes/analysis/ControlFlow.h"
#include "passes/support/DeadOps.h"

using namespace mlir;

namespace pleat {
namespace {

bool isPrivateFunction(Operation *op) {
  if (!op || !isFunction(op))
    return false;
  auto function = cast<FunctionOpInterface>(op);
  return function.isPrivate() && !function.isExternal();
}

} // namespace

CallOrder::CallOrder(ModuleOp module, StringRef entry) {
  auto ops = llvm::make_pointer_range(*module.getBody());
  if (llvm::none_of(ops, isPrivateFunction)) {
    callersFirst.assign(ops.begin(), ops.end());
    return;
  }

  SymbolTableCollection symbols;
  DenseMap<Operation *, SmallVector<Operation *>> targetsOf;
  // For each function, the mentions of it by ops that are not yet in the order.
  DenseMap<Operation *, size_t> waiting;
  auto noteMention = [&](Operation *top, Operation *op, SymbolRefAttr name) {
    Operation *target = symbols.lookupSymbolIn(module, name.getRootReference());
    if (!isPrivateFunction(target))
      return;
    targetsOf[top].push_back(target);
    ++waiting[target];
    bool isCallee = calleeOf(op, symbols) == target;
    ++(isCallee ? mentions[target].calls : mentions[target].others);
  };
  for (Operation *top : ops)
    top->walk([&](Operation *op) {
      forEachSymbolIn(op,
                      [&](SymbolRefAttr name) { noteMention(top, op, name); });
    });

  auto noteWayIn = [&](StringRef name) {
    ++mentions[symbols.getSymbolTable(module).lookup(name)].others;
  };
  noteWayIn(entry);
  forEachSymbolIn(
      module, [&](SymbolRefAttr name) { noteWayIn(name.getRootReference()); });

  // A topological sort. What a recursion keeps waiting comes last.
  for (Operation *top : ops)
    if (waiting[top] == 0)
      callersFirst.push_back(top);
  for (size_t done = 0; done < callersFirst.size(); ++done)
    for (Operation *target : targetsOf[callersFirst[done]])
      if (--waiting[target] == 0)
        callersFirst.push_back(target);
  for (Operation *top : ops)
    if (waiting[top] != 0)
      callersFirst.push_back(top);
}

std::optional<size_t> CallOrder::callsOf(Operation *function) const {
  Mentions found = mentions.lookup(function);
  if (found.calls == 0 || found.others != 0)
    return std::nullopt;
  return found.calls;
}

} // namespace pleat
