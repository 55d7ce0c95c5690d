// What `arith`, `math`, `index` and `affine` share. Their integers have no
// sign: each op says how it reads them.
#ifndef PLEAT_PASSES_IMPORT_ARITH_ARITH_H
#define PLEAT_PASSES_IMPORT_ARITH_ARITH_H

#include "passes/import/Expr.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace pleat {

/// How an op takes the bits of a signless integer.
enum Reading : uint8_t { kAsSigned, kAsUnsigned };

/// An `i1` is read as a byte, and its sign bit is its only bit.
inline Expr readAs(Expr x, Reading reading) {
  if (reading == kAsUnsigned)
    return x.is(kBool) ? x.cast(ElementType::U8) : x.asUnsigned();
  return x.is(kBool) ? -x.cast(ElementType::I8) : x;
}

/// Undoes `readAs`.
inline Expr writeAs(Expr x, mlir::Type element) {
  return element.isInteger(1) ? ne(x & 1, 0) : x.bitcast(element);
}

/// `nuw` without `nsw` says that a signless op is an unsigned one.
bool isMarkedAsUnsigned(mlir::Operation *op);

/// An op of those dialects, whose rule chooses how to read its operands.
class ArithOp : public SourceOp {
public:
  using SourceOp::SourceOp;

  [[nodiscard]] Expr as(Reading reading, size_t operand) const {
    return readAs((*this)[operand], reading);
  }
  [[nodiscard]] bool givesBool() const { return resultElement().isInteger(1); }

  [[nodiscard]] Expr write(Expr x) const { return writeAs(x, resultElement()); }
  /// A scalar of the result's element type.
  [[nodiscard]] Expr number(int64_t value) const {
    return Expr(importer, op->getResult(0)).like(value);
  }
};

using ArithRule = Mapped (*)(const ArithOp &);

template <OpKind kind>
Mapped direct(const ArithOp &x) {
  return ValueList{x[0].build(kind, ValueList(x.operands))};
}

template <Expr (*function)(Expr, Expr)>
Mapped binary(const ArithOp &x) {
  return ValueList{function(x[0], x[1])};
}

/// The rule for the op of this full name, if there is one.
ArithRule affineRule(llvm::StringRef name);
ArithRule arithRule(llvm::StringRef name);
ArithRule indexRule(llvm::StringRef name);
ArithRule mathRule(llvm::StringRef name);

Mapped compareIntegers(const ArithOp &x, mlir::arith::CmpIPredicate predicate);

bool isPositiveConstant(mlir::Value value);

/// Leaves an `index` or `affine` op that may divide by zero to the lowering,
/// whose fault names the op.
absl::Status checkDivisor(const ArithOp &x, Expr divisor);

/// Leaves such an op in an `scf` region to the lowering too. An `affine` loop
/// or load there may take its result, but would not take that of a pleat op.
absl::Status checkPlaceOfIndexOp(const ArithOp &x);

} // namespace pleat

#endif // PLEAT_PASSES_IMPORT_ARITH_ARITH_H
