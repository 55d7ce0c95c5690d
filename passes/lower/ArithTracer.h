// Turns the steps of a formula into `arith` ops.
#ifndef PLEAT_PASSES_LOWER_ARITHTRACER_H
#define PLEAT_PASSES_LOWER_ARITHTRACER_H

#include "passes/lower/Globals.h"
#include "pleat/LowerOptions.h"
#include "semantics/Traced.h"

#include "mlir/IR/Builders.h"

namespace pleat {

/// The lowering does its own sums with these too, so that static extents fold.
using Index = Num<Traced, int64_t>;
using Condition = Num<Traced, bool>;
using Indices = llvm::SmallVector<Index, 4>;

inline std::optional<int64_t> literalOf(const Index &index) {
  if (!index.rep.isLiteral())
    return std::nullopt;
  return index.rep.literal.as<int64_t>();
}

/// Division of numbers that are known not to be negative.
inline Index quotient(Index a, Index b) {
  return bitcast<int64_t>(bitsOf(a) / bitsOf(b));
}

/// Builds into one function.
class ArithTracer : public Tracer, public mlir::ImplicitLocOpBuilder {
public:
  ArithTracer(mlir::func::FuncOp function, Globals &globals,
              const LowerOptions &options);

  Symbol apply(Primitive primitive, ElementType result,
               std::span<const Symbol> operands) override;
  Symbol branch(Symbol condition, absl::FunctionRef<Symbol()> taken,
                Symbol otherwise) override;
  Symbols loop(const Symbols &initial,
               absl::FunctionRef<Symbol(const Symbols &)> goOn,
               absl::FunctionRef<Symbols(const Symbols &)> advance) override;
  Symbol read(ElementType type, const void *table, int64_t size,
              Symbol index) override;
  Symbol call(std::string_view function,
              std::span<const Symbol> operands) override;

  mlir::Value valueOf(const Symbol &symbol);
  llvm::SmallVector<mlir::Value> valuesOf(const Symbols &symbols);
  Symbol symbolOf(mlir::Value value, ElementType type);
  /// Takes the types from `like`.
  Symbols symbolsOf(mlir::ValueRange values, const Symbols &like);

  /// To and from the `index` type.
  mlir::Value indexValue(const Index &index);
  mlir::OpFoldResult mixedIndex(const Index &index);
  Index indexOf(mlir::OpFoldResult index);

  /// Placed once, at the top of the function.
  mlir::Value constant(mlir::TypedAttr attribute);

  /// `condition ? taken() : otherwise`, with no `scf.if` for a literal.
  Symbols when(Condition condition, const Symbols &otherwise,
               llvm::function_ref<Symbols()> taken);

  /// A loop from `begin` to `end` that carries some numbers.
  Symbols repeat(Index begin, Index end, const Symbols &initial,
                 llvm::function_ref<Symbols(Index, const Symbols &)> body);

  mlir::func::FuncOp function;
  Globals &globals;
  const LowerOptions &options;

private:
  mlir::Value applyToIntegers(Primitive primitive, bool isSigned, mlir::Value a,
                              mlir::Value b);
  mlir::Value applyToFloats(Primitive primitive, mlir::ValueRange operands);
  mlir::Value convertValue(mlir::Value x, ElementType from, ElementType to);
  std::optional<Symbol> emulate(Primitive primitive,
                                std::span<const Symbol> operands);

  llvm::DenseMap<mlir::Attribute, mlir::Value> constants;
};

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_ARITHTRACER_H
