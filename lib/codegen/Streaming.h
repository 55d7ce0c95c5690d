// Makes a kernel write a large result past the cache. Needs no MLIR.
#ifndef PLEAT_CODEGEN_STREAMING_H
#define PLEAT_CODEGEN_STREAMING_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Function.h"

namespace pleat {

/// Notes on a kernel that one of its calls may have a large result.
void markIfStreaming(llvm::Function &kernel);

/// How many vectors a turn of `loop` must take for it to stream, or 1 if that
/// is best left to LLVM.
int interleaveForStreaming(const llvm::Loop &loop, uint64_t vectorBytes);

/// Rewrites the vector stores of a kernel that has that note. This comes after
/// LLVM's vectorizer, which refuses a loop whose stores are already so marked.
void streamStores(llvm::Function &function);

} // namespace pleat

#endif // PLEAT_CODEGEN_STREAMING_H
