#include "codegen/object/Runtime.h"

#include "codegen/Optimize.h"
#include "codegen/object/Target.h"

#include <fmt/format.h>

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/IntrinsicsARM.h"
#include "llvm/IR/IntrinsicsX86.h"
#include "llvm/Linker/Linker.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace pleat {
namespace {

constexpr uint32_t kDefaultMxcsr = 0x1f80;
/// Default NaN, flush to zero, the rounding mode and the traps.
constexpr uint32_t kFpscrModeBits = 0x03c09f00;

constexpr StringLiteral kOverlaps = R"(
define i1 @pleat.overlaps(ptr %spans, i32 %count) nounwind {
entry:
  %last = getelementptr [2 x i64], ptr %spans, i32 %count
  %own = load [2 x i64], ptr %last
  %begin = extractvalue [2 x i64] %own, 0
  %size = extractvalue [2 x i64] %own, 1
  %end = add i64 %begin, %size
  br label %loop
loop:
  %span = phi ptr [%spans, %entry], [%next, %compare]
  %more = icmp ne ptr %span, %last
  br i1 %more, label %compare, label %done
compare:
  %other = load [2 x i64], ptr %span
  %from = extractvalue [2 x i64] %other, 0
  %length = extractvalue [2 x i64] %other, 1
  %to = add i64 %from, %length
  %low = call i64 @llvm.umax.i64(i64 %begin, i64 %from)
  %high = call i64 @llvm.umin.i64(i64 %end, i64 %to)
  %shared = icmp ult i64 %low, %high
  %next = getelementptr [2 x i64], ptr %span, i32 1
  br i1 %shared, label %done, label %loop
done:
  ret i1 %more
})";

constexpr StringLiteral kMalloc32 = R"(
declare ptr @malloc(i32) nounwind
define ptr @pleat.malloc(i64 %bytes) nounwind {
  %fits = icmp ule i64 %bytes, u0x7fffffff
  br i1 %fits, label %allocate, label %fail
allocate:
  %size = trunc i64 %bytes to i32
  %memory = call ptr @malloc(i32 %size)
  ret ptr %memory
fail:
  ret ptr null
})";

/// Finds 54 bits of the root, one at a time. A root is never a tie, so the last
/// bit alone decides the rounding.
constexpr StringLiteral kSquareRoot = R"(
define double @pleat.sqrt(double %x) nounwind memory(none) {
  %bits = bitcast double %x to i64
  %below = sub i64 %bits, 1
  %ordinary = icmp ult i64 %below, u0x7fefffffffffffff
  br i1 %ordinary, label %unpack, label %special
special:
  %negative = icmp ugt i64 %bits, u0x8000000000000000
  %answer = select i1 %negative, double 0x7ff8000000000000, double %x
  ret double %answer
unpack:
  %zeros = call i64 @llvm.ctlz.i64(i64 %bits, i1 true)
  %shift = call i64 @llvm.usub.sat.i64(i64 %zeros, i64 11)
  %normal = shl i64 %bits, %shift
  %field = lshr i64 %normal, 52
  %biased = sub i64 %field, %shift
  %exponent = sub i64 %biased, 1023
  %fraction = and i64 %normal, u0x000fffffffffffff
  %significand = or i64 %fraction, u0x0010000000000000
  %odd = and i64 %exponent, 1
  %scale = add i64 %odd, 1
  %first = shl i64 %significand, %scale
  br label %digit
digit:
  %rest = phi i64 [%first, %unpack], [%nextRest, %digit]
  %root = phi i64 [0, %unpack], [%nextRoot, %digit]
  %bit = phi i64 [u0x0020000000000000, %unpack], [%nextBit, %digit]
  %twice = shl i64 %root, 1
  %trial = add i64 %twice, %bit
  %fits = icmp ule i64 %trial, %rest
  %taken = select i1 %fits, i64 %trial, i64 0
  %set = select i1 %fits, i64 %bit, i64 0
  %left = sub i64 %rest, %taken
  %nextRest = shl i64 %left, 1
  %nextRoot = or i64 %root, %set
  %nextBit = lshr i64 %bit, 1
  %done = icmp eq i64 %nextBit, 0
  br i1 %done, label %pack, label %digit
pack:
  %up = add i64 %nextRoot, 1
  %rounded = lshr i64 %up, 1
  %half = ashr i64 %exponent, 1
  %rebiased = add i64 %half, 1022
  %top = shl i64 %rebiased, 52
  %packed = add i64 %top, %rounded
  %result = bitcast i64 %packed to double
  ret double %result
})";

