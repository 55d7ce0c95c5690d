// Converts between the public interface's types and the evaluator's.
#ifndef PLEAT_EVAL_INTEROP_H
#define PLEAT_EVAL_INTEROP_H

#include "eval/Graph.h"
#include "pleat/Eval.h"

namespace pleat {

/// Ignores the bits that the type has no room for.
Element toElement(Scalar scalar);
inline Scalar toScalar(Element element) { return {element.type, element.bits}; }

inline Extents toExtents(ShapeRef shape) {
  return {shape.begin(), shape.end()};
}

/// Shares the data of a node that has it.
Tensor toTensor(const Node &node);

/// Shares the data of a tensor that passed `check`, if that is aligned.
absl::StatusOr<NodeId> addTensor(Graph &graph, const Tensor &tensor);

/// The same tensor, with its data copied unless it has an owner.
absl::StatusOr<Tensor> owned(Tensor tensor);

/// Checks values that a caller may have made from any integer.
absl::Status checkType(ElementType type);
absl::Status checkSpec(const TensorSpec &spec);

/// `typeOp` for a caller's op, whose errors name it.
absl::StatusOr<TypedOp> checkedOp(OpKind kind,
                                  std::span<const ElementType> operands,
                                  const OpModes &modes);

absl::Status faultStatus(FaultKind kind, std::string_view message);

} // namespace pleat

#endif // PLEAT_EVAL_INTEROP_H
