// The public calls that need no IR.
#include "eval/Interop.h"
#include "eval/Literals.h"
#include "eval/graph/Evaluator.h"
#include "eval/kernels/Direct.h"
#include "eval/kernels/FloatMode.h"
#include "pleat/Interrupt.h"
#include "semantics/Errors.h"

namespace pleat {
namespace {

using Scalars = absl::InlinedVector<Scalar, kMaxArity>;

/// A literal of which only the kind is known counts as 1, which fits every
/// type.
Scalar standInFor(ElementType type) {
  return type == kFloatLiteral ? Scalar::literal(1.0) : Scalar{type, 1};
}

/// Gives the literals their types. Of any other operand it reads only the type.
absl::StatusOr<TypedOp> opFor(OpKind kind, Scalars &operands, OpModes modes) {
  if (std::ranges::all_of(operands, isLiteral, &Scalar::type))
    modes = modesForLiterals(kind, modes);
  PLEAT_TRY(typeLiterals(kind, operands));
  absl::InlinedVector<ElementType, kMaxArity> types;
  for (Scalar operand : operands)
    types.push_back(operand.type);
  return checkedOp(kind, types, modes);
}

} // namespace

std::string_view version() { return PLEAT_VERSION; }

std::optional<OpKind> findOp(std::string_view mnemonic) {
  for (const OpInfo &info : kOpTable)
    if (info.mnemonic == mnemonic)
      return info.kind;
  return std::nullopt;
}

absl::StatusOr<TypedOp> checkedOp(OpKind kind,
                                  std::span<const ElementType> operands,
                                  const OpModes &modes) {
  if (static_cast<size_t>(kind) >= kOpTable.size())
    return invalid("{} is not an op", static_cast<int>(kind));
  if (modes.overflow > Overflow::Saturate ||
      modes.rounding > Rounding::HalfAway)
    return invalid("an overflow or rounding mode is unknown");
  for (ElementType type : operands)
    PLEAT_TRY(checkType(type));
  PLEAT_TRY(checkType(modes.to.value_or(ElementType::Bool)));

  const OpInfo &info = infoOf(kind);
  absl::StatusOr<TypedOp> op = typeOp(kind, operands, modes.to);
  if (!op.ok())
    return invalid("{} {}", info.mnemonic, messageOf(op.status()));
  if (hasOverflowMode(kind))
    op->overflow = modes.overflow.value_or(op->overflow);
  if (info.family == Family::Quantize)
    op->rounding = modes.rounding;
  return op;
}

absl::StatusOr<Scalar> evaluate(OpKind op, absl::Span<const Scalar> given,
                                const OpModes &modes) {
  PLEAT_TRY_ASSIGN(std::optional<Scalar> wide,
                   evaluateBeyondI64(op, given, modes));
  if (wide)
    return *wide;
  Scalars operands(given.begin(), given.end());
  PLEAT_TRY_ASSIGN(TypedOp typed, opFor(op, operands, modes));
  std::array<Element, kMaxArity> storage;
  std::transform(operands.begin(), operands.end(), storage.begin(), toElement);
  std::span elements(storage.data(), operands.size());

  DefaultFloatMode mode;
  ScalarResult result = evaluateScalar(typed, elements);
  if (result.fault)
    return faultStatus(*result.fault, describe(result, typed, elements));
  return toScalar(result.value);
}

absl::StatusOr<Tensor> evaluateTensors(OpKind op,
                                       absl::Span<const Tensor> given,
                                       const OpModes &modes) {
  Scalars scalars;
  for (const Tensor &operand : given)
    scalars.push_back(literalIn(operand).value_or(Scalar{operand.type}));
  PLEAT_TRY_ASSIGN(TypedOp typed, opFor(op, scalars, modes));
  std::vector<Tensor> operands(given.begin(), given.end());
  for (size_t i = 0; i < operands.size(); ++i)
    if (literalIn(operands[i]))
      operands[i] = Tensor::splat(scalars[i], operands[i].shape);

  Graph graph;
  std::vector<NodeId> nodes;
  Extents shape;
  for (const Tensor &operand : operands) {
    PLEAT_TRY(operand.check());
    PLEAT_TRY_ASSIGN(shape, broadcast(shape, operand.shape));
    PLEAT_TRY_ASSIGN(Constant constant, toConstant(operand));
    nodes.push_back(graph.constant(std::move(constant)));
  }
  PLEAT_TRY(checkSpec({typed.result, shape}));

  NodeId result = graph.elementwise({typed}, nodes, shape);
  Evaluator evaluator(graph);
  evaluator.evaluateCheapNodes();
  evaluator.evaluate(result);
  PLEAT_TRY(checkInterrupt());
  if (graph[result].isKnown())
    return toTensor(graph[result].value());
  for (const auto &[node, finding] : evaluator.findings)
    if (finding.isFailure())
      return faultStatus(finding.fault, finding.describe(shape));
  return outOfMemoryFault(typed.result, shape);
}

absl::StatusOr<ElementType> promoteTypes(ElementType a, ElementType b) {
  std::array<Scalar, 2> both = {standInFor(a), standInFor(b)};
  PLEAT_TRY(typeLiterals(both));
  for (Scalar operand : both)
    PLEAT_TRY(checkType(operand.type));
  absl::StatusOr<ElementType> common =
      promote(std::array{both[0].type, both[1].type});
  if (!common.ok())
    return invalid("the dialect {}", messageOf(common.status()));
  return common;
}

absl::StatusOr<ElementType> inferType(OpKind op,
                                      absl::Span<const ElementType> operands,
                                      const OpModes &modes) {
  Scalars standIns;
  for (ElementType type : operands)
    standIns.push_back(standInFor(type));
  PLEAT_TRY_ASSIGN(TypedOp typed, opFor(op, standIns, modes));
  return typed.result;
}

absl::StatusOr<Extents> broadcast(ExtentsRef a, ExtentsRef b) {
  for (ExtentsRef operand : {a, b})
    if (absl::Status status = checkNotNegative(operand); !status.ok())
      return invalid("{}", messageOf(status));
  PLEAT_TRY_ASSIGN(Shape shape, broadcastShapes(a, b));
  return toExtents(shape);
}

} // namespace pleat
