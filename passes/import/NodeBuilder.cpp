#include "passes/import/NodeBuilder.h"

#include "dialect/Constants.h"
#include "dialect/Evaluation.h"
#include "passes/import/Expr.h"

#include "mlir/Transforms/RegionUtils.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace pleat {
namespace {

/// Divides by zero wherever `condition` holds.
Expr faultWhere(Expr condition) {
  Expr divisor = condition.apply(OpKind::Not).cast(ElementType::U8);
  return divisor / divisor;
}

/// `value`, made to depend on `check`. The engine checks every element of that,
/// read or not.
Expr dependOn(Expr value, Expr check) {
  int64_t count = staticCountOf(check.value.getType()).value_or(0);
  if (count == 0)
    return value;
  if (check.shape() != value.shape())
    check = check.reshape({count}).slice(0, 0, 1).reshape({});
  return ne(check, 0).select(value, value);
}

} // namespace

SmallVector<Value> inputsOf(Operation *op) {
  const Mapping *mapping = mappingOf(op);
  SetVector<Value> inputs;
  for (OpOperand &operand : op->getOpOperands())
    if (!mapping || mapping->reads(operand))
      inputs.insert(operand.get());
  if (mapping)
    getUsedValuesDefinedAbove(op->getRegions(), inputs);
  return {inputs.begin(), inputs.end()};
}

func::FuncOp NodeBuilder::calleeOf(Operation *op) {
  FlatSymbolRefAttr name;
  if (auto call = dyn_cast<func::CallOp>(op))
    name = call.getCalleeAttr();
  else if (op->getName().getStringRef() == "stablehlo.composite")
    name = op->getAttrOfType<FlatSymbolRefAttr>("decomposition");
  auto callee = name ? symbols.lookupNearestSymbolFrom<func::FuncOp>(
                           op->getParentOp(), name)
                     : nullptr;
  if (!callee || !callee.isPrivate() || !callee.getBody().hasOneBlock() ||
      !isa<func::ReturnOp>(callee.front().back()) ||
      callee.getFunctionType() != FunctionType::get(op->getContext(),
                                                    op->getOperandTypes(),
                                                    op->getResultTypes()))
    return nullptr;
  return callee;
}

absl::StatusOr<NodeId> NodeBuilder::addConstant(TypedAttr value) {
  if (!constants.contains(value)) {
    absl::StatusOr<Constant> constant = readConstant(value);
    if (absl::IsInvalidArgument(constant.status()))
      return absl::DataLossError(constant.status().message());
    PLEAT_TRY(constant.status());
    constants[value] = constant->addTo(graph);
  }
  NodeId node = constants[value];
  if (!graph[node].splat)
    weights.emplace_back(value, node);
  return node;
}

absl::StatusOr<NodeId> NodeBuilder::addPleatOp(Operation *op,
                                               const Scope &scope) {
  if (op->getNumResults() == 1)
    if (TypedAttr value = constantAttributeOf(op->getResult(0)))
      return addConstant(value);
  if (!isValueOp(op) || !llvm::all_of(op->getOperands(), [&](Value operand) {
        return scope.contains(operand);
      }))
    return unsupported(
        "its mapping builds more than pleat ops on its operands");
  auto nodeOf = [&](Value value) { return scope.lookup(value); };
  GraphKnowledge knowledge(graph, nodeOf);
  absl::StatusOr<MaybeShape> shape = refineShape(op, knowledge);
  // The op is well formed, and may never run with these operands.
  if (!shape.ok())
    return unsupported("{}", messageOf(shape.status()));
  if (!hasKnownBounds(op, knowledge))
    return unsupported("its shape is not known");
  NodeId node =
      addToGraph(graph, op, llvm::map_to_vector(op->getOperands(), nodeOf),
                 **shape, knowledge);
  evaluator.evaluateCheapNodes();
  return node;
}