/// WebAssembly has no wide product, and is often linked with no runtime at all.
constexpr StringLiteral kWideProduct = R"(
define i128 @__multi3(i128 %a, i128 %b) nounwind {
  %x = trunc i128 %a to i64
  %y = trunc i128 %b to i64
  %x0 = and i64 %x, u0xffffffff
  %y0 = and i64 %y, u0xffffffff
  %x1 = lshr i64 %x, 32
  %y1 = lshr i64 %y, 32
  %p00 = mul i64 %x0, %y0
  %p10 = mul i64 %x1, %y0
  %p01 = mul i64 %x0, %y1
  %p11 = mul i64 %x1, %y1
  %carry0 = lshr i64 %p00, 32
  %middle = add i64 %p10, %carry0
  %kept = and i64 %middle, u0xffffffff
  %cross = add i64 %p01, %kept
  %carry1 = lshr i64 %middle, 32
  %carry2 = lshr i64 %cross, 32
  %carries = add i64 %carry1, %carry2
  %upper = add i64 %p11, %carries
  %aShifted = lshr i128 %a, 64
  %bShifted = lshr i128 %b, 64
  %aHigh = trunc i128 %aShifted to i64
  %bHigh = trunc i128 %bShifted to i64
  %byA = mul i64 %aHigh, %y
  %byB = mul i64 %bHigh, %x
  %outer = add i64 %byA, %byB
  %high = add i64 %upper, %outer
  %low = mul i64 %x, %y
  %wideHigh = zext i64 %high to i128
  %wideLow = zext i64 %low to i128
  %top = shl i128 %wideHigh, 64
  %product = or i128 %top, %wideLow
  ret i128 %product
})";

/// Cuts the tasks into parts that are each worth a thread's while. `{0}` is the
/// work in one part, and `{1}` the caller's function.
constexpr std::string_view kRunner = R"(
%job = type {{ptr, ptr, i64, i64, i8}}
declare void @{1}(ptr, ptr, i64) nounwind
declare i8 @pleat.run_range(ptr, ptr, i64, i64) nounwind

define internal void @pleat.run_part(ptr %shared, i64 %part) nounwind {{
  %rangeAt = getelementptr %job, ptr %shared, i32 0, i32 0
  %argumentsAt = getelementptr %job, ptr %shared, i32 0, i32 1
  %tasksAt = getelementptr %job, ptr %shared, i32 0, i32 2
  %grainAt = getelementptr %job, ptr %shared, i32 0, i32 3
  %flagAt = getelementptr %job, ptr %shared, i32 0, i32 4
  %range = load ptr, ptr %rangeAt
  %arguments = load ptr, ptr %argumentsAt
  %tasks = load i64, ptr %tasksAt
  %grain = load i64, ptr %grainAt
  %begin = mul i64 %part, %grain
  %limit = add i64 %begin, %grain
  %end = call i64 @llvm.smin.i64(i64 %limit, i64 %tasks)
  %flag = call i8 @pleat.run_range(ptr %range, ptr %arguments, i64 %begin,
                                   i64 %end)
  %raised = icmp ne i8 %flag, 0
  br i1 %raised, label %raise, label %done
raise:
  store atomic i8 1, ptr %flagAt monotonic, align 1
  br label %done
done:
  ret void
}}

