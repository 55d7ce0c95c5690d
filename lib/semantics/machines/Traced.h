// Formulas over symbolic numbers: running one hands its steps to a `Tracer`.
#ifndef PLEAT_SEMANTICS_MACHINES_TRACED_H
#define PLEAT_SEMANTICS_MACHINES_TRACED_H

#include "semantics/machines/Native.h"
#include "semantics/types/Element.h"
#include "semantics/types/FaultSet.h"

#include <absl/container/inlined_vector.h>
#include <absl/functional/function_ref.h>

#include <span>

namespace pleat {

class Tracer;

/// A value of a tracer, or a literal if it has none.
struct Symbol {
  Tracer *tracer = nullptr;
  const void *handle = nullptr;
  Element literal;

  static Symbol of(Element literal) { return {nullptr, nullptr, literal}; }
  [[nodiscard]] bool isLiteral() const { return tracer == nullptr; }
  [[nodiscard]] ElementType type() const { return literal.type; }
  friend bool operator==(const Symbol &, const Symbol &) = default;
};

using Symbols = absl::InlinedVector<Symbol, 4>;

/// Receives the steps of a formula. Any operand may be a literal.
class Tracer {
public:
  virtual ~Tracer() = default;

  virtual Symbol apply(Primitive primitive, ElementType result,
                       std::span<const Symbol> operands) = 0;
  virtual Symbol branch(Symbol condition, absl::FunctionRef<Symbol()> taken,
                        Symbol otherwise) = 0;
  virtual Symbols loop(const Symbols &initial,
                       absl::FunctionRef<Symbol(const Symbols &)> goOn,
                       absl::FunctionRef<Symbols(const Symbols &)> advance) = 0;
  /// `table` has static storage, so its address identifies it.
  virtual Symbol read(ElementType type, const void *table, int64_t size,
                      Symbol index) = 0;
  virtual Symbol call(std::string_view function,
                      std::span<const Symbol> operands) = 0;
};

/// The domain in which a number is a `Symbol`. A primitive on literals is
/// computed at once, and any other goes to the tracer of an operand.
struct Traced {
  template <class T>
  using Rep = Symbol;

  template <class T>
  static Symbol literal(T value) {
    return Symbol::of(Element::of(value));
  }

  template <Primitive P, class Result, class T, class... Operands>
  static Symbol apply(const Operands &...operands) {
    std::array<Symbol, sizeof...(operands)> all = {operands...};
    if constexpr (P == Primitive::Select) {
      if (all[0].isLiteral())
        return all[0].literal.bits != 0 ? all[1] : all[2];
      return all[0].tracer->apply(P, kTypeOf<Result>, all);
    } else {
      for (const Symbol &operand : all)
        if (!operand.isLiteral())
          return operand.tracer->apply(P, kTypeOf<Result>, all);
      return literal(
          Native::apply<P, Result, T>(operands.literal.template as<T>()...));
    }
  }
};

/// The machine for traced formulas. It gathers their fault conditions.
class TracedMachine {
public:
  using Bool = Num<Traced, bool>;

  struct Condition {
    Bool holds;
    FaultKind kind;
  };

  TracedMachine(Tracer &tracer, RarePaths rarePaths)
      : tracer(tracer), rarePaths(rarePaths) {}

  absl::InlinedVector<Condition, 2> faults;
  /// The kinds that it gathers. The operands are known to rule out the rest.
  FaultSet possibleFaults = FaultSet::all();
  /// Under `RarePaths::Flag`: whether the result is wrong, because it needed a
  /// rare path.
  Bool needsCare = false;

  static bool isNever(Bool condition) {
    return condition.rep == Bool(false).rep;
  }

  void fault(Bool condition, FaultKind kind) {
    if (!isNever(condition) && possibleFaults.contains(kind))
      faults.push_back({condition, kind});
  }

  /// Either of the last two may be a literal.
  template <Float N>
  N fma(N a, std::type_identity_t<N> b, std::type_identity_t<N> c) {
    return N::from(tracer.apply(Primitive::Fma, a.rep.type(),
                                std::array{a.rep, b.rep, c.rep}));
  }

  template <class N, class Fn>
  N rare(Bool condition, N usual, Fn unusual) {
    if (isNever(condition))
      return usual;
    if (rarePaths == RarePaths::Take)
      return N::from(tracer.branch(
          condition.rep, [&] { return N(unusual()).rep; }, usual.rep));
    needsCare = needsCare | condition;
    return usual;
  }

  template <class N, size_t Size, class GoOn, class Advance>
  std::array<N, Size> loop(std::array<N, Size> initial, GoOn goOn,
                           Advance advance) {
    auto pack = [](const std::array<N, Size> &state) {
      Symbols symbols;
      for (const N &number : state)
        symbols.push_back(number.rep);
      return symbols;
    };
    auto unpack = [](const Symbols &symbols) {
      std::array<N, Size> state;
      for (size_t i = 0; i < Size; ++i)
        state[i] = N::from(symbols[i]);
      return state;
    };
    return unpack(tracer.loop(
        pack(initial),
        [&](const Symbols &state) { return goOn(unpack(state)).rep; },
        [&](const Symbols &state) { return pack(advance(unpack(state))); }));
  }

  template <class T, size_t Size, Integer Index>
  Num<Traced, T> read(const std::array<T, Size> &table, Index index) {
    return Num<Traced, T>::from(tracer.read(kTypeOf<T>, table.data(), Size,
                                            convert<int64_t>(index).rep));
  }

  template <class Function, class... N>
  Num<Traced, double> sleef(const Function &function, N... x) {
    return Num<Traced, double>::from(
        tracer.call(function.symbol, std::array{x.rep...}));
  }

private:
  Tracer &tracer;
  RarePaths rarePaths;
};

} // namespace pleat

#endif // PLEAT_SEMANTICS_MACHINES_TRACED_H
