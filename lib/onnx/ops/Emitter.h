// What a translation builds with: one node's view of a Pleat graph.
#ifndef PLEAT_ONNX_OPS_EMITTER_H
#define PLEAT_ONNX_OPS_EMITTER_H

#include "onnx/graph/Graph.h"

namespace pleat::onnx {

/// The terms of the values that have been built. A constant is added when it is
/// first read.
using Terms = absl::flat_hash_map<const Value *, Term>;

Term termOf(TensorBuilder &builder, Terms &terms, const Value &value);

class Emitter {
public:
  Emitter(TensorBuilder &builder, Terms &terms, const Value &output,
          Overflow overflow)
      : builder(builder), output(output), overflow(overflow), terms(terms) {}

  Term in(size_t input);
  [[nodiscard]] bool has(size_t input) const;
  [[nodiscard]] ElementType typeOf(const Term &x) const;

  Term apply(OpKind op, std::initializer_list<Term> operands);
  /// Never faults, unless it is given `Overflow::Check`.
  Term cast(const Term &x, ElementType to, Overflow mode = Overflow::Wrap);
  /// A scalar of the same type as `like`.
  Term number(double value, const Term &like);
  Term list(const Ints &values) { return builder.list(values); }
  Term reshape(const Term &x, const Ints &shape);
  /// The extents of `x` along these axes, multiplied, as a list of one.
  Term extent(const Term &x, const Ints &axes);
  /// The output's shape if that is static, or else `dynamic()`.
  Term outputShape(const std::function<Term()> &dynamic);
  /// Calls one of the frontend's kernels, for a result of the output's shape
  /// and of the first input's type.
  Term kernel(std::string_view name, std::initializer_list<Term> inputs,
              Attributes attributes);

  TensorBuilder &builder;
  const Value &output;
  /// `Check` when folding, which then wraps with a warning, and else `Wrap`.
  const Overflow overflow;

private:
  Terms &terms;
};

} // namespace pleat::onnx

#endif // PLEAT_ONNX_OPS_EMITTER_H
