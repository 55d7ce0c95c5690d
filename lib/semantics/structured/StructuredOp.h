// The one definition of an op that is not elementwise.
//
// It has five parts: the roles of its operands, a type rule, a shape rule, its
// faults and its meaning. Every part is pure virtual, so an op that lacks one
// does not compile. The verifier, the folder and the lowering know no such op
// by name.
#ifndef PLEAT_SEMANTICS_STRUCTURED_STRUCTUREDOP_H
#define PLEAT_SEMANTICS_STRUCTURED_STRUCTUREDOP_H

#include "semantics/shapes/ShapeChecker.h"
#include "semantics/structured/Accumulation.h"

#include <memory>
#include <variant>

namespace pleat {

/// What an op does with an operand.
enum class Role : uint8_t {
  /// Its elements go into the result.
  Data,
  /// Its elements choose those of another operand.
  Indices,
  /// A short list of integers that the shape rule reads.
  Bounds,
  /// Only its shape is read.
  ShapeOnly,
};

/// The type of an operand or a result.
struct OperandType {
  ElementType element = ElementType::Bool;
  bool isTensor = true;
  MaybeShape shape;

  /// The dialect's spelling, such as "tensor<?x2xf32>".
  [[nodiscard]] std::string toString() const;
};

/// A tensor of some `TensorMachine`.
using TensorId = uint32_t;

/// An operand, as the shape rule and the meaning see it.
struct Operand {
  MaybeIndices shape;
  /// The elements of a `Bounds` operand whose length is known. For `Indices`,
  /// its elements if there are few. Otherwise it is empty.
  Indices entries;
  /// Only for the meaning.
  TensorId tensor = 0;

  [[nodiscard]] int64_t rank() const { return std::ssize(*shape); }
};

using OperandTypes = std::span<const OperandType>;
using Operands = std::span<const Operand>;

/// Where one axis of a source is read: at `offset + step * i`, where `i` runs
/// along an axis of the result.
struct AxisMap {
  int64_t resultAxis = 0;
  Index offset = 0;
  Index step = 1;

  /// A second axis of the result, each step along which moves by `dilation`.
  struct Window {
    int64_t resultAxis;
    int64_t dilation;
  };
  std::optional<Window> window;
};
/// Has an entry for each axis of the source.
using IndexMap = absl::InlinedVector<AxisMap, 4>;

/// A tensor, and the index in a larger one at which it starts.
struct Placement {
  TensorId piece = 0;
  Indices start;
  /// How far apart its elements land along each axis. If empty, all are 1.
  Indices steps;

  [[nodiscard]] Index stepAlong(size_t axis) const {
    return steps.empty() ? 1 : steps[axis];
  }
};

/// The few steps that meanings are made of, as formulas are of primitives. The
/// folder builds a graph from them, the lowerings emit loops or `linalg` ops,
/// and the analyses follow single elements or ranges through them.
class TensorMachine {
public:
  /// Reads `x` through an index map.
  virtual TensorId remap(TensorId x, const Indices &shape,
                         const IndexMap &map) = 0;
  /// The same elements, in row-major order.
  virtual TensorId reshape(TensorId x, const Indices &shape) = 0;
  /// Converts, and wraps what does not fit.
  virtual TensorId convert(TensorId x, ElementType type) = 0;
  /// NumPy's `take`. An index out of range faults.
  virtual TensorId take(TensorId x, TensorId indices, int64_t axis,
                        const Indices &shape) = 0;
  /// The meaning of `gather_nd`.
  virtual TensorId takeSlices(TensorId x, TensorId indices, int64_t batchAxes,
                              const Indices &shape) = 0;
  /// The meaning of `scatter`, which replaces unless there is a `combine`. It
  /// checks all the indices before it applies any update.
  virtual TensorId putSlices(TensorId x, TensorId indices, TensorId updates,
                             const std::optional<TypedOp> &combine,
                             const Indices &shape) = 0;
  /// Applies `op` to each row. The outcomes fill `shape` in row-major order.
  virtual TensorId mapRows(TensorId x, const RowOp &op,
                           const Indices &shape) = 0;
  /// The products of matrices, whose leading axes broadcast. Each element adds
  /// its products to 0, in order, and floats do so with fused multiply-adds.
  /// They have the shape `matrices`, and `shape` may lack some of its axes
  /// of 1.
  virtual TensorId multiply(TensorId a, TensorId b, const Accumulation &sum,
                            const Indices &matrices, const Indices &shape) = 0;
  /// Converts the pieces to `type` and writes them, in order, over `base`.
  /// Without a base they must cover the result.
  virtual TensorId assemble(ElementType type, const Indices &shape,
                            std::optional<TensorId> base,
                            std::span<const Placement> pieces) = 0;
  /// Each element's position along `axis`, through `cast`, which may fault.
  virtual TensorId iota(const TypedOp &cast, const Indices &shape,
                        int64_t axis) = 0;
  /// A 1-D `i64` tensor.
  virtual TensorId list(const Indices &values) = 0;

protected:
  ~TensorMachine() = default;
};

/// What a meaning is given. The shape rule has passed, and all ranks are known.
struct Application {
  TensorMachine &machine;
  const ShapeChecker &checker;
  Operands operands;
  ElementType type;
  const Indices &shape;
};

class StructuredOp {
public:
  virtual ~StructuredOp() = default;

