// Where a tool's messages go, and how long one may be. Needs no MLIR.
#ifndef PLEAT_TOOLS_SUPPORT_MESSAGES_H
#define PLEAT_TOOLS_SUPPORT_MESSAGES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace pleat {

/// The limits of one message, and of the source line that it quotes.
inline constexpr size_t kMaxLineBytes = 1000;
inline constexpr size_t kMaxMessageLines = 100;

/// `text` within those limits. A long line keeps its two ends.
std::string shortened(llvm::StringRef text);

/// The bytes from `begin` to `end`, widened so that no character is cut.
llvm::StringRef wholeCharacters(llvm::StringRef text, size_t begin, size_t end);

/// Standard error, unless one of the tool's `outputs` is written there.
llvm::raw_ostream &messageStream(llvm::ArrayRef<std::string> outputs);

} // namespace pleat

#endif // PLEAT_TOOLS_SUPPORT_MESSAGES_H
