#include "tools/support/InputModule.h"

#include "passes/globals/ImportGlobals.h"
#include "passes/import/LargeHex.h"
#include "passes/import/SourceText.h"
#include "pleat/InputDialects.h"
#include "pleat/Passes.h"
#include "semantics/Errors.h"
#include "tools/support/CommandLine.h"
#include "tools/support/Files.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace pleat {

InputModule::InputModule(raw_ostream &messages, unsigned threads)
    : bounds(messages), pool(llvm::ThreadPoolStrategy{
                            .ThreadsRequested = threads, .Limit = true}),
      context(MLIRContext::Threading::DISABLED),
      diagnostics(*sources, &context) {
  bounds.attachTo(&context);
  if (pool.getMaxConcurrency() > 1)
    context.setThreadPool(pool);
  DialectRegistry registry;
  registerInputDialects(registry);
  context.appendDialectRegistry(registry);
  // So that the importer, not the parser, names an op that it does not know.
  context.allowUnregisteredDialects();
  context.printOpOnDiagnostic(false);
}

void InputModule::useKernels(const KernelRegistry &kernels) {
  DialectRegistry registry;
  registerKernels(registry, kernels);
  context.appendDialectRegistry(registry);
}

absl::Status InputModule::read(StringRef path) {
  PLEAT_TRY_ASSIGN(auto text, readFile(path));
  PLEAT_TRY_ASSIGN(text, prepareSource(std::move(text)));
  bounds.addSource(*text);
  sources->AddNewSourceBuffer(std::move(text), llvm::SMLoc());
  parsed = parseModule(sources, &context);
  if (!parsed)
    return alreadyReported();
  // The tools look for their entry before they import.
  convertToFuncOps(*parsed);
  return absl::OkStatus();
}

absl::Status InputModule::optimize(bool fold) {
  PassManager manager(&context);
  if (fold)
    buildOptimizePipeline(manager, {.releaseInputs = true});
  else
    manager.addPass(createImportPass());
  return succeeded(manager.run(*parsed)) ? absl::OkStatus() : alreadyReported();
}

} // namespace pleat
