// Recognizes the binary forms of StableHLO, which only StableHLO's own library
// can decode. It calls nothing of MLIR's, so that `pleat-onnx` need not load
// that.
#ifndef PLEAT_PASSES_IMPORT_STABLEHLO_BYTECODE_RECOGNIZE_H
#define PLEAT_PASSES_IMPORT_STABLEHLO_BYTECODE_RECOGNIZE_H

#include <absl/status/status.h>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace pleat {

/// Says whether a file can be read though a dialect that Pleat lacks wrote its
/// ops.
using OpensAnyway = bool (*)(llvm::MemoryBufferRef);

/// Fails on such a file, and says what it is and how to get its text.
/// `linkedDialects` names the dialects that the program has from their own
/// libraries, and so can decode. The bytecode that Pleat writes passes, and so
/// does any other file.
absl::Status
refuseStableHloBytecode(llvm::MemoryBufferRef file,
                        llvm::ArrayRef<std::string> linkedDialects = {},
                        OpensAnyway opensAnyway = nullptr);

} // namespace pleat

#endif // PLEAT_PASSES_IMPORT_STABLEHLO_BYTECODE_RECOGNIZE_H
