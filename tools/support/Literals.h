// Values as text: `7`, `-inf`, `true`, `[[1, 2], [3, 4]]`.
#ifndef PLEAT_TOOLS_SUPPORT_LITERALS_H
#define PLEAT_TOOLS_SUPPORT_LITERALS_H

#include "tools/support/Array.h"

#include "llvm/Support/raw_ostream.h"

namespace pleat {

/// Reads elements of `type`. A lone number fills `wanted`, if that is static.
/// MLIR's `dense<…>` and `: type` may be around the value; a stated type wins.
absl::StatusOr<Array> parseLiteral(std::string_view text, ElementType type,
                                   ShapeRef wanted);

void printLiteral(llvm::raw_ostream &out, const Array &array);

} // namespace pleat

#endif // PLEAT_TOOLS_SUPPORT_LITERALS_H
