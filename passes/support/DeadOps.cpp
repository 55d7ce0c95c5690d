#include "passes/support/DeadOps.h"

#include "dialect/Constants.h"
#include "passes/support/ExtentChecks.h"
#include "pleat/Dialect.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace pleat {
namespace {

bool isDead(Operation *op) {
  if (!op->use_empty())
    return false;
  if (isExtentCheck(op))
    return matchPattern(op->getOperand(0), m_One());
  if (auto keep = dyn_cast<KeepOp>(op))
    return !keep.getX().getDefiningOp() || constantAttributeOf(keep.getX());
  return isa_and_present<PleatDialect>(op->getDialect())
             ? isMemoryEffectFree(op)
             : op->hasTrait<OpTrait::ConstantLike>() || isTensorGlue(op);
}

} // namespace

bool isTensorGlue(Operation *op) {
  return isa<tensor::CastOp, tensor::DimOp, tensor::ExtractOp,
             tensor::FromElementsOp>(op);
}

SmallVector<Attribute, 2> attributesOf(Operation *op) {
  SmallVector<Attribute, 2> attributes = {op->getAttrDictionary()};
  if (!op->isRegistered())
    if (Attribute properties = op->getPropertiesAsAttribute())
      attributes.push_back(properties);
  return attributes;
}

void eraseDeadOps(Operation *root, function_ref<void(Operation *)> onErase) {
  SmallVector<KeepOp> keeps;
  root->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (isDead(op)) {
      if (onErase)
        onErase(op);
      op->erase();
    } else if (auto keep = dyn_cast<KeepOp>(op)) {
      keeps.push_back(keep);
    }
  });
  // Only now is every other user known to be live.
  for (KeepOp keep : keeps)
    if (!keep.getX().hasOneUse())
      keep.erase();
}

void eraseDeadFunctions(ModuleOp module,
                        const DenseSet<Operation *> &candidates) {
  if (candidates.empty())
    return;
  SymbolTable symbols(module);
  llvm::SetVector<Operation *> live;
  for (Operation &op : *module.getBody())
    if (!candidates.contains(&op) || SymbolTable::getSymbolVisibility(&op) !=
                                         SymbolTable::Visibility::Private)
      live.insert(&op);
  for (size_t i = 0; i < live.size(); ++i)
    live[i]->walk([&](Operation *op) {
      if (isa_and_present<PleatDialect>(op->getDialect()))
        return;
      for (Attribute attributes : attributesOf(op))
        attributes.walk([&](SymbolRefAttr reference) {
          if (Operation *target = symbols.lookup(reference.getRootReference()))
            live.insert(target);
        });
    });
  for (Operation &op : llvm::make_early_inc_range(*module.getBody()))
    if (!live.contains(&op))
      op.erase();
}

} // namespace pleat
