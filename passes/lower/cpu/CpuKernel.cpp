#include "passes/lower/cpu/CpuKernel.h"

#include "passes/lower/Abi.h"
#include "passes/lower/cpu/RowLoops.h"
#include "passes/lower/emit/Elements.h"

namespace pleat {
namespace {

/// A flag as wide as the widest operand costs no packing, and leaves bytes as
/// many to a vector.
ElementType flagTypeOf(const Kernel &kernel) {
  int64_t width = 1;
  for (const Kernel::Step &step : kernel.steps)
    if (const auto *op = std::get_if<TypedOp>(&step.action))
      for (int i = 0; i < op->arity(); ++i)
        width = std::max(width, byteWidth(op->operands[i]));
  return *llvm::find_if(kElementTypes, [&](ElementType type) {
    return isSigned(type) && byteWidth(type) == width;
  });
}

struct Pass {
  /// Whether some element faulted, or is wrong for want of a rare path.
  Condition isSuspect = true;
  /// Whether the kernel has a rare path that was left out.
  bool skippedRarePath = false;
};

Pass computeOutputs(ArithTracer &emit, const Kernel &kernel,
                    RarePaths rarePaths) {
  std::optional<ElementType> flagType;
  if (rarePaths == RarePaths::Flag &&
      (kernel.facts.canFault || kernel.facts.hasRarePath))
    flagType = flagTypeOf(kernel);
  Pass pass;
  auto computeElement = [&](const Symbols &inputs) {
    Condition flag = false;
    Symbols elements = kernel.trace(emit, inputs, rarePaths,
                                    [&](const Kernel::Step &, const Symbols &,
                                        const TracedMachine &machine) {
                                      pass.skippedRarePath |=
                                          !isNever(machine.needsCare);
                                      flag = flag | machine.needsCare;
                                      for (const auto &fault : machine.faults)
                                        flag = flag | fault.holds;
                                    });
    Symbols results;
    for (Kernel::ElementId result : kernel.results)
      results.push_back(elements[result]);
    results.push_back(flag.rep);
    return results;
  };
  pass.isSuspect = mapElements(emit, kernel.inputs, kernel.outputs,
                               kernel.facts.cost, flagType, computeElement);
  return pass;
}

/// A later element replaces the record only if an earlier step faults on it.
void findFirstFault(LoweringContext &cx, const Kernel &kernel) {
  using StepNumber = Num<Traced, int32_t>;
  auto checkElement = [&](const Indices &index, const Symbols &carried) {
    Symbols inputs;
    for (const View &view : kernel.inputs)
      inputs.push_back(load(cx.emit, view, index));
    StepNumber earliest = StepNumber::from(carried.front());
    int32_t number = 0;
    auto recordFaults = [&](const Kernel::Step &step, const Symbols &operands,
                            const TracedMachine &machine) {
      for (const auto &fault : machine.faults) {
        Condition wins = fault.holds & (earliest > number);
        Status::Code site =
            cx.status.record(wins, fault.kind, [&](Holes &holes) {
              return describeFault(holes, fault.kind,
                                   std::get<TypedOp>(step.action), operands,
                                   index);
            });
        cx.status.code = select(wins, site, cx.status.code);
        earliest = select(wins, number, earliest);
      }
      ++number;
    };
    kernel.trace(cx.emit, inputs, RarePaths::Take, recordFaults);
    return Symbols{earliest.rep};
  };
  cx.status.forEach(kernel.sizes, {StepNumber(INT32_MAX).rep}, checkElement);
}

/// For a kernel that works on rows, or has a matrix product.
void emitLoops(LoweringContext &cx, const Kernel &kernel) {
  const auto *rowOp =
      std::get_if<RowOp>(&kernel.stepOf(kernel.firstNotElementwise()).action);
  if (!rowOp)
    emitWithRarePaths(cx, kernel, emitProductLoops);
  else if (rowOp->sorts())
    emitSort(cx, kernel);
  else if (!emitLongRow(cx, kernel))
    emitWithRarePaths(cx, kernel, emitRowLoops);
}

} // namespace

void CpuTarget::emitKernel(LoweringContext &cx, const Kernel &kernel) {
  if (!kernel.isElementwise())
    return emitLoops(cx, kernel);
  cx.status.ifRunning([&] {
    Pass first;
    if (!kernel.outputs.empty())
      first = computeOutputs(cx.emit, kernel, RarePaths::Flag);
    cx.status.onlyIf(first.isSuspect, [&] {
      if (first.skippedRarePath)
        computeOutputs(cx.emit, kernel, RarePaths::Take);
      if (kernel.facts.canFault)
        findFirstFault(cx, kernel);
    });
    // Marks the `scf.if` just made, if only a fault leads into it. There is
    // none if the flag is a literal, and a rare path leads into it too.
    if (!first.isSuspect.rep.isLiteral() && !first.skippedRarePath)
      std::prev(cx.emit.getInsertionPoint())
          ->setAttr(kAfterFaultAttr, cx.emit.getUnitAttr());
  });
}

} // namespace pleat
