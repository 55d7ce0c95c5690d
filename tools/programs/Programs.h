// The `main` of each program but `pleat-opt`, which has `optMain`. The Python
// module holds them too, so that its commands share one copy of LLVM. Each
// takes over the process, and is called once.
#ifndef PLEAT_TOOLS_PROGRAMS_PROGRAMS_H
#define PLEAT_TOOLS_PROGRAMS_PROGRAMS_H

#include "pleat/Onnx.h"

#include <functional>
#include <string>
#include <vector>

namespace pleat {

int runMain(int argc, char **argv);
int compileMain(int argc, char **argv);

/// A result of `pleat-onnx` that has been written, but is not yet in its place.
struct OnnxDraft {
  std::string input;
  /// The `.npz` file with the inputs to try. Empty for random ones.
  std::string inputsFile;
  /// No option has changed the inputs or the outputs.
  bool keepsInterface = true;
  /// The temporary name and the final one of any data file, and of the model.
  std::vector<std::pair<std::string, std::string>> files;
};

/// Fails if the result differs from the input.
using OnnxVerifier = std::function<absl::Status(const OnnxDraft &)>;

using OnnxImporter = decltype(&onnx::importModel);

/// Loading MLIR takes longer than folding a small model, and only `import`
/// needs it. Without an importer, that command is handed to the program
/// `pleat-onnx-import`, which lies beside this one. Without a verifier,
/// `--verify` is an error.
int onnxMain(int argc, char **argv, OnnxImporter importer,
             const OnnxVerifier &verify = {});

} // namespace pleat

#endif // PLEAT_TOOLS_PROGRAMS_PROGRAMS_H
