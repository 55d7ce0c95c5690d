#include "codegen/object/Helpers.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace pleat {
namespace {

void buildOverlapTest(HelperBuilder &b) {
  Type *word = b.getInt64Ty();
  Type *spanType = ArrayType::get(word, 2);
  auto boundsOf = [&](Value *span) {
    Value *begin = b.CreateLoad(word, span);
    Value *size = b.CreateLoad(word, b.CreateConstGEP1_32(word, span, 1));
    return std::pair(begin, b.CreateAdd(begin, size));
  };
  Value *last = b.CreateGEP(spanType, b.argument(0), b.argument(1));
  auto [ownBegin, ownEnd] = boundsOf(last);

  PHINode *span = b.startLoop(b.argument(0)).front();
  b.returnIf(b.CreateICmpEQ(span, last), b.getFalse());
  auto [begin, end] = boundsOf(span);
  Value *low = b.CreateBinaryIntrinsic(Intrinsic::umax, ownBegin, begin);
  Value *high = b.CreateBinaryIntrinsic(Intrinsic::umin, ownEnd, end);
  b.returnIf(b.CreateICmpULT(low, high), b.getTrue());
  span->addIncoming(b.CreateConstGEP1_32(spanType, span, 1),
                    b.GetInsertBlock());
  b.CreateBr(span->getParent());
}

/// Finds 54 bits of the root, one at a time. A root is never a tie, so the last
/// bit alone decides the rounding.
void buildSquareRoot(HelperBuilder &b) {
  constexpr uint64_t kFractionBits = 52;
  constexpr uint64_t kHiddenBit = uint64_t{1} << kFractionBits;
  constexpr uint64_t kBias = 1023;
  constexpr uint64_t kLargestFinite = 0x7fefffffffffffff;
  constexpr uint64_t kNegativeZero = uint64_t{1} << 63;
  b.function.setDoesNotAccessMemory();
  Value *x = b.argument(0);
  Value *zero = b.getInt64(0);
  Value *one = b.getInt64(1);
  Value *bits = b.CreateBitCast(x, b.getInt64Ty());
  b.returnIf(b.CreateICmpUGT(bits, b.getInt64(kNegativeZero)),
             ConstantFP::getQNaN(x->getType()));
  // A zero, an infinity or a NaN.
  b.returnIf(
      b.CreateICmpUGE(b.CreateSub(bits, one), b.getInt64(kLargestFinite)), x);

  // A subnormal is shifted until its first bit is in the hidden place.
  Value *zeros = b.CreateBinaryIntrinsic(Intrinsic::ctlz, bits, b.getTrue());
  Value *shift = b.CreateBinaryIntrinsic(Intrinsic::usub_sat, zeros,
                                         b.getInt64(63 - kFractionBits));
  Value *normal = b.CreateShl(bits, shift);
  Value *biased = b.CreateSub(b.CreateLShr(normal, kFractionBits), shift);
  Value *exponent = b.CreateSub(biased, b.getInt64(kBias));
  Value *significand =
      b.CreateOr(b.CreateAnd(normal, kHiddenBit - 1), kHiddenBit);
  // An odd exponent hands one factor of 2 to the significand.
  Value *scaled =
      b.CreateShl(significand, b.CreateAdd(b.CreateAnd(exponent, 1), one));

  SmallVector<PHINode *> carried =
      b.startLoop({scaled, zero, b.getInt64(2 * kHiddenBit)});
  PHINode *rest = carried[0];
  PHINode *root = carried[1];
  PHINode *bit = carried[2];
  Value *trial = b.CreateAdd(b.CreateShl(root, 1), bit);
  Value *fits = b.CreateICmpULE(trial, rest);
  Value *nextRest =
      b.CreateShl(b.CreateSub(rest, b.CreateSelect(fits, trial, zero)), 1);
  Value *nextRoot = b.CreateOr(root, b.CreateSelect(fits, bit, zero));
  Value *nextBit = b.CreateLShr(bit, 1);
  BasicBlock *digit = b.GetInsertBlock();
  rest->addIncoming(nextRest, digit);
  root->addIncoming(nextRoot, digit);
  bit->addIncoming(nextBit, digit);
  BasicBlock *pack = b.newBlock();
  b.CreateCondBr(b.CreateICmpEQ(nextBit, zero), pack, digit);

  // The root's hidden bit adds the last 1 to the exponent.
  b.SetInsertPoint(pack);
  Value *rounded = b.CreateLShr(b.CreateAdd(nextRoot, one), 1);
  Value *field = b.CreateAdd(b.CreateAShr(exponent, 1), b.getInt64(kBias - 1));
  Value *packed = b.CreateAdd(b.CreateShl(field, kFractionBits), rounded);
  b.CreateRet(b.CreateBitCast(packed, x->getType()));
}

/// The high word of the product of two words, from their halves.
Value *highProduct(HelperBuilder &b, Value *x, Value *y) {
  auto lowHalf = [&](Value *word) { return b.CreateAnd(word, UINT32_MAX); };
  auto highHalf = [&](Value *word) { return b.CreateLShr(word, 32); };
  Value *x0 = lowHalf(x);
  Value *y0 = lowHalf(y);
  Value *x1 = highHalf(x);
  Value *y1 = highHalf(y);
  Value *lowest = highHalf(b.CreateMul(x0, y0));
  Value *middle = b.CreateAdd(b.CreateMul(x1, y0), lowest);
  Value *kept = lowHalf(middle);
  Value *cross = b.CreateAdd(b.CreateMul(x0, y1), kept);
  Value *firstCarry = highHalf(middle);
  Value *carries = b.CreateAdd(firstCarry, highHalf(cross));
  return b.CreateAdd(b.CreateMul(x1, y1), carries);
}

void buildWideProduct(HelperBuilder &b) {
  auto wordsOf = [&](Value *wide) {
    Value *low = b.CreateTrunc(wide, b.getInt64Ty());
    return std::pair(low,
                     b.CreateTrunc(b.CreateLShr(wide, 64), b.getInt64Ty()));
  };
  auto [xLow, xHigh] = wordsOf(b.argument(0));
  auto [yLow, yHigh] = wordsOf(b.argument(1));
  Value *high = highProduct(b, xLow, yLow);
  high = b.CreateAdd(high, b.CreateMul(xHigh, yLow));
  high = b.CreateAdd(high, b.CreateMul(yHigh, xLow));
  Value *top = b.CreateShl(b.CreateZExt(high, b.getInt128Ty()), 64);
  Value *bottom = b.CreateZExt(b.CreateMul(xLow, yLow), b.getInt128Ty());
  b.CreateRet(b.CreateOr(top, bottom));
}

} // namespace

