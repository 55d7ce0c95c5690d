#include "codegen/MachineCode.h"

#include "codegen/Avx512.h"

#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace pleat {
namespace {

bool isUnoptimized(const GlobalValue &global) {
  const auto *function = dyn_cast<Function>(&global);
  return function && function->hasOptNone();
}

/// Moves all but the unoptimized functions to a new module.
std::unique_ptr<Module> takeOptimizedPart(Module &module) {
  // The two objects may be loaded far apart.
  for (GlobalValue &global : module.global_values()) {
    if (!global.hasLocalLinkage())
      continue;
    global.setLinkage(GlobalValue::ExternalLinkage);
    global.setDSOLocal(false);
  }
  ValueToValueMapTy copies;
  std::unique_ptr<Module> part =
      CloneModule(module, copies, [](const GlobalValue *global) {
        return !isUnoptimized(*global);
      });
  for (Function &function : module)
    if (!isUnoptimized(function))
      function.deleteBody();
  for (GlobalVariable &global : make_early_inc_range(module.globals())) {
    if (global.hasAppendingLinkage())
      global.eraseFromParent();
    else
      global.setInitializer(nullptr);
  }
  return part;
}

} // namespace

Expected<Objects> generateMachineCode(Module &module, TargetMachine &target,
                                      orc::JITTargetMachineBuilder host) {
  Objects objects(1);
  std::unique_ptr<Module> optimized;
  if (any_of(module, isUnoptimized))
    optimized = takeOptimizedPart(module);
  if (Error error = compileGuarded(optimized ? *optimized : module, target)
                        .moveInto(objects.front()))
    return error;
  if (!optimized)
    return objects;

  auto quick =
      host.setCodeGenOptLevel(CodeGenOptLevel::None).createTargetMachine();
  if (!quick)
    return quick.takeError();
  if (Error error =
          orc::SimpleCompiler(**quick)(module).moveInto(objects.emplace_back()))
    return error;
  return objects;
}

} // namespace pleat
