// The ops that copy elements to places that no one index map can express.
#include "semantics/Errors.h"
#include "semantics/formulas/Indexing.h"
#include "semantics/shapes/ShapeRules.h"
#include "semantics/structured/Definitions.h"

#include <algorithm>

namespace pleat::structured {
namespace {

class Concat final : public InfallibleOp {
public:
  explicit Concat(int64_t axis) : writtenAxis(axis) {}

  [[nodiscard]] Role roleOf(size_t) const override { return Role::Data; }

  [[nodiscard]] absl::StatusOr<OperandType>
  resultType(OperandTypes operands) const override {
    if (operands.empty())
      return invalid("needs at least one operand");
    std::vector<ElementType> types;
    for (const OperandType &piece : operands)
      types.push_back(piece.element);
    PLEAT_TRY_ASSIGN(ElementType common, promote(types));
    return OperandType{common};
  }

  absl::StatusOr<MaybeIndices> resultShape(ShapeChecker &checker,
                                           Operands operands) const override {
    MaybeIndices result;
    int64_t axis = 0;
    bool hasUnranked = false;
    for (const Operand &piece : operands) {
      if (!piece.shape) {
        hasUnranked = true;
      } else if (result) {
        PLEAT_TRY_ASSIGN(result, join(checker, *result, *piece.shape, axis));
      } else {
        PLEAT_TRY_ASSIGN(axis, resolveAxis(writtenAxis, piece.rank()));
        result = piece.shape;
      }
    }
    if (result && hasUnranked)
      (*result)[axis] = checker.unknownIndex();
    return result;
  }

  [[nodiscard]] TensorId apply(const Application &op) const override {
    int64_t axis = *resolveAxis(writtenAxis, std::ssize(op.shape));
    std::vector<Placement> pieces;
    Indices start(op.shape.size(), 0);
    for (const Operand &piece : op.operands) {
      pieces.push_back({piece.tensor, start});
      start[axis] = start[axis] + (*piece.shape)[axis];
    }
    return op.machine.assemble(op.type, op.shape, std::nullopt, pieces);
  }

private:
  static absl::StatusOr<Indices> join(ShapeChecker &checker, const Indices &a,
                                      const Indices &b, int64_t axis) {
    if (a.size() != b.size())
      return shapeMismatch("cannot concatenate {} with {}: their ranks differ",
                           wording::list(toShape(a)),
                           wording::list(toShape(b)));
    Indices joined = a;
    for (int64_t other = 0; other < std::ssize(a); ++other) {
      if (other == axis)
        continue;
      checker.check(
          a[other] != b[other], FaultKind::ShapeMismatch, [&](Holes &holes) {
            return wording::cannotConcat(holes.list(a), holes.list(b), other);
          });
      joined[other] = betterKnown(a[other], b[other]);
    }
    joined[axis] = a[axis] + b[axis];
    checker.check(
        joined[axis] < 0, FaultKind::ShapeMismatch, [&](Holes &holes) {
          return wording::concatOverflows(holes.list(a), holes.list(b));
        });
    return joined;
  }

  int64_t writtenAxis;
};

/// Its operands are a tensor, an update, and the index at which that starts.
class UpdateSlice final : public InfallibleOp {
public:
  [[nodiscard]] Role roleOf(size_t operand) const override {
    return operand == 2 ? Role::Bounds : Role::Data;
  }

  [[nodiscard]] absl::StatusOr<OperandType>
  resultType(OperandTypes operands) const override {
    if (operands[0].element != operands[1].element)
      return invalid("needs an update of {}, but got {}",
                     nameOf(operands[0].element), operands[1].toString());
    PLEAT_TRY(checkIntegerList(operands[2], "start"));
    return OperandType{operands[0].element};
  }

