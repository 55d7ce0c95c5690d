// Python's `x[start:stop:step]`, on some of a tensor's axes.
#include "semantics/Errors.h"
#include "semantics/formulas/Indexing.h"
#include "semantics/structured/Definitions.h"

#include <algorithm>

namespace pleat::structured {
namespace {

/// The bounds on one axis.
struct SliceAxis {
  int64_t axis;
  Index start, stop, step;

  [[nodiscard]] bool takesAllOf(const Index &extent) const {
    return literalOf(start) == 0 && literalOf(step) == 1 &&
           (literalOf(stop) == INT64_MAX || stop.rep == extent.rep);
  }
};

class Slice final : public InfallibleOp {
public:
  explicit Slice(SliceAttributes attributes) : written(std::move(attributes)) {}

  [[nodiscard]] Role roleOf(size_t operand) const override {
    return operand == 0 ? Role::Data : Role::Bounds;
  }

  [[nodiscard]] absl::StatusOr<OperandType>
  resultType(OperandTypes operands) const override {
    OperandTypes bounds = operands.subspan(1);
    if (bounds.size() == 1 || bounds.size() > 3)
      return invalid("takes a start, a stop and perhaps a step, but got {} "
                     "operands after the source",
                     bounds.size());
    if (!bounds.empty() && (written.start || written.stop || written.step))
      return invalid("has its bounds both as operands and as attributes");
    for (const OperandType &bound : bounds)
      PLEAT_TRY(checkIntegerList(bound, "bounds"));
    return OperandType{operands[0].element};
  }

  absl::StatusOr<MaybeIndices> resultShape(ShapeChecker &checker,
                                           Operands operands) const override {
    if (!operands[0].shape) {
      PLEAT_TRY(checkWrittenSteps());
      return std::nullopt;
    }
    Indices result = *operands[0].shape;
    PLEAT_TRY_ASSIGN(
        auto axes, readAxes(operands, [&] { return checker.unknownIndex(); }));
    for (const SliceAxis &slice : axes) {
      checker.check(slice.step == 0, FaultKind::ShapeMismatch,
                    [&](Holes &) { return wording::zeroStep(slice.axis); });
      Index &extent = result[slice.axis];
      if (!slice.takesAllOf(extent))
        extent =
            formula::sliceRange(extent, slice.start, slice.stop, slice.step)
                .count;
    }
    return result;
  }

  [[nodiscard]] TensorId apply(const Application &op) const override {
    const Operand &x = op.operands[0];
    IndexMap map = identityMap(x.rank());
    // Every list is known by now.
    auto axes = readAxes(op.operands, [] { return Index(0); });
    for (const auto &[axis, start, stop, step] : *axes) {
      map[axis].offset =
          formula::sliceRange((*x.shape)[axis], start, stop, step).first;
      map[axis].step = step;
    }
    return op.machine.remap(x.tensor, op.shape, map);
  }

  [[nodiscard]] int64_t boundsLength(Operands operands,
                                     int64_t resultRank) const override {
    for (const Operand &list : operands.subspan(1))
      if (std::optional<int64_t> length = literalOf(list.shape->front()))
        return *length;
    return written.axes ? std::ssize(*written.axes) : resultRank;
  }

private:
  /// A step of 0 is wrong at every rank.
  [[nodiscard]] absl::Status checkWrittenSteps() const {
    Shape steps = written.step.value_or(Shape());
    Shape axes = written.axes.value_or(Shape());
    for (int64_t i = 0; i < std::ssize(steps); ++i)
      if (steps[i] == 0)
        return faultStatus(
            FaultKind::ShapeMismatch,
            wording::zeroStep(i < std::ssize(axes) ? axes[i] : i));
    return absl::OkStatus();
  }

  /// Reads the four lists, each from an operand, an attribute or its defaults.
  /// `unknown` stands in for the entries of an operand of unknown length.
  [[nodiscard]] absl::StatusOr<absl::InlinedVector<SliceAxis, 2>>
  readAxes(Operands operands, absl::FunctionRef<Index()> unknown) const {
    enum List : uint8_t { kStart, kStop, kStep, kAxes };
    Operands bounds = operands.subspan(1);
    std::array attributes = {&written.start, &written.stop, &written.step,
                             &written.axes};
    std::array<MaybeIndices, 4> lists;
    std::optional<size_t> count;
    for (size_t i = 0; i < lists.size(); ++i) {
      if (i < bounds.size()) {
        PLEAT_TRY_ASSIGN(lists[i], entriesOf(bounds[i]));
      } else if (const MaybeShape &attribute = *attributes[i]) {
        lists[i].emplace(attribute->begin(), attribute->end());
      }
      if (lists[i] && count && lists[i]->size() != count)
        return shapeMismatch(
            "the bounds and axes of a slice have {} and {} entries", *count,
            lists[i]->size());
      if (lists[i])
        count = lists[i]->size();
    }

    int64_t rank = operands[0].rank();
    // Operands of unknown length are taken to have an entry for each axis.
    size_t axisCount = count.value_or(bounds.empty() ? 0 : rank);
    absl::InlinedVector<SliceAxis, 2> axes;
    for (size_t i = 0; i < axisCount; ++i) {
      auto entry = [&](List list, int64_t fallback) {
        if (lists[list])
          return (*lists[list])[i];
        return list < bounds.size() ? unknown() : Index(fallback);
      };
      PLEAT_TRY_ASSIGN(int64_t axis,
                       resolveAxis(*literalOf(entry(kAxes, i)), rank));
      if (std::ranges::count(axes, axis, &SliceAxis::axis) != 0)
        return shapeMismatch("axis {} is sliced twice", axis);
      Index step = entry(kStep, 1);
      bool isBackwards = literalOf(step).value_or(1) < 0;
      Index start = entry(kStart, isBackwards ? INT64_MAX : 0);
      Index stop = entry(kStop, isBackwards ? INT64_MIN : INT64_MAX);
      axes.push_back({axis, start, stop, step});
    }
    return axes;
  }

  SliceAttributes written;
};

} // namespace

StructuredOpRef slice(SliceAttributes attributes) {
  return std::make_shared<Slice>(std::move(attributes));
}

} // namespace pleat::structured
