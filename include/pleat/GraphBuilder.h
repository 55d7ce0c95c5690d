// Builds a function op by op, inferring every type. Needs no MLIR header.
#ifndef PLEAT_GRAPHBUILDER_H
#define PLEAT_GRAPHBUILDER_H

#include "pleat/Eval.h"
#include "pleat/Program.h"

namespace pleat {

/// A value of one builder, or the reason why it could not be built. An op on a
/// failed value fails in the same way, so one check serves a whole expression,
/// and the builder can go on after it.
class Value {
public:
  /// No value, which is an error wherever one is needed.
  Value() = default;

  [[nodiscard]] bool ok() const { return builder != nullptr; }
  [[nodiscard]] absl::Status status() const;
  /// Counts from 0 in the order of building. Only for a value that is `ok`.
  [[nodiscard]] uint32_t id() const { return index; }

private:
  friend class GraphBuilder;
  friend class Program;

  std::shared_ptr<const void> builder;
  uint32_t index = 0;
  absl::Status error;
};

/// The ops mean what docs/semantics.md says.
class GraphBuilder {
public:
  explicit GraphBuilder(const Context &context);
  GraphBuilder(GraphBuilder &&) noexcept;
  GraphBuilder &operator=(GraphBuilder &&) noexcept;
  ~GraphBuilder();

  /// Gives its location to all that is built from now on.
  GraphBuilder &at(const SourceLocation &location);

  /// Adds an argument to the function.
  Value input(const TensorSpec &spec);
  /// A bare scalar.
  Value constant(Scalar value);
  /// Shares the data of a large tensor, at whatever address it is. Data without
  /// an owner must outlive the builder, its programs and the tensors read from
  /// them.
  Value constant(const Tensor &value);

  /// Any elementwise op.
  Value apply(OpKind op, absl::Span<const Value> operands,
              const OpModes &modes = {});
  Value cast(const Value &x, ElementType to,
             std::optional<Overflow> overflow = {});
  Value lookup(const Value &table, const Value &q);

  // A shape or a bound is a 1-D integer tensor.
  Value shapeOf(const Value &x);
  Value iota(ElementType type, const Value &shape, int64_t axis,
             std::optional<Overflow> overflow = {});
  Value broadcastTo(const Value &x, const Value &shape);
  Value reshape(const Value &x, const Value &shape);
  Value transpose(const Value &x, ExtentsRef permutation);
  Value concat(absl::Span<const Value> pieces, int64_t axis);
  /// The steps default to 1, and the axes to the leading ones.
  Value slice(const Value &x, const Value &start, const Value &stop,
              const std::optional<Value> &step = {}, ExtentsRef axes = {});
  Value gather(const Value &x, const Value &indices, int64_t axis);
  /// A constant shape or bound, for the ops above.
  Value list(ExtentsRef values);

  /// Adds to what is known of a tensor's shape. An extent may be `kDynamic`.
  Value assumeShape(const Value &x, ExtentsRef shape);
  /// The one element of a rank-0 tensor, as a bare scalar.
  Value toScalar(const Value &x);

  /// Calls a registered kernel. Its shape function refines `outputs`, or gives
  /// them if there are none.
  absl::StatusOr<std::vector<Value>>
  custom(std::string_view name, absl::Span<const Value> inputs,
         const Attributes &attributes = {},
         absl::Span<const TensorSpec> outputs = {});

  [[nodiscard]] absl::StatusOr<TensorSpec> specOf(const Value &value) const;

  /// The elements of a value that has at most `kMaxRank`, each if it is known
  /// by now. This follows shape arithmetic, so one unknown extent hides no
  /// other. Empty for a larger value, or one of unknown size.
  [[nodiscard]] std::vector<std::optional<Scalar>>
  knownElements(const Value &value) const;

  /// Folds what one value needs, and nothing else. Returns nothing if it stays
  /// unfolded. A fault is returned, and not told to the context's callback.
  [[nodiscard]] absl::StatusOr<std::optional<Tensor>>
  evaluate(const Value &value, const FoldOptions &options = {}) const;

  /// Makes a program of one function. The builder is unchanged and can go on.
  ///
  /// `used` are the values that feed run-time ops of the frontend's own, which
  /// Pleat does not see. Folding treats them as it does the operands of its own
  /// run-time ops. They are not printed or compiled.
  [[nodiscard]] absl::StatusOr<Program>
  build(absl::Span<const Value> results, absl::Span<const Value> used = {},
        std::string_view name = "main") const;

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace pleat

#endif // PLEAT_GRAPHBUILDER_H