  [[nodiscard]] virtual Role roleOf(size_t operand) const = 0;

  /// The type rule. It leaves the result's shape unknown. An error begins with
  /// a verb, to follow the op's name.
  [[nodiscard]] virtual absl::StatusOr<OperandType>
  resultType(OperandTypes operands) const = 0;

  /// The shape rule, with the faults that come from shapes and bounds. An
  /// operand may be unranked, and then so may the result.
  virtual absl::StatusOr<MaybeIndices> resultShape(ShapeChecker &checker,
                                                   Operands operands) const = 0;

  /// Whether the meaning may fault, once the shape rule has passed.
  [[nodiscard]] virtual bool
  canFaultOnElements(Operands operands, const MaybeIndices &shape) const = 0;

  /// The meaning.
  [[nodiscard]] virtual TensorId apply(const Application &op) const = 0;

  /// The length that compiled code requires of a `Bounds` operand whose own
  /// length is `?`.
  [[nodiscard]] virtual int64_t boundsLength(Operands,
                                             int64_t resultRank) const {
    return resultRank;
  }

  // If the whole meaning is one `mapRows` or one `multiply`, these describe it,
  // so that the lowering can fuse it with elementwise ops.

  [[nodiscard]] virtual std::optional<RowOp> asRowOp(int64_t /*rank*/) const {
    return std::nullopt;
  }
  [[nodiscard]] virtual std::optional<Accumulation>
  asMatrixProduct(Operands) const {
    return std::nullopt;
  }
};

/// An op with a row in `Ops.def`, which is its definition.
struct Elementwise {
  TypedOp op;
  /// A checked overflow is no fault: it wraps, and gets a warning.
  bool wrapsAfterWarning = false;

  [[nodiscard]] TypedOp wrapping() const {
    TypedOp copy = op;
    copy.overflow = Overflow::Wrap;
    return copy;
  }
};

using StructuredOpRef = std::shared_ptr<const StructuredOp>;
/// Any op that computes one value from its operands.
using OpDefinition = std::variant<Elementwise, StructuredOpRef>;

Role roleOf(const OpDefinition &op, size_t operand);

/// The op's shape rule, joined with the shape that its result is declared with.
absl::StatusOr<MaybeIndices> resultShapeOf(const OpDefinition &op,
                                           ShapeChecker &checker,
                                           Operands operands,
                                           const MaybeShape &declared);

/// The index map that reads each axis along the same axis of the result.
IndexMap identityMap(int64_t rank);

/// The index map that broadcasts `from` to `to`, which it is known to fit.
IndexMap broadcastMap(const ShapeChecker &checker, const Indices &from,
                      const Indices &to);

// For the definitions.

/// Fails unless `list` may be a 1-D integer tensor. `role` is "shape", say.
absl::Status checkIntegerList(const OperandType &list, std::string_view role);
absl::Status checkIndexType(const OperandType &indices, TypeSet taken);
/// The entries of a `Bounds` operand, if their number is known.
absl::StatusOr<MaybeIndices> entriesOf(const Operand &list);
/// The same for a list that must have `length` entries. `role` names it.
absl::StatusOr<Indices> entriesOf(ShapeChecker &checker, const Operand &list,
                                  int64_t length, std::string_view role);

} // namespace pleat

#endif // PLEAT_SEMANTICS_STRUCTURED_STRUCTUREDOP_H
