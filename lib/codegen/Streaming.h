// Makes a kernel write a large result past the cache. Needs no MLIR.
#ifndef PLEAT_CODEGEN_STREAMING_H
#define PLEAT_CODEGEN_STREAMING_H

#include "llvm/IR/Function.h"

namespace pleat {

/// Notes on a kernel that one of its calls may have a large result.
void markIfStreaming(llvm::Function &kernel);

/// Rewrites the vector stores of a kernel that has that note. This comes after
/// LLVM's vectorizer, which refuses a loop whose stores are already so marked.
void streamStores(llvm::Function &function);

} // namespace pleat

#endif // PLEAT_CODEGEN_STREAMING_H
