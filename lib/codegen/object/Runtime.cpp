#include "codegen/object/Runtime.h"

#include "codegen/Optimize.h"
#include "codegen/object/Helpers.h"
#include "codegen/object/Target.h"

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/IntrinsicsARM.h"
#include "llvm/IR/IntrinsicsX86.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace pleat {
namespace {

constexpr uint32_t kDefaultMxcsr = 0x1f80;
/// Default NaN, flush to zero, the rounding mode and the traps.
constexpr uint32_t kFpscrModeBits = 0x03c09f00;

/// What the threads of one call share. A part is `Grain` tasks.
enum class JobField : uint8_t { Range, Arguments, Tasks, Grain, Flag };

StructType *jobType(IRBuilder<> &b) {
  return StructType::get(b.getPtrTy(), b.getPtrTy(), b.getInt64Ty(),
                         b.getInt64Ty(), b.getInt8Ty());
}

Value *addressIn(IRBuilder<> &b, Value *job, JobField field) {
  return b.CreateStructGEP(jobType(b), job, static_cast<unsigned>(field));
}

Value *loadFrom(IRBuilder<> &b, Value *job, JobField field) {
  return b.CreateLoad(jobType(b)->getElementType(static_cast<unsigned>(field)),
                      addressIn(b, job, field));
}

/// `i8 (ptr arguments, i64 begin, i64 end)`, which runs some of a kernel's
/// tasks.
FunctionType *rangeType(IRBuilder<> &b) {
  return FunctionType::get(b.getInt8Ty(),
                           {b.getPtrTy(), b.getInt64Ty(), b.getInt64Ty()},
                           /*isVarArg=*/false);
}

/// `void (ptr job, i64 part)`, for the caller's threads.
void buildPartRunner(HelperBuilder &b, const TargetMachine &target) {
  Value *job = b.argument(0);
  Value *grain = loadFrom(b, job, JobField::Grain);
  Value *tasks = loadFrom(b, job, JobField::Tasks);
  Value *begin = b.CreateMul(b.argument(1), grain);
  Value *end = b.CreateBinaryIntrinsic(Intrinsic::smin,
                                       b.CreateAdd(begin, grain), tasks);
  Value *range = loadFrom(b, job, JobField::Range);
  // Each thread has a mode of its own.
  Value *flag = callInDefaultFloatMode(
      b, target, {rangeType(b), range},
      {loadFrom(b, job, JobField::Arguments), begin, end});
  b.returnIf(b.CreateIsNull(flag), nullptr);
  b.CreateStore(b.getInt8(1), addressIn(b, job, JobField::Flag))
      ->setAtomic(AtomicOrdering::Monotonic);
  b.CreateRetVoid();
}

/// `i8 (ptr pool, ptr range, ptr arguments, i64 tasks, i64 workPerTask)`. It
/// cuts the tasks into parts that are each worth a thread's while.
void buildRunner(HelperBuilder &b, FunctionCallee parallelFor,
                 Function *runPart) {
  Value *range = b.argument(1);
  Value *arguments = b.argument(2);
  Value *tasks = b.argument(3);
  Value *one = b.getInt64(1);
  Value *job = b.CreateAlloca(jobType(b));
  Value *share = b.CreateUDiv(b.getInt64(kMinParallelWork / 2), b.argument(4));
  Value *grain = b.CreateBinaryIntrinsic(Intrinsic::umax, share, one);
  BasicBlock *alone = b.newBlock();
  BasicBlock *together = b.newBlock();
  b.CreateCondBr(b.CreateICmpSLT(tasks, b.CreateShl(grain, 1)), alone,
                 together);

  b.SetInsertPoint(alone);
  b.CreateRet(
      b.CreateCall(rangeType(b), range, {arguments, b.getInt64(0), tasks}));

  b.SetInsertPoint(together);
  b.CreateStore(range, addressIn(b, job, JobField::Range));
  b.CreateStore(arguments, addressIn(b, job, JobField::Arguments));
  b.CreateStore(tasks, addressIn(b, job, JobField::Tasks));
  b.CreateStore(grain, addressIn(b, job, JobField::Grain));
  b.CreateStore(b.getInt8(0), addressIn(b, job, JobField::Flag));
  Value *lastPart = b.CreateUDiv(b.CreateSub(tasks, one), grain);
  b.CreateCall(parallelFor, {runPart, job, b.CreateAdd(lastPart, one)});
  b.CreateRet(loadFrom(b, job, JobField::Flag));
}

/// MLIR finds a size as the address of an element past null, which wraps at 32
/// bits.
Value *exactSize(IRBuilder<> &builder, Value *size, const DataLayout &layout) {
  auto *address = dyn_cast<PtrToIntOperator>(size);
  auto *past =
      address ? dyn_cast<GEPOperator>(address->getPointerOperand()) : nullptr;
  if (!past || past->getNumIndices() != 1)
    return size;
  return builder.CreateMul(
      builder.CreateSExt(past->getOperand(1), builder.getInt64Ty()),
      builder.getInt64(layout.getTypeAllocSize(past->getSourceElementType())));
}

/// The lowering gives `malloc` a size of 64 bits on every target.
void narrowMalloc(Module &module) {
  Function *wide = module.getFunction("malloc");
  if (!wide || wide->arg_size() != 1 ||
      !wide->getArg(0)->getType()->isIntegerTy(64))
    return;
  wide->setName("");
  for (User *user : wide->users()) {
    auto *call = cast<CallInst>(user);
    IRBuilder<> builder(call);
    call->setArgOperand(
        0, exactSize(builder, call->getArgOperand(0), module.getDataLayout()));
  }
  wide->replaceAllUsesWith(narrowMallocCall(module));
  wide->eraseFromParent();
}

/// A root of an f32 that goes through f64 is still correctly rounded.
void replaceSquareRoots(Module &module, const TargetMachine &target) {
  for (StringRef name : {"llvm.sqrt.f32", "llvm.sqrt.f64"}) {
    Function *root = module.getFunction(name);
    if (!root || target.getTargetTransformInfo(*root).haveFastSqrt(
                     root->getReturnType()))
      continue;
    for (User *user : to_vector(root->users())) {
      auto *call = cast<CallInst>(user);
      IRBuilder<> builder(call);
      Value *wide = builder.CreateCall(
          softSquareRoot(module),
          builder.CreateFPExt(call->getArgOperand(0), builder.getDoubleTy()));
      call->replaceAllUsesWith(builder.CreateFPTrunc(wide, call->getType()));
      call->eraseFromParent();
    }
  }
}

} // namespace

