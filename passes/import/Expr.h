// Pleat ops written as C++ expressions, for the mappings.
//
// Integer arithmetic wraps. A number takes the type of the expression beside
// it. Operands that an op does not take give an op that the importer refuses.
#ifndef PLEAT_PASSES_IMPORT_EXPR_H
#define PLEAT_PASSES_IMPORT_EXPR_H

#include "passes/import/Importer.h"
#include "passes/import/Size.h"

#include "mlir/IR/TypeUtilities.h"

namespace pleat {

using Axes = llvm::SmallVector<int64_t>;

/// A value of the program that is being imported. Each method builds pleat ops
/// at the importer's insertion point, so `(x < 0).select(0, x)` builds a
/// comparison, a `select` and their constants.
class Expr {
public:
  Expr(Importer &importer, mlir::Value value)
      : importer(&importer), value(value) {}

  /// An `i64` scalar, and the `i64` vector 0, 1, … `count` - 1.
  static Expr index(Importer &importer, int64_t value);
  static Expr iota(Importer &importer, Size count);

  // NOLINTNEXTLINE(google-explicit-constructor)
  operator mlir::Value() const { return value; }
  /// Another value, for the same importer.
  [[nodiscard]] Expr with(mlir::Value other) const {
    return {*importer, other};
  }

  [[nodiscard]] mlir::Type element() const {
    return mlir::getElementTypeOrSelf(value);
  }
  [[nodiscard]] ElementType type() const { return *elementTypeOf(element()); }
  [[nodiscard]] bool is(TypeSet set) const { return isIn(type(), set); }
  [[nodiscard]] int64_t bitWidth() const { return pleat::bitWidth(type()); }
  [[nodiscard]] Axes shape() const;
  [[nodiscard]] absl::StatusOr<Axes> staticShape() const;
  [[nodiscard]] int64_t rank() const { return std::ssize(shape()); }
  /// The extents, with each `?` read at run time.
  [[nodiscard]] Size size(int64_t axis) const;
  [[nodiscard]] Sizes sizes(llvm::ArrayRef<int64_t> axes) const;
  [[nodiscard]] Sizes sizes() const;

  /// Some small floats have neither.
  [[nodiscard]] bool hasInfinity() const { return pleat::hasInfinity(type()); }
  [[nodiscard]] bool hasNan() const { return pleat::hasNan(type()); }

  /// A scalar of this element type. An integer is cut to its width. The op is
  /// refused if a small float lacks the number, such as 0 or an infinity.
  [[nodiscard]] Expr like(Expr other) const { return other; }
  [[nodiscard]] Expr like(double number) const;
  [[nodiscard]] Expr like(Size size) const;
  [[nodiscard]] Expr like(std::integral auto number) const {
    return is(kFloats) ? like(static_cast<double>(number))
                       : fromBits(static_cast<uint64_t>(number));
  }
  [[nodiscard]] Expr fromBits(uint64_t bits) const;
  /// What `reduce` gives over nothing.
  [[nodiscard]] Expr identityOf(Combiner combiner) const;

  template <class... Rest>
  [[nodiscard]] Expr apply(OpKind kind, Rest... rest) const {
    return applyIn(Overflow::Wrap, kind, rest...);
  }
  template <class... Rest>
  [[nodiscard]] Expr applyIn(Overflow mode, OpKind kind, Rest... rest) const {
    return build(kind, {value, like(rest)...}, mode);
  }
  [[nodiscard]] Expr build(OpKind kind, llvm::ArrayRef<mlir::Value> operands,
                           Overflow mode = Overflow::Wrap) const;

  /// `this ? a : b`, where at least one is an expression.
  template <class A, class B>
  [[nodiscard]] Expr select(A a, B b) const {
    if constexpr (std::is_same_v<A, Expr>)
      return apply(OpKind::Select, a, a.like(b));
    else
      return apply(OpKind::Select, b.like(a), b);
  }

