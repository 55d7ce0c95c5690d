// The ops that join scalars to tensors. Their own dialect has checked their
// types. What it leaves undefined, such as an index out of range, faults.
#include "semantics/Errors.h"
#include "semantics/shapes/ShapeRules.h"
#include "semantics/structured/Definitions.h"

namespace pleat::structured {
namespace {

class Identity final : public InfallibleOp {
public:
  [[nodiscard]] Role roleOf(size_t) const override { return Role::Data; }

  [[nodiscard]] absl::StatusOr<OperandType>
  resultType(OperandTypes operands) const override {
    return OperandType{operands[0].element};
  }

  absl::StatusOr<MaybeIndices> resultShape(ShapeChecker &,
                                           Operands operands) const override {
    return operands[0].shape;
  }

  [[nodiscard]] TensorId apply(const Application &op) const override {
    return op.operands[0].tensor;
  }
};

/// The element of `x` at `index`, as a tensor of rank 0.
TensorId pick(TensorMachine &machine, TensorId x, const Indices &index) {
  IndexMap map;
  for (const Index &position : index)
    map.push_back({std::ssize(map), position});
  return machine.reshape(machine.remap(x, Indices(index.size(), 1), map), {});
}

class ElementAt final : public InfallibleOp {
public:
  [[nodiscard]] Role roleOf(size_t operand) const override {
    return operand == 0 ? Role::Data : Role::Bounds;
  }

  [[nodiscard]] absl::StatusOr<OperandType>
  resultType(OperandTypes operands) const override {
    return OperandType{operands[0].element, /*isTensor=*/false};
  }

  absl::StatusOr<MaybeIndices> resultShape(ShapeChecker &checker,
                                           Operands operands) const override {
    Indices index = indexOf(operands);
    for (int64_t axis = 0; axis < std::ssize(index); ++axis)
      checkPosition(checker, true, index[axis], axis,
                    (*operands[0].shape)[axis]);
    return Indices();
  }

  [[nodiscard]] TensorId apply(const Application &op) const override {
    return pick(op.machine, op.operands[0].tensor, indexOf(op.operands));
  }

private:
  static Indices indexOf(Operands operands) {
    Indices index;
    for (const Operand &position : operands.subspan(1))
      index.push_back(position.entries.front());
    return index;
  }
};

class ExtentOf final : public InfallibleOp {
public:
  [[nodiscard]] Role roleOf(size_t operand) const override {
    return operand == 0 ? Role::ShapeOnly : Role::Bounds;
  }

  [[nodiscard]] absl::StatusOr<OperandType>
  resultType(OperandTypes) const override {
    return OperandType{ElementType::I64, /*isTensor=*/false};
  }

  absl::StatusOr<MaybeIndices> resultShape(ShapeChecker &checker,
                                           Operands operands) const override {
    const Operand &x = operands[0];
    checkPosition(checker, true, operands[1].entries.front(), 0,
                  x.shape ? Index(x.rank()) : checker.unknownIndex());
    return Indices();
  }

  [[nodiscard]] TensorId apply(const Application &op) const override {
    return pick(op.machine, op.machine.list(*op.operands[0].shape),
                op.operands[1].entries);
  }
};

class FromElements final : public InfallibleOp {
public:
  FromElements(ElementType type, ShapeRef shape)
      : type(type), shape(shape.begin(), shape.end()) {}

  [[nodiscard]] Role roleOf(size_t) const override { return Role::Data; }

  [[nodiscard]] absl::StatusOr<OperandType>
  resultType(OperandTypes) const override {
    return OperandType{type};
  }

  absl::StatusOr<MaybeIndices> resultShape(ShapeChecker &,
                                           Operands) const override {
    return shape;
  }

  [[nodiscard]] TensorId apply(const Application &op) const override {
    std::vector<Placement> pieces;
    for (const Operand &element : op.operands)
      pieces.push_back(
          {op.machine.reshape(element.tensor, {1}), {std::ssize(pieces)}});
    TensorId flat =
        op.machine.assemble(type, {std::ssize(pieces)}, std::nullopt, pieces);
    return op.machine.reshape(flat, shape);
  }

private:
  ElementType type;
  Indices shape;
};

} // namespace

StructuredOpRef identity() { return std::make_shared<Identity>(); }
StructuredOpRef elementAt() { return std::make_shared<ElementAt>(); }
StructuredOpRef extentOf() { return std::make_shared<ExtentOf>(); }

StructuredOpRef fromElements(ElementType type, ShapeRef shape) {
  return std::make_shared<FromElements>(type, shape);
}

} // namespace pleat::structured