define i8 @pleat.run_tasks(ptr %pool, ptr %range, ptr %arguments, i64 %tasks,
                           i64 %workPerTask) nounwind {{
  %shared = alloca %job
  %share = udiv i64 {0}, %workPerTask
  %grain = call i64 @llvm.umax.i64(i64 %share, i64 1)
  %two = shl i64 %grain, 1
  %small = icmp slt i64 %tasks, %two
  br i1 %small, label %alone, label %together
alone:
  %own = call i8 %range(ptr %arguments, i64 0, i64 %tasks)
  ret i8 %own
together:
  %job0 = insertvalue %job zeroinitializer, ptr %range, 0
  %job1 = insertvalue %job %job0, ptr %arguments, 1
  %job2 = insertvalue %job %job1, i64 %tasks, 2
  %job3 = insertvalue %job %job2, i64 %grain, 3
  store %job %job3, ptr %shared
  %last = sub i64 %tasks, 1
  %lastPart = udiv i64 %last, %grain
  %parts = add i64 %lastPart, 1
  call void @{1}(ptr @pleat.run_part, ptr %shared, i64 %parts)
  %flagAt = getelementptr %job, ptr %shared, i32 0, i32 4
  %flag = load i8, ptr %flagAt
  ret i8 %flag
}})";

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
  wide->replaceAllUsesWith(define(module, "pleat.malloc", kMalloc32));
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
          define(module, "pleat.sqrt", kSquareRoot),
          builder.CreateFPExt(call->getArgOperand(0), builder.getDoubleTy()));
      call->replaceAllUsesWith(builder.CreateFPTrunc(wide, call->getType()));
      call->eraseFromParent();
    }
  }
}

} // namespace

Function *define(Module &module, StringRef name, StringRef text) {
  if (Function *known = module.getFunction(name))
    return known;
  // The parser needs names.
  LLVMContext &context = module.getContext();
  context.setDiscardValueNames(false);
  SMDiagnostic error;
  auto parsed = std::make_unique<Module>(name, context);
  parsed->setTargetTriple(module.getTargetTriple());
  parsed->setDataLayout(module.getDataLayout());
  if (parseAssemblyInto({text, name}, parsed.get(), nullptr, error) ||
      Linker::linkModules(module, std::move(parsed)))
    reportFatalInternalError(name + ": " + error.getMessage());
  context.setDiscardValueNames(true);
  Function *function = module.getFunction(name);
  function->setLinkage(Function::InternalLinkage);
  return function;
}

Value *callInDefaultFloatMode(IRBuilder<> &builder, const TargetMachine &target,
                              FunctionCallee callee,
                              ArrayRef<Value *> arguments) {
  const Triple &triple = target.getTargetTriple();
  Intrinsic::ID set = Intrinsic::not_intrinsic;
  Value *saved = nullptr;
  Value *wanted = nullptr;
  if (triple.isX86()) {
    IRBuilder<> top(&builder.GetInsertBlock()->getParent()->front(),
                    builder.GetInsertBlock()->getParent()->front().begin());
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

Function *overlapTest(Module &module) {
  return define(module, "pleat.overlaps", kOverlaps);
}

StringRef addRunner(Module &module, const TargetMachine &target,
                    StringRef external) {
  Function *runner =
      define(module, "pleat.run_tasks",
             fmt::format(kRunner, kMinParallelWork / 2, external.str()));
  // Each thread has a mode of its own.
  Function *range = module.getFunction("pleat.run_range");
  range->setLinkage(Function::InternalLinkage);
  IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", range));
  auto *type =
      FunctionType::get(range->getReturnType(),
                        range->getFunctionType()->params().drop_front(), false);
  builder.CreateRet(callInDefaultFloatMode(
      builder, target, {type, range->getArg(0)},
      {range->getArg(1), range->getArg(2), range->getArg(3)}));
  return runner->getName();
}

void fitToTarget(Module &module, const TargetMachine &target) {
  if (module.getDataLayout().getPointerSizeInBits() == 32)
    narrowMalloc(module);
  replaceSquareRoots(module, target);
}

void addLateHelpers(Module &module) {
  if (module.getTargetTriple().isWasm())
    appendToCompilerUsed(module, define(module, "__multi3", kWideProduct));
}

} // namespace pleat
