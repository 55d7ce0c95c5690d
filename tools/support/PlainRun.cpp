#include "tools/support/PlainRun.h"

#include "dialect/Blobs.h"
#include "eval/Memory.h"
#include "passes/import/LargeHex.h"
#include "passes/import/stablehlo/BoolText.h"
#include "passes/support/DeadOps.h"
#include "pleat/Dialect.h"
#include "tools/support/LargeHexStream.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/AsmState.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/Timing.h"

using namespace mlir;

namespace pleat {
namespace {

bool hasBoolConstant(Operation *top) {
  auto stopAtBools = [](DenseElementsAttr elements) {
    return elements.getElementType().isInteger(1) && !elements.isSplat()
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return top
      ->walk([&](Operation *op) {
        for (Attribute attributes : attributesOf(op))
          if (attributes.walk(stopAtBools).wasInterrupted())
            return WalkResult::interrupt();
        return WalkResult::advance();
      })
      .wasInterrupted();
}

/// One run, from the file to the stream.
class PlainRun {
public:
  PlainRun(const DialectRegistry &registry, const MlirOptMainConfig &config)
      : config(config), context(registry) {
    context.allowUnregisteredDialects(config.shouldAllowUnregisteredDialects());
    applyDefaultTimingManagerCLOptions(timer);
    wholeRun = timer.getRootScope();
  }

  LogicalResult read() {
    TimingScope phase = wholeRun.nest("Parser");
    // A context that has one thread takes no locks.
    bool hasThreads = context.isMultithreadingEnabled();
    context.disableMultithreading();
    top = parseSource(
        sources, {&context, config.shouldVerifyOnParsing(), &unknownResources},
        /*insertsModule=*/!config.shouldUseExplicitModule());
    context.enableMultithreading(hasThreads);
    letGoOfInput();
    return success(top.get() != nullptr);
  }

  LogicalResult runPasses() {
    PassManager manager(top.get()->getName(), PassManager::Nesting::Implicit);
    manager.enableVerifier(config.shouldVerifyPasses());
    if (failed(applyPassManagerCLOptions(manager)))
      return failure();
    manager.enableTiming(wholeRun);
    return success(succeeded(config.setupPassPipeline(manager)) &&
                   succeeded(manager.run(*top)));
  }

  LogicalResult write(raw_ostream &output) {
    TimingScope phase = wholeRun.nest("Output");
    if (config.shouldEmitBytecode())
      return writeBytecodeToFile(*top, output,
                                 BytecodeWriterConfig(unknownResources));
    // Each of these streams costs a pass over the text, so it is left out if it
    // can be.
    OpPrintingFlags flags;
    BoolListStream withBoolLists(output);
    raw_ostream &lines = hasBoolConstant(*top) ? withBoolLists : output;
    // This takes the large constants out of the module.
    LargeHexStream withDigits(lines, *top, flags);
    raw_ostream &text = withDigits.isNeeded() ? withDigits : lines;
    AsmState state(*top, flags, nullptr, &unknownResources);
    top.get()->print(text, state);
    text << '\n';
    return success();
  }

  const MlirOptMainConfig &config;
  /// Shared, so that the blobs of a bytecode file can point into it.
  std::shared_ptr<llvm::SourceMgr> sources =
      std::make_shared<llvm::SourceMgr>();
  MLIRContext context;

private:
  /// A text is not needed again, and a blob only until it has been folded.
  void letGoOfInput() {
    const llvm::MemoryBuffer &input =
        *sources->getMemoryBuffer(sources->getMainFileID());
    if (input.getBufferKind() != llvm::MemoryBuffer::MemoryBuffer_MMap)
      return;
    dropMappedPages(input.getBuffer());
    if (!isBytecode(input))
      return;
    context.loadDialect<PleatDialect>();
    Blobs::of(&context).mappedFile = input.getBuffer();
  }

  DefaultTimingManager timer;
  TimingScope wholeRun;
  /// Those of other tools, which are written back as they are.
  FallbackAsmResourceMap unknownResources;
  OwningOpRef<Operation *> top;
};

} // namespace

bool isPlainRun(const MlirOptMainConfig &config) {
  bool isTest = config.shouldVerifyDiagnostics() ||
                config.shouldVerifyRoundtrip() ||
                !config.inputSplitMarker().empty();
  bool filtersMessages =
      !config.shouldShowNotes() || config.getDiagnosticVerbosityLevel() !=
                                       VerbosityLevel::ErrorsWarningsAndRemarks;
  bool hasRemarks =
      config.shouldEmitRemarks() ||
      config.getRemarkFormat() != RemarkFormat::REMARK_FORMAT_STDOUT;
  bool hasReproducer =
      config.shouldRunReproducer() || !config.getReproducerFilename().empty();
  bool variesBytecode = config.bytecodeVersionToEmit() ||
                        config.shouldElideResourceDataFromBytecode();
  return !isTest && !filtersMessages && !hasRemarks && !hasReproducer &&
         !variesBytecode && config.getIrdlFile().empty();
}

LogicalResult runPlainly(std::unique_ptr<llvm::MemoryBuffer> input,
                         raw_ostream &output, const DialectRegistry &registry,
                         const MlirOptMainConfig &config,
                         BoundedDiagnostics &diagnostics) {
  PlainRun run(registry, config);
  run.sources->AddNewSourceBuffer(std::move(input), llvm::SMLoc());
  tracing::InstallDebugHandler debugger(run.context, config.getDebugConfig());
  SourceMgrDiagnosticHandler printer(*run.sources, &run.context);
  diagnostics.attachTo(&run.context);
  return success(succeeded(run.read()) && succeeded(run.runPasses()) &&
                 succeeded(run.write(output)));
}

} // namespace pleat
