#include "semantics/machines/Trace.h"

#include "semantics/machines/Dispatch.h"
#include "semantics/machines/Recipe.h"

#include <algorithm>

namespace pleat {
namespace {

/// The client of `findFormula` that runs a formula on symbols.
struct Tracing {
  using Result = Symbol (*)(TracedMachine &, const Symbol *);

  template <class F, class... T>
  static Result make() {
    return [](TracedMachine &machine, const Symbol *operands) {
      return [&]<size_t... I>(std::index_sequence<I...>) {
        return F::apply(machine, Num<Traced, T>::from(operands[I])...).rep;
      }(std::index_sequence_for<T...>{});
    };
  }
};

/// The same bits under another type. To a formula, a small type is a `ui8`.
Symbol retyped(Symbol symbol, ElementType type) {
  symbol.literal.type = type;
  return symbol;
}

/// Emits nothing, and adds up what the steps would cost.
class CostTracer final : public Tracer {
public:
  int cost = 0;
  bool callsLibrary = false;

  Symbol unknown(ElementType type) { return {this, nullptr, {type, 0}}; }

  Symbol apply(Primitive primitive, ElementType result,
               std::span<const Symbol> operands) override {
    if (primitive == Primitive::And && result == ElementType::Bool)
      for (const Symbol &operand : operands)
        if (operand == Traced::literal(false))
          return operand;
    if (primitive == Primitive::Div || primitive == Primitive::Sqrt)
      cost += kDivisionCost;
    else if (primitive != Primitive::Bitcast)
      ++cost;
    return unknown(result);
  }

  Symbol branch(Symbol, absl::FunctionRef<Symbol()>,
                Symbol otherwise) override {
    return unknown(otherwise.type());
  }

  Symbols loop(const Symbols &initial,
               absl::FunctionRef<Symbol(const Symbols &)>,
               absl::FunctionRef<Symbols(const Symbols &)>) override {
    cost += kScalarCodeCost;
    Symbols last(initial.size(), unknown(initial.front().type()));
    return last;
  }

  Symbol read(ElementType type, const void *, int64_t, Symbol) override {
    cost += kDivisionCost;
    return unknown(type);
  }

  Symbol call(std::string_view, std::span<const Symbol>) override {
    cost += kScalarCodeCost;
    callsLibrary = true;
    return unknown(ElementType::F64);
  }

private:
  static constexpr int kDivisionCost = 8;
  static constexpr int kScalarCodeCost = 100;
};

} // namespace

Symbol trace(TracedMachine &machine, const TypedOp &op,
             std::span<const Symbol> operands) {
  std::array<Symbol, Recipe::kMaxSlots> slots;
  std::copy(operands.begin(), operands.end(), slots.begin());
  size_t next = kMaxArity;
  Recipe recipe(op);
  for (const Step &step : recipe.steps()) {
    std::array<Symbol, kMaxArity> inputs;
    for (int i = 0; i < step.op.arity(); ++i) {
      inputs[i] = slots[step.inputs[i]];
      if (isSmall(step.op.operands[i]))
        inputs[i] = retyped(inputs[i], ElementType::U8);
    }
    Symbol result = findFormula<Tracing>(step.op)(machine, inputs.data());
    slots[next++] = retyped(result, step.op.result);
  }
  return slots[next - 1];
}

OpFacts factsOf(const TypedOp &op,
                std::span<const std::optional<Element>> known) {
  CostTracer tracer;
  Symbols operands;
  for (int i = 0; i < op.arity(); ++i) {
    std::optional<Element> value = known.empty() ? std::nullopt : known[i];
    operands.push_back(value ? Symbol::of(*value)
                             : tracer.unknown(op.operands[i]));
  }
  TracedMachine machine(tracer, RarePaths::Flag);
  trace(machine, op, operands);
  return {!machine.faults.empty(), !TracedMachine::isNever(machine.needsCare),
          tracer.cost, tracer.callsLibrary};
}

} // namespace pleat