  [[nodiscard]] Expr cast(mlir::Type to, Overflow mode = Overflow::Wrap) const;
  [[nodiscard]] Expr cast(ElementType to, Overflow mode = Overflow::Wrap) const;
  [[nodiscard]] Expr bitcast(mlir::Type to) const;
  /// A float of under 32 bits as an `f32`, and anything else as it is.
  [[nodiscard]] Expr widen() const;
  /// The bits, as an integer of the same width. The op is refused if there is
  /// none, as for a 6-bit float.
  [[nodiscard]] Expr asUnsigned() const;
  [[nodiscard]] Expr asSigned() const;

  /// These build nothing where they would change nothing. Two transposes become
  /// one, as do two static reshapes.
  [[nodiscard]] Expr reshape(llvm::ArrayRef<int64_t> to) const;
  [[nodiscard]] Expr broadcast(llvm::ArrayRef<int64_t> to) const;
  [[nodiscard]] Expr transpose(llvm::ArrayRef<int64_t> permutation) const;
  [[nodiscard]] Expr slice(int64_t axis, int64_t start, int64_t stop,
                           int64_t step = 1) const;
  /// The same for sizes that may be known only at run time.
  [[nodiscard]] Expr reshapeTo(llvm::ArrayRef<Size> to) const;
  [[nodiscard]] Expr broadcastTo(llvm::ArrayRef<Size> to) const;
  [[nodiscard]] Expr sliceAt(int64_t axis, Size start, Size stop,
                             Size step = 1) const;
  [[nodiscard]] Expr moveAxis(int64_t from, int64_t to) const;
  /// Merges the sorted `axes` into one, which stands where the first did. No
  /// axes give a new first one, of extent 1.
  [[nodiscard]] Expr mergeAxes(llvm::ArrayRef<int64_t> axes) const;
  /// Each list has an entry for each axis, but `interior` may be empty.
  [[nodiscard]] Expr pad(Expr filler, llvm::ArrayRef<Size> low,
                         llvm::ArrayRef<Size> high,
                         llvm::ArrayRef<Size> interior = {}) const;
  [[nodiscard]] Expr windows(llvm::ArrayRef<int64_t> axes,
                             llvm::ArrayRef<Size> sizes,
                             llvm::ArrayRef<int64_t> strides = {},
                             llvm::ArrayRef<int64_t> dilations = {}) const;

  [[nodiscard]] Expr reverse(int64_t axis) const;
  [[nodiscard]] Expr gather(int64_t axis, Expr indices) const;
  [[nodiscard]] Expr gatherNd(Expr indices, int64_t batchAxes = 0) const;
  [[nodiscard]] Expr scatter(Expr indices, Expr updates,
                             Combiner combiner = Combiner::Replace) const;
  [[nodiscard]] Expr updateSlice(Expr update, llvm::ArrayRef<Size> start) const;
  [[nodiscard]] Expr concat(int64_t axis, Expr next) const;

  /// The elementwise op that `combiner` stands for.
  [[nodiscard]] Expr combine(Combiner combiner, Expr other,
                             Overflow mode = Overflow::Wrap) const;
  /// `axes` may be empty, and in any order.
  [[nodiscard]] Expr reduce(Combiner combiner, llvm::ArrayRef<int64_t> axes,
                            bool keepAxes = false,
                            Overflow mode = Overflow::Wrap) const;
  [[nodiscard]] Expr scan(Combiner combiner, int64_t axis) const;
  [[nodiscard]] Expr argMin(int64_t axis, bool keepAxes = false) const;
  [[nodiscard]] Expr argMax(int64_t axis, bool keepAxes = false) const;
  [[nodiscard]] Expr argSort(int64_t axis, bool descending = false) const;
  [[nodiscard]] Expr sort(int64_t axis, bool descending = false) const;
  /// `expand::contract` takes any axes and types.
  [[nodiscard]] Expr matmul(Expr other, mlir::Type element = nullptr) const;