  absl::StatusOr<MaybeIndices> resultShape(ShapeChecker &checker,
                                           Operands operands) const override {
    const MaybeIndices &whole = operands[0].shape;
    const MaybeIndices &window = operands[1].shape;
    PLEAT_TRY_ASSIGN(MaybeIndices start, entriesOf(operands[2]));
    if (!whole || !window)
      return whole;
    if (window->size() != whole->size() ||
        (start && start->size() != whole->size()))
      return shapeMismatch("an update of {} needs a window and a start of {} "
                           "axes",
                           wording::list(toShape(*whole)), whole->size());
    for (int64_t axis = 0; axis < std::ssize(*whole); ++axis) {
      Index first = start ? (*start)[axis] : checker.unknownIndex();
      Index room = (*whole)[axis] - (*window)[axis];
      checker.check((room < 0) | (first < 0) | (first > room),
                    FaultKind::IndexOutOfRange, [&](Holes &holes) {
                      return wording::windowOutOfRange(holes((*window)[axis]),
                                                       holes(first), axis,
                                                       holes((*whole)[axis]));
                    });
    }
    return whole;
  }

  [[nodiscard]] TensorId apply(const Application &op) const override {
    Placement update{op.operands[1].tensor, op.operands[2].entries};
    return op.machine.assemble(op.type, op.shape, op.operands[0].tensor,
                               {&update, 1});
  }
};

class Gather final : public StructuredOp {
public:
  explicit Gather(int64_t axis) : writtenAxis(axis) {}

  [[nodiscard]] Role roleOf(size_t operand) const override {
    return operand == 0 ? Role::Data : Role::Indices;
  }

  [[nodiscard]] absl::StatusOr<OperandType>
  resultType(OperandTypes operands) const override {
    PLEAT_TRY(checkIndexType(operands[1], kIntegers));
    return OperandType{operands[0].element};
  }

  absl::StatusOr<MaybeIndices> resultShape(ShapeChecker &,
                                           Operands operands) const override {
    MaybeIndices result = operands[0].shape;
    const MaybeIndices &indices = operands[1].shape;
    if (!result)
      return std::nullopt;
    PLEAT_TRY_ASSIGN(int64_t axis,
                     resolveAxis(writtenAxis, operands[0].rank()));
    if (!indices)
      return std::nullopt;
    auto *place = result->erase(result->begin() + axis);
    result->insert(place, indices->begin(), indices->end());
    return result;
  }

  [[nodiscard]] bool canFaultOnElements(Operands operands,
                                        const MaybeIndices &) const override {
    const Operand &x = operands[0];
    const Indices &indices = operands[1].entries;
    if (!x.shape || indices.empty())
      return true;
    const Index &extent = (*x.shape)[*resolveAxis(writtenAxis, x.rank())];
    return !std::ranges::all_of(indices, [&](const Index &index) {
      return isNever(!formula::gatherPosition(index, extent).inRange);
    });
  }

  [[nodiscard]] TensorId apply(const Application &op) const override {
    int64_t axis = *resolveAxis(writtenAxis, op.operands[0].rank());
    return op.machine.take(op.operands[0].tensor, op.operands[1].tensor, axis,
                           op.shape);
  }

private:
  int64_t writtenAxis;
};

class Lookup final : public InfallibleOp {
public:
  [[nodiscard]] Role roleOf(size_t operand) const override {
    return operand == 0 ? Role::Data : Role::Indices;
  }

  [[nodiscard]] absl::StatusOr<OperandType>
  resultType(OperandTypes operands) const override {
    PLEAT_TRY(checkIndexType(operands[1], kSetOf<int8_t, uint8_t>));
    if (operands[0].shape != Shape{kEntries})
      return shapeMismatch(
          "a table must have the shape [{}], but this one is a {}", kEntries,
          operands[0].toString());
    return OperandType{operands[0].element, operands[1].isTensor};
  }

  absl::StatusOr<MaybeIndices> resultShape(ShapeChecker &,
                                           Operands operands) const override {
    return operands[1].shape;
  }

  [[nodiscard]] TensorId apply(const Application &op) const override {
    TensorId bytes = op.machine.convert(op.operands[1].tensor, ElementType::U8);
    return op.machine.take(op.operands[0].tensor, bytes, 0, op.shape);
  }

private:
  static constexpr int64_t kEntries = 256;
};

} // namespace

StructuredOpRef concat(int64_t axis) { return std::make_shared<Concat>(axis); }
StructuredOpRef updateSlice() { return std::make_shared<UpdateSlice>(); }
StructuredOpRef gather(int64_t axis) { return std::make_shared<Gather>(axis); }
StructuredOpRef lookup() { return std::make_shared<Lookup>(); }

} // namespace pleat::structured
