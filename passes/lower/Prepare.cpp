// Rewrites other dialects' ops into the fewer forms that the first stage takes.
#include "passes/lower/Divisions.h"
#include "passes/lower/ForeignFloats.h"
#include "passes/lower/Stages.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;

namespace pleat {
namespace {

bool isAffine(Operation *op) {
  return isa_and_present<affine::AffineDialect>(op->getDialect());
}

bool isElementwiseOnTensors(Operation *op) {
  return OpTrait::hasElementwiseMappableTraits(op) &&
         llvm::any_of(op->getOperandTypes(), llvm::IsaPred<RankedTensorType>);
}

/// An `affine` op may hide a division, which has to be guarded.
LogicalResult convertToArithAndLinalg(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!isAffine(op) && !isElementwiseOnTensors(op))
      return WalkResult::advance();
    ops.push_back(op);
    return WalkResult::skip();
  });
  if (ops.empty())
    return success();

  MLIRContext *context = module.getContext();
  RewritePatternSet patterns(context);
  affine::populateAffineExpandIndexOpsPatterns(patterns);
  populateAffineToStdConversionPatterns(patterns);
  populateAffineToVectorConversionPatterns(patterns);
  linalg::populateElementwiseToLinalgConversionPatterns(patterns);
  ConversionTarget target(*context);
  target.markUnknownOpDynamicallyLegal([](Operation *op) {
    return !isAffine(op) && !isElementwiseOnTensors(op);
  });
  // Some of upstream's folders crash on a constant such as a zero divisor, even
  // in a branch that never runs.
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  return applyPartialConversion(ops, target, std::move(patterns), config);
}

bool isFixedVector(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector && !vector.isScalable();
}

/// Replaces an elementwise op on vectors by an op named `name` for each
/// element.
void unroll(Operation *op, StringRef name) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  SmallVector<Type> elementTypes;
  SmallVector<Value> results;
  for (Type type : op->getResultTypes()) {
    elementTypes.push_back(getElementTypeOrSelf(type));
    results.push_back(
        arith::ConstantOp::create(builder, builder.getZeroAttr(type)));
  }
  auto type = cast<VectorType>(op->getResult(0).getType());
  SmallVector<int64_t> strides = computeStrides(type.getShape());
  for (int64_t n = 0; n < type.getNumElements(); ++n) {
    SmallVector<int64_t> position = delinearize(n, strides);
    SmallVector<Value> elements;
    for (Value operand : op->getOperands())
      elements.push_back(vector::ExtractOp::create(builder, operand, position));
    OperationState state(op->getLoc(), name, elements, elementTypes,
                         op->getAttrs());
    Operation *scalar = builder.OpBuilder::create(state);
    for (auto [result, element] : llvm::zip(results, scalar->getResults()))
      result = vector::InsertOp::create(builder, element, result, position);
  }
  op->replaceAllUsesWith(results);
  op->erase();
}

void unrollReduction(vector::ReductionOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Value total = op.getAcc();
  VectorType type = op.getSourceVectorType();
  SmallVector<int64_t> strides = computeStrides(type.getShape());
  for (int64_t n = 0; n < type.getNumElements(); ++n) {
    Value element = vector::ExtractOp::create(builder, op.getVector(),
                                              delinearize(n, strides));
    total = total ? vector::makeArithReduction(builder, op.getLoc(),
                                               op.getKind(), element, total)
                  : element;
  }
  op.replaceAllUsesWith(total);
  op.erase();
}

/// The first stage guards divisions and expands float ops only on scalars.
void unrollVectorOps(ModuleOp module) {
  module.walk([](Operation *op) {
    if (op->getNumOperands() == 0 || !isFixedVector(op->getOperandTypes()[0]))
      return;
    if (isRiskyDivision(op) || needsFloatExpansion(op))
      return unroll(op, op->getName().getStringRef());
    if (!isHalf(op->getOperandTypes()[0]))
      return;
    if (isa<vector::FMAOp>(op))
      unroll(op, "math.fma");
    else if (auto reduction = dyn_cast<vector::ReductionOp>(op))
      unrollReduction(reduction);
  });
}

} // namespace

LogicalResult prepareForeignOps(ModuleOp module) {
  if (failed(convertToArithAndLinalg(module)))
    return failure();
  unrollVectorOps(module);
  return success();
}

} // namespace pleat
