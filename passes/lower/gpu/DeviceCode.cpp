#include "passes/lower/gpu/DeviceCode.h"

#include "passes/lower/Stages.h"
#include "passes/lower/gpu/DeviceTarget.h"
#include "passes/lower/gpu/Transfers.h"

#include "mlir/Pass/PassManager.h"

namespace pleat {

std::string DeviceCode::source() const {
  std::string definitions;
  for (const DeviceKernel &kernel : kernels)
    definitions += "\n" + kernel.source;
  auto calls = [&](llvm::StringRef helper) {
    return llvm::StringRef(definitions).contains(helper);
  };
  std::string text = preludeOf(
      language, std::ranges::any_of(kernels, &DeviceKernel::needsF64));
  if (calls("low16("))
    text += low16HelperOf(language);
  if (calls("is_first_fault("))
    text += "\n" + faultHelperOf(language);
  return text + definitions;
}

mlir::LogicalResult lowerForDevice(mlir::ModuleOp module,
                                   const LowerOptions &host, DeviceCode &code) {
  // An address names a tensor until it is freed, which a stack slot never is.
  LowerOptions options = host;
  options.stackLimit = 0;
  DeviceTarget target(code);
  mlir::PassManager manager(module.getContext());
  manager.addPass(createToLinalgPass(options, target));
  if (mlir::failed(manager.run(module)))
    return mlir::failure();
  announceHostUses(module, code);
  return mlir::success();
}

} // namespace pleat
