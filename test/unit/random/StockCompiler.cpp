#include "test/unit/random/StockCompiler.h"

#include "dialect/Types.h"
#include "test/unit/random/Differences.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/ExecutionEngine/ExecutionEngine.h"
#include "mlir/ExecutionEngine/OptUtils.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/TargetSelect.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <csetjmp>
#include <numeric>

using namespace mlir;

namespace pleat::reference {
namespace {

/// The call in progress, which the compiled code reaches through the functions
/// below.
struct StockCall {
  ArrayRef<DataRef> argumentsLeft;
  ArrayRef<ElementType> resultTypesLeft;
  Outcome outcome;
  std::vector<std::vector<std::byte>> memory;
  std::jmp_buf exit;
};
StockCall *stockCall = nullptr;

/// Stands for `malloc`. Memory that nothing has written is not 0.
void *allocateForCall(size_t bytes) {
  return stockCall->memory.emplace_back(bytes + 1, std::byte{0x5a}).data();
}

/// Stands for `free`. All memory lasts as long as the call.
void freeAfterCall(void *) {}

/// The beginning of a memref, whose sizes and strides follow.
struct Descriptor {
  void *allocated;
  void *aligned;
  int64_t offset;

  int64_t *sizes() { return &offset + 1; }
};

void giveArgument(Descriptor *memref) {
  const Data &data = *stockCall->argumentsLeft.consume_front();
  void *elements =
      stockCall->memory.emplace_back(samples::pack(data.elements)).data();
  *memref = {elements, elements, 0};
  llvm::copy(denseStrides(data.shape), llvm::copy(data.shape, memref->sizes()));
}

struct UnrankedMemRef {
  int64_t rank;
  Descriptor *ranked;
};

void takeResult(const UnrankedMemRef *memref) {
  Descriptor &ranked = *memref->ranked;
  const int64_t *strides = ranked.sizes() + memref->rank;
  Data data{stockCall->resultTypesLeft.consume_front(),
            Shape(ranked.sizes(), ranked.sizes() + memref->rank)};
  Shape index(memref->rank, 0);
  for (int64_t left = countOf(data.shape); left > 0; --left) {
    int64_t position =
        std::inner_product(index.begin(), index.end(), strides, ranked.offset);
    Element element = Element::load(data.type, ranked.aligned, position);
    // LLVM leaves the other bits of an `i1` unspecified.
    if (data.type == ElementType::Bool)
      element.bits &= 1;
    data.elements.push_back(element);
    stepIndex(index, data.shape);
  }
  stockCall->outcome.results.push_back(std::make_shared<Data>(std::move(data)));
}

/// Stands for `puts`, which is given "FILE:LINE:COLUMN: MESSAGE".
void takeMessage(const char *text) {
  auto [place, message] = StringRef(text).split(": ");
  Trap trap{.message = message.str()};
  (void)place.rsplit(':').first.rsplit(':').second.getAsInteger(10, trap.line);
  stockCall->outcome.trap = trap;
}

// A failed assert calls `abort`, and only a jump leads out of that.
// NOLINTBEGIN(modernize-avoid-setjmp-longjmp)
void leaveCall() { std::longjmp(stockCall->exit, 1); }

void runUntilAbort(void (*entry)()) {
  if (setjmp(stockCall->exit) == 0)
    entry();
}
// NOLINTEND(modernize-avoid-setjmp-longjmp)

/// The text of `@entry`, which fetches the arguments of `@main`, calls it, and
/// hands over the results.
std::string entryFor(FunctionType main) {
  std::string declarations;
  std::string body;
  std::vector<std::string> arguments;
  for (auto [i, type] : llvm::enumerate(main.getInputs())) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    std::string memref = pleat::toString(
        MemRefType::get(tensor ? tensor.getShape() : ArrayRef<int64_t>(),
                        getElementTypeOrSelf(type)));
    declarations += fmt::format("func.func private @argument{}() -> {} "
                                "attributes {{llvm.emit_c_interface}}\n",
                                i, memref);
    body += fmt::format("%m{0} = call @argument{0}() : () -> {1}\n", i, memref);
    body += tensor
                ? fmt::format("%a{0} = bufferization.to_tensor %m{0} "
                              "restrict writable : {1} to {2}\n",
                              i, memref, pleat::toString(type))
                : fmt::format("%a{0} = memref.load %m{0}[] : {1}\n", i, memref);
    arguments.push_back(fmt::format("%a{}", i));
  }
  if (main.getNumResults() != 0)
    body += fmt::format("%r:{} = ", main.getNumResults());
  body += fmt::format("call @main({}) : {}\n", fmt::join(arguments, ", "),
                      pleat::toString(main));
  for (auto [i, type] : llvm::enumerate(main.getResults())) {
    std::string element = pleat::toString(getElementTypeOrSelf(type));
    declarations += fmt::format("func.func private @result{}(memref<*x{}>) "
                                "attributes {{llvm.emit_c_interface}}\n",
                                i, element);
    std::string value = fmt::format("%r#{}", i);
    std::string tensor = pleat::toString(type);
    if (!isa<TensorType>(type)) {
      tensor = fmt::format("tensor<{}>", element);
      body += fmt::format("%t{} = tensor.from_elements {} : {}\n", i, value,
                          tensor);
      value = fmt::format("%t{}", i);
    }
    body += fmt::format("%u{0} = tensor.cast {1} : {2} to tensor<*x{3}>\n"
                        "%b{0} = bufferization.to_buffer %u{0} read_only "
                        ": tensor<*x{3}> to memref<*x{3}>\n"
                        "call @result{0}(%b{0}) : (memref<*x{3}>) -> ()\n",
                        i, value, tensor, element);
  }
  return fmt::format("{}func.func @entry() {{\n{}return\n}}\n", declarations,
                     body);
}

/// The manual's pipeline, changed as the options say.
std::string pipelineFor(const StockOptions &options) {
  auto file = llvm::MemoryBuffer::getFile(PLEAT_STOCK_PIPELINE);
  std::string pipeline = file ? (*file)->getBuffer().str() : "";
  size_t firstPass = pipeline.find('(') + 1;
  if (options.fuses)
    pipeline.insert(firstPass, "linalg-fuse-elementwise-ops,");
  if (options.simplifies)
    pipeline.insert(firstPass, "canonicalize,cse,");
  constexpr std::string_view kAllows = "allow-return-allocs-from-loops";
  if (size_t at = pipeline.find(kAllows);
      at != std::string::npos && !options.letsLoopsAllocate)
    pipeline.erase(at, kAllows.size());
  return pipeline;
}

const DialectRegistry &upstreamDialects() {
  static const DialectRegistry kRegistry = [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    registerAllPasses();
    DialectRegistry all;
    registerAllDialects(all);
    registerAllExtensions(all);
    registerBuiltinDialectTranslation(all);
    registerLLVMDialectTranslation(all);
    return all;
  }();
  return kRegistry;
}

/// LLVM 22 miscompiles some vectorized loops under AVX-512, and flushes a
/// subnormal `bf16` scalar on a CPU that has instructions for that type.
std::unique_ptr<llvm::TargetMachine> hostFor(const StockOptions &options) {
  auto host = llvm::cantFail(llvm::orc::JITTargetMachineBuilder::detectHost());
  if (host.getTargetTriple().isX86())
    host.addFeatures(
        {options.optimizes ? "-avx512f" : "-avx512bf16", "-avxneconvert"});
  return llvm::cantFail(host.createTargetMachine());
}

/// `module` goes there as text, as it would to another tool.
OwningOpRef<ModuleOp> parseWithEntry(ModuleOp module, FunctionType main,
                                     MLIRContext &context) {
  std::string text;
  llvm::raw_string_ostream out(text);
  module.print(out);
  text.insert(text.find("\n}") + 1, entryFor(main));
  return parseSourceString<ModuleOp>(text, &context);
}

void bindHostFunctions(ExecutionEngine &engine, FunctionType main) {
  engine.registerSymbols([&](llvm::orc::MangleAndInterner mangle) {
    llvm::orc::SymbolMap symbols;
    auto bind = [&](const std::string &name, auto *function) {
      symbols[mangle(name)] = {llvm::orc::ExecutorAddr::fromPtr(function),
                               llvm::JITSymbolFlags::Exported};
    };
    bind("malloc", allocateForCall);
    bind("free", freeAfterCall);
    bind("puts", takeMessage);
    bind("abort", leaveCall);
    for (unsigned i = 0; i < main.getNumInputs(); ++i)
      bind(fmt::format("_mlir_ciface_argument{}", i), giveArgument);
    for (unsigned i = 0; i < main.getNumResults(); ++i)
      bind(fmt::format("_mlir_ciface_result{}", i), takeResult);
    return symbols;
  });
}

/// "signed overflow" for "signed overflow: 1 + 127 does not fit in i8".
StringRef faultNameOf(const Trap &trap) {
  return StringRef(trap.message).split(':').first;
}

} // namespace

