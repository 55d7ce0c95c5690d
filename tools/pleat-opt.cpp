// `mlir-opt`, with the pleat dialect and passes.
#include "passes/Dialects.h"
#include "passes/import/SourceText.h"
#include "passes/import/stablehlo/BoolText.h"
#include "pleat/Passes.h"
#include "semantics/Errors.h"
#include "tools/support/CommandLine.h"
#include "tools/support/Fatal.h"
#include "tools/support/Files.h"
#include "tools/support/KernelLibraries.h"
#include "tools/support/Messages.h"
#include "tools/support/OptDiagnostics.h"

#include "mlir/IR/AsmState.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/Timing.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/InitLLVM.h"

using namespace mlir;
using namespace pleat;
namespace cl = llvm::cl;

namespace {

constexpr StringLiteral kTool = "pleat-opt";
constexpr StringLiteral kOverview =
    "Runs Pleat's and MLIR's passes on a module";

void printHelp(ArrayRef<std::string> passes) {
  llvm::outs() << "OVERVIEW: " << kOverview << R"(

USAGE: pleat-opt [options] <input file> [-o <output file>]

Every pass and option of mlir-opt works too, such as --canonicalize,
--pass-pipeline, --split-input-file, --verify-diagnostics, --emit-bytecode and
--mlir-timing. Give a pass its options as --pleat-fold="explain max-growth=0".
--kernels lib.so loads a library of custom kernels.

PASSES:
)";
  for (const std::string &name : passes)
    PassInfo::lookup(name)->printHelpStr(/*indent=*/2, /*descIndent=*/40);
}

absl::Status run(StringRef inputPath, StringRef outputPath,
                 const KernelLibraries &libraries, DialectRegistry &registry) {
  PLEAT_TRY_ASSIGN(KernelRegistry kernels, libraries.load());
  registerKernels(registry, kernels);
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
  PLEAT_TRY_ASSIGN(input, prepareSource(std::move(input)));
  PLEAT_TRY_ASSIGN(auto output, OutputFile::open(outputPath));
  BoundedDiagnostics diagnostics(messageStream(outputPath.str()));
  diagnostics.addSource(*input);
  if (failed(boundOptDiagnostics(diagnostics, *input, config, registry)))
    return alreadyReported();
  {
    raw_ostream &bytes = output->stream();
    BoolListStream text(bytes);
    raw_ostream &stream = config.shouldEmitBytecode() ? bytes : text;
    if (failed(MlirOptMain(stream, std::move(input), registry, config)))
      return alreadyReported();
  }
  return output->commit();
}

} // namespace

int main(int argc, char **argv) {
  llvm::InitLLVM llvm(argc, argv);
  exitOnFatalErrors(kTool);
  DialectRegistry registry;
  registerInputDialects(registry);
  registerAllPasses();
  std::vector<std::string> passes =
      registerPleatPasses({.releaseInputs = true});

  cl::OptionCategory category("pleat-opt options");
  cl::opt<std::string> input(cl::Positional, cl::desc("<input file>"),
                             cl::init("-"), cl::cat(category));
  cl::opt<std::string> output("o", cl::desc("The output file"), cl::init("-"),
                              cl::cat(category));
  KernelLibraries libraries(category);
  MlirOptMainConfig::registerCLOptions(registry);
  registerAsmPrinterCLOptions();
  registerMLIRContextCLOptions();
  registerPassManagerCLOptions();
  registerDefaultTimingManagerCLOptions();
  parseCommandLine(argc, argv, kOverview, category, [&] { printHelp(passes); });
  return finishTool(kTool, run(input, output, libraries, registry));
}
