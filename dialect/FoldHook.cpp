// The ops' `fold`, through which upstream's passes evaluate them.
#include "dialect/Constants.h"
#include "dialect/Definitions.h"
#include "eval/partial/Decide.h"

using namespace mlir;

namespace pleat {

OpFoldResult ConstantOp::fold(FoldAdaptor) { return getValue(); }

/// Folds scalars, splats and small tensors. Larger results are left to the fold
/// pass, which stores no intermediates. A fault is left alone, silently.
OpFoldResult detail::fold(Operation *op, ArrayRef<Attribute> attributes) {
  Type type = op->getResult(0).getType();
  if (!staticCountOf(type) || !llvm::all_of(attributes, isSupportedConstant))
    return nullptr;

  PartialEvaluator values;
  PartialValues operands;
  for (auto [attribute, operand] : llvm::zip(attributes, op->getOperands())) {
    auto typed = cast<TypedAttr>(attribute);
    // `llvm.mlir.constant` may have another type than its attribute.
    if (typed.getType() != operand.getType())
      return nullptr;
    absl::StatusOr<Constant> constant = readConstant(typed);
    if (!constant.ok())
      return nullptr;
    operands.push_back(values.constant(*constant));
  }
  OpInstance instance = instanceOf(op);
  if (values.dequantizesWeight(instance, operands))
    return nullptr;
  absl::StatusOr<PartialValue> result = values.apply(instance, operands);
  if (!result.ok())
    return nullptr;
  bool isLarge = result->isNode() && values.graph[result->index].storedBytes() >
                                         kSmallConstantBytes;
  if (isLarge || !values.force(*result))
    return nullptr;
  return makeDense(type, values.valueOf(*result));
}

} // namespace pleat