absl::StatusOr<NodeBuilder::Nodes> NodeBuilder::addMapped(Operation *op,
                                                          const Scope &outer) {
  Block scratch;
  Scope scope;
  importer.setInsertionPointToEnd(&scratch);
  importer.values.clear();
  for (Value input : inputsOf(op)) {
    const Node &node = graph[outer.lookup(input)];
    Type type = tensorOf(node.shape, getElementTypeOrSelf(input));
    // A mapping may need to know a bound or a shift.
    if (node.isKnown() && node.count == 1 && isInteger(node.type)) {
      importer.values.map(
          input, ConstantOp::create(importer, makeSplat(type, node.at(0))));
      continue;
    }
    Value standIn = scratch.addArgument(type, op->getLoc());
    importer.values.map(input, standIn);
    scope[standIn] = outer.lookup(input);
  }

  PLEAT_TRY_ASSIGN(Values results, importer.import(op));
  SmallVector<Value> checks;
  for (const Importer::Hazard &hazard : importer.hazards) {
    Expr check = faultWhere({importer, hazard.condition});
    checks.push_back(check);
    for (Value &result : results)
      result = dependOn({importer, result}, check);
  }
  for (Operation &added : scratch) {
    PLEAT_TRY_ASSIGN(NodeId node, addPleatOp(&added, scope));
    scope[added.getResult(0)] = node;
  }
  for (auto [check, hazard] : llvm::zip(checks, importer.hazards))
    hazards[scope.lookup(check)] = hazard.reason;

  Nodes nodes;
  for (auto [result, type] : llvm::zip(results, op->getResultTypes())) {
    if (!scope.contains(result))
      return unsupported("its mapping gives a value that it did not build");
    nodes.push_back(scope.lookup(result));
    if (MaybeShape declared = shapeOf(type))
      PLEAT_TRY(meetShapes(graph[nodes.back()].shape, *declared).status());
  }
  return nodes;
}

absl::StatusOr<NodeBuilder::Nodes>
NodeBuilder::addCall(Operation *call, func::FuncOp callee, const Scope &outer) {
  llvm::SaveAndRestore nested(callDepth, callDepth + 1);
  Scope scope;
  for (auto [parameter, argument] :
       llvm::zip(callee.getArguments(), call->getOperands()))
    scope[parameter] = outer.lookup(argument);
  auto isKnown = [&](Value value) { return scope.contains(value); };
  for (Operation &op : callee.front().without_terminator()) {
    if (callDepth > kMaxCallDepth || ++calledOps > kMaxCalledOps)
      return unsupported("its calls are too deep or too many to follow");
    if (isBlank(&op))
      continue;
    absl::StatusOr<Nodes> nodes =
        llvm::all_of(inputsOf(&op), isKnown)
            ? add(&op, scope)
            : unsupported("it reads an undefined value");
    if (!nodes.ok())
      return calleeOf(&op) ? nodes.status()
                           : unsupported("it calls '{}': {}",
                                         op.getName().getStringRef().str(),
                                         messageOf(nodes.status()));
    for (auto [result, node] : llvm::zip(op.getResults(), *nodes))
      scope[result] = node;
  }
  OperandRange returned = callee.front().back().getOperands();
  if (!llvm::all_of(returned, isKnown))
    return unsupported("it returns an undefined value");
  callees.insert(callee);
  return llvm::map_to_vector<1>(
      returned, [&](Value value) { return scope.lookup(value); });
}

absl::StatusOr<NodeBuilder::Nodes> NodeBuilder::add(Operation *op,
                                                    const Scope &scope) {
  if (func::FuncOp callee = calleeOf(op))
    return addCall(op, callee, scope);
  TypedAttr value = op->getNumResults() == 1
                        ? constantAttributeOf(op->getResult(0))
                        : nullptr;
  if (value) {
    PLEAT_TRY_ASSIGN(NodeId node, addConstant(value));
    return Nodes{node};
  }
  if (!mappingOf(op))
    return unknownOp();
  return addMapped(op, scope);
}

} // namespace pleat
