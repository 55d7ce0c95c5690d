#include "passes/lower/kernels/Kernel.h"

#include "passes/lower/emit/Elements.h"

#include <fmt/ranges.h>

namespace pleat {

Symbols Kernel::trace(ArithTracer &emit, Symbols elements, RarePaths rarePaths,
                      AfterStep afterStep) const {
  for (const Step &step : steps) {
    emit.setLoc(step.location);
    Symbols operands;
    for (ElementId operand : step.operands)
      operands.push_back(elements[operand]);
    TracedMachine machine(emit, rarePaths);
    auto apply = [&](const TypedOp &op) {
      return pleat::trace(machine, op, operands);
    };
    auto lookUp = [&](const Lookup &lookup) {
      Symbol byte =
          apply(castOp(operands[0].type(), ElementType::U8, Overflow::Wrap));
      return load(emit, lookup.table, {toIndex(emit, byte)});
    };
    elements.push_back(std::visit(Overloaded{apply, lookUp}, step.action));
    afterStep(step, operands, machine);
  }
  return elements;
}

std::string Kernel::toString() const {
  std::string text =
      fmt::format("kernel over {}{}\n", wording::list(toShape(sizes)),
                  facts.canFault ? ", which can fault" : "");
  ElementId id = 0;
  for (const View &input : inputs) {
    std::string layout =
        input.uniform ? "one value"
                      : "strides " + wording::list(toShape(input.strides));
    text += fmt::format("  %{} = input of {}, with {}\n", id++,
                        nameOf(input.type), layout);
  }
  for (const Step &step : steps) {
    const auto *op = std::get_if<TypedOp>(&step.action);
    text += fmt::format("  %{} = {} %{}\n", id++,
                        op ? infoOf(op->kind).mnemonic : "lookup",
                        fmt::join(step.operands, ", %"));
  }
  for (ElementId result : results)
    text += fmt::format("  output %{}\n", result);
  return text;
}

std::string describeFault(Holes &holes, FaultKind kind,
                          const Kernel::Step &step, const Symbols &operands,
                          const Indices &index) {
  wording::Texts texts;
  for (const Symbol &operand : operands)
    texts.push_back(holes(operand));
  std::string fault =
      wording::elementFault(kind, std::get<TypedOp>(step.action), texts);
  return fault + wording::atIndex(holes.each(index));
}

} // namespace pleat
