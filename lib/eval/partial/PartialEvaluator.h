// Applies one op to values that are known, symbolic or left for run time.
//
// It is the only code that does so. Folding, fold hooks, shape inference and
// the builder all ask it.
#ifndef PLEAT_EVAL_PARTIAL_PARTIALEVALUATOR_H
#define PLEAT_EVAL_PARTIAL_PARTIALEVALUATOR_H

#include "eval/graph/Evaluator.h"
#include "semantics/shapes/SymbolicChecker.h"

namespace pleat {

/// What is known of a value at compile time.
struct PartialValue {
  enum class Kind : uint8_t {
    /// A variable that has not been assigned.
    Unset,
    /// A constant of rank 0, which needs no node.
    Scalar,
    /// A constant that is a node of the graph, and may still be pending.
    Node,
    /// Its shape may be symbolic, and so may its elements if it has few.
    RunTime,
    /// It would be constant, had an op not been left.
    Blocked,
  };

  Kind kind = Kind::Unset;
  ElementType type = ElementType::Bool;
  /// Its node, or its place among the evaluator's run-time values.
  uint32_t index = 0;
  uint64_t bits = 0;

  static PartialValue of(Element scalar) {
    return {Kind::Scalar, scalar.type, 0, scalar.bits};
  }
  [[nodiscard]] bool isScalar() const { return kind == Kind::Scalar; }
  [[nodiscard]] bool isNode() const { return kind == Kind::Node; }
  [[nodiscard]] bool isConstant() const { return isScalar() || isNode(); }
  [[nodiscard]] bool isBlocked() const { return kind == Kind::Blocked; }
  [[nodiscard]] Element scalar() const { return {type, bits}; }
};

using PartialValues = absl::InlinedVector<PartialValue, 4>;

/// An op, with what its result is declared to be.
struct OpInstance {
  OpDefinition definition;
  ElementType type = ElementType::Bool;
  MaybeShape declared;
  /// For a structured op. An `Elementwise` has its own.
  bool wrapsAfterWarning = false;

  static OpInstance of(const Elementwise &op) { return {op, op.op.result}; }
};

/// Owns what a `PartialValue` refers to: the graph for a constant tensor, and
/// the symbols for what is known of a run-time value.
class PartialEvaluator {
public:
  explicit PartialEvaluator(EvaluatorOptions options = {})
      : evaluator(graph, std::move(options)) {}

  PartialValue constant(Constant value);
  PartialValue ofNode(NodeId node) const;
  /// Each extent that is unknown gets a symbol, if `followsExtents`.
  PartialValue runTime(ElementType type, MaybeIndices shape,
                       Symbols elements = {});
  PartialValue runTime(ElementType type, const MaybeShape &shape);

  /// Constant operands give a node, which is evaluated at once only if that is
  /// cheap. An error is a fault that the op's shape rule is sure of.
  ///
  /// Other operands may still give a constant. With `x` of shape `[n, 4]`,
  /// `shape_of(x)` has the elements `n` and 4, and its last is a constant.
  absl::StatusOr<PartialValue> apply(const OpInstance &op,
                                     std::span<const PartialValue> operands);

  /// The same, but even on constants it follows single elements and adds no
  /// pending node. So an element that faults hides no other.
  absl::StatusOr<PartialValue>
  applyToElements(const OpInstance &op, std::span<const PartialValue> operands);

  /// Whether the op would turn stored, quantized weights back into floats.
  [[nodiscard]] bool
  dequantizesWeight(const OpInstance &op,
                    std::span<const PartialValue> operands) const;

  /// Evaluates a constant, if it is pending. Returns whether it is known.
  bool force(PartialValue value);
  [[nodiscard]] bool isKnown(PartialValue value) const {
    return value.isScalar() || (value.isNode() && graph[value.index].isKnown());
  }
  [[nodiscard]] bool hasFailed(PartialValue value) const {
    return value.isBlocked() ||
           (value.isNode() && graph[value.index].hasFailed());
  }
  /// For a value that is known.
  [[nodiscard]] Constant valueOf(PartialValue value) const;
  /// For a constant. A scalar gets a new node.
  NodeId nodeOf(PartialValue value);

  [[nodiscard]] MaybeIndices shapeOf(PartialValue value) const;
  /// One symbol for each element, or nothing if their number is unknown or
  /// above `kMaxSymbolicElements`. It forces a constant.
  std::optional<Symbols> elementsOf(PartialValue value);
  /// The same for a list of integers. Empty if there are too many.
  Indices entriesOf(PartialValue list);
  /// Whether it is not constant, but something is known of its elements.
  [[nodiscard]] bool isSymbolic(PartialValue value) const;

  Graph graph;
  Evaluator evaluator;
  SymbolicChecker checker;
  bool followsExtents = true;
  /// Takes an extent that is cast to `i32` to keep its value.
  bool assumesExtentsFitInt32 = false;

private:
  struct RunTimeFacts {
    MaybeIndices shape;
    Symbols elements;
    bool isSymbolic = false;
  };

  using OperandList = absl::InlinedVector<Operand, kMaxArity>;
  /// The operands as a shape rule sees them.
  OperandList describeOperands(const OpInstance &op,
                               std::span<const PartialValue> values);
  PartialValue addNode(const OpInstance &op,
                       std::span<const PartialValue> values,
                       std::span<Operand> operands, const Indices &shape);
  std::optional<Symbols> followElements(const OpInstance &op,
                                        std::span<const PartialValue> values,
                                        std::span<Operand> operands,
                                        const Indices &shape);

  std::vector<RunTimeFacts> runTimeFacts;
};

} // namespace pleat

#endif // PLEAT_EVAL_PARTIAL_PARTIALEVALUATOR_H
