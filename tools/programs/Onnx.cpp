// Folds or optimizes an ONNX model, or imports one as MLIR.
#include "pleat/Onnx.h"
#include "onnx/Status.h"
#include "passes/import/stablehlo/bytecode/Recognize.h"
#include "passes/support/SizeOption.h"
#include "pleat/Types.h"
#include "tools/programs/Programs.h"
#include "tools/support/CommandLine.h"
#include "tools/support/Fatal.h"
#include "tools/support/Files.h"
#include "tools/support/Messages.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"

#include <absl/strings/escaping.h>

#include <chrono>
#include <mutex>

#include <unistd.h>

using namespace pleat;
using namespace pleat::onnx;
namespace cl = llvm::cl;

namespace {

constexpr llvm::StringLiteral kTool = "pleat-onnx";
constexpr llvm::StringLiteral kOverview =
    "Folds or optimizes an ONNX model, or imports it as MLIR\n\n"
    "  pleat-onnx fold IN.onnx OUT.onnx      evaluates what is constant\n"
    "  pleat-onnx optimize IN.onnx OUT.onnx  also rewrites the other nodes\n"
    "  pleat-onnx import IN.onnx OUT.mlir\n\n"
    "Each switch is off by default.\n";

/// The messages, with a line of progress at the bottom if they go to a terminal
/// and the work takes long.
class Console {
  using Clock = std::chrono::steady_clock;

public:
  explicit Console(llvm::raw_ostream &out) : out(out) {}
  ~Console() { erase(); }

  void print(const std::string &line) {
    std::scoped_lock lock(mutex);
    erase();
    out << shortened(line) << '\n';
  }

  void progress(std::string_view stage, int64_t done, int64_t total) {
    if (!isTerminal || Clock::now() < nextUpdate)
      return;
    std::scoped_lock lock(mutex);
    nextUpdate = Clock::now() + std::chrono::milliseconds(100);
    isShown = true;
    out << fmt::format("\r\033[K{}: {}%", stage, 100 * done / total);
  }

private:
  void erase() {
    if (std::exchange(isShown, false))
      out << "\r\033[K";
  }

  llvm::raw_ostream &out;
  std::mutex mutex;
  bool isTerminal = out.is_displayed();
  bool isShown = false;
  Clock::time_point nextUpdate = Clock::now() + std::chrono::milliseconds(500);
};

absl::StatusOr<InputShapes> parseShapes(llvm::ArrayRef<std::string> words) {
  InputShapes shapes;
  for (llvm::StringRef word : words) {
    // A name may have colons of its own.
    auto [name, list] = word.rsplit(':');
    llvm::SmallVector<llvm::StringRef> parts;
    if (!list.empty())
      list.split(parts, ',');
    bool isValid = word.contains(':');
    std::vector<int64_t> extents;
    for (llvm::StringRef part : parts) {
      int64_t &extent = extents.emplace_back(kDynamic);
      isValid &= part.trim() == "?" ||
                 (!part.trim().getAsInteger(10, extent) && extent >= 0);
    }
    if (!isValid)
      return malformed("--input-shape takes NAME:1,3,224,224, not '{}'",
                       word.str());
    if (!shapes.emplace(name, extents).second)
      return malformed("--input-shape names '{}' twice", name.str());
  }
  return shapes;
}

absl::StatusOr<NamedExtents> parseDims(llvm::ArrayRef<std::string> words) {
  NamedExtents extents;
  for (llvm::StringRef word : words) {
    auto [name, number] = word.rsplit('=');
    int64_t extent = 0;
    if (name.empty() || number.trim().getAsInteger(10, extent) || extent < 0)
      return malformed("--dim takes NAME=1, not '{}'", word.str());
    if (!extents.emplace(name, extent).second)
      return malformed("--dim names '{}' twice", name.str());
  }
  return extents;
}

/// The count of each op before and after, and then the totals.
std::string tableOf(const Summary &summary) {
  std::map<std::string, std::array<int64_t, 2>> rows;
  std::array<int64_t, 2> totals = {};
  size_t width = std::string_view("op").size();
  for (size_t column : {0, 1})
    for (const auto &[op, count] :
         column == 0 ? summary.opsBefore : summary.opsAfter) {
      // The model's own text must not reach the terminal as control codes.
      std::string name = shortened(absl::Utf8SafeCEscape(op));
      rows[name][column] += count;
      totals[column] += count;
      width = std::max(width, name.size());
    }

  std::string table;
  auto addRow = [&](std::string_view op, auto before, auto after) {
    table += fmt::format("{:<{}}  {:>6}  {:>6}\n", op, width, before, after);
  };
  if (!rows.empty())
    addRow("op", "before", "after");
  for (const auto &[op, counts] : rows)
    addRow(op, counts[0], counts[1]);
  table += fmt::format("nodes: {} -> {}\n", totals[0], totals[1]);
  table +=
      fmt::format("bytes: {} -> {}\n", summary.bytesBefore, summary.bytesAfter);
  if (!summary.dataFile.empty())
    table += fmt::format("external data: {}\n", summary.dataFile);
  return table;
}

/// Whether what is read or written there cannot be read again.
bool isStream(const std::string &path) {
  namespace fs = llvm::sys::fs;
  return descriptorOf(path) || (fs::exists(path) && !fs::is_regular_file(path));
}

struct Job {
  absl::Status run(const std::string &command) {
    if (inputsToVerify)
      ONNX_CHECK(checkCanVerify(command));
    if (command == "import") {
      ONNX_CHECK(checkKeepsInput(output, input));
      ONNX_LET(text, importer({input}, options, host));
      ONNX_LET(sink, open(output.empty() ? "-" : output, std::ssize(text)));
      ONNX_CHECK(sink(text));
      return commitAll(files);
    }
    options.optimizes = command == "optimize";
    if (command != "fold" && !options.optimizes)
      return malformed("the command is fold, optimize or import, not '{}'",
                       command);
    if (output.empty())
      return malformed("{0} needs an output file: {0} IN.onnx OUT.onnx",
                       command);
    // To the frontend, "-" is any stream that no data file can lie beside.
    std::string target = descriptorOf(output) ? "-" : output;
    ONNX_LET(summary, foldModel({input}, target, options, host));
    if (inputsToVerify)
      ONNX_CHECK(verifyResult(summary));
    ONNX_CHECK(commitAll(files));
    report = tableOf(summary);
    if (summary.overridableWeights > 0)
      report += fmt::format(
          "hint: {} of the graph's inputs {} an initializer, and so cannot be "
          "folded; --freeze-initializers makes such inputs constants\n",
          summary.overridableWeights,
          summary.overridableWeights == 1 ? "has" : "have");
    return absl::OkStatus();
  }

