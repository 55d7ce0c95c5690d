#include "codegen/object/Emit.h"

#include "codegen/object/Target.h"
#include "semantics/Errors.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace pleat {
namespace {

/// Collects the size of each frame, and the first error, on which LLVM's own
/// handler would exit.
struct Listener : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &info) override {
    if (const auto *frame = dyn_cast<DiagnosticInfoStackSize>(&info)) {
      frames[frame->getFunction().getName()] = frame->getStackSize();
    } else if (info.getSeverity() == DS_Error && error.empty()) {
      raw_string_ostream stream(error);
      DiagnosticPrinterRawOStream printer(stream);
      info.print(printer);
    }
    return true;
  }

  StringMap<uint64_t> frames;
  std::string error;
};

/// SLEEF's variants were declared in case the vectorizer wanted them.
void dropUnusedDeclarations(Module &module) {
  removeFromUsedLists(module, [](Constant *value) {
    return cast<GlobalValue>(value)->isDeclaration();
  });
  for (Function &function : make_early_inc_range(module)) {
    function.removeDeadConstantUsers();
    if (function.isDeclaration() && function.use_empty())
      function.eraseFromParent();
  }
}

std::string generate(Module &module, TargetMachine &target,
                     CodeGenFileType type) {
  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  legacy::PassManager passes;
  if (target.addPassesToEmitFile(passes, stream, nullptr, type))
    module.getContext().emitError("it has no writer for this kind of file");
  else
    passes.run(module);
  return std::string(bytes);
}

/// The symbols that an object file needs, without the `prefix` that its format
/// puts before each name of C.
Expected<std::vector<std::string>> undefinedIn(StringRef bytes, char prefix) {
  auto file = object::ObjectFile::createObjectFile({bytes, ""});
  if (!file)
    return file.takeError();
  std::vector<std::string> names;
  for (const object::SymbolRef &symbol : (*file)->symbols()) {
    uint32_t flags = 0;
    StringRef name;
    if (Error error = joinErrors(symbol.getFlags().moveInto(flags),
                                 symbol.getName().moveInto(name)))
      return error;
    // The linker itself defines these.
    if (!(flags & object::SymbolRef::SF_Undefined) ||
        is_contained({"", "__stack_pointer", "__indirect_function_table",
                      "_GLOBAL_OFFSET_TABLE_"},
                     name))
      continue;
    names.push_back(name.drop_front(name.front() == prefix ? 1 : 0).str());
  }
  llvm::sort(names);
  return names;
}

/// Adds the frames up along the deepest chain of calls. It leaves out each
/// function that may reach a recursion or a call through a pointer.
StringMap<uint64_t> stackDepths(Module &module,
                                const StringMap<uint64_t> &frames) {
  StringMap<uint64_t> depths;
  CallGraph graph(module);
  for (auto group = scc_begin(&graph); !group.isAtEnd(); ++group) {
    Function *function = group->front()->getFunction();
    if (!function || group.hasCycle())
      continue;
    uint64_t deepest = 0;
    bool isKnown = true;
    for (const auto &[call, node] : *group->front()) {
      // A declaration's node, like a call through a pointer, may call anything.
      Function *callee = node->getFunction();
      isKnown &= function->isDeclaration() ||
                 (callee && depths.contains(callee->getName()));
      if (callee)
        deepest = std::max(deepest, depths.lookup(callee->getName()));
    }
    if (isKnown)
      depths[function->getName()] =
          frames.lookup(function->getName()) + deepest;
  }
  return depths;
}

} // namespace

absl::StatusOr<Emitted> emit(Module &module, TargetMachine &target,
                             CodeForm form) {
  dropUnusedDeclarations(module);
  const Triple &triple = target.getTargetTriple();
  // For debuggers and profilers. Arm's tables would need a library.
  if (!isArm32(triple) && !triple.isWasm() && !isBareMetal(triple))
    for (Function &function : module)
      if (!function.isDeclaration())
        function.setUWTableKind(UWTableKind::Default);
  if (target.isPositionIndependent())
    module.setPICLevel(PICLevel::BigPIC);

  auto owned = std::make_unique<Listener>();
  const Listener &listener = *owned;
  module.getContext().setDiagnosticHandler(std::move(owned));
  Emitted emitted;
  if (form == CodeForm::LlvmIr)
    raw_string_ostream(emitted.bytes) << module;
  else if (form == CodeForm::Assembly)
    emitted.bytes =
        generate(*CloneModule(module), target, CodeGenFileType::AssemblyFile);

  // The warning is how LLVM tells the size of a frame.
  for (Function &function : module)
    function.addFnAttr("warn-stack-size", "0");
  std::string object = generate(module, target, CodeGenFileType::ObjectFile);
  auto failure = [&](const std::string &reason) {
    return invalid("LLVM cannot compile this for {}: {}", triple.str(), reason);
  };
  if (!listener.error.empty())
    return failure(listener.error);
  if (Error error =
          undefinedIn(object, module.getDataLayout().getGlobalPrefix())
              .moveInto(emitted.undefinedSymbols))
    return failure(toString(std::move(error)));
  emitted.stackBytes = stackDepths(module, listener.frames);
  if (form == CodeForm::Object)
    emitted.bytes = std::move(object);
  return emitted;
}

} // namespace pleat
