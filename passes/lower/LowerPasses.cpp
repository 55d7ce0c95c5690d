// The `--pleat-to-*` passes. Each runs the stages that its input still needs.
#include "passes/lower/Abi.h"
#include "passes/lower/CallDepth.h"
#include "passes/lower/Stages.h"
#include "passes/lower/cpu/CpuKernel.h"
#include "passes/support/ModulePass.h"
#include "passes/support/SizeOption.h"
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
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace pleat {
namespace {

/// How far a pass lowers.
enum class Level : uint8_t { Linalg, Loops, Llvm };

/// What a stage works on.
struct Job {
  ModuleOp module;
  LowerOptions options;
  KernelTarget &target;
  function_ref<LogicalResult(std::unique_ptr<Pass>)> runPass;
};

struct Stage {
  StringLiteral name;
  /// The first level that includes it.
  Level level;
  LogicalResult (*run)(const Job &);
};

LogicalResult structureControlFlow(const Job &job) {
  bool hasBranches = false;
  job.module->walk(
      [&](Operation *op) { hasBranches |= op->getNumSuccessors() != 0; });
  if (!hasBranches)
    return success();
  // Upstream's pass crashes on a block that nothing leads to.
  IRRewriter rewriter(job.module->getContext());
  (void)eraseUnreachableBlocks(rewriter, job.module->getRegions());
  return job.runPass(createLiftControlFlowToSCFPass());
}

/// A fault that it finds is left for run time.
LogicalResult inferRanks(const Job &job) {
  return job.runPass(createInferShapesPass({.onFault = OnFault::Ignore}));
}

constexpr auto kStages = std::to_array<Stage>({
    {"structure-control-flow", Level::Linalg, structureControlFlow},
    {"infer-ranks", Level::Linalg, inferRanks},
    {"prepare-foreign-ops", Level::Linalg,
     [](const Job &job) { return prepareForeignOps(job.module); }},
    {"bound-call-depth", Level::Linalg,
     [](const Job &job) {
       boundCallDepth(job.module);
       return success();
     }},
    {"to-linalg", Level::Linalg,
     [](const Job &job) {
       return lowerToLinalg(job.module, job.options, job.target);
     }},
    {"to-loops", Level::Loops,
     [](const Job &job) { return lowerToLoops(job.module, job.options); }},
    {"to-llvm", Level::Llvm,
     [](const Job &job) { return lowerToLlvm(job.module); }},
});

/// Fusion hands over its kernels one by one, within `to-linalg`.
constexpr StringLiteral kFusionStage = "fusion";

/// Prints each kernel on its way to the CPU.
class PrintingTarget final : public CpuTarget {
  void emitKernel(LoweringContext &cx, const Kernel &kernel) override {
    llvm::errs() << "// After " << kFusionStage << ":\n" << kernel.toString();
    CpuTarget::emitKernel(cx, kernel);
  }
};

template <Level Last>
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
                   llvm::cl::init(defaults.stackLimit)),
        hasDoubleFma(*this, "double-fma",
                     llvm::cl::desc("Its fused multiply-add takes f64 too"),
                     llvm::cl::init(defaults.hasDoubleFma)),
        vectorBytes(*this, "vector-bytes",
                    llvm::cl::desc("Bytes in a vector register: 16, 32 or 64"),
                    llvm::cl::init(defaults.vectorBytes)) {}
  LowerPass(const LowerPass &other) : LowerPass(other.options()) {
    otherTarget = other.otherTarget;
  }

  [[nodiscard]] LowerOptions options() const {
    return {hasFma, hasVectorDivision, stackLimit, hasDoubleFma, vectorBytes};
  }

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<
        PleatDialect, affine::AffineDialect, arith::ArithDialect,
        cf::ControlFlowDialect, func::FuncDialect, linalg::LinalgDialect,
        math::MathDialect, memref::MemRefDialect, scf::SCFDialect,
        tensor::TensorDialect, ub::UBDialect, vector::VectorDialect>();
    if (Last == Level::Llvm)
      registry.insert<LLVM::LLVMDialect>();
  }

  [[nodiscard]] bool prints(StringRef stage) const {
    return printAfter == "all" || printAfter == stage;
  }

  LogicalResult checkPrintAfter(ModuleOp module) const {
    SmallVector<StringRef> names = {"all", kFusionStage};
    for (const Stage &stage : kStages)
      names.push_back(stage.name);
    if (printAfter.empty() || llvm::is_contained(names, printAfter))
      return success();
    return emitError(module.getLoc())
           << "print-after takes one of " << llvm::join(names, ", ");
  }

  LogicalResult lower(ModuleOp module) {
    if (failed(checkPrintAfter(module)))
      return failure();
    if (!llvm::is_contained({16, 32, 64}, vectorBytes.getValue()))
      return emitError(module.getLoc(), "vector-bytes takes 16, 32 or 64");
    auto runPass = [&](std::unique_ptr<Pass> pass) {
      OpPassManager manager(ModuleOp::getOperationName());
      manager.addPass(std::move(pass));
      return this->runPipeline(manager, module);
    };
    CpuTarget plain;
    PrintingTarget printing;
    CpuTarget &cpu = prints(kFusionStage) ? printing : plain;
    Job job{module, options(), otherTarget ? *otherTarget : cpu, runPass};
    bool isInLinalg = module->hasAttr(kFaultSitesAttr);
    for (const Stage &stage : kStages) {
      if (stage.level > Last || (stage.level == Level::Linalg && isInLinalg))
        continue;
      if (failed(stage.run(job)))
        return failure();
      if (prints(stage.name))
        llvm::errs() << "// After " << stage.name << ":\n" << module << "\n";
    }
    return success();
  }

  void runOnOperation() override {
    if (failed(lower(this->getOperation())))
      this->signalPassFailure();
  }

  /// Null for the CPU.
  KernelTarget *otherTarget = nullptr;
  Pass::Option<bool> hasFma;
  Pass::Option<bool> hasVectorDivision;
  Pass::Option<ByteCount, SizeParser> stackLimit;
  Pass::Option<bool> hasDoubleFma;
  Pass::Option<ByteCount, SizeParser> vectorBytes;
  Pass::Option<std::string> printAfter{
      *this, "print-after",
      llvm::cl::desc("Print what a stage gives; 'all' prints each")};
};

} // namespace

std::unique_ptr<Pass> createToLinalgPass(const LowerOptions &options) {
  return std::make_unique<LowerPass<Level::Linalg>>(options);
}

std::unique_ptr<Pass> createToLinalgPass(const LowerOptions &options,
                                         KernelTarget &target) {
  auto pass = std::make_unique<LowerPass<Level::Linalg>>(options);
  pass->otherTarget = &target;
  return pass;
}

std::unique_ptr<Pass> createToLoopsPass(const LowerOptions &options) {
  return std::make_unique<LowerPass<Level::Loops>>(options);
}

std::unique_ptr<Pass> createToLlvmPass(const LowerOptions &options) {
  return std::make_unique<LowerPass<Level::Llvm>>(options);
}

} // namespace pleat