  [[nodiscard]] absl::Status checkCanVerify(const std::string &command) const {
    if (!verify)
      return malformed("--verify runs ONNX Runtime from Python, so only the "
                       "pleat-onnx of the package pleat-fold has it");
    if (command == "import")
      return malformed("--verify is for fold and optimize");
    if (isStream(input) || isStream(output))
      return malformed(
          "--verify needs ordinary files for the input and the output");
    return absl::OkStatus();
  }

  absl::Status verifyResult(const Summary &summary) {
    OnnxDraft draft{input, *inputsToVerify, options.keepsInterface()};
    for (const std::unique_ptr<OutputFile> &file : files) {
      ONNX_CHECK(file->finish());
      bool isModel = file == files.back();
      draft.files.emplace_back(file->temporaryPath(),
                               isModel ? output : summary.dataFile);
    }
    return verify(draft);
  }

  absl::StatusOr<Sink> open(const std::string &path, int64_t size) {
    ONNX_LET(opened,
             OutputFile::open(path == "-" && !output.empty() ? output : path));
    OutputFile &file = *files.emplace_back(std::move(opened));
    file.reserve(size);
    return Sink([&file](std::string_view bytes) {
      file.stream() << bytes;
      return file.stream().has_error() ? file.finish() : absl::OkStatus();
    });
  }

  std::string input;
  std::string output;
  ModelOptions options;
  /// Set by `--verify`, to its value.
  std::optional<std::string> inputsToVerify;
  OnnxImporter importer = nullptr;
  OnnxVerifier verify;
  Host host;
  std::vector<std::unique_ptr<OutputFile>> files;
  std::string report;
};

absl::Status run(Job &job, const std::string &command,
                 llvm::ArrayRef<std::string> shapes,
                 llvm::ArrayRef<std::string> dims) {
  ONNX_LET(inputShapes, parseShapes(shapes));
  ONNX_LET(namedExtents, parseDims(dims));
  job.options.shapes.inputs = inputShapes;
  job.options.namedExtents = namedExtents;
  Console console(messageStream(job.output));
  job.host = {
      std::bind_front(&Job::open, &job),
      [&](const std::string &line) { console.print(job.input + ": " + line); },
      std::bind_front(&Console::progress, &console)};
  absl::Status status = job.run(command);
  // A pipe could not be read a second time.
  if (!status.ok() && llvm::sys::fs::is_regular_file(job.input))
    if (auto file = readFile(job.input); file.ok())
      ONNX_CHECK(refuseStableHloBytecode(**file));
  return status;
}

/// Replaces this process. It returns only if that fails.
absl::Status becomeImporter(char **argv) {
  std::string self = llvm::sys::fs::getMainExecutable(
      argv[0], reinterpret_cast<void *>(becomeImporter));
  llvm::SmallString<128> path(llvm::sys::path::parent_path(self));
  llvm::sys::path::append(path, "pleat-onnx-import");
  execv(path.c_str(), argv);
  return malformed("import needs '{}', which cannot be run: {}", path.c_str(),
                   std::strerror(errno));
}

} // namespace

