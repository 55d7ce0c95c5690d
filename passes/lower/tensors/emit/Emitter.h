// Builds upstream's ops on tensors, and on their elements.
#ifndef PLEAT_PASSES_LOWER_TENSORS_EMIT_EMITTER_H
#define PLEAT_PASSES_LOWER_TENSORS_EMIT_EMITTER_H

#include "passes/lower/emit/ArithTracer.h"
#include "passes/lower/tensors/emit/Asserts.h"

namespace pleat::tensors {

/// What stands for a scalar or a tensor. Either `tensor` or `uniform` is set.
struct Lowered {
  static Lowered of(const Symbol &element, Indices sizes = {}) {
    return {element.type(), std::move(sizes), nullptr, element};
  }
  /// For a tensor whose elements nothing can read.
  static Lowered blank(ElementType type, Indices sizes) {
    return of(Symbol::of({type, 0}), std::move(sizes));
  }

  [[nodiscard]] int64_t rank() const { return std::ssize(sizes); }

  ElementType type;
  Indices sizes;
  /// It has a static extent for each literal in `sizes`. Its elements have any
  /// *spelling* of `type`: `ui8` or `i8`, say, and `index` or `i64`.
  mlir::Value tensor;
  /// The one value of all elements. A scalar, a splat and a tensor with a
  /// static extent of 0 have it, and need no memory.
  std::optional<Symbol> uniform;
};

inline bool isSurelyEmpty(const Indices &sizes) {
  return llvm::is_contained(toShape(sizes), 0);
}

/// What a loop carries: one tensor, which it updates in place, and numbers.
struct Carried {
  mlir::Value tensor;
  Symbols numbers;
};

/// The builder for one region of a function. To the tracer of formulas it adds
/// the ops on tensors, loops and asserts.
class Emitter final : public ArithTracer {
public:
  /// Constants go to the beginning of `entry`.
  Emitter(mlir::Block &entry, mlir::Location location, Globals &globals);

  /// What follows replaces `source`, and goes before it. The ops of a block
  /// must come in order.
  void moveTo(mlir::Operation *source);

  /// A block of the source computes each number once. So two extents that come
  /// from one formula are seen to be the same, and need no second check.
  Symbol apply(Primitive primitive, ElementType result,
               std::span<const Symbol> operands) override;
  /// A formula's table is a constant tensor.
  Symbol read(ElementType type, const void *table, int64_t size,
              Symbol index) override;

  /// As `indexValue` and `mixedIndex`, but an extent that came from an `index`
  /// is not cast there and back.
  mlir::Value asIndex(const Index &index);
  llvm::SmallVector<mlir::OpFoldResult> asMixed(const Indices &indices);

  /// The spelling that `arith` takes.
  mlir::Type signless(ElementType type);
  /// The spelling for a tensor that may be the result of the current op.
  mlir::Type resultSpelling(ElementType type);

  /// Between a scalar of any spelling and the number that formulas work on.
  Symbol fromScalar(mlir::Value scalar, ElementType type);
  mlir::Value toScalar(const Symbol &element, mlir::Type spelling);

  /// Gives `tensor` the type that has the literals of `sizes` as its extents.
  Lowered wrap(ElementType type, const Indices &sizes, mlir::Value tensor);
  /// For `sizes` that are known to equal those of `x`.
  Lowered withSizes(const Lowered &x, const Indices &sizes);
  mlir::Value empty(const Indices &sizes, mlir::Type spelling);
  mlir::Value fill(const Symbol &element, const Indices &sizes,
                   mlir::Type spelling);

  Symbol extract(const Lowered &x, const Indices &index);
  mlir::Value insert(const Symbol &element, mlir::Value tensor,
                     const Indices &index);
  mlir::Value extractSlice(mlir::Value whole, const Indices &start,
                           const Indices &pieceSizes, const Indices &steps);
  mlir::Value insertSlice(mlir::Value piece, const Indices &pieceSizes,
                          mlir::Value whole, const Indices &start,
                          const Indices &steps);

  /// A nest of `scf.for`, which visits each index in row-major order.
  Carried forEachIndex(
      const Indices &sizes, const Carried &initial,
      llvm::function_ref<Carried(const Indices &, const Carried &)> body);
  /// An `scf.while`.
  Carried repeatWhile(const Carried &initial,
                      llvm::function_ref<Condition(const Carried &)> goOn,
                      llvm::function_ref<Carried(const Carried &)> body);

  Asserts asserts{*this};
  /// The element type of the current op's result, if another dialect's op will
  /// read it.
  mlir::Type wantedSpelling;

private:
  llvm::SmallVector<mlir::Value> asIndices(const Indices &indices);
  llvm::SmallVector<mlir::Value> pack(const Carried &carried);
  Carried unpack(mlir::ValueRange values, const Carried &like);

  /// A block, a primitive, the types of its result and of its first operand,
  /// and its operands.
  using Computation =
      std::tuple<mlir::Block *, Primitive, ElementType, ElementType,
                 mlir::Value, mlir::Value, mlir::Value>;
  llvm::DenseMap<Computation, Symbol> computed;
  mlir::Operation *current = nullptr;
};

} // namespace pleat::tensors

#endif // PLEAT_PASSES_LOWER_TENSORS_EMIT_EMITTER_H
