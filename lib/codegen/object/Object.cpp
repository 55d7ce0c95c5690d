#include "codegen/object/Object.h"

#include "codegen/Optimize.h"
#include "codegen/Translate.h"
#include "codegen/object/CpuDispatch.h"
#include "codegen/object/GpuSource.h"
#include "codegen/object/Header.h"
#include "codegen/object/Runtime.h"
#include "codegen/object/Target.h"
#include "codegen/object/Wrappers.h"
#include "dialect/Types.h"
#include "passes/support/DeadOps.h"
#include "pleat/Dialect.h"
#include "pleat/Passes.h"
#include "semantics/Errors.h"
#include "semantics/Faults.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace pleat {
namespace {

constexpr StringLiteral kCompanionSuffix = "_extents";

struct PublicFunction {
  func::FuncOp source;
  std::string symbol;
  /// Null if every result is static.
  func::FuncOp companion;
};

LogicalResult checkNoCustomKernels(ModuleOp module) {
  WalkResult walked = module.walk([](CustomOp op) -> WalkResult {
    return emitError(op.getLoc(), "an object file cannot call a custom kernel");
  });
  return failure(walked.wasInterrupted());
}

/// Checks that C allows each exported name, and that nothing else has it.
LogicalResult checkSymbols(ModuleOp module, ArrayRef<PublicFunction> functions,
                           StringRef prefix) {
  llvm::StringMap<std::string> owners;
  for (const std::string &name : namesInHeader(prefix))
    owners[name] = "the header";
  for (auto function : module.getOps<func::FuncOp>())
    if (function.isExternal())
      owners[function.getName()] = "an external function";
  for (PublicFunction function : functions) {
    std::string name = "@" + function.source.getName().str();
    for (StringRef suffix : {StringRef(), StringRef(kCompanionSuffix)}) {
      std::string symbol = function.symbol + suffix.str();
      std::string owner = suffix.empty() ? name : "the companion of " + name;
      auto [entry, isNew] = owners.try_emplace(symbol, owner);
      if (!isNew)
        return emitError(function.source.getLoc())
               << "cannot export " << owner << " as '" << symbol
               << "': " << entry->second
               << " has that name; rename the function";
      if (std::string_view reason = objectionTo(symbol); !reason.empty())
        return emitError(function.source.getLoc())
               << "cannot export " << owner << " as '" << symbol << "', which "
               << StringRef(reason) << "; choose another prefix";
    }
  }
  return success();
}

/// A copy that returns the shape of each result that is not static.
func::FuncOp addCompanion(func::FuncOp source, SymbolTable &symbols) {
  auto isDynamic = [](Type type) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    return tensor && !tensor.hasStaticShape() && elementTypeOf(type);
  };
  if (llvm::none_of(source.getResultTypes(), isDynamic))
    return nullptr;
  func::FuncOp copy = source.clone();
  copy->setAttr(kExtentsOnlyAttr, UnitAttr::get(copy.getContext()));
  copy.removeResAttrsAttr();
  for (Block &block : copy) {
    auto end = dyn_cast<func::ReturnOp>(block.getTerminator());
    if (!end)
      continue;
    OpBuilder builder(end);
    SmallVector<Value> shapes;
    for (Value result : end.getOperands())
      if (isDynamic(result.getType()))
        shapes.push_back(ShapeOfOp::create(builder, end.getLoc(), result));
    end->setOperands(shapes);
    copy.setType(builder.getFunctionType(copy.getArgumentTypes(),
                                         end.getOperandTypes()));
  }
  symbols.insert(copy);
  return copy;
}

/// For each argument of a lowered function, whether it needs more than extents.
std::vector<bool> argumentsRead(func::FuncOp lowered) {
  std::vector<bool> reads;
  for (Value argument : lowered.getArguments())
    reads.push_back(
        !llvm::all_of(argument.getUsers(), llvm::IsaPred<memref::DimOp>));
  return reads;
}

LogicalResult checkFits(const Signature &signature, Location location,
                        const llvm::TargetMachine &target) {
  for (const ValueType &type :
       llvm::concat<const ValueType>(signature.arguments, signature.results))
    if (isStatic(type.shape) && elementCount(type.shape).value_or(INT64_MAX) >
                                    maxElements(target, type.element))
      return emitError(location)
             << type.toString() << " does not fit in the memory of "
             << target.getTargetTriple().str();
  return success();
}

