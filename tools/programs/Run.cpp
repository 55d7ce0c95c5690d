// Optimizes a module, compiles it and calls one of its functions.
#include "codegen/Executable.h"
#include "codegen/device/Device.h"
#include "dialect/Types.h"
#include "passes/support/DeadOps.h"
#include "semantics/Errors.h"
#include "tools/programs/Programs.h"
#include "tools/support/CommandLine.h"
#include "tools/support/Fatal.h"
#include "tools/support/Files.h"
#include "tools/support/InputModule.h"
#include "tools/support/KernelLibraries.h"
#include "tools/support/Literals.h"
#include "tools/support/Messages.h"
#include "tools/support/Npy.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"

#include <chrono>

using namespace mlir;
using namespace pleat;
namespace cl = llvm::cl;

namespace {

constexpr StringLiteral kTool = "pleat-run";

struct Flags {
  cl::OptionCategory category{"pleat-run options"};
  cl::opt<std::string> file{cl::Positional, cl::Required,
                            cl::desc("<file.mlir>"), cl::cat(category)};
  cl::opt<std::string> entry{
      "entry", cl::desc("The function to call (default: main)"),
      cl::value_desc("name"), cl::init("main"), cl::cat(category)};
  cl::list<std::string> inputs{
      "input",
      cl::desc("One for each argument: a .npy file, or a literal such as 7 or "
               "[[1, 2], [3, 4]]"),
      cl::value_desc("x"), cl::cat(category)};
  cl::list<std::string> outputs{
      "output", cl::desc("One for each result (default: print them)"),
      cl::value_desc("y.npy"), cl::cat(category)};
  cl::opt<bool> noFold{"no-fold",
                       cl::desc("Compile the program as it is written"),
                       cl::cat(category)};
  cl::opt<unsigned> threads{
      "threads", cl::desc("The most threads to use (default: all cores)"),
      cl::value_desc("n"), cl::cat(category)};
  cl::opt<unsigned> repeat{"repeat",
                           cl::desc("Call it n times, and print the compile "
                                    "time and the median run time"),
                           cl::value_desc("n"), cl::cat(category)};
  cl::opt<std::string> device{
      "device",
      cl::desc(
          "Where the kernels run: cpu (default), opencl, or opencl:NUMBER"),
      cl::value_desc("name"), cl::init("cpu"), cl::cat(category)};
  cl::opt<bool> acceptInexact{
      "accept-inexact",
      cl::desc("Take a device even if it cannot promise the CPU's bits"),
      cl::cat(category)};
  cl::opt<bool> whatRanWhere{
      "what-ran-where",
      cl::desc("List the steps that ran on the device, and those on the host"),
      cl::cat(category)};
  KernelLibraries kernels{category};
};

using Clock = std::chrono::steady_clock;

double millisecondsSince(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start)
      .count();
}

/// Makes the entry the one public function, and drops those that it never
/// calls.
absl::StatusOr<func::FuncOp> isolateEntry(ModuleOp module, const Flags &flags) {
  auto entry = module.lookupSymbol<func::FuncOp>(flags.entry);
  SmallVector<std::string> names;
  DenseSet<Operation *> others;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (!function.isExternal())
      names.push_back("@" + function.getName().str());
    function.setPrivate();
    others.insert(function);
  }
  if (!entry || entry.isExternal())
    return invalid("{} has no function @{}; {}", flags.file.getValue(),
                   flags.entry.getValue(),
                   names.empty()
                       ? "it has none at all"
                       : "choose one with --entry: " + llvm::join(names, ", "));
  entry.setPublic();
  eraseDeadFunctions(module, others);

  if (flags.inputs.size() != entry.getNumArguments())
    return invalid("@{} takes {} argument(s), but got {} --input",
                   flags.entry.getValue(), entry.getNumArguments(),
                   flags.inputs.size());
  if (!flags.outputs.empty() && flags.outputs.size() != entry.getNumResults())
    return invalid("@{} gives {} result(s), but got {} --output",
                   flags.entry.getValue(), entry.getNumResults(),
                   flags.outputs.size());
  return entry;
}

absl::StatusOr<Array> readInput(StringRef text, Type type) {
  if (!elementTypeOf(type))
    return invalid("the dialect lacks its type, {}", toString(type));
  absl::StatusOr<Array> literal =
      parseLiteral(text, *elementTypeOf(type), shapeOf(type).value_or(Shape()));
  if (literal.ok() ||
      !(text.ends_with_insensitive(".npy") || llvm::sys::fs::exists(text)))
    return literal;
  PLEAT_TRY_ASSIGN(auto file, readFile(text));
  return parseNpy(file->getBuffer(), *elementTypeOf(type));
}