Value *callInDefaultFloatMode(IRBuilder<> &builder, const TargetMachine &target,
                              FunctionCallee callee,
                              ArrayRef<Value *> arguments) {
  const Triple &triple = target.getTargetTriple();
  Intrinsic::ID set = Intrinsic::not_intrinsic;
  Value *saved = nullptr;
  Value *wanted = nullptr;
  if (triple.isX86()) {
    BasicBlock &entry = builder.GetInsertBlock()->getParent()->front();
    IRBuilder<> top(&entry, entry.begin());
    set = Intrinsic::x86_sse_ldmxcsr;
    saved = top.CreateAlloca(builder.getInt32Ty());
    wanted = top.CreateAlloca(builder.getInt32Ty());
    builder.CreateIntrinsic(Intrinsic::x86_sse_stmxcsr, {saved});
    builder.CreateStore(builder.getInt32(kDefaultMxcsr), wanted);
  } else if (triple.isAArch64()) {
    set = Intrinsic::aarch64_set_fpcr;
    saved = builder.CreateIntrinsic(Intrinsic::aarch64_get_fpcr, {});
    wanted = builder.getInt64(0);
  } else if (isArm32(triple) &&
             target.getMCSubtargetInfo()->checkFeatures("+vfp2sp")) {
    set = Intrinsic::arm_set_fpscr;
    saved = builder.CreateIntrinsic(Intrinsic::arm_get_fpscr, {});
    wanted = builder.CreateAnd(saved, ~kFpscrModeBits);
  }
  if (saved)
    builder.CreateIntrinsic(set, {wanted});
  CallInst *call = builder.CreateCall(callee, arguments);
  // Once inlined, its arithmetic could move past a change of mode.
  call->setIsNoInline();
  if (saved)
    builder.CreateIntrinsic(set, {saved});
  return call;
}

StringRef addRunner(Module &module, const TargetMachine &target,
                    StringRef external) {
  IRBuilder<> types(module.getContext());
  Type *pointer = types.getPtrTy();
  Type *word = types.getInt64Ty();
  FunctionCallee parallelFor = module.getOrInsertFunction(
      external, types.getVoidTy(), pointer, pointer, word);
  cast<Function>(parallelFor.getCallee())->setDoesNotThrow();
  Function *runPart =
      defineHelper(module, "pleat.run_part", types.getVoidTy(), {pointer, word},
                   [&](HelperBuilder &b) { buildPartRunner(b, target); });
  Function *runner = defineHelper(
      module, "pleat.run_tasks", types.getInt8Ty(),
      {pointer, pointer, pointer, word, word},
      [&](HelperBuilder &b) { buildRunner(b, parallelFor, runPart); });
  return runner->getName();
}

void fitToTarget(Module &module, const TargetMachine &target) {
  if (module.getDataLayout().getPointerSizeInBits() == 32)
    narrowMalloc(module);
  replaceSquareRoots(module, target);
}

void addLateHelpers(Module &module) {
  if (module.getTargetTriple().isWasm())
    appendToCompilerUsed(module, wideProduct(module));
}

} // namespace pleat
