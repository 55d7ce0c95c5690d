// Lets a translation be written as arithmetic, as in `(x - x.mean(axes)) / s`.
#ifndef PLEAT_ONNX_OPS_EXPR_H
#define PLEAT_ONNX_OPS_EXPR_H

#include "onnx/graph/Graph.h"

namespace pleat::onnx {

/// A term that knows its emitter. Calling it applies an elementwise op, so
/// `x(Abs)(Max, 1)` is `max(abs(x), 1)`. A plain number takes the term's type.
/// A "list" is a 1-D `i64` tensor, such as a shape.
class Expr : public Term {
public:
  Expr(Emitter &emitter, Term term) : Term(std::move(term)), e(&emitter) {}

  [[nodiscard]] Emitter &emitter() const { return *e; }
  [[nodiscard]] ElementType type() const;
  [[nodiscard]] Expr number(double value) const;

  // Elementwise ops.

  [[nodiscard]] Expr operator()(OpKind op) const;
  [[nodiscard]] Expr operator()(OpKind op, const Term &other) const;
  [[nodiscard]] Expr operator()(OpKind op, double other) const;
  Expr operator+(const auto &y) const { return (*this)(OpKind::Add, y); }
  Expr operator-(const auto &y) const { return (*this)(OpKind::Sub, y); }
  Expr operator*(const auto &y) const { return (*this)(OpKind::Mul, y); }
  Expr operator/(const auto &y) const { return (*this)(OpKind::Div, y); }
  /// Whether an element is an infinity or a NaN.
  [[nodiscard]] Expr isNotFinite() const;
  [[nodiscard]] Expr cast(ElementType to) const;
  /// In the type that sums and long formulas use: `f32` for a narrower float,
  /// and 64 bits for an integer or a bool. `Emitter::narrow` converts back.
  [[nodiscard]] Expr widened() const;

  // Shapes.

  [[nodiscard]] Expr shape() const;
  /// The list of its extents along these axes.
  [[nodiscard]] Expr extents(const Ints &axes) const;
  /// The product of those, as a list of one.
  [[nodiscard]] Expr count(const Ints &axes) const;

  // Moving elements.

  /// To the shape that these lists make when they are joined.
  [[nodiscard]] Expr reshape(const std::vector<Term> &lists) const;
  /// Its only element, at rank 0.
  [[nodiscard]] Expr scalar() const;
  /// All its elements along one axis, followed by `ones` axes of extent 1.
  [[nodiscard]] Expr column(int64_t ones = 0) const;
  [[nodiscard]] Expr broadcastTo(const Term &shape) const;
  [[nodiscard]] Expr transpose(const Ints &order) const;
  /// Python's `[start:stop]` along an axis.
  [[nodiscard]] Expr slice(int64_t axis, int64_t start, int64_t stop) const;
  [[nodiscard]] Expr reverse(int64_t axis) const;
  [[nodiscard]] Expr gather(const Term &indices, int64_t axis = 0) const;
  [[nodiscard]] Expr pad(double filler, const Term &low,
                         const Term &high) const;

  // Combining elements.

  /// No axes leave it as it is.
  [[nodiscard]] Expr reduce(Combiner combiner, const Ints &axes,
                            bool keepsAxes = true) const;
  [[nodiscard]] Expr sum(const Ints &axes, bool keepsAxes = true) const;
  [[nodiscard]] Expr mean(const Ints &axes, bool keepsAxes = true) const;
  [[nodiscard]] Expr scan(Combiner combiner, int64_t axis) const;
  [[nodiscard]] Expr matmul(const Term &other) const;
  [[nodiscard]] Expr scatter(const Term &indices, const Term &updates,
                             Combiner combiner = Combiner::Replace) const;
  [[nodiscard]] Expr argSort(int64_t axis = 0, bool descending = false) const;

private:
  /// Nothing unless the builder knows the extents along all of these axes.
  [[nodiscard]] std::optional<Ints> knownExtents(const Ints &axes) const;
  /// The mode for a sum or a product of its elements.
  [[nodiscard]] std::optional<Overflow> overflowOfTotals() const;

  Emitter *e;
};

Expr select(const Expr &condition, const Term &ifTrue, const Term &ifFalse);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_OPS_EXPR_H
