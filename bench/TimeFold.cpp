// Makes a function's arguments `dense_resource` constants, and measures
// `--pleat-fold` on it as the tools run it, or with `--keep-inputs` as the
// library does by default.
//
//   pleat-time-fold [--keep-inputs] REPEATS PROGRAM.mlir RESULT.npy
//   ARGUMENT.npy...
#include "dialect/Constants.h"
#include "pleat/Dialect.h"
#include "pleat/Passes.h"
#include "semantics/Errors.h"
#include "tools/support/CommandLine.h"
#include "tools/support/Files.h"
#include "tools/support/InputModule.h"
#include "tools/support/Npy.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Pass/PassManager.h"

#include <chrono>
#include <fstream>

using namespace mlir;
using namespace pleat;

namespace {

/// A line of /proc/self/status, in bytes.
double memoryFigure(const std::string &name) {
  std::ifstream status("/proc/self/status");
  double kilobytes = 0;
  for (std::string word; status >> word && word != name;) {
  }
  status >> kilobytes;
  return 1024 * kilobytes;
}

absl::Status bindArguments(func::FuncOp function, ArrayRef<char *> paths) {
  auto builder = OpBuilder::atBlockBegin(&function.front());
  for (auto [argument, path] : llvm::zip(function.getArguments(), paths)) {
    PLEAT_TRY_ASSIGN(auto file, readFile(path));
    PLEAT_TRY_ASSIGN(Array array, parseNpy(file->getBuffer()));
    ArrayRef bytes(static_cast<const char *>(array.data),
                   *elementCount(array.shape) * byteWidth(array.type));
    // On the ordinary heap, where MLIR's parser would have put it.
    auto value = DenseResourceElementsAttr::get(
        cast<ShapedType>(argument.getType()), "input",
        HeapAsmResourceBlob::allocateAndCopyWithAlign(bytes,
                                                      byteWidth(array.type)));
    argument.replaceAllUsesWith(
        ConstantOp::create(builder, argument.getLoc(), value));
  }
  return absl::OkStatus();
}

absl::Status run(ArrayRef<char *> words) {
  bool keepsInputs = !words.empty() && StringRef(words[0]) == "--keep-inputs";
  words = words.drop_front(keepsInputs ? 1 : 0);
  int repeats = 0;
  if (words.size() < 3 || StringRef(words[0]).getAsInteger(10, repeats) ||
      repeats < 1)
    return invalid("give REPEATS PROGRAM.mlir RESULT.npy ARGUMENT.npy...");
  std::vector<double> times;
  double extra = 0;
  while (std::ssize(times) < repeats) {
    InputModule loaded(llvm::errs());
    PLEAT_TRY(loaded.read(words[1]));
    auto function = loaded.module().lookupSymbol<func::FuncOp>("main");
    PLEAT_TRY(bindArguments(function, words.drop_front(3)));
    PassManager manager(function.getContext());
    manager.addPass(createFoldPass({.releaseInputs = !keepsInputs}));

    std::ofstream("/proc/self/clear_refs") << "5"; // Resets the peak.
    double before = memoryFigure("VmRSS:");
    auto start = std::chrono::steady_clock::now();
    if (failed(manager.run(loaded.module())))
      return alreadyReported();
    times.push_back(std::chrono::duration<double, std::milli>(
                        std::chrono::steady_clock::now() - start)
                        .count());

    TypedAttr folded =
        constantAttributeOf(function.front().back().getOperand(0));
    if (!folded)
      return invalid("the result was not folded");
    PLEAT_TRY_ASSIGN(Constant result, readConstant(folded));
    extra = std::max(extra, memoryFigure("VmHWM:") - before - result.bytes());
    if (std::ssize(times) < repeats)
      continue;
    PLEAT_TRY_ASSIGN(auto output, OutputFile::open(words[2]));
    output->stream() << npyHeader(result.type, result.shape)
                     << StringRef(static_cast<const char *>(result.data),
                                  result.bytes());
    PLEAT_TRY(output->commit());
  }
  llvm::sort(times);
  llvm::errs() << fmt::format("fold: {:.3f} ms\nextra: {:.3f} MB\n",
                              times[times.size() / 2], extra / 1e6);
  return absl::OkStatus();
}

} // namespace

int main(int argc, char **argv) {
  return finishTool("pleat-time-fold", run(ArrayRef(argv + 1, argc - 1)));
}
