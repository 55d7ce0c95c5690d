// The C header that goes with an object.
#ifndef PLEAT_CODEGEN_OBJECT_HEADER_H
#define PLEAT_CODEGEN_OBJECT_HEADER_H

#include "codegen/object/Interface.h"

namespace pleat {

std::string writeHeader(const Interface &interface);

/// The names that a header may define for itself.
std::vector<std::string> namesInHeader(llvm::StringRef prefix);

} // namespace pleat

#endif // PLEAT_CODEGEN_OBJECT_HEADER_H
