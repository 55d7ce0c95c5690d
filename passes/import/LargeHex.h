// Reads the large `dense<"0x…">` constants of a text without MLIR's lexer.
//
// That takes a byte at a time, and holds the text, the decoded bytes and the
// attribute all at once. So the parser is given a text in which each such
// constant is a resource that has only a name, and the constants are put in
// afterwards. A text that has resources of its own is left to MLIR.
// `LargeHexStream` prints in the same way, and shares the last two functions.
#ifndef PLEAT_PASSES_IMPORT_LARGEHEX_H
#define PLEAT_PASSES_IMPORT_LARGEHEX_H

#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/SourceMgr.h"

namespace pleat {

/// A constant of this many bytes is worth that trouble.
inline constexpr size_t kLargeHexBytes = size_t{1} << 20;

/// Gives what MLIR's `parseSourceFileForTool` gives, with the same diagnostics.
mlir::OwningOpRef<mlir::Operation *>
parseSource(const std::shared_ptr<llvm::SourceMgr> &sources,
            const mlir::ParserConfig &config, bool insertsModule);

inline mlir::OwningOpRef<mlir::ModuleOp>
parseModule(const std::shared_ptr<llvm::SourceMgr> &sources,
            mlir::MLIRContext *context) {
  return llvm::cast_or_null<mlir::ModuleOp>(
      parseSource(sources, context, /*insertsModule=*/true).release());
}

/// Starts the names of the resources that stand in for constants. It is random,
/// so that nothing of the user's can pass for one.
std::string newStandInPrefix();

/// Replaces each attribute of the ops in `top` that only hold a constant.
void replaceConstants(
    mlir::Operation *top,
    llvm::function_ref<mlir::Attribute(mlir::Attribute)> replace);

} // namespace pleat

#endif // PLEAT_PASSES_IMPORT_LARGEHEX_H