/// The fault record needs a word for each hole in a message. A wrapper's own
/// messages name at most a shape and a capacity.
int64_t recordWordsFor(const Translation &translation) {
  int64_t words = 1;
  for (const FaultSite &site : translation.faultSites)
    words = std::max<int64_t>(words, llvm::count(site.message, '{'));
  for (const Translation::Entry &entry : translation.entries)
    for (const ValueType &type : llvm::concat<const ValueType>(
             entry.signature.arguments, entry.signature.results))
      words = std::max(words, std::ssize(type.shape) + 1);
  return words;
}

std::string errorPrefixAt(Location location) {
  std::string place = placeOf(location);
  return place.empty() ? "error: " : place + ": error: ";
}

std::string describe(const llvm::TargetMachine &target) {
  std::string text = fmt::format("{}, CPU {}", target.getTargetTriple().str(),
                                 target.getTargetCPU().str());
  for (StringRef feature : llvm::split(target.getTargetFeatureString(), ','))
    if (feature.starts_with("+"))
      text += " " + feature.str();
  return text;
}

/// Compiles a copy of a module to an object and its header. It adds the
/// companions, lowers all to LLVM IR, and wraps each public function for C.
class Compiler {
public:
  Compiler(ModuleOp source, llvm::TargetMachine &target,
           const ObjectOptions &options)
      : module(source.clone()), target(target), options(options),
        interface{.prefix = options.prefix,
                  .isParallel = options.isParallel,
                  .target = describe(target)} {}

  std::optional<Object> run() {
    if (failed(prepare()) || failed(lower()) || failed(addWrappers()))
      return std::nullopt;
    llvm::Module &ir = *translation.module;
    if (options.isParallel) {
      StringRef runner = addRunner(ir, target, interface.runner());
      llvm::Constant *noPool =
          llvm::Constant::getNullValue(llvm::PointerType::get(context, 0));
      for (auto [kernel, work] : translation.kernels)
        distribute(*kernel, work, runner, noPool);
    }
    fitToTarget(ir, target);
    // Where the user names no CPU, each loop gets a second version for newer
    // ones. See CpuDispatch.h.
    bool namesCpu =
        !options.target.cpu.empty() || !options.target.features.empty();
    if (namesCpu || !target.getTargetTriple().isX86())
      optimize(ir, target);
    else if (failed(optimizeWithDispatch()))
      return std::nullopt;
    addLateHelpers(ir);

    absl::StatusOr<Emitted> emitted = emit(ir, target, options.form);
    if (!emitted.ok()) {
      emitError(module->getLoc(), messageOf(emitted.status()));
      return std::nullopt;
    }
    interface.undefinedSymbols = std::move(emitted->undefinedSymbols);
    for (Export &exported : interface.exports)
      if (emitted->stackBytes.contains(exported.symbol))
        exported.stackBytes = emitted->stackBytes.at(exported.symbol);
    return Object{std::move(emitted->bytes), writeHeader(interface)};
  }

private:
  LogicalResult prepare() {
    module->getContext()->loadDialect<PleatDialect>();
    DenseSet<Operation *> all;
    for (auto function : module->getOps<func::FuncOp>())
      all.insert(function);
    eraseDeadFunctions(*module, all);
    // The companions need the ranks of the results.
    PassManager manager(module->getContext());
    manager.addPass(createInferShapesPass({.onFault = OnFault::Ignore}));
    if (failed(checkNoCustomKernels(*module)) || failed(manager.run(*module)))
      return failure();

    for (auto function : module->getOps<func::FuncOp>())
      if (function.isPublic())
        functions.push_back(
            {function, symbolFor(options.prefix, function.getName())});
    if (functions.empty())
      return emitError(module->getLoc(),
                       "there is no public function to export");
    if (failed(checkSymbols(*module, functions, options.prefix)))
      return failure();
    SymbolTable symbols(*module);
    for (PublicFunction &function : functions)
      function.companion = addCompanion(function.source, symbols);
    return success();
  }

  [[nodiscard]] LowerOptions loweringFor(const llvm::TargetMachine &cpu) const {
    LowerOptions lowering = lowerOptionsFor(cpu);
    if (options.stackLimit)
      lowering.stackLimit = *options.stackLimit;
    else if (isBareMetal(target.getTargetTriple()))
      lowering.stackLimit = maxElements(target, ElementType::I8);
    return lowering;
  }

