// The ops that work on whole rows: reductions, scans, extremes and sorts.
#include "semantics/Errors.h"
#include "semantics/structured/Definitions.h"

#include <algorithm>

namespace pleat::structured {
namespace {

using Kind = RowOp::Kind;

/// The one definition of all these ops. They differ only in their `RowOp`.
class AlongAxes final : public StructuredOp {
public:
  /// The axes of `written` may be negative, and in any order. `refusal` is the
  /// error that its type rule is to give, if any.
  AlongAxes(RowOp written, bool keepsAxes, absl::Status refusal = {})
      : written(std::move(written)), keepsAxes(keepsAxes),
        refusal(std::move(refusal)) {}

  [[nodiscard]] Role roleOf(size_t) const override { return Role::Data; }

  [[nodiscard]] absl::StatusOr<OperandType>
  resultType(OperandTypes) const override {
    PLEAT_TRY(refusal);
    return OperandType{written.resultType()};
  }

  absl::StatusOr<MaybeIndices> resultShape(ShapeChecker &checker,
                                           Operands operands) const override {
    const Operand &x = operands[0];
    if (!x.shape)
      return std::nullopt;
    PLEAT_TRY_ASSIGN(Shape axes, resolveAxes(written.axes, x.rank()));
    if (!written.shrinksRows())
      return x.shape;
    if (written.kind == Kind::FindExtreme)
      checker.check((*x.shape)[axes[0]] == 0, FaultKind::ShapeMismatch,
                    [&](Holes &holes) {
                      return wording::noExtreme(holes.list(*x.shape), axes[0]);
                    });
    Indices result;
    for (int64_t axis = 0; axis < x.rank(); ++axis) {
      if (std::ranges::count(axes, axis) == 0)
        result.push_back((*x.shape)[axis]);
      else if (keepsAxes)
        result.push_back(1);
    }
    return result;
  }

  [[nodiscard]] bool canFaultOnElements(Operands,
                                        const MaybeIndices &) const override {
    return written.accumulation.canFault();
  }

  [[nodiscard]] std::optional<RowOp> asRowOp(int64_t rank) const override {
    RowOp op = written;
    op.axes = *resolveAxes(written.axes, rank);
    std::ranges::sort(op.axes);
    return op;
  }

  [[nodiscard]] TensorId apply(const Application &op) const override {
    const Operand &x = op.operands[0];
    return op.machine.mapRows(x.tensor, *asRowOp(x.rank()), op.shape);
  }

private:
  RowOp written;
  bool keepsAxes;
  absl::Status refusal;
};

absl::Status checkCombines(Combiner combiner, ElementType type,
                           std::string_view combiners) {
  if (combiner > Combiner::Max)
    return invalid("does not take combine<{}>; it takes {}", nameOf(combiner),
                   combiners);
  return checkTaken(type, kNumbers);
}

} // namespace

StructuredOpRef reduce(Accumulation how, ShapeRef axes, bool keepsAxes) {
  absl::Status refusal;
  // On bools, the two logical reductions are a minimum and a maximum.
  if (how.combiner == Combiner::And)
    how = {Combiner::Min, ElementType::Bool};
  else if (how.combiner == Combiner::Or)
    how = {Combiner::Max, ElementType::Bool};
  else
    refusal =
        checkCombines(how.combiner, how.type, "sum, prod, min, max, and or or");
  RowOp op{Kind::Reduce, how, Shape(axes.begin(), axes.end())};
  return std::make_shared<AlongAxes>(op, keepsAxes, refusal);
}

StructuredOpRef scan(Accumulation how, int64_t axis) {
  return std::make_shared<AlongAxes>(
      RowOp{Kind::Scan, how, {axis}}, /*keepsAxes=*/true,
      checkCombines(how.combiner, how.type, "sum, prod, min or max"));
}

StructuredOpRef findExtreme(Combiner extreme, ElementType type, int64_t axis,
                            bool keepsAxes) {
  return std::make_shared<AlongAxes>(
      RowOp{Kind::FindExtreme, {extreme, type}, {axis}}, keepsAxes);
}

StructuredOpRef sort(ElementType type, int64_t axis, bool isDescending) {
  return std::make_shared<AlongAxes>(
      RowOp{Kind::Sort, {.type = type}, {axis}, isDescending},
      /*keepsAxes=*/true);
}

StructuredOpRef sortPositions(ElementType type, int64_t axis,
                              bool isDescending) {
  return std::make_shared<AlongAxes>(
      RowOp{Kind::SortPositions, {.type = type}, {axis}, isDescending},
      /*keepsAxes=*/true);
}

} // namespace pleat::structured
