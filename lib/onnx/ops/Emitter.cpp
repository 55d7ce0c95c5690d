#include "onnx/ops/Emitter.h"

namespace pleat::onnx {

Term termOf(TensorBuilder &builder, Terms &terms, const Value &value) {
  auto [entry, isNew] = terms.try_emplace(&value);
  if (isNew && value.tensor)
    entry->second = builder.constant(*value.tensor);
  return entry->second;
}

Term Emitter::in(size_t input) {
  return termOf(builder, terms, *output.producer->inputs[input]);
}

bool Emitter::has(size_t input) const {
  const std::vector<Value *> &inputs = output.producer->inputs;
  return input < inputs.size() && inputs[input];
}

ElementType Emitter::typeOf(const Term &x) const {
  // The failure of `x` reaches the result through `x` itself.
  return builder.specOf(x).value_or(TensorSpec()).type;
}

Term Emitter::apply(OpKind op, std::initializer_list<Term> operands) {
  return builder.apply(op, operands, {.overflow = overflow});
}

Term Emitter::cast(const Term &x, ElementType to, Overflow mode) {
  return typeOf(x) == to ? x : builder.cast(x, to, mode);
}

Term Emitter::number(double value, const Term &like) {
  Scalar exact = Scalar::of(value);
  return builder.constant(
      evaluate(OpKind::Cast, {exact},
               {.overflow = Overflow::Saturate, .to = typeOf(like)})
          .value_or(exact));
}

Term Emitter::reshape(const Term &x, const Ints &shape) {
  return builder.reshape(x, list(shape));
}

Term Emitter::extent(const Term &x, const Ints &axes) {
  Term product = list({1});
  for (int64_t axis : axes)
    product =
        apply(OpKind::Mul,
              {product, builder.gather(builder.shapeOf(x), list({axis}), 0)});
  return product;
}

Term Emitter::outputShape(const std::function<Term()> &dynamic) {
  std::optional<Ints> shape = output.staticShape();
  return shape ? list(*shape) : dynamic();
}

Term Emitter::kernel(std::string_view name, std::initializer_list<Term> inputs,
                     Attributes attributes) {
  for (const Term &input : inputs)
    if (!input.ok())
      return input;
  attributes["node"] = output.producer->describe();
  auto results = builder.custom(
      name, inputs, attributes,
      {TensorSpec{typeOf(*inputs.begin()), output.staticShape()}});
  return results.ok() ? results->front() : Term();
}

} // namespace pleat::onnx
