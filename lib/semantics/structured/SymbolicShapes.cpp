// The public face of the shape rules.
#include "pleat/Symbolic.h"
#include "semantics/Errors.h"
#include "semantics/shapes/ShapeRules.h"
#include "semantics/shapes/SymbolicChecker.h"
#include "semantics/structured/Definitions.h"

namespace pleat {
namespace {

absl::StatusOr<Dims> applyRule(SymbolicChecker &checker,
                               const StructuredOpRef &op,
                               std::span<const Dims> shapes) {
  std::vector<Operand> operands;
  for (const Dims &shape : shapes)
    operands.push_back({checker.indicesOf(shape)});
  PLEAT_TRY_ASSIGN(MaybeIndices result,
                   checker.orFault(op->resultShape(checker, operands)));
  return checker.dimsOf(*result);
}

absl::StatusOr<Dims> dimsOrFault(SymbolicChecker &checker,
                                 const Indices &shape) {
  PLEAT_TRY(checker.takeFault());
  return checker.dimsOf(shape);
}

} // namespace

Dim SymbolicShapes::fresh() { return checker.fresh(); }

absl::StatusOr<Dims> SymbolicShapes::broadcast(const Dims &a, const Dims &b) {
  return dimsOrFault(checker, broadcastShapes(checker, checker.indicesOf(a),
                                              checker.indicesOf(b)));
}

absl::StatusOr<Dims> SymbolicShapes::reshape(const Dims &from, const Dims &to) {
  return dimsOrFault(checker, reshapeShape(checker, checker.indicesOf(from),
                                           checker.indicesOf(to)));
}

absl::StatusOr<Dims>
SymbolicShapes::transpose(const Dims &from,
                          std::span<const int64_t> permutation) {
  return applyRule(checker, structured::transpose(permutation), {&from, 1});
}

absl::StatusOr<Dims> SymbolicShapes::concat(std::span<const Dims> pieces,
                                            int64_t axis) {
  if (pieces.empty())
    return invalid("there is nothing to concatenate");
  return applyRule(checker, structured::concat(axis), pieces);
}

absl::StatusOr<Dims> SymbolicShapes::gather(const Dims &source,
                                            const Dims &indices, int64_t axis) {
  return applyRule(checker, structured::gather(axis),
                   std::array{source, indices});
}

absl::StatusOr<Dim> SymbolicShapes::slice(const Dim &extent, int64_t start,
                                          int64_t stop, int64_t step) {
  StructuredOpRef op = structured::slice(
      {.start = Shape{start}, .stop = Shape{stop}, .step = Shape{step}});
  PLEAT_TRY_ASSIGN(Dims result,
                   applyRule(checker, op, std::array{Dims{extent}}));
  return result.front();
}

} // namespace pleat
