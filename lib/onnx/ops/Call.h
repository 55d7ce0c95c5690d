// What the rule for an op sees of one node, and how it answers.
#ifndef PLEAT_ONNX_OPS_CALL_H
#define PLEAT_ONNX_OPS_CALL_H

#include "onnx/ops/Emitter.h"

namespace pleat::onnx {

/// Claims for `Call::assume`.
inline constexpr std::string_view kNoExtentIsZero = "no run-time extent is 0";
inline constexpr std::string_view kExtentsFitInt32 =
    "each extent fits in 32 bits";

/// What a rule can learn of the elements of its inputs.
class KnownValues {
public:
  virtual ~KnownValues() = default;

  /// Evaluates a constant. Nothing if that fails.
  virtual std::optional<Tensor> tensorOf(Value &value) = 0;
  /// For a small integer tensor that is not constant, such as a shape.
  virtual std::optional<MaybeDims> symbolicElementsOf(const Value &value) = 0;
};

/// One application of a rule to a node. The rule reads the node's inputs and
/// attributes, and then calls `result` once for each output, in order:
///
///   ONNX_LET(axis, call.axisAttribute(0));
///   call.result(call.in(0).type, call.shape(0),
///               [=](Emitter &e) { return e.in(0).reverse(axis); });
///
/// An attribute of the wrong kind reads as missing, and fails `finish`.
class Call {
public:
  Call(Node &node, const Model &model, SymbolicShapes &symbols,
       KnownValues &known, bool isTrusting)
      : node(node), symbols(symbols), model(model), known(known),
        isTrusting(isTrusting) {}

  [[nodiscard]] int64_t opset() const { return node.scope->opset; }
  [[nodiscard]] bool has(size_t input) const {
    return input < node.inputs.size() && node.inputs[input];
  }
  [[nodiscard]] const Value &in(size_t input) const {
    return *node.inputs[input];
  }
  [[nodiscard]] bool hasOutput(size_t output) const {
    return output < node.outputs.size() && node.outputs[output];
  }
  /// For an input whose rank is known.
  [[nodiscard]] const Shape &shape(size_t input) const {
    return *in(input).shape;
  }
  [[nodiscard]] int64_t rank(size_t input) const {
    return std::ssize(shape(input));
  }
  /// Whether an input has a type of Pleat's that passes the test.
  [[nodiscard]] bool is(size_t input, bool (*test)(ElementType)) const;

  /// Fails if the input is known to have another rank.
  [[nodiscard]] absl::Status expectRank(size_t input, int64_t wanted) const;

  /// Fails if the two inputs are known to differ in type.
  [[nodiscard]] absl::Status expectSameType(size_t first, size_t second) const;
  /// The error for the first two inputs, if their shapes do not suit each
  /// other.
  [[nodiscard]] absl::Status mismatch() const;

  /// Each gives nothing if the input is missing or not known well enough.
  std::optional<Tensor> tensor(size_t input);
  std::optional<Ints> ints(size_t input);
  std::optional<int64_t> integer(size_t input);
  std::optional<MaybeDims> elements(size_t input);

  std::optional<int64_t> intAttribute(std::string_view name);
  std::optional<float> floatAttribute(std::string_view name);
  std::optional<std::string> stringAttribute(std::string_view name);
  std::optional<Ints> intsAttribute(std::string_view name);
  std::optional<std::vector<float>> floatsAttribute(std::string_view name);
  /// An integer that is 0 or 1.
  bool flagAttribute(std::string_view name, bool fallback = false);
  /// The position in `choices` of a string, which defaults to the first.
  absl::StatusOr<size_t>
  choiceAttribute(std::string_view name,
                  std::initializer_list<std::string_view> choices);
  /// The attribute `axis`, as an axis of the first input.
  absl::StatusOr<int64_t> axisAttribute(int64_t fallback);
  absl::StatusOr<DataType> typeAttribute(std::string_view name,
                                         DataType fallback = 0);
  const proto::TensorProto *tensorAttribute(std::string_view name);
  [[nodiscard]] std::optional<Tensor> load(const proto::TensorProto &) const;
  /// Accepts attributes that make no difference to what is folded.
  void ignore(std::initializer_list<std::string_view> names);
  void ignoreAll();
  /// For a list that became an input in some opset. It is empty if it is
  /// missing, and nothing if it is known only at run time.
  std::optional<Ints> listArgument(std::string_view name, size_t input);

  /// Describes the next output. Without a translation it is never evaluated.
  Value &result(DataType type, std::optional<Shape> shape,
                Translation translation = {});
  /// Keeps the results' types, but never evaluates the node.
  void leave(std::string reason) { node.whyLeft = std::move(reason); }
  /// The same, unless the first input is a float.
  void leaveUnlessFloat();
  /// The same, because the specification and ONNX Runtime disagree on `what`.
  void dispute(std::string_view what) { node.dispute(what); }
  /// The same, but only if some element of the bool tensor `where` is true.
  void disputeWhere(std::string_view what, Translation where) {
    node.doubts.push_back({what, std::move(where)});
  }
  /// The same, if this input holds a NaN.
  void disputeNanIn(size_t input);
  /// The same, if this input holds a NaN or an infinity.
  void disputeNonFiniteIn(size_t input);
  /// Says that each element of `shape` is a sum of so many terms.
  void addWork(const Shape &shape, const MaybeDim &terms);
  /// Whether the user lets `claim` be taken on trust. If so, the node's outputs
  /// rest on it.
  bool assume(std::string_view claim);
  /// Fails if an attribute was malformed, or was not read and so may change
  /// the op's meaning.
  [[nodiscard]] absl::Status finish() const;

  /// The extents that a shape operand holds, if their number is known.
  absl::StatusOr<std::optional<Shape>> shapeOperand(size_t input);
  /// A shape of which only the rank is known.
  Shape freshShape(int64_t rank);

  Node &node;
  SymbolicShapes &symbols;
  /// The node is left, but its translations may still be imported: they do what
  /// ONNX Runtime does, or what the specification leaves open.
  bool importsAnyway = false;

private:
  const proto::AttributeProto *attribute(std::string_view name, int kind);

  const Model &model;
  KnownValues &known;
  bool isTrusting;
  std::vector<std::string_view> readAttributes;
  absl::Status badAttribute;
  size_t results = 0;
  /// Stands for an output that the node leaves out.
  Value omitted;
};

/// An axis from `-rank` up, as one from 0 up.
absl::StatusOr<int64_t> normalizeAxis(int64_t axis, int64_t rank);
/// Also fails if an axis is repeated.
absl::StatusOr<Ints> normalizeAxes(const Ints &axes, int64_t rank);
/// 0, 1, …, `count - 1`.
Ints firstAxes(int64_t count);
/// `first`, `first + 1`, …, `end - 1`.
Ints axesBetween(int64_t first, int64_t end);

} // namespace pleat::onnx

#endif // PLEAT_ONNX_OPS_CALL_H
