// Needs no MLIR.
#ifndef PLEAT_CODEGEN_UNPACK_H
#define PLEAT_CODEGEN_UNPACK_H

#include "llvm/IR/Function.h"

namespace pleat {

/// Gives each user of a field of an aggregate, such as a memref's descriptor,
/// the value that was put there, and erases the aggregates that are then
/// unused.
///
/// LLVM's quick code generator gives up on a block that has an aggregate. Its
/// passes that do this take quadratic time on a long function.
void unpackAggregates(llvm::Function &function);

} // namespace pleat

#endif // PLEAT_CODEGEN_UNPACK_H