void HelperBuilder::returnIf(Value *condition, Value *result) {
  BasicBlock *exit = newBlock();
  BasicBlock *rest = newBlock();
  CreateCondBr(condition, exit, rest);
  SetInsertPoint(exit);
  result ? CreateRet(result) : CreateRetVoid();
  SetInsertPoint(rest);
}

SmallVector<PHINode *> HelperBuilder::startLoop(ArrayRef<Value *> first) {
  BasicBlock *before = GetInsertBlock();
  BasicBlock *head = newBlock();
  CreateBr(head);
  SetInsertPoint(head);
  SmallVector<PHINode *> carried;
  for (Value *value : first) {
    carried.push_back(CreatePHI(value->getType(), 2));
    carried.back()->addIncoming(value, before);
  }
  return carried;
}

Function *defineHelper(Module &module, StringRef name, Type *result,
                       ArrayRef<Type *> arguments,
                       function_ref<void(HelperBuilder &)> buildBody) {
  if (Function *known = module.getFunction(name))
    return known;
  Function *function =
      Function::Create(FunctionType::get(result, arguments, /*isVarArg=*/false),
                       Function::InternalLinkage, name, module);
  function->setDoesNotThrow();
  HelperBuilder builder(*function);
  buildBody(builder);
  return function;
}

Function *overlapTest(Module &module) {
  IRBuilder<> types(module.getContext());
  return defineHelper(module, "pleat.overlaps", types.getInt1Ty(),
                      {types.getPtrTy(), types.getInt32Ty()}, buildOverlapTest);
}

Function *narrowMallocCall(Module &module) {
  IRBuilder<> types(module.getContext());
  PointerType *pointer = types.getPtrTy();
  auto buildBody = [&](HelperBuilder &b) {
    Value *bytes = b.argument(0);
    b.returnIf(b.CreateICmpUGT(bytes, b.getInt64(INT32_MAX)),
               ConstantPointerNull::get(pointer));
    FunctionCallee malloc =
        module.getOrInsertFunction("malloc", pointer, b.getInt32Ty());
    cast<Function>(malloc.getCallee())->setDoesNotThrow();
    b.CreateRet(b.CreateCall(malloc, b.CreateTrunc(bytes, b.getInt32Ty())));
  };
  return defineHelper(module, "pleat.malloc", pointer, types.getInt64Ty(),
                      buildBody);
}

Function *softSquareRoot(Module &module) {
  Type *real = Type::getDoubleTy(module.getContext());
  return defineHelper(module, "pleat.sqrt", real, real, buildSquareRoot);
}

Function *wideProduct(Module &module) {
  Type *wide = Type::getInt128Ty(module.getContext());
  return defineHelper(module, "__multi3", wide, {wide, wide}, buildWideProduct);
}

} // namespace pleat