  LogicalResult lower() {
    std::optional<Translation> result = translate(
        *module, loweringFor(target), target, context, [&](ModuleOp lowered) {
          for (auto function : lowered.getOps<func::FuncOp>())
            if (function.isPublic())
              reads.push_back(argumentsRead(function));
        });
    if (!result)
      return failure();
    translation = std::move(*result);
    return success();
  }

  /// Lowers the module again for `kFasterCpu`. The CPU changes only what is
  /// inside a kernel, so both translations list the same kernels.
  LogicalResult optimizeWithDispatch() {
    auto cpu = createTarget({target.getTargetTriple().str(), kFasterCpu.str()});
    if (!cpu.ok())
      return emitError(module->getLoc(), messageOf(cpu.status()));
    std::optional<Translation> faster =
        translate(*module, loweringFor(**cpu), **cpu, context);
    if (!faster)
      return failure();
    for (auto [plain, fast] :
         llvm::zip_equal(translation.kernels, faster->kernels))
      dispatch(*plain.function, *fast.function);
    optimize(*translation.module, target);
    optimize(*faster->module, **cpu);
    linkFaster(*translation.module, std::move(faster->module));
    interface.target += fmt::format(". Its loops use {} where the CPU has it",
                                    kFasterCpu.str());
    return success();
  }

  LogicalResult addWrappers() {
    for (const FaultSite &site : translation.faultSites)
      interface.outcomes.push_back(outcomeOf(site));
    interface.recordWords = recordWordsFor(translation);
    llvm::StringMap<size_t> positions;
    for (auto [i, entry] : llvm::enumerate(translation.entries))
      positions[entry.name] = i;
    auto add = [&](const Export &exported, llvm::Function *callee) {
      addWrapper(*translation.module, target, exported, callee,
                 interface.recordWords, interface.outcomes);
      interface.exports.push_back(exported);
    };

    for (auto [source, symbol, companion] : functions) {
      const Translation::Entry &entry =
          translation.entries[positions.at(source.getName())];
      if (failed(checkFits(entry.signature, source.getLoc(), target)))
        return failure();
      Export exported{symbol, entry.name, errorPrefixAt(source.getLoc()),
                      entry.signature};
      exported.reads.assign(source.getNumArguments(), true);
      add(exported, entry.function);

      exported.symbol += kCompanionSuffix;
      exported.isCompanion = true;
      exported.reads.assign(source.getNumArguments(), false);
      llvm::Function *callee = nullptr;
      if (companion) {
        size_t position = positions.at(companion.getName());
        callee = translation.entries[position].function;
        exported.reads = reads[position];
      }
      add(exported, callee);
    }
    return success();
  }

  OwningOpRef<ModuleOp> module;
  llvm::TargetMachine &target;
  const ObjectOptions &options;
  Interface interface;
  std::vector<PublicFunction> functions;
  llvm::LLVMContext context;
  Translation translation;
  /// The `argumentsRead` of each of the translation's entries.
  std::vector<std::vector<bool>> reads;
};

} // namespace

absl::Status checkObjectOptions(const ObjectOptions &options) {
  if (options.stackLimit.value_or(0) < 0)
    return invalid("the stack limit is negative");
  if (options.form > CodeForm::Cuda)
    return invalid("the form of the code is unknown");
  const auto &[triple, cpu, features] = options.target;
  bool concernsCpu = !triple.empty() || !cpu.empty() || !features.empty() ||
                     options.isParallel || options.stackLimit;
  if (isGpuSource(options.form) && concernsCpu)
    return invalid("the source of GPU kernels has no target, CPU, features, "
                   "parallel runner or stack limit");
  StringRef prefix = options.prefix;
  if (symbolFor(prefix, "") != prefix ||
      (!prefix.empty() && !objectionTo(prefix.str() + "fault").empty()))
    return invalid("the prefix '{}' cannot start a name in C", prefix.str());
  return absl::OkStatus();
}

std::optional<Object> compileObject(ModuleOp module,
                                    llvm::TargetMachine &target,
                                    const ObjectOptions &options) {
  if (isGpuSource(options.form))
    return compileGpuSource(module, options);
  return Compiler(module, target, options).run();
}

} // namespace pleat
