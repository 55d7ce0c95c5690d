#include "pleat/OptMain.h"

#include "passes/import/SourceText.h"
#include "passes/import/stablehlo/BoolText.h"
#include "passes/import/stablehlo/bytecode/Properties.h"
#include "pleat/InputDialects.h"
#include "pleat/Passes.h"
#include "semantics/Errors.h"
#include "tools/support/CommandLine.h"
#include "tools/support/Fatal.h"
#include "tools/support/Files.h"
#include "tools/support/HiddenSymbols.h"
#include "tools/support/KernelLibraries.h"
#include "tools/support/Messages.h"
#include "tools/support/OptDiagnostics.h"
#include "tools/support/PlainRun.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/AsmState.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/Timing.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"

using namespace mlir;
namespace cl = llvm::cl;

namespace pleat {
namespace {

bool isFrontend(const OptTool &tool) { return tool.name != "pleat-opt"; }

/// The name and the version, or nothing for Pleat's own tool.
std::string frontendTitleOf(const OptTool &tool) {
  if (!isFrontend(tool))
    return "";
  return tool.version.empty() ? tool.name : tool.name + " " + tool.version;
}

void printHelp(const OptTool &tool, ArrayRef<std::string> passes) {
  llvm::outs() << "OVERVIEW: " << tool.overview << "\n\nUSAGE: " << tool.name
               << R"( [options] <input file> [-o <output file>]

Every pass and option of mlir-opt works too, such as --canonicalize,
--pass-pipeline, --split-input-file, --verify-diagnostics, --emit-bytecode and
--mlir-timing. Give a pass its options as --pleat-fold="explain max-growth=0".
--kernels lib.so loads a library of custom kernels.

PASSES:
)";
  for (const std::string &name : passes)
    PassInfo::lookup(name)->printHelpStr(/*indent=*/2, /*descIndent=*/40);
}

/// Returns the names of the tool's own passes, and then those of Pleat's.
std::vector<std::string> registerToolPasses(const OptTool &tool) {
  registerAllPasses();
  std::vector<std::string> names;
  for (const PassAllocatorFunction &create : tool.passes) {
    registerPass(create);
    names.emplace_back(create()->getArgument());
  }
  llvm::append_range(names, registerPleatPasses({.releaseInputs = true}));
  return names;
}

absl::Status registerToolKernels(OptTool &tool,
                                 const KernelLibraries &libraries) {
  KernelRegistry kernels;
  for (const KernelDef &kernel : tool.kernels)
    PLEAT_TRY(kernels.add(kernel));
  PLEAT_TRY_ASSIGN(kernels, libraries.load(std::move(kernels)));
  DialectRegistry added;
  registerKernels(added, kernels);
  // A registry keeps the first kernels that it is given, and drops any others.
  if (added.isSubsetOf(tool.dialects) && !kernels.list().empty())
    return invalid("cannot add kernels, because the tool calls "
                   "registerKernels; it must use OptTool::kernels instead");
  added.appendTo(tool.dialects);
  return absl::OkStatus();
}

/// Adds a last pass, which only matters to StableHLO that is or was bytecode.
void placePropertiesLast(MlirOptMainConfig &config) {
  OutputForm form =
      config.shouldEmitBytecode() ? OutputForm::Bytecode : OutputForm::Text;
  config.setPassPipelineSetupFn([given = config, form](PassManager &manager) {
    LogicalResult result = given.setupPassPipeline(manager);
    manager.addPass(createPlacePropertiesPass(form));
    return result;
  });
}

LogicalResult runMlirOpt(std::unique_ptr<llvm::MemoryBuffer> input,
                         raw_ostream &output, DialectRegistry &registry,
                         const MlirOptMainConfig &config,
                         BoundedDiagnostics &diagnostics) {
  // Such a run compares each diagnostic with those that the file expects.
  if (!config.shouldVerifyDiagnostics())
    attachOnFirstDialect(diagnostics, registry);
  BoolListStream text(output);
  return MlirOptMain(config.shouldEmitBytecode() ? output : text,
                     std::move(input), registry, config);
}

/// `ownDialects` names those that the tool has brought.
absl::Status runOpt(StringRef inputPath, StringRef outputPath,
                    DialectRegistry &registry,
                    ArrayRef<std::string> ownDialects) {
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects()) {
    llvm::outs() << "Available Dialects: "
                 << llvm::join(registry.getDialectNames(), ",") << '\n';
    return absl::OkStatus();
  }
  if (config.shouldListPasses()) {
    printRegisteredPasses();
    return absl::OkStatus();
  }
  PLEAT_TRY_ASSIGN(auto input, readFile(inputPath));
  PLEAT_TRY_ASSIGN(input, prepareSource(std::move(input), ownDialects));
  keepHiddenSymbols(config);
  if (isBytecode(*input) || config.shouldEmitBytecode())
    placePropertiesLast(config);
  PLEAT_TRY_ASSIGN(auto output, OutputFile::open(outputPath));
  BoundedDiagnostics diagnostics(messageStream(outputPath.str()));
  diagnostics.addSource(*input);
  raw_ostream &stream = output->stream();
  if (failed(isPlainRun(config) ? runPlainly(std::move(input), stream, registry,
                                             config, diagnostics)
                                : runMlirOpt(std::move(input), stream, registry,
                                             config, diagnostics)))
    return alreadyReported();
  return output->commit();
}

} // namespace

int optMain(int argc, char **argv, OptTool tool) {
  llvm::InitLLVM llvm(argc, argv);
  if (tool.name.empty())
    tool.name = llvm::sys::path::filename(argv[0]);
  exitOnFatalErrors(tool.name, isFrontend(tool));
  auto ownDialects =
      llvm::to_vector_of<std::string>(tool.dialects.getDialectNames());
  registerInputDialects(tool.dialects);
  std::vector<std::string> passes = registerToolPasses(tool);

  std::string heading = tool.name + " options";
  cl::OptionCategory category(heading);
  cl::opt<std::string> input(cl::Positional, cl::desc("<input file>"),
                             cl::init("-"), cl::cat(category));
  cl::opt<std::string> output("o", cl::desc("The output file"), cl::init("-"),
                              cl::cat(category));
  KernelLibraries libraries(category);
  MlirOptMainConfig::registerCLOptions(tool.dialects);
  registerAsmPrinterCLOptions();
  registerMLIRContextCLOptions();
  registerPassManagerCLOptions();
  registerDefaultTimingManagerCLOptions();
  auto printToolHelp = [&] { printHelp(tool, passes); };
  parseCommandLine(argc, argv, tool.overview, category, printToolHelp,
                   frontendTitleOf(tool));

  absl::Status status = registerToolKernels(tool, libraries);
  if (status.ok())
    status = runOpt(input, output, tool.dialects, ownDialects);
  return finishTool(tool.name, status);
}

} // namespace pleat
