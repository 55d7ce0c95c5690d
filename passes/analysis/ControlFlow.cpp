#include "passes/analysis/ControlFlow.h"

#include "passes/import/stablehlo/StableHlo.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace pleat {
namespace {

bool isNamed(Operation *op, StringRef name) {
  return op->getName().getStringRef() == name;
}

/// Target 0 is taken for true, and target 1 for false.
Choice onCondition(Value condition) { return {condition, {0}, {1, 0}}; }

/// Target 0 is the default, and the cases have those from 1 on.
Choice onCases(Value selector, std::vector<int64_t> cases) {
  auto targets = llvm::to_vector(llvm::seq<unsigned>(1, cases.size() + 1));
  targets.push_back(0);
  return {selector, std::move(cases), targets};
}

std::optional<Choice> choiceOfSwitch(cf::SwitchOp op) {
  if (!elementTypeOf(op.getFlag().getType()))
    return std::nullopt;
  std::vector<int64_t> cases;
  if (DenseIntElementsAttr values = op.getCaseValuesAttr())
    for (const APInt &value : values) {
      Element element{*elementTypeOf(values.getElementType()),
                      value.getZExtValue()};
      // `toIndex` saturates, so it cannot tell the largest `ui64` values apart.
      if (isUnsigned(element.type) && element.toIndex() == INT64_MAX)
        return std::nullopt;
      cases.push_back(element.toIndex());
    }
  return onCases(op.getFlag(), std::move(cases));
}

} // namespace

unsigned Choice::targetFor(Element value) const {
  return targets[llvm::find(cases, value.toIndex()) - cases.begin()];
}

llvm::SmallSetVector<unsigned, 2>
Choice::targetsFor(const Interval &range) const {
  llvm::SmallSetVector<unsigned, 2> possible;
  std::set<int64_t> covered;
  for (auto [number, target] : llvm::zip(cases, targets))
    if (range.contains(number) && covered.insert(number).second)
      possible.insert(target);
  if (!range.isEmpty() && range.high - range.low >= std::ssize(covered))
    possible.insert(targets.back());
  return possible;
}

std::optional<Choice> choiceOf(Operation *op) {
  if (isa<scf::IfOp, cf::CondBranchOp>(op))
    return onCondition(op->getOperand(0));
  if (auto choice = dyn_cast<scf::IndexSwitchOp>(op))
    return onCases(choice.getArg(), choice.getCases().vec());
  if (auto choice = dyn_cast<cf::SwitchOp>(op))
    return choiceOfSwitch(choice);
  if (!isHloBranch(op) || !checkHloBranch(op).ok())
    return std::nullopt;
  if (isNamed(op, "stablehlo.if"))
    return onCondition(op->getOperand(0));
  // An index out of range takes the last branch.
  auto regions = llvm::to_vector(llvm::seq(op->getNumRegions()));
  return Choice{
      op->getOperand(0), {regions.begin(), regions.end() - 1}, regions};
}

bool Edge::isUnderstood() const {
  return isa<cf::BranchOp, cf::CondBranchOp, cf::SwitchOp>(terminator);
}

OperandRange Edge::operands() const {
  return cast<BranchOpInterface>(terminator)
      .getSuccessorOperands(successor)
      .getForwardedOperands();
}

BlockLoop::BlockLoop(ArrayRef<Block *> ordered) : blocks(ordered) {
  DenseSet<Block *> members(blocks.begin(), blocks.end());
  Region *region = blocks.front()->getParent();
  auto isInside = [&](Block *block) {
    return members.contains(region->findAncestorBlockInRegion(*block));
  };
  SetVector<Value> inward;
  SetVector<Value> outward;
  auto noteIfUsedOutside = [&](Value value) {
    for (Operation *user : value.getUsers())
      if (!isInside(user->getBlock()))
        outward.insert(value);
  };
  for (Block *block : blocks) {
    block->walk([&](Operation *op) {
      for (Value operand : op->getOperands())
        if (!isInside(operand.getParentBlock()))
          inward.insert(operand);
    });
    llvm::for_each(block->getArguments(), noteIfUsedOutside);
    for (Operation &op : *block)
      llvm::for_each(op.getResults(), noteIfUsedOutside);
    for (auto [i, next] : llvm::enumerate(block->getSuccessors()))
      if (!members.contains(next))
        exits.push_back({&block->back(), static_cast<unsigned>(i)});
  }
  for (const Edge &exit : exits)
    if (exit.isUnderstood())
      for (Value operand : exit.operands())
        if (!inward.contains(operand))
          outward.insert(operand);
  captured.assign(inward.begin(), inward.end());
  escaping.assign(outward.begin(), outward.end());
}

bool isFunction(Operation *op) {
  return isa<func::FuncOp>(op) ||
         (isNamed(op, "util.func") && isa<FunctionOpInterface>(op));
}

bool isFunctionReturn(Operation *op) {
  return isa<func::ReturnOp>(op) || (isNamed(op, "util.return") &&
                                     isNamed(op->getParentOp(), "util.func"));
}

bool isCall(Operation *op) {
  return isa<func::CallOp>(op) || isNamed(op, "util.call") ||
         (isNamed(op, "stablehlo.composite") && !hasOpMapping(op));
}

FunctionOpInterface calleeOf(Operation *op, SymbolTableCollection &symbols) {
  if (!isCall(op))
    return nullptr;
  auto name = op->getAttrOfType<FlatSymbolRefAttr>(
      isNamed(op, "stablehlo.composite") ? "decomposition" : "callee");
  Operation *symbol =
      name ? symbols.lookupNearestSymbolFrom(op->getParentOp(), name) : nullptr;
  if (!symbol || !isFunction(symbol))
    return nullptr;
  auto callee = cast<FunctionOpInterface>(symbol);
  auto type = FunctionType::get(op->getContext(), op->getOperandTypes(),
                                op->getResultTypes());
  if (callee.isExternal() || callee.getFunctionType() != type)
    return nullptr;
  return callee;
}

bool isControlFlow(Operation *op) {
  return isa<scf::ForOp, scf::WhileOp, scf::IfOp, scf::IndexSwitchOp,
             scf::ExecuteRegionOp>(op) ||
         isCall(op) || isHloBranch(op) || isHloLoop(op);
}

} // namespace pleat
