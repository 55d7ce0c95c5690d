// Keeps a user's text from becoming code, in the C that Pleat writes.
#ifndef PLEAT_PASSES_SUPPORT_CTEXT_H
#define PLEAT_PASSES_SUPPORT_CTEXT_H

#include "llvm/ADT/StringRef.h"

namespace pleat {

/// The same bytes in a string literal, and harmless in a comment: no trigraph,
/// no comment marker, and nothing but printable ASCII.
std::string escapedForC(llvm::StringRef text);

} // namespace pleat

#endif // PLEAT_PASSES_SUPPORT_CTEXT_H
