// Reads the order and the arguments of a module's launches off the host's code.
// docs/gpu.md describes the result.
#ifndef PLEAT_CODEGEN_OBJECT_LAUNCHLIST_H
#define PLEAT_CODEGEN_OBJECT_LAUNCHLIST_H

#include "passes/lower/gpu/DeviceCode.h"

#include "llvm/Support/JSON.h"

#include <set>

namespace pleat {

struct LaunchList {
  llvm::json::Array functions;
  /// The constants that the launches read.
  llvm::json::Array constants;
  /// The numbers of the steps that are listed as the host's.
  std::set<size_t> hostSteps;
  /// The same steps, as lines for a reader. They hold the user's own text.
  std::vector<std::string> outline;
};

/// `lowered` and `code` are what `lowerForDevice` has made.
LaunchList listLaunches(mlir::ModuleOp lowered, const DeviceCode &code);

/// Any bytes as a string of JSON, which must be UTF-8.
inline std::string jsonText(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

} // namespace pleat

#endif // PLEAT_CODEGEN_OBJECT_LAUNCHLIST_H
