#include "codegen/object/CpuDispatch.h"

#include "codegen/object/Runtime.h"

#include "llvm/Linker/Linker.h"

using namespace llvm;

namespace pleat {
namespace {

constexpr StringLiteral kFasterSuffix = ".faster";

/// `cpuid` is slow in a virtual machine, so the answer is kept: 1 for no, 2 for
/// yes. The masks are the features of `kFasterCpu`, and `xgetbv` tells whether
/// the operating system saves the wide registers.
constexpr StringLiteral kCpuTest = R"(
%registers = type {i32, i32, i32, i32}
@pleat.cpu = internal global i8 0

define internal %registers @pleat.cpuid(i32 %leaf) nounwind {
  %answer = call %registers asm sideeffect "cpuid",
      "={ax},={bx},={cx},={dx},{ax},{cx}"(i32 %leaf, i32 0)
  ret %registers %answer
}

define i1 @pleat.is_faster_cpu() nounwind {
  %kept = load atomic i8, ptr @pleat.cpu monotonic, align 1
  %isKnown = icmp ne i8 %kept, 0
  br i1 %isKnown, label %known, label %basic
known:
  %isFaster = icmp eq i8 %kept, 2
  ret i1 %isFaster
basic:
  %leaf1 = call %registers @pleat.cpuid(i32 1)
  %ecx1 = extractvalue %registers %leaf1, 2
  %avxFma = and i32 %ecx1, u0x38d83201
  %hasAvxFma = icmp eq i32 %avxFma, u0x38d83201
  br i1 %hasAvxFma, label %extended, label %keep
extended:
  %leaf7 = call %registers @pleat.cpuid(i32 7)
  %ebx7 = extractvalue %registers %leaf7, 1
  %avx2Bmi = and i32 %ebx7, u0x128
  %hasAvx2Bmi = icmp eq i32 %avx2Bmi, u0x128
  %high = call %registers @pleat.cpuid(i32 u0x80000001)
  %ecxHigh = extractvalue %registers %high, 2
  %lzcnt = and i32 %ecxHigh, u0x20
  %hasLzcnt = icmp ne i32 %lzcnt, 0
  %state = call i32 asm sideeffect "xgetbv", "={ax},{cx},~{dx}"(i32 0)
  %saved = and i32 %state, 6
  %isSaved = icmp eq i32 %saved, 6
  %hasAll = and i1 %hasAvx2Bmi, %hasLzcnt
  %canRun = and i1 %hasAll, %isSaved
  br label %keep
keep:
  %answer = phi i1 [false, %basic], [%canRun, %extended]
  %code = select i1 %answer, i8 2, i8 1
  store atomic i8 %code, ptr @pleat.cpu monotonic, align 1
  ret i1 %answer
})";

} // namespace

void dispatch(Function &kernel, Function &faster) {
  Module &module = *kernel.getParent();
  faster.setName(kernel.getName() + kFasterSuffix);
  faster.setLinkage(Function::ExternalLinkage);
  Function *chooser =
      Function::Create(kernel.getFunctionType(), Function::InternalLinkage,
                       kernel.getName() + ".choose", module);
  kernel.replaceAllUsesWith(chooser);

  auto newBlock = [&] {
    return BasicBlock::Create(module.getContext(), "", chooser);
  };
  IRBuilder<> builder(newBlock());
  SmallVector<Value *> arguments(make_pointer_range(chooser->args()));
  auto blockCalling = [&](FunctionCallee callee) {
    IRBuilder<> body(newBlock());
    body.CreateRet(body.CreateCall(callee, arguments));
    return body.GetInsertBlock();
  };
  BasicBlock *fast = blockCalling(
      module.getOrInsertFunction(faster.getName(), faster.getFunctionType()));
  BasicBlock *plain = blockCalling(&kernel);
  builder.CreateCondBr(
      builder.CreateCall(define(module, "pleat.is_faster_cpu", kCpuTest)), fast,
      plain);
}

void linkFaster(Module &module, std::unique_ptr<Module> faster) {
  SmallVector<std::string> names;
  for (Function &function : *faster)
    if (!function.isDeclaration() && function.hasExternalLinkage())
      names.push_back(function.getName().str());
  if (Linker::linkModules(module, std::move(faster)))
    reportFatalInternalError("cannot link the faster kernels");
  for (const std::string &name : names)
    module.getFunction(name)->setLinkage(Function::InternalLinkage);
}

} // namespace pleat
