// The ops that read no tensor's elements.
#include "semantics/Errors.h"
#include "semantics/machines/Trace.h"
#include "semantics/shapes/ShapeRules.h"
#include "semantics/structured/Definitions.h"

namespace pleat::structured {
namespace {

class ShapeOf final : public InfallibleOp {
public:
  [[nodiscard]] Role roleOf(size_t) const override { return Role::ShapeOnly; }

  [[nodiscard]] absl::StatusOr<OperandType>
  resultType(OperandTypes) const override {
    return OperandType{ElementType::I64};
  }

  absl::StatusOr<MaybeIndices> resultShape(ShapeChecker &checker,
                                           Operands operands) const override {
    const Operand &x = operands[0];
    return Indices{x.shape ? Index(x.rank()) : checker.unknownIndex()};
  }

  [[nodiscard]] TensorId apply(const Application &op) const override {
    return op.machine.list(*op.operands[0].shape);
  }
};

class Iota final : public StructuredOp {
public:
  Iota(ElementType type, Overflow overflow, int64_t axis, MaybeShape written)
      : cast(castOp(ElementType::I64, type, overflow)), writtenAxis(axis),
        requested(0, std::move(written)) {}

  [[nodiscard]] Role roleOf(size_t) const override { return Role::Bounds; }

  [[nodiscard]] absl::StatusOr<OperandType>
  resultType(OperandTypes operands) const override {
    PLEAT_TRY(requested.check(operands, cast.result));
    if (cast.result == ElementType::Bool)
      return invalid("does not give i1; it gives {}", describe(kNumbers));
    return OperandType{cast.result};
  }

  absl::StatusOr<MaybeIndices> resultShape(ShapeChecker &checker,
                                           Operands operands) const override {
    PLEAT_TRY_ASSIGN(MaybeIndices wanted, requested.read(operands));
    if (!wanted)
      return std::nullopt;
    PLEAT_TRY(resolveAxis(writtenAxis, std::ssize(*wanted)).status());
    return checkNotNegative(checker, *wanted);
  }

  /// If any position does not fit the type, the last one does not.
  [[nodiscard]] bool
  canFaultOnElements(Operands, const MaybeIndices &shape) const override {
    absl::StatusOr<int64_t> axis =
        resolveAxis(writtenAxis, shape ? std::ssize(*shape) : 0);
    std::optional<Element> last;
    if (std::optional<int64_t> extent =
            axis.ok() ? literalOf((*shape)[*axis]) : std::nullopt)
      last = Element::of(std::max<int64_t>(*extent - 1, 0));
    return factsOf(cast, {&last, 1}).canFault;
  }

  [[nodiscard]] TensorId apply(const Application &op) const override {
    return op.machine.iota(cast, op.shape,
                           *resolveAxis(writtenAxis, std::ssize(op.shape)));
  }

private:
  TypedOp cast;
  int64_t writtenAxis;
  RequestedShape requested;
};

} // namespace

StructuredOpRef shapeOf() { return std::make_shared<ShapeOf>(); }

StructuredOpRef iota(ElementType type, Overflow overflow, int64_t axis,
                     MaybeShape written) {
  return std::make_shared<Iota>(type, overflow, axis, std::move(written));
}

} // namespace pleat::structured
