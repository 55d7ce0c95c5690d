// From optimized LLVM IR to the bytes of a file. Needs no MLIR.
#ifndef PLEAT_CODEGEN_OBJECT_EMIT_H
#define PLEAT_CODEGEN_OBJECT_EMIT_H

#include "pleat/Object.h"

#include <absl/status/statusor.h>

#include "llvm/ADT/StringMap.h"

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace pleat {

/// A file in the form that was asked for. The symbols and the stack sizes are
/// always read from the object file, even if `bytes` is text.
struct Emitted {
  std::string bytes;
  /// Sorted, and spelled as in C.
  std::vector<std::string> undefinedSymbols;
  /// For each function that does not recurse: its frame and its callees'.
  llvm::StringMap<uint64_t> stackBytes;
};

/// Uses up `module`.
absl::StatusOr<Emitted> emit(llvm::Module &module, llvm::TargetMachine &target,
                             CodeForm form);

} // namespace pleat

#endif // PLEAT_CODEGEN_OBJECT_EMIT_H
