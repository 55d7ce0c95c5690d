#include "dialect/SmallValues.h"

#include "dialect/Constants.h"
#include "dialect/Evaluation.h"
#include "eval/Direct.h"
#include "eval/Evaluator.h"
#include "eval/FloatMode.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace pleat {
namespace {

/// A pass that asks in program order never needs more than one level.
constexpr int kMaxDepth = 16;

bool isSmall(Value value) {
  std::optional<int64_t> count = staticCountOf(value.getType());
  return count && *count <= kMaxRank && elementTypeOf(value.getType());
}

Lanes extentsOf(Value tensor) {
  Lanes lanes;
  for (int64_t extent : shapeOf(tensor.getType()).value_or(Shape()))
    lanes.push_back(extent == kDynamic ? std::nullopt
                                       : std::optional(Element::of(extent)));
  return lanes;
}

Lanes pick(const Lanes &from, const Lanes &index) {
  if (index.size() != 1 || !index.front() ||
      static_cast<uint64_t>(index.front()->toIndex()) >= from.size())
    return {};
  return {from[index.front()->toIndex()]};
}

} // namespace

Lanes SmallValues::allLanes(Value value) {
  Lanes all = lanes(value);
  all.resize(*staticCountOf(value.getType()));
  return all;
}

Lanes SmallValues::lanes(Value value) {
  if (auto entry = known.find(value); entry != known.end())
    return entry->second;
  Operation *op = value.getDefiningOp();
  if (!op || op->getNumResults() != 1 || !isSmall(value) || depth == kMaxDepth)
    return {};
  llvm::SaveAndRestore deeper(depth, depth + 1);
  int64_t count = *staticCountOf(value.getType());
  Lanes result = compute(op, count);
  if (std::ssize(result) != count)
    result.clear();
  return known[value] = result;
}

Lanes SmallValues::compute(Operation *op, int64_t count) {
  Lanes result;
  if (TypedAttr attribute = constantAttributeOf(op->getResult(0))) {
    if (absl::StatusOr<Constant> constant = readConstant(attribute);
        constant.ok())
      for (int64_t i = 0; i < count; ++i)
        result.push_back(constant->at(i));
    return result;
  }
  if (isa<ShapeOfOp>(op))
    return extentsOf(op->getOperand(0));
  if (auto dim = dyn_cast<tensor::DimOp>(op))
    return pick(extentsOf(dim.getSource()), lanes(dim.getIndex()));
  if (!llvm::all_of(op->getOperands(), isSmall))
    return {};

  if (auto extract = dyn_cast<tensor::ExtractOp>(op)) {
    if (extract.getIndices().size() != 1)
      return extract.getIndices().empty() ? lanes(extract.getTensor())
                                          : Lanes();
    return pick(lanes(extract.getTensor()), lanes(extract.getIndices()[0]));
  }
  if (isa<tensor::FromElementsOp, tensor::CastOp>(op)) {
    for (Value operand : op->getOperands())
      result.append(allLanes(operand));
    return result;
  }
  if (!isValueOp(op) || isa<LookupOp>(op) || !refineShape(op, *this).ok())
    return {};
  return kindOf(op) ? computeElementwise(op, count) : computeLayout(op, count);
}

Lanes SmallValues::computeElementwise(Operation *op, int64_t count) {
  SmallVector<Lanes, kMaxArity> operands;
  for (Value operand : op->getOperands()) {
    size_t size = operands.emplace_back(lanes(operand)).size();
    if (size != 1 && std::cmp_not_equal(size, count))
      return {};
  }
  DefaultFloatMode mode;
  TypedOp typed = typedOpOf(op);
  Lanes result(count);
  for (int64_t i = 0; i < count; ++i) {
    SmallVector<Element, kMaxArity> values;
    for (const Lanes &operand : operands)
      if (const std::optional<Element> &lane = operand[i % operand.size()])
        values.push_back(*lane);
    if (values.size() != operands.size())
      continue;
    if (ScalarResult lane = evaluateScalar(typed, values); !lane.fault)
      result[i] = lane.value;
  }
  return result;
}

/// Evaluates the op twice, with 0 and then 1 in the unknown lanes. A layout op
/// only moves elements, so those that agree are the known ones.
Lanes SmallValues::computeLayout(Operation *op, int64_t count) {
  if (auto gather = dyn_cast<GatherOp>(op);
      gather && llvm::is_contained(allLanes(gather.getIndices()), std::nullopt))
    return {};
  absl::StatusOr<MaybeShape> shape = inferShape(op, *this);
  if (*shape != shapeOf(op->getResult(0).getType()) ||
      !hasKnownBounds(op, *this))
    return {};

  Lanes result(count);
  for (uint64_t filler : {0, 1}) {
    Graph graph;
    SmallVector<NodeId> operands;
    for (Value operand : op->getOperands()) {
      ElementType type = *elementTypeOf(operand.getType());
      auto bytes = std::make_shared<std::string>();
      for (const std::optional<Element> &lane : allLanes(operand))
        bytes->append(lane.value_or(Element{type, filler}).bytes());
      operands.push_back(graph.constant(type, *shapeOf(operand.getType()),
                                        bytes->data(), bytes));
    }
    NodeId node = addToGraph(graph, op, operands, **shape, *this);
    if (!Evaluator(graph).evaluate({&node, 1}))
      return {};
    for (int64_t i = 0; i < count; ++i)
      result[i] = filler == 0 || result[i] == graph[node].at(i)
                      ? std::optional(graph[node].at(i))
                      : std::nullopt;
  }
  return result;
}

} // namespace pleat
