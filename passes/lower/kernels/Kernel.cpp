#include "passes/lower/kernels/Kernel.h"

#include "passes/lower/emit/Elements.h"

#include <fmt/ranges.h>

namespace pleat {
namespace {

std::string_view nameOf(const RowOp &op) {
  if (op.sorts())
    return op.givesPositions() ? "arg_sort" : "sort";
  if (op.kind == RowOp::Kind::FindExtreme)
    return op.accumulation.combiner == Combiner::Min ? "arg_min" : "arg_max";
  return op.kind == RowOp::Kind::Scan ? "scan" : "reduce";
}

/// Broadcasts the batch axes of a matrix to those of `sizes`.
View withBatchAxes(const ShapeChecker &checker, const View &matrix,
                   Indices sizes) {
  std::copy(matrix.sizes.end() - 2, matrix.sizes.end(), sizes.end() - 2);
  return matrix.remap(sizes, broadcastMap(checker, matrix.sizes, sizes));
}

} // namespace

Symbol Kernel::Step::trace(ArithTracer &emit, TracedMachine &machine,
                           const Symbols &elements) const {
  machine.possibleFaults = possibleFaults;
  const auto *lookup = std::get_if<Lookup>(&action);
  if (!lookup)
    return pleat::trace(machine, std::get<TypedOp>(action), elements);
  return load(emit, lookup->table, {lookupIndex(emit, elements[0])});
}

std::string_view Kernel::Step::name() const {
  return std::visit<std::string_view>(
      Overloaded{[](const TypedOp &op) { return infoOf(op.kind).mnemonic; },
                 [](const Lookup &) { return "lookup"; },
                 [](const RowOp &op) { return nameOf(op); },
                 [](const Product &) { return "matmul"; }},
      action);
}

Kernel::ElementId Kernel::add(Step step) {
  steps.push_back(std::move(step));
  return inputs.size() + steps.size() - 1;
}

ElementType Kernel::typeOf(ElementId id) const {
  if (id < inputs.size())
    return inputs[id].type;
  return std::visit(
      Overloaded{
          [](const TypedOp &op) { return op.result; },
          [](const Lookup &lookup) { return lookup.table.type; },
          [](const RowOp &op) { return op.rawType(); },
          [](const Product &product) { return product.sum.accumulatorType(); }},
      stepOf(id).action);
}

Kernel::ElementId Kernel::addCast(ElementId id, ElementType to,
                                  mlir::Location location) {
  if (typeOf(id) == to)
    return id;
  TypedOp cast = castOp(typeOf(id), to, Overflow::Wrap);
  facts.cost += factsOf(cast).cost;
  return add({cast, {id}, location});
}

Kernel::ElementId Kernel::addRowOp(const RowOp &op, ElementId operand,
                                   mlir::Location location) {
  operand = addCast(operand, op.accumulation.type, location);
  operand = addCast(operand, op.accumulation.accumulatorType(), location);
  facts.cost += factsOf(op.accumulation.merge()).cost;
  return addCast(add({op, {operand}, location}), op.resultType(), location);
}

Kernel::ElementId Kernel::addProduct(LoweringContext &cx, const View &a,
                                     const View &b, const Accumulation &sum,
                                     mlir::Location location) {
  // The loops read each element of `a` many times, and copy `b` anyway.
  View left =
      cx.memory.convert(cx.memory.convert(a, sum.type), sum.accumulatorType());
  Product product{withBatchAxes(cx.status, left, sizes),
                  withBatchAxes(cx.status, b, sizes), sum};
  return addCast(add({std::move(product), {}, location}), sum.type, location);
}

std::optional<Kernel::ElementId> Kernel::sharedStepBehind(ElementId id) const {
  const auto *op =
      id < inputs.size() ? nullptr : std::get_if<TypedOp>(&stepOf(id).action);
  if (!op)
    return std::nullopt;
  int64_t readers = llvm::count_if(steps, [&](const Step &step) {
    return llvm::is_contained(step.operands, id);
  });
  if (readers + llvm::count(results, id) > 1)
    return id;
  if (op->kind != OpKind::Cast)
    return std::nullopt;
  return sharedStepBehind(stepOf(id).operands.front());
}

Kernel::ElementId Kernel::firstNotElementwise() const {
  auto found = llvm::find_if(steps, [](const Step &step) {
    return std::holds_alternative<RowOp>(step.action) ||
           std::holds_alternative<Product>(step.action);
  });
  return inputs.size() + (found - steps.begin());
}

bool Kernel::isPerRow(const View &view) const {
  return !rowAxes.empty() && llvm::all_of(rowAxes, [&](int64_t axis) {
    return view.uniform || literalOf(view.strides[axis]) == 0;
  });
}

bool Kernel::revisitsRows() const {
  std::vector<bool> followsOutcome(inputs.size());
  int64_t rowSteps = 0;
  for (const Step &step : steps) {
    const auto *op = std::get_if<RowOp>(&step.action);
    rowSteps += op ? 1 : 0;
    followsOutcome.push_back(
        (op && op->shrinksRows()) ||
        llvm::any_of(step.operands,
                     [&](ElementId id) -> bool { return followsOutcome[id]; }));
  }
  for (auto [result, output] : llvm::zip_equal(results, outputs))
    if (followsOutcome[result] && !isPerRow(output))
      return true;
  return rowSteps > 1;
}

llvm::SmallVector<View *> Kernel::viewsOverSizes() {
  llvm::SmallVector<View *> views(llvm::make_pointer_range(inputs));
  llvm::append_range(views, llvm::make_pointer_range(outputs));
  if (overflows)
    views.push_back(&*overflows);
  return views;
}

Symbols Kernel::trace(ArithTracer &emit, Symbols elements, RarePaths rarePaths,
                      AfterStep afterStep) const {
  for (const Step &step : steps) {
    emit.setLoc(step.location);
    Symbols operands;
    for (ElementId operand : step.operands)
      operands.push_back(elements[operand]);
    TracedMachine machine(emit, rarePaths);
    elements.push_back(step.trace(emit, machine, operands));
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
    std::string name(step.name());
    if (const auto *op = std::get_if<RowOp>(&step.action))
      name += " along " + wording::list(op->axes);
    text += fmt::format("  %{} = {}{}{}\n", id++, name,
                        step.operands.empty() ? "" : " %",
                        fmt::join(step.operands, ", %"));
  }
  for (ElementId result : results)
    text += fmt::format("  output %{}\n", result);
  return text;
}

std::string describeFault(Holes &holes, FaultKind kind, const TypedOp &op,
                          const Symbols &operands, const Indices &index) {
  wording::Texts texts;
  for (const Symbol &operand : operands)
    texts.push_back(holes(operand));
  std::string fault = wording::elementFault(kind, op, texts);
  return fault + wording::atIndex(holes.each(index));
}

std::string describeBadIndex(Holes &holes, const Symbol &index, int64_t axis,
                             const Index &extent, const Indices &place) {
  std::string fault =
      wording::indexOutOfRange(holes(index), axis, holes(extent));
  return fault + wording::atIndex(holes.each(place));
}

Index lookupIndex(Tracer &tracer, const Symbol &q) {
  return toIndex(tracer, convertElement(tracer, q, ElementType::U8));
}

} // namespace pleat
