// Compiles a module to an object file and a C header, or to GPU kernels.
#include "codegen/object/Object.h"
#include "codegen/object/Target.h"
#include "passes/support/SizeOption.h"
#include "semantics/Errors.h"
#include "tools/programs/Programs.h"
#include "tools/support/CommandLine.h"
#include "tools/support/Fatal.h"
#include "tools/support/Files.h"
#include "tools/support/InputModule.h"
#include "tools/support/Messages.h"

#include "llvm/Support/InitLLVM.h"

using namespace pleat;
namespace cl = llvm::cl;

namespace {

constexpr llvm::StringLiteral kTool = "pleat-compile";

struct Flags {
  cl::OptionCategory category{"pleat-compile options"};
  cl::opt<std::string> file{cl::Positional, cl::Required,
                            cl::desc("<file.mlir>"), cl::cat(category)};
  cl::opt<std::string> output{"o", cl::Required,
                              cl::desc("Where to write the code"),
                              cl::value_desc("file.o"), cl::cat(category)};
  cl::opt<std::string> header{"header",
                              cl::desc("Where to write the C header, or the "
                                       "description of GPU kernels in JSON"),
                              cl::value_desc("file.h"), cl::cat(category)};
  cl::opt<CodeForm> form{
      "emit", cl::desc("The form of the code"),
      cl::values(
          clEnumValN(CodeForm::Object, "obj", "An object (default)"),
          clEnumValN(CodeForm::Assembly, "asm", "Assembly"),
          clEnumValN(CodeForm::LlvmIr, "llvm", "LLVM IR"),
          clEnumValN(CodeForm::OpenCl, "opencl", "GPU kernels in OpenCL C"),
          clEnumValN(CodeForm::Cuda, "cuda", "GPU kernels in CUDA")),
      cl::init(ObjectOptions().form), cl::cat(category)};
  cl::opt<std::string> target{
      "target", cl::desc("What to compile for (default: this machine's)"),
      cl::value_desc("triple"), cl::cat(category)};
  cl::opt<std::string> cpu{
      "cpu",
      cl::desc("A CPU such as x86-64-v3, or native (default: the baseline of "
               "the target)"),
      cl::value_desc("name"), cl::cat(category)};
  cl::opt<std::string> features{
      "features", cl::desc("Changes to the CPU's features, such as +avx2,-fma"),
      cl::value_desc("list"), cl::cat(category)};
  std::string prefixHelp =
      "Starts every exported name (default: " + ObjectOptions().prefix + ")";
  cl::opt<std::string> prefix{"prefix", cl::desc(prefixHelp),
                              cl::init(ObjectOptions().prefix),
                              cl::value_desc("text"), cl::cat(category)};
  cl::opt<bool> noFold{"no-fold",
                       cl::desc("Compile the program as it is written"),
                       cl::cat(category)};
  cl::opt<bool> parallel{
      "parallel",
      cl::desc("Hand large loops to a runner that the header declares"),
      cl::cat(category)};
  SizeFlag stackLimit{
      "stack-limit",
      cl::desc("The bytes of temporaries that a function keeps on its stack, "
               "before it uses the heap"),
      cl::cat(category)};
};

absl::Status checkPaths(const Flags &flags, llvm::ArrayRef<std::string> paths) {
  for (const std::string &path : paths) {
    if (path.empty())
      return invalid("the name of an output is empty");
    PLEAT_TRY(checkKeepsInput(path, flags.file));
  }
  if (paths.size() < 2)
    return absl::OkStatus();
  std::optional<int> descriptor = descriptorOf(paths[0]);
  if (replaces(paths[0], paths[1]) ||
      (descriptor && descriptor == descriptorOf(paths[1])))
    return invalid("-o and --header both name '{}'", paths[0]);
  return absl::OkStatus();
}

absl::Status writeAll(llvm::ArrayRef<std::string> paths,
                      llvm::ArrayRef<llvm::StringRef> contents) {
  std::vector<std::unique_ptr<OutputFile>> files;
  for (const std::string &path : paths) {
    PLEAT_TRY_ASSIGN(auto file, OutputFile::open(path));
    files.push_back(std::move(file));
  }
  for (auto [file, content] : llvm::zip(files, contents))
    file->stream() << content;
  return commitAll(files);
}

absl::Status run(const Flags &flags) {
  std::vector<std::string> paths = {flags.output};
  if (flags.header.getNumOccurrences() > 0)
    paths.push_back(flags.header);
  PLEAT_TRY(checkPaths(flags, paths));
  ObjectOptions options{{flags.target, flags.cpu, flags.features},
                        flags.prefix,
                        flags.form,
                        flags.parallel};
  if (flags.stackLimit.getNumOccurrences() > 0)
    options.stackLimit = flags.stackLimit;
  PLEAT_TRY(checkObjectOptions(options));
  PLEAT_TRY_ASSIGN(auto target, createTarget(options.target));

  InputModule loaded(messageStream(paths));
  PLEAT_TRY(loaded.read(flags.file));
  PLEAT_TRY(loaded.optimize(!flags.noFold));
  std::optional<Object> object =
      compileObject(loaded.module(), *target, options);
  if (!object)
    return alreadyReported();
  return writeAll(paths, {object->code, object->header});
}

} // namespace

int pleat::compileMain(int argc, char **argv) {
  llvm::InitLLVM llvm(argc, argv);
  exitOnFatalErrors(kTool);
  dropLlvmOptions();
  Flags flags;
  parseCommandLine(
      argc, argv,
      "Compiles a module to an object and a C header, or to GPU kernels",
      flags.category);
  return finishTool(kTool, run(flags));
}
