// The `--pleat-to-*` passes. Each runs the stages that its input still needs.
#include "passes/lower/Abi.h"
#include "passes/lower/Stages.h"
#include "passes/support/ModulePass.h"
#include "pleat/Passes.h"

#include "mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace pleat {
namespace {

enum class Stage : uint8_t { Linalg, Loops, Llvm };

/// The passes that give `module` structured control flow and ranks.
OpPassManager preparationFor(ModuleOp module) {
  bool hasBranches = false;
  module.walk(
      [&](Operation *op) { hasBranches |= op->getNumSuccessors() != 0; });
  OpPassManager manager(ModuleOp::getOperationName());
  if (hasBranches)
    manager.addPass(createLiftControlFlowToSCFPass());
  // A fault that it finds is left for run time.
  manager.addPass(createInferShapesPass({.onFault = OnFault::Ignore}));
  return manager;
}

template <Stage Last>
struct LowerPass : ModulePass<LowerPass<Last>> {
  static constexpr std::array<StringLiteral, 3> kArguments = {
      "pleat-to-linalg", "pleat-to-loops", "pleat-to-llvm"};
  static constexpr std::array<StringLiteral, 3> kDescriptions = {
      "Lower to fused linalg.generic ops on memrefs", "Lower to scf loops",
      "Lower to the LLVM dialect"};
  static constexpr StringLiteral kArgument =
      kArguments[static_cast<size_t>(Last)];
  static constexpr StringLiteral kDescription =
      kDescriptions[static_cast<size_t>(Last)];
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LowerPass)

  explicit LowerPass(const LowerOptions &defaults)
      : hasFma(*this, "fma",
               llvm::cl::desc("The target has fused multiply-add"),
               llvm::cl::init(defaults.hasFma)),
        hasVectorDivision(
            *this, "vector-division",
            llvm::cl::desc("The target divides floats in vectors"),
            llvm::cl::init(defaults.hasVectorDivision)),
        stackLimit(*this, "stack-limit",
                   llvm::cl::desc("Bytes of temporaries on a function's stack"),
                   llvm::cl::init(defaults.stackLimit)) {}
  LowerPass(const LowerPass &other) : LowerPass(other.options()) {}

  [[nodiscard]] LowerOptions options() const {
    return {hasFma, hasVectorDivision, stackLimit};
  }

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<
        PleatDialect, affine::AffineDialect, arith::ArithDialect,
        cf::ControlFlowDialect, func::FuncDialect, linalg::LinalgDialect,
        math::MathDialect, memref::MemRefDialect, scf::SCFDialect,
        tensor::TensorDialect, ub::UBDialect, vector::VectorDialect>();
    if (Last == Stage::Llvm)
      registry.insert<LLVM::LLVMDialect>();
  }

  LogicalResult lower(ModuleOp module) {
    if (!module->hasAttr(kFaultSitesAttr)) {
      OpPassManager preparation = preparationFor(module);
      if (failed(this->runPipeline(preparation, module)) ||
          failed(prepareForeignOps(module)) ||
          failed(lowerToLinalg(module, options())))
        return failure();
    }
    if (Last >= Stage::Loops && failed(lowerToLoops(module, options())))
      return failure();
    return Last == Stage::Llvm ? lowerToLlvm(module) : success();
  }

  void runOnOperation() override {
    if (failed(lower(this->getOperation())))
      this->signalPassFailure();
  }

  Pass::Option<bool> hasFma;
  Pass::Option<bool> hasVectorDivision;
  Pass::Option<int64_t> stackLimit;
};

} // namespace

std::unique_ptr<Pass> createToLinalgPass(const LowerOptions &options) {
  return std::make_unique<LowerPass<Stage::Linalg>>(options);
}

std::unique_ptr<Pass> createToLoopsPass(const LowerOptions &options) {
  return std::make_unique<LowerPass<Stage::Loops>>(options);
}

std::unique_ptr<Pass> createToLlvmPass(const LowerOptions &options) {
  return std::make_unique<LowerPass<Stage::Llvm>>(options);
}

} // namespace pleat
