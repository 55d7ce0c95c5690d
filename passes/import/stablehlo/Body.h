// The regions of a reduction, a scatter or a sort. They are written for
// scalars, and are applied to whole tensors.
#ifndef PLEAT_PASSES_IMPORT_STABLEHLO_BODY_H
#define PLEAT_PASSES_IMPORT_STABLEHLO_BODY_H

#include "passes/import/stablehlo/StableHlo.h"

namespace pleat::hlo {

/// Any function from two tuples of elements to one, such as a `Body`.
using Joining = llvm::function_ref<Mapped(mlir::ValueRange, mlir::ValueRange)>;

/// A region that joins two tuples of elements into one.
class Body {
public:
  /// Checks that `region` takes an element of each of `tensors`, twice over,
  /// and can be mapped. It may take wider types of the same kind.
  static absl::StatusOr<Body> read(Importer &importer, mlir::Region &region,
                                   mlir::ValueRange tensors);

  /// A result that depends only on scalars is given the shape of `right`.
  Mapped operator()(mlir::ValueRange left, mlir::ValueRange right) const;
  /// Converts a tuple to the types that the body takes.
  [[nodiscard]] ValueList promote(mlir::ValueRange tuple) const;
  /// What the body does, if a pleat op can do the same. For bools it is `And`,
  /// `Or` or `Replace`.
  [[nodiscard]] std::optional<Combiner> combiner() const;
  /// Whether it gives the left element minus the right one.
  [[nodiscard]] bool subtracts() const;

  Importer *importer;
  mlir::Block *block;
};

/// Applies a region that gives one bool.
absl::StatusOr<Expr> applyPredicate(Importer &importer, mlir::Region &region,
                                    mlir::ValueRange arguments);

/// Recognizes the ops of a block that has been applied, and so is well formed.
class BlockMatcher {
public:
  explicit BlockMatcher(mlir::Block &block) : block(block) {}

  /// The operands of the block's op that gives `value`, if that has this name
  /// after `stablehlo.`. Otherwise there are none.
  [[nodiscard]] ValueList operandsOf(mlir::Value value,
                                     llvm::StringRef name) const;

  struct Comparison {
    mlir::Value left, right;
    std::string direction;
    bool isTotalOrder = false;
    friend bool operator==(const Comparison &, const Comparison &) = default;
  };
  /// Its direction is empty if `value` is no comparison.
  [[nodiscard]] Comparison comparisonOf(mlir::Value value) const;

private:
  mlir::Block &block;
};

/// Applies `change` to each tensor of a tuple.
ValueList mapTuple(Importer &importer, mlir::ValueRange tuple,
                   llvm::function_ref<Expr(Expr)> change);

/// The value that `combiner` can take in without changing even a zero's sign.
Expr neutralElement(Expr like, Combiner combiner);

/// For the ops that take numbers alone: `and` is the least of some bytes, and
/// `or` the greatest. `compute` is given bools as bytes, and that combiner.
Expr onNumbers(Expr x, Combiner combiner,
               llvm::function_ref<Expr(Expr, Combiner)> compute);

} // namespace pleat::hlo

#endif // PLEAT_PASSES_IMPORT_STABLEHLO_BODY_H
