#include "codegen/Streaming.h"

#include "eval/Memory.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsX86.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace pleat {
namespace {

constexpr StringLiteral kStreamsAttr = "pleat-streams";

/// The argument that holds the bytes of the results. See `kKernelAttr`.
unsigned sizePosition(const Function &kernel) { return kernel.arg_size() - 3; }

using Stores = SmallVector<StoreInst *, 4>;

/// Whether the stores, in their order, fill whole cache lines with no gap.
bool fillLines(const Stores &stores, const DataLayout &layout) {
  Value *first = stores.front()->getPointerOperand();
  int64_t filled = 0;
  for (StoreInst *store : stores) {
    if (store->getPointerOperand()->getPointerOffsetFrom(first, layout) !=
        filled)
      return false;
    Type *type = store->getValueOperand()->getType();
    int64_t bytes = layout.getTypeStoreSize(type);
    if (!type->isVectorTy() || bytes < 16 || !isPowerOf2_64(bytes) ||
        filled % bytes != 0)
      return false;
    filled += bytes;
  }
  return filled % kCacheLine == 0;
}

/// What one turn of a vector loop writes to one result.
SmallVector<Stores> findLineStores(Function &kernel) {
  SmallVector<Stores> found;
  for (BasicBlock &block : kernel) {
    MapVector<const Value *, Stores> byResult;
    for (Instruction &instruction : block)
      if (auto *store = dyn_cast<StoreInst>(&instruction))
        byResult[getUnderlyingObject(store->getPointerOperand())].push_back(
            store);
    for (auto &[result, stores] : byResult)
      if (isa<Argument>(result) && fillLines(stores, kernel.getDataLayout()))
        found.push_back(stores);
  }
  return found;
}

/// Streams if no bit of `mask` is set in the first address. A kernel never
/// reads its results, so the stores may all move down to the last.
void streamIfAligned(const Stores &stores, Value *mask) {
  IRBuilder<> builder(stores.back());
  Value *address = builder.CreatePtrToInt(stores.front()->getPointerOperand(),
                                          mask->getType());
  Instruction *streamed = nullptr;
  Instruction *cached = nullptr;
  SplitBlockAndInsertIfThenElse(
      builder.CreateIsNull(builder.CreateAnd(address, mask)), stores.back(),
      &streamed, &cached);
  builder.SetInsertPoint(streamed);
  for (StoreInst *store : stores) {
    Value *value = store->getValueOperand();
    uint64_t bytes = store->getDataLayout().getTypeStoreSize(value->getType());
    builder
        .CreateAlignedStore(value, store->getPointerOperand(),
                            Align(std::min(bytes, kCacheLine)))
        ->setMetadata(
            LLVMContext::MD_nontemporal,
            MDNode::get(builder.getContext(),
                        ConstantAsMetadata::get(builder.getInt32(1))));
    store->moveBefore(cached->getIterator());
  }
}

} // namespace

void markIfStreaming(Function &kernel) {
  if (kernel.getParent()->getTargetTriple().getArch() != Triple::x86_64)
    return;
  for (User *call : kernel.users()) {
    auto *bytes = dyn_cast<ConstantInt>(
        cast<CallInst>(call)->getArgOperand(sizePosition(kernel)));
    if (!bytes || bytes->getSExtValue() >= kStreamingBytes)
      kernel.addFnAttr(kStreamsAttr);
  }
}

int interleaveForStreaming(const Loop &loop, uint64_t vectorBytes) {
  // Past these, the stores are a small part of the loop's time.
  constexpr size_t kMaxInstructions = 128;
  constexpr uint64_t kMaxInterleave = 4;
  const Function &kernel = *loop.getHeader()->getParent();
  if (!kernel.hasFnAttribute(kStreamsAttr) || vectorBytes == 0)
    return 1;
  size_t instructions = 0;
  uint64_t widest = 0;
  uint64_t narrowestStored = kCacheLine;
  for (BasicBlock *block : loop.blocks()) {
    instructions += block->size();
    for (Instruction &access : *block) {
      if (!isa<LoadInst, StoreInst>(access))
        continue;
      uint64_t bytes =
          kernel.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
      widest = std::max(widest, bytes);
      if (isa<StoreInst>(access))
        narrowestStored = std::min(narrowestStored, bytes);
    }
  }
  if (instructions > kMaxInstructions || widest <= narrowestStored)
    return 1;
  // The widest type sets the lanes, so a narrower result fills part of a line.
  uint64_t needed = kCacheLine * widest / (vectorBytes * narrowestStored);
  return needed <= kMaxInterleave ? static_cast<int>(needed) : 1;
}

void streamStores(Function &function) {
  if (!function.hasFnAttribute(kStreamsAttr))
    return;
  function.removeFnAttr(kStreamsAttr);
  SmallVector<Stores> found = findLineStores(function);
  if (found.empty())
    return;
  BasicBlock &entry = function.getEntryBlock();
  IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  Value *isLarge =
      builder.CreateICmpSGE(function.getArg(sizePosition(function)),
                            builder.getInt64(kStreamingBytes));
  Value *mask = builder.CreateSelect(isLarge, builder.getInt64(kCacheLine - 1),
                                     builder.getInt64(-1));
  for (const Stores &stores : found)
    streamIfAligned(stores, mask);

  // Without a fence, another thread need not see what was streamed.
  SmallVector<Instruction *> exits;
  for (BasicBlock &block : function)
    if (isa<ReturnInst>(block.getTerminator()))
      exits.push_back(block.getTerminator());
  for (Instruction *exit : exits) {
    builder.SetInsertPoint(
        SplitBlockAndInsertIfThen(isLarge, exit, /*Unreachable=*/false));
    builder.CreateIntrinsic(Intrinsic::x86_sse_sfence, {});
  }
}

} // namespace pleat
