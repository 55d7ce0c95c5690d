#include "eval/partial/RoutineBuilder.h"

#include <algorithm>
#include <numeric>

namespace pleat {

RoutineBuilder::RoutineBuilder(Callee &callee, PartialEvaluator &values,
                               std::span<const PartialValue> arguments,
                               OpId origin)
    : origin(origin), callee(callee), values(values), arguments(arguments) {
  routine.slots.resize(arguments.size());
}

Slots RoutineBuilder::parameters() const {
  Slots slots(arguments.size());
  std::iota(slots.begin(), slots.end(), 0);
  return slots;
}

OperandType RoutineBuilder::typeOfArgument(size_t index) {
  PartialValue argument = arguments[index];
  MaybeShape shape = toShape(values.shapeOf(argument));
  callee.seen.push_back({index, argument.type, shape.value_or(Shape())});
  return {argument.type, true, shape};
}

std::optional<Constant> RoutineBuilder::valueOfArgument(size_t index) {
  typeOfArgument(index);
  if (values.force(arguments[index]))
    callee.seen.back().value = values.valueOf(arguments[index]);
  return callee.seen.back().value;
}

Slot RoutineBuilder::addSlot(PartialValue initial) {
  routine.slots.push_back(initial);
  return routine.slots.size() - 1;
}

Slots RoutineBuilder::add(decltype(Instruction::action) action, Slots operands,
                          size_t resultCount) {
  Slots results;
  while (results.size() < resultCount)
    results.push_back(addSlot());
  routine.code.push_back(
      {std::move(action), std::move(operands), results, origin});
  return results;
}

Slot RoutineBuilder::constant(Constant value, const void *key) {
  if (value.shape.empty())
    return addSlot(PartialValue::of(value.at(0)));
  return add(instruction::Load{std::move(value), key}, {}, 1).front();
}

Slot RoutineBuilder::compute(OpInstance op, Slots operands) {
  return add(instruction::Compute{std::move(op)}, std::move(operands), 1)
      .front();
}

Slots RoutineBuilder::callKernel(CustomCall call, Slots inputs) {
  size_t outputCount = call.outputs.size();
  return add(
      instruction::CallKernel{std::make_shared<CustomCall>(std::move(call))},
      std::move(inputs), outputCount);
}

void RoutineBuilder::require(Slot isBroken, std::string message) {
  add(instruction::Require{std::move(message)}, {isBroken}, 0);
}

Slots RoutineBuilder::call(Callee &target, Slots passed, size_t resultCount) {
  routine.hasControlFlow = true;
  return add(instruction::Call{&target}, std::move(passed), resultCount);
}

Slots RoutineBuilder::defer(Reading reading, Slots passed, size_t resultCount) {
  routine.deferred.push_back(std::make_unique<Callee>(std::move(reading)));
  return call(*routine.deferred.back(), std::move(passed), resultCount);
}

Slots RoutineBuilder::giveUp(absl::Status reason, size_t resultCount) {
  return add(instruction::GiveUp{std::move(reason)}, {}, resultCount);
}

Label RoutineBuilder::newLabel(size_t parameterCount) {
  Slots &parameters = labelParameters.emplace_back();
  while (parameters.size() < parameterCount)
    parameters.push_back(addSlot());
  routine.labels.push_back(0);
  routine.hasControlFlow = true;
  return routine.labels.size() - 1;
}

Slots RoutineBuilder::place(Label label) {
  routine.labels[label] = routine.code.size();
  return labelParameters[label];
}

void RoutineBuilder::jump(Label label, Slots passed) {
  assert(passed.size() == labelParameters[label].size());
  add(instruction::Jump{label}, std::move(passed), 0);
  routine.code.back().results = labelParameters[label];
}

void RoutineBuilder::jumpByCase(Slot selector, std::vector<int64_t> cases,
                                std::vector<Label> labels) {
  add(instruction::Switch{std::move(cases), std::move(labels)}, {selector}, 0);
}

Slots RoutineBuilder::choose(Slot selector, std::vector<int64_t> cases,
                             size_t resultCount,
                             absl::FunctionRef<Slots(size_t)> body) {
  std::vector<Label> labels;
  while (labels.size() <= cases.size())
    labels.push_back(newLabel());
  Label end = newLabel(resultCount);
  jumpByCase(selector, std::move(cases), labels);
  for (size_t i = 0; i < labels.size(); ++i) {
    place(labels[i]);
    jump(end, body(i));
  }
  return place(end);
}

Slots RoutineBuilder::loop(const Slots &initial,
                           absl::FunctionRef<LoopTest(const Slots &)> test,
                           absl::FunctionRef<Slots(const Slots &)> body) {
  Label head = newLabel(initial.size());
  Label inside = newLabel();
  Label end = newLabel();
  jump(head, initial);
  auto [goesOn, passed] = test(place(head));
  jumpByCase(goesOn, {0}, {end, inside});
  place(inside);
  jump(head, body(passed));
  place(end);
  return passed;
}

Slots RoutineBuilder::countedLoop(
    ElementType type, Slot first, Slot end, Slot step, const Slots &initial,
    absl::FunctionRef<Slots(Slot, const Slots &)> body) {
  auto apply = [&](OpKind kind, ElementType operands, ElementType result,
                   Slot a, Slot b) {
    // A step past the end stops there, so the counter cannot wrap around.
    TypedOp op{kind, {operands, operands}, result, Overflow::Saturate};
    return compute(OpInstance::of({op}), {a, b});
  };
  constexpr ElementType kBool = ElementType::Bool;
  Slot hasTrips = apply(OpKind::Lt, type, kBool, first, end);
  Slot isStuck = apply(OpKind::Le, type, kBool, step, constant({type, 0}));
  require(apply(OpKind::And, kBool, kBool, hasTrips, isStuck),
          "the step of the loop is not positive");

  // The counter is carried last.
  Slots carried = initial;
  carried.push_back(first);
  carried = loop(
      carried,
      [&](const Slots &state) {
        return LoopTest{apply(OpKind::Lt, type, kBool, state.back(), end),
                        state};
      },
      [&](const Slots &state) {
        Slots next = body(state.back(), {state.begin(), state.end() - 1});
        next.push_back(apply(OpKind::Add, type, type, state.back(), step));
        return next;
      });
  carried.pop_back();
  return carried;
}

void RoutineBuilder::collect(uint32_t list, Slot tensor) {
  add(instruction::Collect{list}, {tensor}, 0);
}

Slot RoutineBuilder::takeCollected(uint32_t list) {
  return add(instruction::TakeCollected{list}, {}, 1).front();
}

void RoutineBuilder::findLifetimes() {
  // The first and the last position of each loop.
  std::vector<std::pair<int64_t, int64_t>> loops;
  std::vector<Routine::Lifetime> &lifetimes = routine.lifetimes;
  lifetimes.resize(routine.slots.size());
  for (size_t i = 0; i < routine.code.size(); ++i) {
    const Instruction &step = routine.code[i];
    auto position = static_cast<int64_t>(2 * i);
    int64_t assigned = position + 1;
    if (const auto *jump = std::get_if<instruction::Jump>(&step.action)) {
      assigned = int64_t{2} * routine.labels[jump->label];
      if (assigned <= position)
        loops.emplace_back(assigned, position);
    }
    for (Slot operand : step.operands)
      lifetimes[operand].last = position;
    for (Slot result : step.results)
      lifetimes[result].first = assigned;
  }
  // What a loop reads from before it, its next trip may read again.
  std::ranges::sort(loops);
  auto headOf = [](std::pair<int64_t, int64_t> loop) { return loop.first; };
  for (Routine::Lifetime &lifetime : lifetimes) {
    auto loop = std::ranges::upper_bound(loops, lifetime.first, {}, headOf);
    for (; loop != loops.end() && headOf(*loop) <= lifetime.last; ++loop)
      lifetime.last = std::max(lifetime.last, loop->second);
  }
}

Routine RoutineBuilder::finish(Slots results) && {
  add(instruction::Return(), std::move(results), 0);
  if (!routine.labels.empty())
    findLifetimes();
  return std::move(routine);
}

} // namespace pleat