int pleat::onnxMain(int argc, char **argv, OnnxImporter importer,
                    const OnnxVerifier &verify) {
  llvm::InitLLVM llvm(argc, argv);
  exitOnFatalErrors(kTool);
  const FoldOptions defaults;
  cl::OptionCategory category("pleat-onnx options");
  cl::cat own(category);
  cl::opt<std::string> command(cl::Positional, cl::Required,
                               cl::desc("fold|optimize|import"), own);
  cl::opt<std::string> input(cl::Positional, cl::Required, cl::desc("<model>"),
                             own);
  cl::opt<std::string> plainOutput(cl::Positional, cl::desc("[<output>]"), own);
  cl::opt<std::string> namedOutput(
      "o",
      cl::desc("The output, which may be the input (default for import: "
               "standard output)"),
      cl::value_desc("file"), own);
  cl::list<std::string> shapes(
      "input-shape",
      cl::desc("Fix an input's shape; ? leaves an extent as it is"),
      cl::value_desc("name:1,3,224,224"), own);
  cl::list<std::string> dims(
      "dim", cl::desc("Fix a named extent, in each input that has it"),
      cl::value_desc("batch=1"), own);
  cl::list<std::string> outputs(
      "outputs",
      cl::desc("Cut the graph at these values (default: its own outputs)"),
      cl::value_desc("name,name"), own);
  cl::opt<bool> freezeInitializers(
      "freeze-initializers",
      cl::desc("Make constants of the initializers that are also inputs"), own);
  cl::opt<bool> stripMetadata(
      "strip-metadata",
      cl::desc("Remove every doc_string and metadata_props entry"), own);
  cl::opt<bool> exact("exact",
                      cl::desc("For optimize: merge nothing into a layer, "
                               "which may change rounding"),
                      own);
  cl::opt<std::string> inputsToVerify(
      "verify", cl::ValueOptional, cl::value_desc("inputs.npz"),
      cl::desc("Refuse a result that differs in ONNX Runtime (default: on "
               "random inputs)"),
      own);
  cl::opt<bool> trustShapes(
      "trust-shapes",
      cl::desc("Believe declared shapes, and take each run-time extent to be "
               "above 0 and below 2^31"),
      own);
  const std::string growthHelp =
      fmt::format("What a result may add, beyond the constants that it frees "
                  "(default: {}MiB)",
                  defaults.maxGrowth >> 20);
  SizeFlag maxGrowth("max-growth", cl::init(defaults.maxGrowth),
                     cl::desc(growthHelp), own);
  const std::string totalHelp =
      fmt::format("What all results together may add (default: {}MiB)",
                  defaults.maxTotalGrowth >> 20);
  SizeFlag maxTotalGrowth("max-total-growth", cl::init(defaults.maxTotalGrowth),
                          cl::desc(totalHelp), own);
  const std::string stepsHelp = fmt::format(
      "The work that evaluating Loop and Scan may take (default: {})",
      defaults.maxSteps);
  cl::opt<uint64_t> maxSteps("max-steps", cl::init(defaults.maxSteps),
                             cl::value_desc("steps"), cl::desc(stepsHelp), own);
  cl::opt<bool> foldDequantize(
      "fold-dequantize", cl::desc("Also fold DequantizeLinear of a weight"),
      own);
  cl::opt<FloatFaults> floatFaults(
      "float-faults", cl::init(defaults.floatFaults),
      cl::desc("Report finite inputs that give an infinity or a NaN (default: "
               "warn)"),
      cl::values(clEnumValN(FloatFaults::Ignore, "ignore", "Not at all"),
                 clEnumValN(FloatFaults::Warn, "warn", "As a warning")),
      own);
  cl::opt<bool> explain(
      "explain",
      cl::desc("Say why each constant node is left, which "
               "folds rest on an assumption, and what is rewritten"),
      own);
  parseCommandLine(argc, argv, kOverview, category);
  if (command == "import" && !importer)
    return finishTool(kTool, becomeImporter(argv));
  if (plainOutput.getNumOccurrences() > 0 &&
      namedOutput.getNumOccurrences() > 0)
    return finishTool(
        kTool, malformed("the output is given twice: '{}' and -o '{}'",
                         plainOutput.getValue(), namedOutput.getValue()));

  Job job{input, plainOutput.empty() ? namedOutput : plainOutput};
  job.options = {
      .fold = {.maxGrowth = maxGrowth,
               .maxTotalGrowth = maxTotalGrowth,
               .floatFaults = floatFaults,
               .explain = explain,
               .foldDequantize = foldDequantize,
               .maxSteps = int64_t(std::min<uint64_t>(maxSteps, INT64_MAX))},
      .shapes = {.isTrusting = trustShapes},
      .outputs = outputs,
      .freezesInitializers = freezeInitializers,
      .stripsMetadata = stripMetadata,
      .isExact = exact};
  if (inputsToVerify.getNumOccurrences() > 0)
    job.inputsToVerify = inputsToVerify;
  job.importer = importer;
  job.verify = verify;
  absl::Status status = run(job, command, shapes, dims);
  (isStandardOutput(job.output) ? llvm::errs() : llvm::outs()) << job.report;
  return finishTool(kTool, status);
}
