// Every form of a random program gives the bits, or the fault, that the naive
// interpreter gives. PLEAT_SEEDS=FIRST-LAST chooses the programs.
#include "codegen/Executable.h"
#include "dialect/Inference.h"
#include "passes/support/Reporter.h"
#include "pleat/InputDialects.h"
#include "pleat/Passes.h"
#include "test/unit/device/TestDevice.h"
#include "test/unit/random/Allocations.h"
#include "test/unit/random/Differences.h"
#include "test/unit/random/Generator.h"
#include "test/unit/random/ProofJudge.h"
#include "test/unit/random/StockCompiler.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Signals.h"

#include <gtest/gtest.h>

#include <mutex>

using namespace mlir;

namespace pleat::reference {
namespace {

enum class Pipeline : uint8_t {
  None,
  InferShapes,
  Fold,
  Simplify,
  Tabulate,
  FoldRanges,
  Optimize,
  Canonicalize,
};
constexpr std::array kPipelineNames = {
    "no pass",          "--pleat-infer-shapes", "--pleat-fold",
    "--pleat-simplify", "--pleat-tabulate",     "--pleat-fold-ranges",
    "--pleat-optimize", "--canonicalize"};

template <class Test>
bool hasOp(Operation *root, Test test) {
  return root
      ->walk([&](Operation *op) {
        return test(op) ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

bool isLoopOrCall(Operation *op) {
  return isa<scf::ForOp, scf::WhileOp, func::CallOp>(op);
}

bool readsExtentOfLoop(Operation *op) {
  return isa<tensor::DimOp>(op) &&
         op->getOperand(0).getDefiningOp<scf::ForOp>();
}

/// Whether `op` is a loop that `--pleat-to-tensors` need not make keep its
/// buffers: a tensor may change its shape, or the module is not lowered.
bool mayAllocateInLoop(Operation *op) {
  auto isStatic = [](Type type) { return staticCountOf(type).has_value(); };
  auto isPleatOp = [](Operation *other) {
    return isa<PleatDialect>(other->getDialect());
  };
  return isa<scf::ForOp, scf::WhileOp>(op) &&
         (!llvm::all_of(op->getOperandTypes(), isStatic) ||
          !hasOp(op->getParentOfType<ModuleOp>(), isPleatOp));
}

using Generate = RandomProgram (*)(MLIRContext &, uint64_t seed, int steps);

/// Checks one program. Each check returns what is wrong, or nothing.
class Trial {
public:
  Trial(MLIRContext &context, Generate generate, uint64_t seed, int steps)
      : context(context), dice(~seed), program(generate(context, seed, steps)),
        source(parseSourceString<ModuleOp>(program.text, &context)),
        inputs(program.inputs) {}

  std::string checkPasses() {
    if (!start())
      return report();
    using enum Pipeline;
    for (auto [pipeline, boundChance] : {std::pair{Fold, 100},
                                         {Optimize, 100},
                                         {Fold, 50},
                                         {Optimize, 40},
                                         {InferShapes, 30},
                                         {Simplify, 50},
                                         {Tabulate, 0},
                                         {FoldRanges, 10},
                                         {Canonicalize, 60}}) {
      if (!transform(pipeline, boundChance) || !checkInterpreted(pipeline))
        return report();
    }
    return "";
  }

  std::string checkCompiledCode() {
    using enum Pipeline;
    if (!start())
      return report();
    Pipeline pipeline = dice.among({None, None, Optimize, Optimize, Fold});
    if (!transform(pipeline, dice.among({0, 0, 30})))
      return report();
    return compileAndCall(/*runs=*/4);
  }

  std::string checkOnDevice() {
    device = *testDevice();
    return checkCompiledCode();
  }

  /// Each run after the first has other inputs.
  std::string checkStockCompiler() {
    using enum Pipeline;
    if (!start() ||
        !transform(dice.among({None, None, Optimize}), dice.among({0, 0, 30})))
      return report();
    absl::StatusOr<StockProgram> compiled = compileThroughTensors();
    if (!expect(std::string(compiled.status().message())))
      return report();
    for (int run = 0; run < 4; ++run) {
      if (run > 0)
        varyInputs();
      std::string state = report();
      llvm::PrettyStackTraceString stateOnCrash(state.c_str());
      if (!wanted.isTooLarge && !wanted.isUnspecified &&
          !expect(differenceOfStock(compiled->call(arguments()), wanted)))
        return report();
    }
    return "";
  }

  /// Interprets as seldom as it can, for programs on which that is slow.
  std::string checkFoldedAndCompiled() {
    using enum Pipeline;
    bool folds = start() && transform(Fold, 100) && checkInterpreted(Fold);
    if (!folds || !transform(dice.among({None, Optimize}), 0))
      return report();
    bool isDynamic =
        llvm::any_of(mainOf(*source).getArgumentTypes(),
                     [](Type type) { return !isStatic(*shapeOf(type)); });
    return compileAndCall(/*runs=*/isDynamic ? 2 : 1);
  }

  /// Each run after the first has other inputs, with extents of 0 and 1 too.
  std::string checkProofs() {
    if (!start())
      return report();
    for (int run = 0; run < 6; ++run) {
      if (run > 0)
        varyInputs();
      ProofVerdict verdict =
          judgeProofs(*source, arguments(), 2 * kMaxGeneratedElements);
      judged.narrowRanges += verdict.narrowRanges;
      judged.matchedSymbols += verdict.matchedSymbols;
      judged.provedOps += verdict.provedOps;
      if (!expect(verdict.complaint))
        return report();
    }
    return "";
  }

  /// What `checkProofs` has had to judge, in all trials.
  static inline ProofVerdict judged;
  static inline int64_t stepsOnDevice = 0;
  static inline int64_t stepsOnHost = 0;
  Outcome wanted;
  [[nodiscard]] std::string text() const {
    return source ? toString(*source) : program.text;
  }

private:
  /// Each run after the first has other inputs.
  std::string compileAndCall(int runs) {
    int threads = dice.among({1, 0});
    bool isAsIfLong = dice.percent(35);
    form += fmt::format(", compiled with --threads {}{}", threads,
                        isAsIfLong ? " as a long program" : "");
    JitOptions options{.threads = threads, .device = device};
    if (isAsIfLong)
      options.maxOptimizedOps = 0;
    ScopedDiagnosticHandler handler(
        &context, [&](mlir::Diagnostic &d) { problem += d.str() + "\n"; });
    std::unique_ptr<Executable> executable =
        Executable::compile(*module, options);
    if (!executable)
      return report();
    for (int run = 0; run < runs; ++run) {
      if (run > 0)
        varyInputs();
      if (!wanted.isTooLarge && !checkCalls(*executable))
        return report();
    }
    for (const RunStep &step : executable->report().steps)
      ++(step.launches > 0 ? stepsOnDevice : stepsOnHost);
    return "";
  }

  absl::StatusOr<StockProgram> compileThroughTensors() {
    FunctionType signature = mainOf(*module).getFunctionType();
    bool mayAllocate = hasOp(*module, mayAllocateInLoop);
    std::string errors;
    ScopedDiagnosticHandler handler(
        &context, [&](mlir::Diagnostic &d) { errors += d.str() + "\n"; });
    PassManager manager(&context);
    manager.addPass(createToTensorsPass());
    if (failed(manager.run(*module)))
      return absl::InvalidArgumentError("it is not lowered: " + errors);
    if (mainOf(*module).getFunctionType() != signature)
      return absl::InvalidArgumentError("the type of @main has changed");

    StockOptions options{.simplifies = dice.percent(50),
                         .fuses = dice.percent(50),
                         .optimizes = dice.percent(20)};
    // Fusion folds away the copy of a constant that keeps a loop's buffer.
    options.letsLoopsAllocate = mayAllocate || options.fuses;
    form +=
        fmt::format(", through tensors (simplified: {}, fused: {}, -O2: {})",
                    options.simplifies, options.fuses, options.optimizes);
    return StockProgram::compile(*module, options);
  }

  static func::FuncOp mainOf(ModuleOp module) {
    return module.lookupSymbol<func::FuncOp>("main");
  }

  bool expect(std::string found) {
    problem = std::move(found);
    return problem.empty();
  }

  [[nodiscard]] std::vector<DataRef> arguments() const {
    std::vector<DataRef> all;
    all.reserve(inputs.size());
    for (const Input &input : inputs)
      all.push_back(input.data);
    return all;
  }

  Outcome interpret(ModuleOp which) {
    return Interpreter(2 * kMaxGeneratedElements).run(which, arguments());
  }

  bool start() {
    if (!expect(source ? program.complaints : "it does not parse"))
      return false;
    wanted = interpret(*source);
    return true;
  }

  /// Changes the arguments that did not become constants.
  void varyInputs() {
    inputs = vary(program.inputs, mainOf(*source).getArgumentTypes(), dice);
    for (size_t i : bound)
      inputs[i] = program.inputs[i];
    wanted = interpret(*source);
  }

  /// At times a mutable blob, which a result may be written over.
  TypedAttr storedAttribute(const Data &data, Type type) {
    if (!isa<TensorType>(type) || data.elements.empty() || dice.percent(40))
      return attributeOf(data, type);
    std::vector<std::byte> bytes = samples::pack(data.elements);
    return DenseResourceElementsAttr::get(
        cast<ShapedType>(type), "input",
        HeapAsmResourceBlob::allocateAndCopyWithAlign(
            ArrayRef(reinterpret_cast<char *>(bytes.data()), bytes.size()),
            byteWidth(data.type)));
  }

  void bindArguments(int chance) {
    bound.clear();
    auto builder = OpBuilder::atBlockBegin(&mainOf(*module).front());
    for (BlockArgument argument : mainOf(*module).getArguments()) {
      if (!dice.percent(chance))
        continue;
      const Data &data = *inputs[argument.getArgNumber()].data;
      bound.push_back(argument.getArgNumber());
      Type type = argument.getType();
      if (auto tensor = dyn_cast<TensorType>(type))
        type = tensor.clone(asArray(data.shape));
      Value value = ConstantOp::create(builder, argument.getLoc(),
                                       storedAttribute(data, type));
      if (type != argument.getType())
        value = tensor::CastOp::create(builder, argument.getLoc(),
                                       argument.getType(), value);
      argument.replaceAllUsesWith(value);
    }
  }

  FoldOptions optionsFor(bool foldsAll) {
    FoldOptions options{.floatFaults = FloatFaults::Ignore};
    options.resourceThreshold = dice.among({16, 1 << 16});
    options.foldDequantize = foldsAll || dice.percent(50);
    options.maxGrowth = foldsAll ? INT32_MAX : dice.among({0, 64, 1 << 20});
    options.maxTotalGrowth = foldsAll ? INT32_MAX : dice.among({256, 1 << 26});
    options.releaseInputs = dice.percent(70);
    options.onFault = foldsAll ? OnFault::Warn : OnFault::Auto;
    return options;
  }

  /// Makes `module` from the source, with some arguments turned into constants.
  bool transform(Pipeline pipeline, int boundChance) {
    module = source->clone();
    bindArguments(boundChance);
    FoldOptions options = optionsFor(boundChance == 100);
    context.enableMultithreading(dice.percent(50));
    form = fmt::format("after {}, with arguments [{}] constant, max-growth={}",
                       kPipelineNames[static_cast<size_t>(pipeline)],
                       fmt::join(bound, ", "), options.maxGrowth);
    PassManager manager(&context);
    if (pipeline == Pipeline::InferShapes)
      manager.addPass(createInferShapesPass(options));
    else if (pipeline == Pipeline::Fold)
      manager.addPass(createFoldPass(options));
    else if (pipeline == Pipeline::Simplify)
      manager.addPass(createSimplifyPass());
    else if (pipeline == Pipeline::Tabulate)
      manager.addPass(createTabulatePass());
    else if (pipeline == Pipeline::FoldRanges)
      manager.addPass(createFoldRangesPass(options));
    else if (pipeline == Pipeline::Optimize)
      buildOptimizePipeline(manager, options);
    else if (pipeline == Pipeline::Canonicalize)
      manager.addPass(createCanonicalizerPass());

    std::vector<Trap> reported;
    std::string errors;
    ScopedDiagnosticHandler handler(&context, [&](mlir::Diagnostic &d) {
      if (std::optional<FaultKind> kind = taggedFault(d))
        reported.push_back(Trap::of(*kind, lineOf(d.getLocation()), d.str()));
      else
        errors += d.str() + "\n";
    });
    bool starves = boundChance < 100 && dice.percent(15);
    allocations::refuseAfter(starves ? dice.between(0, 4) : -1);
    bool passed = succeeded(manager.run(*module));
    allocations::refuseAfter(-1);
    form += starves ? ", one allocation refused" : "";
    mustFault = !passed;
    // Upstream turns a choice of 1 or 0 into an `extui` that rejects `ui64`.
    if (pipeline == Pipeline::Canonicalize && errors.starts_with("'arith.")) {
      module = source->clone();
      mustFault = false;
      return true;
    }
    return expect(errors) && (boundChance < 100 || checkFullyFolded(reported));
  }

  /// With no run-time value, folding gives constants or reports the fault.
  bool checkFullyFolded(ArrayRef<Trap> reported) {
    if (wanted.isUnspecified || wanted.isTooLarge)
      return true;
    // Of several faults in one evaluated loop or call, one is reported.
    bool mayReportAnother = !reported.empty() && hasOp(*source, isLoopOrCall);
    if (wanted.trap && !mayReportAnother &&
        !llvm::is_contained(reported, *wanted.trap))
      return expect(
          fmt::format("folding reports {}\n  instead of {}",
                      toString(reported.empty() ? std::nullopt
                                                : std::optional(reported[0])),
                      toString(wanted.trap)));
    // A keep is a run-time op, for which a widening cast may stay.
    bool mayStay = wanted.trap || hasOp(*source, llvm::IsaPred<KeepOp>);
    bool isAnyLeft = hasOp(mainOf(*module), isValueOp) ||
                     hasOp(mainOf(*module), isLoopOrCall);
    return expect(!mayStay && isAnyLeft ? "an op is left" : "");
  }

  bool checkInterpreted(Pipeline pipeline) {
    // Upstream takes an `scf.for` to keep the shapes of what it carries.
    if (pipeline == Pipeline::Canonicalize && hasOp(*source, readsExtentOfLoop))
      return true;
    auto agrees = [&] {
      if (wanted.isTooLarge)
        return true;
      if (mustFault && !wanted.trap && !wanted.isUnspecified)
        return expect("the pass gives an error, but the program runs");
      Outcome found = interpret(*module);
      // Upstream's patterns may drop a fault, and bring in other dialects.
      if (pipeline == Pipeline::Canonicalize &&
          hasOp(
              *source,
              llvm::IsaPred<scf::IfOp, scf::IndexSwitchOp, scf::ForOp,
                            scf::WhileOp, tensor::DimOp, tensor::ExtractOp>) &&
          (wanted.trap || found.isUnspecified))
        return true;
      return expect(differenceOf(found, wanted));
    };
    if (!agrees())
      return false;
    if (bound.size() == inputs.size())
      return true;
    Outcome first = wanted;
    varyInputs();
    if (!agrees())
      return false;
    inputs = program.inputs;
    wanted = std::move(first);
    return true;
  }

  Outcome call(const Executable &executable) {
    std::vector<std::vector<std::byte>> bytes;
    std::vector<Argument> arguments;
    arguments.reserve(inputs.size());
    for (const Input &input : inputs)
      arguments.push_back(
          {bytes.emplace_back(samples::pack(input.data->elements)).data(),
           input.data->shape});
    const Executable::Function &function = *executable.find("main");
    std::vector<Result> results(function.signature.results.size());
    Outcome outcome;
    // The second call is offered the memory that the first gave.
    for (int64_t calls = dice.between(1, 2); calls > 0; --calls)
      if (auto site = executable.call(function, arguments, results))
        return {{}, Trap::of(site->kind, site->line, site->message)};
    for (auto [type, result] : llvm::zip(function.signature.results, results))
      outcome.results.push_back(std::make_shared<Data>(Data{
          type.element, result.shape,
          samples::unpack(type.element, result.data, countOf(result.shape))}));
    return outcome;
  }

  /// Calls once in plenty, and once with one of its allocations refused.
  bool checkCalls(const Executable &executable) {
    int64_t live = allocations::live();
    int64_t requested = allocations::requested();
    if (!expect(differenceOf(call(executable), wanted)))
      return false;
    requested = allocations::requested() - requested;
    if (requested > 0) {
      allocations::refuseAfter(dice.between(0, requested - 1));
      Outcome starved = call(executable);
      allocations::refuseAfter(-1);
      bool ranOut =
          starved.trap && starved.trap->kind == FaultKind::OutOfMemory;
      if (!ranOut && !expect(differenceOf(starved, wanted)))
        return expect("with an allocation refused, " + problem);
    }
    return expect(allocations::live() == live ? "" : "it leaks");
  }

  std::string report() {
    std::string message = fmt::format("{}:\n  {}\n{}", form, problem, text());
    for (auto [i, input] : llvm::enumerate(inputs))
      message += fmt::format("%arg{} = {}\n", i, toString(*input.data));
    return module ? message + "It became:\n" + toString(*module) : message;
  }

  MLIRContext &context;
  Dice dice;
  RandomProgram program;
  OwningOpRef<ModuleOp> source;
  std::vector<Input> inputs;
  OwningOpRef<ModuleOp> module;
  std::vector<size_t> bound;
  /// Null for the CPU.
  std::shared_ptr<Device> device;
  /// A pass has said that every run faults.
  bool mustFault = false;
  std::string form = "as written";
  std::string problem;
};

void checkSeeds(Generate generate, std::string (Trial::*check)(),
                uint64_t defaultCount) {
  uint64_t first = 0;
  uint64_t last = defaultCount - 1;
  if (const char *range = std::getenv("PLEAT_SEEDS")) {
    auto [from, to] = StringRef(range).split('-');
    ASSERT_FALSE(from.getAsInteger(10, first) ||
                 (to.empty() ? from : to).getAsInteger(10, last))
        << "PLEAT_SEEDS must be SEED or FIRST-LAST";
  }
  // Each call adds a handler, and LLVM has room for only a few.
  static std::once_flag hasHandler;
  std::call_once(hasHandler,
                 [] { llvm::sys::PrintStackTraceOnErrorSignal(""); });
  llvm::setBugReportMsg("");
  llvm::EnablePrettyStackTrace();
  DialectRegistry registry;
  registerInputDialects(registry);
  std::optional<MLIRContext> context;
  uint64_t faulting = 0;
  uint64_t unjudged = 0;
  for (uint64_t seed = first; seed <= last; ++seed) {
    // A context never frees its constants.
    if (!context || seed % 100 == 0)
      context.emplace(registry)
          .loadDialect<PleatDialect, func::FuncDialect, scf::SCFDialect>();
    std::string name = fmt::format("seed {}", seed);
    llvm::PrettyStackTraceString nameOnCrash(name.c_str());
    Trial trial(*context, generate, seed, kMaxSteps);
    std::string text = trial.text();
    llvm::PrettyStackTraceString textOnCrash(text.c_str());
    std::string problem = (trial.*check)();
    faulting += trial.wanted.trap.has_value();
    unjudged += trial.wanted.isUnspecified || trial.wanted.isTooLarge;
    if (problem.empty())
      continue;
    std::string shorter;
    for (int steps = 1; shorter.empty() && steps < kMaxSteps; ++steps)
      shorter = (Trial(*context, generate, seed, steps).*check)();
    ADD_FAILURE() << name << ", " << (shorter.empty() ? problem : shorter);
  }
  uint64_t count = last - first + 1;
  fmt::print(
      "{} programs; on their last inputs {} fault and {} promise nothing\n",
      count, faulting, unjudged);
  // A generator that lost its balance would leave little to compare.
  if (count >= defaultCount) {
    EXPECT_GT(faulting, count / 20);
    EXPECT_LT(faulting + unjudged, count * 2 / 3);
  }
}

TEST(RandomPrograms, PassesKeepBitsAndFaults) {
  checkSeeds(generate, &Trial::checkPasses, 500);
}

TEST(RandomPrograms, CompiledCodeGivesTheSameAndLeaksNothing) {
  checkSeeds(generate, &Trial::checkCompiledCode, 200);
}

TEST(RandomPrograms, ADeviceGivesTheSameAndLeaksNothing) {
  auto device = testDevice();
  PLEAT_NEED_DEVICE(device);
  checkSeeds(generate, &Trial::checkOnDevice, 200);
  checkSeeds(generateLarge, &Trial::checkOnDevice, 20);
  fmt::print("{} steps ran on the device, and {} on the host\n",
             Trial::stepsOnDevice, Trial::stepsOnHost);
  if (!std::getenv("PLEAT_SEEDS")) {
    EXPECT_GT(std::min(Trial::stepsOnDevice, Trial::stepsOnHost), 100);
  }
}

TEST(RandomPrograms, RangesAndSymbolsHold) {
  checkSeeds(generate, &Trial::checkProofs, 300);
  checkSeeds(generateIndexCode, &Trial::checkProofs, 1000);
  const ProofVerdict &judged = Trial::judged;
  fmt::print("{} narrow ranges, {} matched symbols, {} ops proved safe\n",
             judged.narrowRanges, judged.matchedSymbols, judged.provedOps);
  if (!std::getenv("PLEAT_SEEDS")) {
    EXPECT_GT(std::min({judged.narrowRanges, judged.matchedSymbols,
                        judged.provedOps}),
              5000);
  }
}

TEST(RandomPrograms, IndexCodeKeepsBitsAndFaultsInPasses) {
  checkSeeds(generateIndexCode, &Trial::checkPasses, 300);
}

TEST(RandomPrograms, IndexCodeCompilesWithoutLosingAFault) {
  checkSeeds(generateIndexCode, &Trial::checkCompiledCode, 150);
}

TEST(RandomPrograms, UpstreamCompilesTensorsToTheSameBits) {
  checkSeeds(generate, &Trial::checkStockCompiler, 60);
}

TEST(RandomPrograms, UpstreamKeepsTheFaultsOfIndexCode) {
  checkSeeds(generateIndexCode, &Trial::checkStockCompiler, 40);
}

TEST(RandomPrograms, UpstreamKeepsTheOrderInLargeTensors) {
  checkSeeds(generateLarge, &Trial::checkStockCompiler, 20);
}

TEST(RandomPrograms, LargeTensorsFoldAndRunToTheSameBits) {
  checkSeeds(generateLarge, &Trial::checkFoldedAndCompiled, 210);
}

} // namespace
} // namespace pleat::reference
