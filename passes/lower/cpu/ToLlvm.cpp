// The last stage: upstream's conversions to the LLVM dialect.
#include "passes/lower/Abi.h"
#include "passes/lower/Stages.h"
#include "passes/lower/foreign/ForeignFloats.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;

namespace pleat {
namespace {

/// No output of a kernel overlaps another operand. Saying so spares its loop
/// the run-time checks.
void markKernelOperands(ModuleOp module) {
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (function->hasAttr(kKernelAttr))
      for (BlockArgument argument : function.getArguments())
        if (isa<LLVM::LLVMPointerType>(argument.getType()))
          function.setArgAttr(argument.getArgNumber(),
                              LLVM::LLVMDialect::getNoAliasAttrName(),
                              UnitAttr::get(module.getContext()));
}

/// A position out of range gives poison, and crashes the op's folder if it is a
/// negative constant.
void clearNegativePositions(ModuleOp module) {
  module.walk([](Operation *op) {
    if (!isa<vector::ExtractOp, vector::InsertOp>(op))
      return;
    size_t firstPosition = isa<vector::ExtractOp>(op) ? 1 : 2;
    OpBuilder builder(op);
    for (OpOperand &position : op->getOpOperands().drop_front(firstPosition))
      if (getConstantIntValue(position.get()).value_or(0) < 0)
        position.set(arith::ConstantIndexOp::create(builder, op->getLoc(), 0));
  });
}

/// Upstream's lowering of this op compares only the low 32 bits.
struct LowerIndexSwitch : OpRewritePattern<scf::IndexSwitchOp> {
  explicit LowerIndexSwitch(MLIRContext *context)
      : OpRewritePattern(context, /*benefit=*/2) {}

  LogicalResult matchAndRewrite(scf::IndexSwitchOp op,
                                PatternRewriter &rewriter) const override {
    Location location = op.getLoc();
    Block *before = op->getBlock();
    Block *after = rewriter.splitBlock(before, op->getIterator());
    SmallVector<Value> results;
    for (Type type : op.getResultTypes())
      results.push_back(after->addArgument(type, location));

    // The default comes first.
    SmallVector<Block *> ways;
    for (Region &region : op->getRegions()) {
      ways.push_back(&region.front());
      Operation *yield = region.front().getTerminator();
      rewriter.setInsertionPoint(yield);
      rewriter.replaceOpWithNewOp<cf::BranchOp>(yield, after,
                                                yield->getOperands());
      rewriter.inlineRegionBefore(region, after);
    }

    rewriter.setInsertionPointToEnd(before);
    Value selector = arith::IndexCastOp::create(
        rewriter, location, rewriter.getI64Type(), op.getArg());
    SmallVector<APInt> cases;
    for (int64_t value : op.getCases())
      cases.emplace_back(64, value, /*isSigned=*/true);
    cf::SwitchOp::create(rewriter, location, selector, ways.front(),
                         ValueRange(), cases, ArrayRef(ways).drop_front(),
                         SmallVector<ValueRange>(cases.size()));
    rewriter.replaceOp(op, results);
    return success();
  }
};

void addControlFlowPatterns(RewritePatternSet &patterns) {
  populateSCFToControlFlowConversionPatterns(patterns);
  patterns.add<LowerIndexSwitch>(patterns.getContext());
}

/// Lowering a loop or a branch moves all that follows it to a new block. Within
/// a conversion, which goes forwards, that takes quadratic time and memory. So
/// these ops are lowered first, from the last to the first.
void lowerStructuredControlFlow(ModuleOp module) {
  RewritePatternSet patterns(module.getContext());
  addControlFlowPatterns(patterns);
  FrozenRewritePatternSet frozen(std::move(patterns));
  PatternApplicator applicator(frozen);
  applicator.applyDefaultCostModel();

  SmallVector<Operation *> ops;
  module.walk<WalkOrder::PreOrder, ReverseIterator>([&](Operation *op) {
    // The conversion is left to deal with other ops that have regions.
    if (isa<scf::IfOp, scf::ForOp, scf::WhileOp, scf::IndexSwitchOp>(op))
      ops.push_back(op);
    else if (op->getNumRegions() != 0 && !isa<ModuleOp, func::FuncOp>(op))
      return WalkResult::skip();
    return WalkResult::advance();
  });
  PatternRewriter rewriter(module.getContext());
  for (Operation *op : ops)
    std::ignore = applicator.matchAndRewrite(op, rewriter);
}

void convertHalvesToIntegers(LLVMTypeConverter &types) {
  types.addConversion([&types](Type type) -> std::optional<Type> {
    if (!isHalf(type) || isa<BaseMemRefType>(type))
      return std::nullopt;
    Type bits = IntegerType::get(type.getContext(), 16);
    auto vector = dyn_cast<VectorType>(type);
    return vector ? types.convertType(vector.clone(bits)) : bits;
  });
}

/// Any that is left stands in an op that was copied as it is.
WalkResult refuseAssertion(cf::AssertOp assertion) {
  return emitError(assertion.getLoc()) << "cannot lower 'cf.assert': the '"
                                       << assertion->getParentOp()->getName()
                                       << "' around it cannot pass a fault on";
}

} // namespace

LogicalResult lowerToLlvm(ModuleOp module) {
  if (module.walk(refuseAssertion).wasInterrupted())
    return failure();
  lowerStructuredControlFlow(module);
  MLIRContext *context = module.getContext();
  LLVMTypeConverter types(context);
  if (onlyMovesHalves(module))
    convertHalvesToIntegers(types);
  SymbolTableCollection symbols;
  RewritePatternSet patterns(context);
  populateAffineToStdConversionPatterns(patterns);
  addControlFlowPatterns(patterns);
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  arith::populateArithToLLVMConversionPatterns(types, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(types, patterns);
  index::populateIndexToLLVMConversionPatterns(types, patterns);
  ub::populateUBToLLVMConversionPatterns(types, patterns);
  populateVectorToLLVMConversionPatterns(types, patterns);
  populateFinalizeMemRefToLLVMConversionPatterns(types, patterns, &symbols);
  populateFuncToLLVMConversionPatterns(types, patterns, &symbols);
  // Only the user's own `math` ops can need the library.
  populateMathToLLVMConversionPatterns(types, patterns,
                                       /*approximateLog1p=*/false,
                                       /*benefit=*/2);
  populateMathToLibmConversionPatterns(patterns);

  LLVMConversionTarget target(*context);
  target.addLegalOp<ModuleOp>();
  // Upstream's folders are the last resort, as some crash on bad constants.
  clearNegativePositions(module);
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::AfterPatterns;
  if (failed(applyFullConversion(module, target, std::move(patterns), config)))
    return failure();

  SmallVector<UnrealizedConversionCastOp> casts;
  SmallVector<UnrealizedConversionCastOp> left;
  module.walk([&](UnrealizedConversionCastOp cast) { casts.push_back(cast); });
  reconcileUnrealizedCasts(casts, &left);
  if (!left.empty())
    return emitError(left.front().getLoc(),
                     "cannot lower this conversion of a type");
  markKernelOperands(module);
  return success();
}

} // namespace pleat
