#include "pleat/TensorBuilder.h"

#include "eval/Interop.h"
#include "eval/frontend/OpRequest.h"
#include "semantics/Errors.h"
#include "semantics/structured/Definitions.h"

namespace pleat {

absl::Status Value::status() const {
  return ok() || !error.ok() ? error : invalid("the value is empty");
}

Value TensorBuilder::failed(absl::Status status) {
  Value value;
  value.error = std::move(status);
  return value;
}

Value TensorBuilder::list(ExtentsRef values) {
  return constant(Tensor::of(toExtents(values)));
}

Value TensorBuilder::apply(OpKind op, absl::Span<const Value> operands,
                           const OpModes &modes) {
  absl::InlinedVector<ElementType, kMaxArity> types;
  for (const Value &operand : operands) {
    absl::StatusOr<TensorSpec> spec = specOf(operand);
    if (!spec.ok())
      return failed(spec.status());
    types.push_back(spec->type);
  }
  absl::StatusOr<TypedOp> typed = checkedOp(op, types, modes);
  if (!typed.ok())
    return fail(typed.status());

  detail::OpRequest request{infoOf(op).mnemonic, operands, Elementwise{*typed},
                            typed->result};
  // A mode is written only where it says something.
  if (isInteger(typed->result) &&
      typed->overflow != defaultOverflow(typed->result))
    request.overflow = typed->overflow;
  if (typed->rounding != Rounding::HalfEven)
    request.rounding = typed->rounding;
  return addOp(request);
}

Value TensorBuilder::cast(const Value &x, ElementType to,
                          std::optional<Overflow> overflow) {
  return apply(OpKind::Cast, {x}, {.overflow = overflow, .to = to});
}

Value TensorBuilder::lookup(const Value &table, const Value &q) {
  return addOp({"lookup", {table, q}, structured::lookup()});
}

Value TensorBuilder::shapeOf(const Value &x) {
  return addOp({"shape_of", {x}, structured::shapeOf()});
}

Value TensorBuilder::iota(ElementType type, const Value &shape, int64_t axis,
                          std::optional<Overflow> overflow) {
  if (absl::Status status = checkType(type); !status.ok())
    return fail(status);
  if (overflow > Overflow::Saturate)
    return fail(invalid("the overflow mode is unknown"));
  StructuredOpRef definition =
      structured::iota(type, overflow.value_or(defaultOverflow(type)), axis);
  return addOp({"iota", {shape}, definition, type, axis, overflow});
}

Value TensorBuilder::broadcastTo(const Value &x, const Value &shape) {
  return addOp({"broadcast_to", {x, shape}, structured::broadcastTo()});
}

Value TensorBuilder::reshape(const Value &x, const Value &shape) {
  return addOp({"reshape", {x, shape}, structured::reshape()});
}

Value TensorBuilder::transpose(const Value &x, ExtentsRef permutation) {
  return addOp({.mnemonic = "transpose",
                .operands = {x},
                .definition = structured::transpose(permutation),
                .listName = "permutation",
                .list = permutation});
}

Value TensorBuilder::concat(absl::Span<const Value> pieces, int64_t axis) {
  return addOp({.mnemonic = "concat",
                .operands = pieces,
                .definition = structured::concat(axis),
                .axis = axis});
}

Value TensorBuilder::slice(const Value &x, const Value &start,
                           const Value &stop, const std::optional<Value> &step,
                           ExtentsRef axes) {
  std::vector<Value> operands = {x, start, stop};
  if (step)
    operands.push_back(*step);
  structured::SliceAttributes attributes;
  if (!axes.empty())
    attributes.axes = Shape(axes.begin(), axes.end());
  return addOp({.mnemonic = "slice",
                .operands = operands,
                .definition = structured::slice(attributes),
                .listName = axes.empty() ? "" : "axes",
                .list = axes});
}

Value TensorBuilder::updateSlice(const Value &x, const Value &update,
                                 const Value &start) {
  return addOp({"update_slice", {x, update, start}, structured::updateSlice()});
}

Value TensorBuilder::gather(const Value &x, const Value &indices,
                            int64_t axis) {
  return addOp({.mnemonic = "gather",
                .operands = {x, indices},
                .definition = structured::gather(axis),
                .axis = axis});
}

} // namespace pleat
