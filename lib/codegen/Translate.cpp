#include "codegen/Translate.h"

#include "codegen/Streaming.h"
#include "passes/support/DeadOps.h"
#include "pleat/Interrupt.h"
#include "pleat/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;

namespace pleat {
namespace {

constexpr StringLiteral kFunctionPrefix = "pleat.function.";

/// Keeps a function called `malloc` or `memcpy` from standing in for libc's.
void renameFunctions(ModuleOp module) {
  DenseMap<StringAttr, StringAttr> names;
  for (auto function : module.getOps<func::FuncOp>())
    if (StringAttr old = function.getNameAttr(); !function.isExternal())
      function.setName(names[old] =
                           StringAttr::get(module.getContext(),
                                           kFunctionPrefix + old.getValue()));
  module.walk([&](func::CallOp call) {
    if (StringAttr name = names.lookup(call.getCalleeAttr().getAttr()))
      call.setCallee(name);
  });
}

LogicalResult run(std::unique_ptr<Pass> pass, ModuleOp module) {
  PassManager manager(module.getContext());
  manager.addPass(std::move(pass));
  return isInterrupted() ? failure() : manager.run(module);
}

} // namespace

LowerOptions lowerOptionsFor(const llvm::TargetMachine &target) {
  const llvm::Triple &triple = target.getTargetTriple();
  auto has = [&](StringRef feature) {
    return target.getMCSubtargetInfo()->checkFeatures(feature);
  };
  LowerOptions options;
  options.hasFma = triple.isAArch64() || (triple.isX86() && has("+fma")) ||
                   ((triple.isARM() || triple.isThumb()) && has("+vfp4d16sp"));
  options.hasDoubleFma =
      !(triple.isARM() || triple.isThumb()) || has("+vfp4d16");
  options.vectorBytes = 16;
  if (triple.isX86() && has("+avx"))
    options.vectorBytes = has("+avx512f") ? 64 : 32;
  options.hasVectorDivision =
      triple.isAArch64() || triple.isX86() || triple.isWasm();
  return options;
}

OwningOpRef<ModuleOp> copyToLower(ModuleOp source) {
  if (source->hasAttr(kFaultSitesAttr)) {
    emitError(source.getLoc(),
              "this module is lowered already; compile its source");
    return nullptr;
  }
  OwningOpRef<ModuleOp> module = source.clone();
  DenseSet<Operation *> functions;
  for (auto function : module->getOps<func::FuncOp>())
    functions.insert(function);
  eraseDeadFunctions(*module, functions);
  return module;
}

std::optional<Translation>
translate(ModuleOp source, const LowerOptions &options,
          const llvm::TargetMachine &target, llvm::LLVMContext &context,
          function_ref<void(ModuleOp)> beforeLlvm, DeviceCode *device) {
  OwningOpRef<ModuleOp> module = copyToLower(source);
  if (!module)
    return std::nullopt;
  renameFunctions(*module);
  if (device && failed(lowerForDevice(*module, options, *device)))
    return std::nullopt;
  if (failed(run(createToLoopsPass(options), *module)))
    return std::nullopt;

  if (beforeLlvm)
    beforeLlvm(*module);
  Translation result;
  result.faultSites = faultSitesOf(*module);
  SmallVector<std::pair<StringRef, int64_t>> kernels;
  for (auto function : module->getOps<func::FuncOp>()) {
    if (auto work = function->getAttrOfType<IntegerAttr>(kKernelAttr))
      kernels.emplace_back(function.getName(), work.getInt());
    if (!function.isPublic())
      continue;
    std::optional<Signature> signature = signatureOf(function);
    if (!signature) {
      emitError(function.getLoc(), "a function to be called must take and give "
                                   "only types of the pleat dialect");
      return std::nullopt;
    }
    result.entries.push_back(
        {function.getName().drop_front(kFunctionPrefix.size()).str(),
         std::move(*signature), nullptr});
  }
  if (failed(run(createToLlvmPass(options), *module)))
    return std::nullopt;

  registerBuiltinDialectTranslation(*source.getContext());
  registerLLVMDialectTranslation(*source.getContext());
  context.setDiscardValueNames(true);
  result.module = translateModuleToLLVMIR(*module, context, "pleat",
                                          /*disableVerification=*/true);
  if (!result.module)
    return std::nullopt;
  result.module->setTargetTriple(target.getTargetTriple());
  result.module->setDataLayout(target.createDataLayout());
  for (llvm::Function &function : *result.module) {
    if (function.isDeclaration())
      continue;
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
    function.setDoesNotThrow();
  }
  for (Translation::Entry &entry : result.entries)
    entry.function =
        result.module->getFunction(kFunctionPrefix.str() + entry.name);
  for (auto [name, work] : kernels) {
    result.kernels.push_back({result.module->getFunction(name), work});
    markIfStreaming(*result.kernels.back().function);
  }
  return result;
}

} // namespace pleat
