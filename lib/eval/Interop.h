// Converts between the public interface's types and the evaluator's.
#ifndef PLEAT_EVAL_INTEROP_H
#define PLEAT_EVAL_INTEROP_H

#include "eval/graph/Constant.h"
#include "pleat/Eval.h"
#include "semantics/types/OpTable.h"

namespace pleat {

/// Ignores the bits that the type has no room for. A literal has 64 bits.
Element toElement(Scalar scalar);
inline Scalar toScalar(Element element) { return {element.type, element.bits}; }

inline Extents toExtents(ShapeRef shape) {
  return {shape.begin(), shape.end()};
}

/// Shares the data.
Tensor toTensor(const Constant &constant);

/// Shares the data of a tensor that passed `check`, unless it holds bools.
absl::StatusOr<Constant> toConstant(const Tensor &tensor);

/// The element of a splat that has been made of a literal.
std::optional<Scalar> literalIn(const Tensor &tensor);

/// The same tensor, with its data copied unless it has an owner.
absl::StatusOr<Tensor> owned(Tensor tensor);

/// The fault for a tensor that cannot be allocated.
absl::Status outOfMemoryFault(ElementType type, ShapeRef shape);

/// Checks values that a caller may have made from any integer.
absl::Status checkType(ElementType type);
absl::Status checkSpec(const TensorSpec &spec);

/// `typeOp` for a caller's op, whose errors name it.
absl::StatusOr<TypedOp> checkedOp(OpKind kind,
                                  std::span<const ElementType> operands,
                                  const OpModes &modes);

} // namespace pleat

#endif // PLEAT_EVAL_INTEROP_H
