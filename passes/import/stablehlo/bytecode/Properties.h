// Makes the bytecode that `pleat-opt` writes fit for StableHLO's library.
//
// MLIR stores the properties of an unregistered op as one attribute, which a
// reader that knows the op cannot decode. Before version 5 of the format, it
// drops them. But every reader takes them from among the op's attributes.
#ifndef PLEAT_PASSES_IMPORT_STABLEHLO_BYTECODE_PROPERTIES_H
#define PLEAT_PASSES_IMPORT_STABLEHLO_BYTECODE_PROPERTIES_H

#include "mlir/Pass/Pass.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace pleat {

enum class OutputForm : uint8_t { Text, Bytecode };

/// For bytecode, it turns the properties of StableHLO's ops into attributes,
/// and lists their names on the top op. For text, it turns those back.
std::unique_ptr<mlir::Pass> createPlacePropertiesPass(OutputForm form);

/// Whether the file opens, and no op that Pleat knows only by name has
/// properties. MLIR's reader takes encoded ones for the number of an attribute.
bool opensWithoutProperties(llvm::MemoryBufferRef file);

} // namespace pleat

#endif // PLEAT_PASSES_IMPORT_STABLEHLO_BYTECODE_PROPERTIES_H
