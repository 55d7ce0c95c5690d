#include "eval/partial/PartialEvaluator.h"

#include "eval/partial/SymbolicElements.h"
#include "semantics/Errors.h"

#include <algorithm>

namespace pleat {
namespace {

using Kind = PartialValue::Kind;

std::optional<int64_t> smallCountOf(const MaybeIndices &shape) {
  std::optional<int64_t> count =
      shape ? elementCount(toShape(*shape)) : std::nullopt;
  return count <= kMaxSymbolicElements ? count : std::nullopt;
}

} // namespace

PartialValue PartialEvaluator::constant(Constant value) {
  if (value.shape.empty())
    return PartialValue::of(value.at(0));
  if (value.count() == 1 && !value.splat)
    value = {value.type, value.shape, value.at(0)};
  return ofNode(graph.constant(std::move(value)));
}

PartialValue PartialEvaluator::ofNode(NodeId id) const {
  const Node &node = graph[id];
  if (node.isKnown() && node.shape.empty())
    return PartialValue::of(node.at(0));
  return {Kind::Node, node.type, id};
}

PartialValue PartialEvaluator::runTime(ElementType type, MaybeIndices shape,
                                       Symbols elements) {
  if (shape && followsExtents)
    shape = checker.indicesOf(checker.dimsOf(*shape));
  bool isSymbolic = !elements.empty();
  runTimeFacts.push_back({std::move(shape), std::move(elements), isSymbolic});
  return {Kind::RunTime, type, static_cast<uint32_t>(runTimeFacts.size() - 1)};
}

PartialValue PartialEvaluator::runTime(ElementType type,
                                       const MaybeShape &shape) {
  return runTime(type, shape ? MaybeIndices(checker.indicesOf(*shape))
                             : std::nullopt);
}

bool PartialEvaluator::dequantizesWeight(
    const OpInstance &op, std::span<const PartialValue> operands) const {
  const auto *elementwise = std::get_if<Elementwise>(&op.definition);
  return elementwise && elementwise->op.kind == OpKind::Dequantize &&
         operands[0].isNode() && !graph[operands[0].index].splat;
}

bool PartialEvaluator::force(PartialValue value) {
  if (value.isNode() && graph[value.index].isPending())
    evaluator.evaluate(value.index);
  return isKnown(value);
}

Constant PartialEvaluator::valueOf(PartialValue value) const {
  return value.isScalar() ? Constant::of(value.scalar())
                          : graph[value.index].value();
}

NodeId PartialEvaluator::nodeOf(PartialValue value) {
  return value.isScalar() ? graph.constant(valueOf(value)) : value.index;
}

MaybeIndices PartialEvaluator::shapeOf(PartialValue value) const {
  if (value.isScalar())
    return Indices();
  if (value.kind == Kind::RunTime)
    return runTimeFacts[value.index].shape;
  if (!value.isNode())
    return std::nullopt;
  return asIndices(graph[value.index].shape);
}

bool PartialEvaluator::isSymbolic(PartialValue value) const {
  return value.kind == Kind::RunTime && runTimeFacts[value.index].isSymbolic;
}

std::optional<Symbols> PartialEvaluator::elementsOf(PartialValue value) {
  std::optional<int64_t> count = smallCountOf(shapeOf(value));
  if (!count)
    return std::nullopt;
  if (value.kind == Kind::RunTime) {
    // Each read gives the same unknowns, so one list gives one shape.
    Symbols &elements = runTimeFacts[value.index].elements;
    while (std::ssize(elements) < *count)
      elements.push_back(checker.unknown(value.type));
    return elements;
  }
  std::optional<Constant> known;
  if (force(value))
    known = valueOf(value);
  Symbols elements;
  for (int64_t i = 0; i < *count; ++i)
    elements.push_back(known ? Symbol::of(known->at(i))
                             : checker.unknown(value.type));
  return elements;
}

Indices PartialEvaluator::entriesOf(PartialValue list) {
  Indices entries;
  for (Symbol element : elementsOf(list).value_or(Symbols())) {
    if (element.isLiteral())
      element.literal = Element::of(element.literal.toIndex());
    element.literal.type = ElementType::I64;
    entries.push_back(Index::from(element));
  }
  return entries;
}

PartialValue PartialEvaluator::addNode(const OpInstance &op,
                                       std::span<const PartialValue> values,
                                       std::span<Operand> operands,
                                       const Indices &shape) {
  absl::InlinedVector<NodeId, kMaxArity> nodes;
  for (size_t i = 0; i < values.size(); ++i) {
    Role role = roleOf(op.definition, i);
    if (role != Role::Data && role != Role::Indices)
      continue;
    operands[i].tensor = nodeOf(values[i]);
    nodes.push_back(operands[i].tensor);
  }
  graph.wrapsAfterWarning = op.wrapsAfterWarning;
  NodeId result = std::visit(
      Overloaded{[&](const Elementwise &elementwise) {
                   return graph.elementwise(elementwise, nodes, toShape(shape));
                 },
                 [&](const StructuredOpRef &structured) {
                   return structured->apply(
                       {graph, checker, operands, op.type, shape});
                 }},
      op.definition);
  evaluator.evaluateCheapNodes();
  return ofNode(result);
}

/// Nothing if the tensors are too large, or if there is nothing to learn.
std::optional<Symbols> PartialEvaluator::followElements(
    const OpInstance &op, std::span<const PartialValue> values,
    std::span<Operand> operands, const Indices &shape) {
  if (!smallCountOf(shape))
    return std::nullopt;
  // A source that wraps after a warning is trusted only with its extents.
  const auto *elementwise = std::get_if<Elementwise>(&op.definition);
  bool wraps =
      elementwise ? elementwise->wrapsAfterWarning : op.wrapsAfterWarning;
  TypeSet roomyTypes =
      assumesExtentsFitInt32 ? kSetOf<int32_t, int64_t> : kSetOf<int64_t>;
  SymbolicElements symbols(checker, wraps ? roomyTypes : kSigned, roomyTypes);
  ElementMachine machine(checker, symbols);
  bool knowsAny = values.empty();
  for (size_t i = 0; i < values.size(); ++i) {
    Role role = roleOf(op.definition, i);
    if (!operands[i].shape)
      return std::nullopt;
    knowsAny |= role == Role::ShapeOnly || values[i].isConstant() ||
                isSymbolic(values[i]);
    if (role == Role::ShapeOnly)
      continue;
    std::optional<Symbols> elements = elementsOf(values[i]);
    bool hasBounds = isStatic(toShape(operands[i].entries));
    if (!elements || !hasBounds)
      return std::nullopt;
    operands[i].tensor =
        machine.add(values[i].type, *operands[i].shape, *std::move(elements));
  }
  if (!knowsAny)
    return std::nullopt;
  return machine.apply(op.definition, operands, op.type, shape);
}

PartialEvaluator::OperandList
PartialEvaluator::describeOperands(const OpInstance &op,
                                   std::span<const PartialValue> values) {
  OperandList operands(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    operands[i].shape = shapeOf(values[i]);
    if (roleOf(op.definition, i) == Role::Bounds)
      operands[i].entries = entriesOf(values[i]);
  }
  return operands;
}

absl::StatusOr<PartialValue>
PartialEvaluator::apply(const OpInstance &op,
                        std::span<const PartialValue> values) {
  // This evaluates the bounds, which may then turn out to fail.
  OperandList operands = describeOperands(op, values);
  for (PartialValue value : values)
    if (hasFailed(value))
      return PartialValue{Kind::Blocked, op.type};
  if (!std::ranges::all_of(values, &PartialValue::isConstant))
    return applyToElements(op, values);
  PLEAT_TRY_ASSIGN(MaybeIndices shape,
                   checker.orFault(resultShapeOf(op.definition, checker,
                                                 operands, op.declared)));
  return addNode(op, values, operands, *shape);
}

absl::StatusOr<PartialValue>
PartialEvaluator::applyToElements(const OpInstance &op,
                                  std::span<const PartialValue> values) {
  OperandList operands = describeOperands(op, values);
  PLEAT_TRY_ASSIGN(MaybeIndices shape,
                   checker.orFault(resultShapeOf(op.definition, checker,
                                                 operands, op.declared)));
  std::optional<Symbols> elements =
      shape ? followElements(op, values, operands, *shape) : std::nullopt;
  if (!elements)
    return runTime(op.type, std::move(shape));
  std::vector<Element> literals;
  bool knowsAny = false;
  for (const Symbol &element : *elements) {
    if (element.isLiteral())
      literals.push_back(element.literal);
    knowsAny |= element.isLiteral() || SymbolicChecker::dimOf(element);
  }
  if (literals.size() == elements->size())
    return constant(Constant::of(op.type, toShape(*shape), literals));
  return runTime(op.type, std::move(shape),
                 knowsAny ? *std::move(elements) : Symbols());
}

} // namespace pleat
