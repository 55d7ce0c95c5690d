// Runs the shape rules at compile time.
#ifndef PLEAT_SEMANTICS_SHAPES_SYMBOLICCHECKER_H
#define PLEAT_SEMANTICS_SHAPES_SYMBOLICCHECKER_H

#include "pleat/Symbolic.h"
#include "semantics/shapes/ShapeChecker.h"

#include <set>

namespace pleat {

/// Each of its values is a literal, a `Dim`, or unknown. It finds the faults
/// that are certain, and notes whether any other is possible.
///
/// Given only literals and unknowns, it knows just what the types say, which is
/// all that a verifier may use. Given symbols, it also simplifies: with `n`
/// from `fresh`, `n * 6 == 3 * n * 2` is the literal true.
class SymbolicChecker final : public ShapeChecker, public Tracer {
public:
  SymbolicChecker() = default;
  SymbolicChecker(const SymbolicChecker &) = delete;
  SymbolicChecker &operator=(const SymbolicChecker &) = delete;

  /// It equals itself, and nothing else is known of it.
  Symbol unknown(ElementType type);
  Index unknownIndex() override {
    return Index::from(unknown(ElementType::I64));
  }
  Dim fresh();

  /// With an unknown for each `kDynamic`.
  Indices indicesOf(ShapeRef shape);
  Index indexOf(const MaybeDim &dim);
  Indices indicesOf(const Dims &dims);
  /// The value of an integer.
  [[nodiscard]] static MaybeDim dimOf(const Symbol &value);
  /// Gives a fresh symbol for each extent that is unknown.
  Dims dimsOf(const Indices &extents);

  void check(Condition fails, FaultKind kind, Message message) override;
  Index exactQuotient(const Index &a, const Index &b) override;

  /// The first certain fault since the last call.
  absl::Status takeFault() { return std::exchange(fault, absl::OkStatus()); }
  /// The result of a rule, unless one of its checks failed.
  template <class T>
  absl::StatusOr<T> orFault(absl::StatusOr<T> result) {
    absl::Status found = takeFault();
    return found.ok() ? std::move(result) : found;
  }

  /// Whether some check so far could fail for some extents.
  bool mayFault = false;

private:
  Symbol apply(Primitive primitive, ElementType result,
               std::span<const Symbol> operands) override;
  Symbol applyToIntegers(Primitive primitive, const Symbol &a, const Symbol &b);

  // No shape rule has control flow, tables or library calls.
  Symbol branch(Symbol, absl::FunctionRef<Symbol()>, Symbol) override;
  Symbols loop(const Symbols &, absl::FunctionRef<Symbol(const Symbols &)>,
               absl::FunctionRef<Symbols(const Symbols &)>) override;
  Symbol read(ElementType, const void *, int64_t, Symbol) override;
  Symbol call(std::string_view, std::span<const Symbol>) override;

  struct DimOrder {
    bool operator()(const Dim &a, const Dim &b) const {
      return std::tie(a.factor, a.symbols) < std::tie(b.factor, b.symbols);
    }
  };

  absl::Status fault;
  /// The handle of a `Dim` is its address here. That of an unknown is odd.
  std::set<Dim, DimOrder> dims;
  uintptr_t unknownCount = 0;
  uint32_t symbolCount = 0;
};

} // namespace pleat

#endif // PLEAT_SEMANTICS_SHAPES_SYMBOLICCHECKER_H
