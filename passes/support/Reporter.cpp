#include "passes/support/Reporter.h"

#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace pleat {

bool Reporter::isSureToRun(Block *block) {
  if (!sureToRun.empty())
    return sureToRun.contains(block);

  SmallVector<Block *> agenda;
  auto enter = [&](Region *region) {
    if (region && !region->empty() && sureToRun.insert(&region->front()).second)
      agenda.push_back(&region->front());
  };
  SymbolTableCollection symbols;
  enter(&module.getBodyRegion());
  while (!agenda.empty()) {
    for (Operation &op : *agenda.pop_back_val()) {
      if (auto nested = dyn_cast<ModuleOp>(op)) {
        enter(&nested.getBodyRegion());
      } else if (auto function = dyn_cast<FunctionOpInterface>(op)) {
        if (options.entry.empty() ? function.isPublic()
                                  : function.getName() == options.entry)
          enter(function.getCallableRegion());
      } else if (auto call = dyn_cast<CallOpInterface>(op)) {
        if (auto callee = dyn_cast_if_present<CallableOpInterface>(
                call.resolveCallableInTable(&symbols)))
          enter(callee.getCallableRegion());
      }
    }
  }
  return sureToRun.contains(block);
}

void Reporter::fault(Operation *op, StringRef message) {
  if (options.onFault == OnFault::Error ||
      (options.onFault == OnFault::Auto && isSureToRun(op->getBlock())))
    error(op->getLoc(), message);
  else if (options.onFault != OnFault::Ignore)
    warning(op->getLoc(), message);
}

void Reporter::nonFinite(Location location, StringRef message) {
  if (options.floatFaults == FloatFaults::Error)
    error(location, message);
  else if (options.floatFaults == FloatFaults::Warn)
    warning(location, message);
}

void Reporter::error(Location location, StringRef message) {
  if (++errors <= kMaxMessages)
    emitError(location, message);
}

void Reporter::warning(Location location, StringRef message) {
  if (++warnings <= kMaxMessages)
    emitWarning(location, message);
}

LogicalResult Reporter::finish() {
  if (warnings > kMaxMessages)
    emitWarning(module.getLoc())
        << warnings - kMaxMessages << " more warnings are not shown";
  if (errors > kMaxMessages)
    emitError(module.getLoc())
        << errors - kMaxMessages << " more errors are not shown";
  return success(errors == 0);
}

} // namespace pleat