/// Compiled code needs ranks, so an unranked argument takes its input's.
void rankArgument(func::FuncOp entry, BlockArgument argument, size_t rank) {
  auto unranked = dyn_cast<UnrankedTensorType>(argument.getType());
  if (!unranked)
    return;
  entry.getContext()->loadDialect<tensor::TensorDialect>();
  argument.setType(tensorOf(Shape(rank, kDynamic), unranked.getElementType()));
  auto builder = OpBuilder::atBlockBegin(&entry.front());
  auto cast =
      tensor::CastOp::create(builder, argument.getLoc(), unranked, argument);
  argument.replaceAllUsesExcept(cast, cast);
  entry.setType(builder.getFunctionType(entry.front().getArgumentTypes(),
                                        entry.getResultTypes()));
}

absl::StatusOr<std::vector<Array>> readInputs(func::FuncOp entry,
                                              const Flags &flags) {
  std::vector<Array> inputs;
  for (auto [argument, text] : llvm::zip(entry.getArguments(), flags.inputs)) {
    absl::StatusOr<Array> input = readInput(text, argument.getType());
    if (!input.ok())
      return invalid("argument {} ({}): {}", inputs.size(),
                     StringRef(text).take_front(200).str(),
                     messageOf(input.status()));
    rankArgument(entry, argument, input->shape.size());
    inputs.push_back(*std::move(input));
  }
  return inputs;
}

absl::Status writeOutputs(const Flags &flags, const Signature &signature,
                          ArrayRef<Result> results) {
  std::vector<std::unique_ptr<OutputFile>> files;
  for (auto [type, result] : llvm::zip_equal(signature.results, results)) {
    Array array{type.element, result.shape, result.data};
    if (flags.outputs.empty()) {
      printLiteral(llvm::outs(), array);
      llvm::outs() << '\n';
      continue;
    }
    PLEAT_TRY_ASSIGN(auto file, OutputFile::open(flags.outputs[files.size()]));
    writeNpy(file->stream(), array);
    // So that results which share a pipe stay in order.
    PLEAT_TRY(file->finish());
    files.push_back(std::move(file));
  }
  return commitAll(files);
}

absl::Status checkFlags(const Flags &flags) {
  if (flags.repeat.getNumOccurrences() > 0 && flags.repeat == 0)
    return invalid("--repeat must be at least 1");
  for (size_t i = 0; i < flags.outputs.size(); ++i) {
    PLEAT_TRY(checkKeepsInput(flags.outputs[i], flags.file));
    for (size_t earlier = 0; earlier < i; ++earlier)
      if (replaces(flags.outputs[i], flags.outputs[earlier]))
        return invalid("--output names '{}' twice", flags.outputs[i]);
  }
  return absl::OkStatus();
}

absl::Status run(const Flags &flags) {
  PLEAT_TRY(checkFlags(flags));
  raw_ostream &messages = messageStream(llvm::to_vector(flags.outputs));
  InputModule loaded(messages, flags.threads);
  PLEAT_TRY_ASSIGN(KernelRegistry kernels, flags.kernels.load());
  loaded.useKernels(kernels);
  PLEAT_TRY(loaded.read(flags.file));
  PLEAT_TRY_ASSIGN(func::FuncOp entry, isolateEntry(loaded.module(), flags));
  PLEAT_TRY_ASSIGN(std::vector<Array> inputs, readInputs(entry, flags));

  PLEAT_TRY_ASSIGN(std::shared_ptr<Device> device, openDevice(flags.device));

  Clock::time_point start = Clock::now();
  PLEAT_TRY(loaded.optimize(!flags.noFold));
  auto executable = Executable::compile(
      loaded.module(), {.threads = static_cast<int>(
                            std::min<unsigned>(flags.threads, INT32_MAX)),
                        .device = std::move(device),
                        .acceptsInexact = flags.acceptInexact});
  if (!executable)
    return alreadyReported();
  double compileTime = millisecondsSince(start);

  const Executable::Function &function = *executable->find(flags.entry);
  std::vector<Argument> arguments;
  for (const Array &input : inputs) {
    PLEAT_TRY(checkArgument(function.signature, arguments.size(), input.type,
                            input.shape));
    arguments.push_back({input.data, input.shape});
  }
  std::vector<Result> results(function.signature.results.size());
  std::vector<double> times;
  std::optional<FaultSite> fault;
  do {
    RunningUserCode running;
    start = Clock::now();
    fault = executable->call(function, arguments, results);
    times.push_back(millisecondsSince(start));
  } while (!fault && times.size() < flags.repeat);
  if (flags.whatRanWhere)
    messages << executable->report().toString();
  if (fault) {
    messages << shortened(fault->toString()) << '\n';
    return alreadyReported();
  }

  if (flags.repeat > 0) {
    llvm::sort(times);
    messages << fmt::format(
        "compile: {:.3f} ms\nrun: {:.4f} ms\n", compileTime,
        (times[times.size() / 2] + times[(times.size() - 1) / 2]) / 2);
  }
  return writeOutputs(flags, function.signature, results);
}

} // namespace

int pleat::runMain(int argc, char **argv) {
  llvm::InitLLVM llvm(argc, argv);
  exitOnFatalErrors(kTool);
  dropLlvmOptions();
  Flags flags;
  parseCommandLine(argc, argv, "Optimizes, compiles and calls a function",
                   flags.category);
  return finishTool(kTool, run(flags));
}