absl::StatusOr<StockProgram>
StockProgram::compile(ModuleOp module, const StockOptions &options) {
  FunctionType main =
      module.lookupSymbol<func::FuncOp>("main").getFunctionType();
  MLIRContext context(upstreamDialects(), MLIRContext::Threading::DISABLED);
  std::string errors;
  ScopedDiagnosticHandler handler(
      &context, [&](mlir::Diagnostic &d) { errors += d.str() + "\n"; });
  OwningOpRef<ModuleOp> copy = parseWithEntry(module, main, context);
  FailureOr<OpPassManager> pipeline = parsePassPipeline(pipelineFor(options));
  if (failed(pipeline))
    return absl::InvalidArgumentError("cannot read " PLEAT_STOCK_PIPELINE);
  auto manager = PassManager::on<ModuleOp>(&context);
  static_cast<OpPassManager &>(manager) = std::move(*pipeline);
  if (!copy || failed(manager.run(*copy)))
    return absl::InvalidArgumentError("upstream refuses it: " + errors);

  std::unique_ptr<llvm::TargetMachine> host = hostFor(options);
  auto optimize = makeOptimizingTransformer(options.optimizes ? 2 : 0,
                                            /*sizeLevel=*/0, host.get());
  StringRef runtime = PLEAT_STOCK_RUNTIME;
  auto engine = ExecutionEngine::create(
      *copy, {.transformer = optimize, .sharedLibPaths = runtime},
      hostFor(options));
  if (!engine)
    return absl::InvalidArgumentError(llvm::toString(engine.takeError()) +
                                      ": " + errors);
  bindHostFunctions(**engine, main);
  llvm::Expected<void *> entry = (*engine)->lookup("entry");
  if (!entry)
    return absl::InvalidArgumentError(llvm::toString(entry.takeError()));

  StockProgram program;
  program.engine = std::move(*engine);
  program.entry = reinterpret_cast<void (*)()>(*entry);
  for (Type type : main.getResults())
    program.resultTypes.push_back(*elementTypeOf(type));
  return program;
}

Outcome StockProgram::call(ArrayRef<DataRef> arguments) const {
  StockCall call{arguments, resultTypes};
  llvm::SaveAndRestore current(stockCall, &call);
  runUntilAbort(entry);
  return call.outcome;
}

std::string differenceOfStock(Outcome found, const Outcome &wanted) {
  if (found.trap && wanted.trap && found.trap->line == wanted.trap->line &&
      (wanted.trap->message.empty() ||
       faultNameOf(*found.trap) == faultNameOf(*wanted.trap)))
    found.trap = wanted.trap;
  return differenceOf(found, wanted);
}

} // namespace pleat::reference
