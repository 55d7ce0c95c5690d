#include "semantics/structured/StructuredOp.h"

#include "semantics/Errors.h"
#include "semantics/shapes/ShapeRules.h"

namespace pleat {
namespace {

MaybeIndices broadcastAll(ShapeChecker &checker, Operands operands) {
  Indices result;
  bool isRanked = true;
  for (const Operand &operand : operands) {
    if (operand.shape)
      result = broadcastShapes(checker, result, *operand.shape);
    else
      isRanked = false;
  }
  return isRanked ? MaybeIndices(std::move(result)) : std::nullopt;
}

} // namespace

std::string OperandType::toString() const {
  if (!isTensor)
    return std::string(nameOf(element));
  std::string extents = shape ? "" : "*x";
  for (int64_t extent : shape.value_or(Shape()))
    extents += extent == kDynamic ? "?x" : fmt::format("{}x", extent);
  return fmt::format("tensor<{}{}>", extents, nameOf(element));
}

Role roleOf(const OpDefinition &op, size_t operand) {
  const auto *structured = std::get_if<StructuredOpRef>(&op);
  return structured ? (*structured)->roleOf(operand) : Role::Data;
}

absl::StatusOr<MaybeIndices> resultShapeOf(const OpDefinition &op,
                                           ShapeChecker &checker,
                                           Operands operands,
                                           const MaybeShape &declared) {
  const auto *structured = std::get_if<StructuredOpRef>(&op);
  PLEAT_TRY_ASSIGN(MaybeIndices found,
                   structured ? (*structured)->resultShape(checker, operands)
                              : broadcastAll(checker, operands));
  return meetResult(checker, std::move(found), declared);
}

IndexMap identityMap(int64_t rank) {
  IndexMap map;
  for (int64_t axis = 0; axis < rank; ++axis)
    map.push_back({axis});
  return map;
}

IndexMap broadcastMap(const ShapeChecker &checker, const Indices &from,
                      const Indices &to) {
  IndexMap map;
  int64_t axis = std::ssize(to) - std::ssize(from);
  for (const Index &extent : from) {
    Index step =
        checker.isSame(extent, to[axis]) ? 1 : select(extent == 1, Index(0), 1);
    map.push_back({axis++, 0, step});
  }
  return map;
}

absl::Status checkIntegerList(const OperandType &list, std::string_view role) {
  if (isInteger(list.element) && (!list.shape || list.shape->size() == 1))
    return absl::OkStatus();
  return invalid("needs a 1-D integer tensor as its {}, but got {}", role,
                 list.toString());
}

absl::Status checkIndexType(const OperandType &indices, TypeSet taken) {
  return checkTaken(indices.element, taken, " as its indices");
}

absl::StatusOr<MaybeIndices> entriesOf(const Operand &list) {
  if (list.shape && list.rank() != 1)
    return shapeMismatch(
        "a shape or a bound must be 1-D, but one has the shape {}",
        wording::list(toShape(*list.shape)));
  std::optional<int64_t> length =
      list.shape ? literalOf(list.shape->front()) : std::nullopt;
  if (length > kMaxRank)
    return shapeMismatch("a list of {} axes is past the limit of {}", *length,
                         kMaxRank);
  return length ? MaybeIndices(list.entries) : std::nullopt;
}

absl::StatusOr<Indices> entriesOf(ShapeChecker &checker, const Operand &list,
                                  int64_t length, std::string_view role) {
  PLEAT_TRY_ASSIGN(MaybeIndices entries, entriesOf(list));
  if (entries && std::ssize(*entries) != length)
    return shapeMismatch("the {} must have {} entries, not {}", role, length,
                         entries->size());
  if (entries)
    return *entries;
  Indices unknown;
  while (std::ssize(unknown) < length)
    unknown.push_back(checker.unknownIndex());
  return unknown;
}

} // namespace pleat