  /// Moves axis `i` to `axes[i]` of `rank` axes. The others have extent 1,
  /// or are left to broadcasting if they all lead.
  [[nodiscard]] Expr place(llvm::ArrayRef<int64_t> axes, int64_t rank) const;

  Importer *importer;
  mlir::Value value;
};

#define PLEAT_OPERATOR(symbol, Kind)                                           \
  Expr operator symbol(Expr a, auto b) { return a.apply(OpKind::Kind, b); }    \
  Expr operator symbol(std::floating_point auto a, Expr b) {                   \
    return b.like(a).apply(OpKind::Kind, b);                                   \
  }
PLEAT_OPERATOR(+, Add)
PLEAT_OPERATOR(-, Sub)
PLEAT_OPERATOR(*, Mul)
PLEAT_OPERATOR(/, Div)
PLEAT_OPERATOR(&, BitAnd)
PLEAT_OPERATOR(|, BitOr)
PLEAT_OPERATOR(^, BitXor)
PLEAT_OPERATOR(<<, Shl)
PLEAT_OPERATOR(>>, Shr)
PLEAT_OPERATOR(<, Lt)
PLEAT_OPERATOR(<=, Le)
PLEAT_OPERATOR(>, Gt)
PLEAT_OPERATOR(>=, Ge)
#undef PLEAT_OPERATOR

inline Expr operator-(Expr x) { return x.apply(OpKind::Neg); }
inline Expr operator~(Expr x) { return x.apply(OpKind::BitNot); }
Expr eq(Expr a, auto b) { return a.apply(OpKind::Eq, b); }
Expr ne(Expr a, auto b) { return a.apply(OpKind::Ne, b); }

/// An op that is being mapped, with what stands for its operands.
class SourceOp {
public:
  SourceOp(Importer &importer, mlir::Operation *op, mlir::ValueRange operands)
      : importer(importer), op(op), operands(operands) {}

  Expr operator[](size_t operand) const {
    return {importer, operands[operand]};
  }
  [[nodiscard]] size_t size() const { return operands.size(); }
  [[nodiscard]] mlir::Type resultElement() const {
    return mlir::getElementTypeOrSelf(op->getResult(0));
  }
  [[nodiscard]] absl::StatusOr<Axes> resultShape() const {
    return Expr(importer, op->getResult(0)).staticShape();
  }
  /// The last word of an attribute as it is printed: the `IGNORE` of
  /// `#tosa.nan_mode<IGNORE>`. Empty if there is none.
  [[nodiscard]] std::string keyword(llvm::StringRef name) const;

  void undefinedWhere(Expr condition, const llvm::Twine &reason) const {
    importer.undefinedWhere(condition, reason);
  }

  /// An axis of one of the operands.
  struct OperandAxis {
    size_t operand;
    int64_t axis;
  };
  /// Pleat's ops would broadcast a `?` that turns out to be 1. These make a
  /// mismatch a fault instead, for the ops that do not broadcast.
  void requireEqualExtents(OperandAxis one, OperandAxis other) const;
  /// For all the operands that are tensors with axes.
  void requireEqualShapes() const;

  Importer &importer;
  mlir::Operation *op;
  mlir::ValueRange operands;
};

/// 0, 1, … `count` - 1.
inline Axes firstAxes(int64_t count) {
  return llvm::to_vector_of<int64_t>(llvm::seq(count));
}

/// `front`, and then `back`.
Axes join(llvm::ArrayRef<int64_t> front, llvm::ArrayRef<int64_t> back);
/// Those of `rank` axes that are not among `axes`.
Axes otherAxes(int64_t rank, llvm::ArrayRef<int64_t> axes);
/// `values[i]` for each `i` of `positions`.
Axes pick(llvm::ArrayRef<int64_t> values, llvm::ArrayRef<int64_t> positions);

} // namespace pleat

#endif // PLEAT_PASSES_IMPORT_EXPR_H
