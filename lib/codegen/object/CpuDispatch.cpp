#include "codegen/object/CpuDispatch.h"

#include "codegen/object/Helpers.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;

namespace pleat {
namespace {

constexpr StringLiteral kFasterSuffix = ".faster";

enum class Register : uint8_t { Eax, Ebx, Ecx, Edx };

/// Some bits of what `cpuid` answers.
struct Features {
  uint32_t leaf;
  Register word;
  uint32_t mask;
};

// Together these are the features of `kFasterCpu`. The first says that the
// others may be asked for.
constexpr Features kAvxAndFma = {1, Register::Ecx, 0x38d83201};
constexpr Features kAvx2AndBmi = {7, Register::Ebx, 0x128};
constexpr Features kLzcnt = {0x80000001, Register::Ecx, 0x20};
/// The bits by which `xgetbv` tells that the system saves the wide registers.
constexpr uint32_t kSavedRegisters = 6;

Value *lacksAny(HelperBuilder &b, Value *word, uint32_t mask) {
  return b.CreateICmpNE(b.CreateAnd(word, mask), b.getInt32(mask));
}

/// `i1 ()`: whether this CPU and its system can run code for `kFasterCpu`.
void buildCpuQuery(HelperBuilder &b) {
  Type *word = b.getInt32Ty();
  Type *registers = StructType::get(word, word, word, word);
  InlineAsm *cpuid =
      InlineAsm::get(FunctionType::get(registers, {word, word}, false), "cpuid",
                     "={ax},={bx},={cx},={dx},{ax},{cx}",
                     /*hasSideEffects=*/true);
  for (const Features &needed : {kAvxAndFma, kAvx2AndBmi, kLzcnt}) {
    Value *answer =
        b.CreateCall(cpuid, {b.getInt32(needed.leaf), b.getInt32(0)});
    Value *bits =
        b.CreateExtractValue(answer, static_cast<unsigned>(needed.word));
    b.returnIf(lacksAny(b, bits, needed.mask), b.getFalse());
  }
  InlineAsm *xgetbv =
      InlineAsm::get(FunctionType::get(word, word, false), "xgetbv",
                     "={ax},{cx},~{dx}", /*hasSideEffects=*/true);
  Value *saved = b.CreateCall(xgetbv, b.getInt32(0));
  b.CreateRet(b.CreateNot(lacksAny(b, saved, kSavedRegisters)));
}

/// `cpuid` is slow in a virtual machine, so the answer is kept.
Function *cpuTest(Module &module) {
  enum Answer : uint8_t { kUnknown, kNo, kYes };
  Type *flag = Type::getInt1Ty(module.getContext());
  return defineHelper(
      module, "pleat.is_faster_cpu", flag, {}, [&](HelperBuilder &b) {
        auto *kept = new GlobalVariable(
            module, b.getInt8Ty(), /*isConstant=*/false,
            GlobalValue::InternalLinkage, b.getInt8(kUnknown), "pleat.cpu");
        LoadInst *known = b.CreateLoad(b.getInt8Ty(), kept);
        known->setAtomic(AtomicOrdering::Monotonic);
        Value *wasFaster = b.CreateICmpEQ(known, b.getInt8(kYes));
        b.returnIf(b.CreateICmpNE(known, b.getInt8(kUnknown)), wasFaster);
        Value *isFaster = b.CreateCall(
            defineHelper(module, "pleat.ask_cpu", flag, {}, buildCpuQuery));
        Value *answer =
            b.CreateSelect(isFaster, b.getInt8(kYes), b.getInt8(kNo));
        b.CreateStore(answer, kept)->setAtomic(AtomicOrdering::Monotonic);
        b.CreateRet(isFaster);
      });
}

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
  builder.CreateCondBr(builder.CreateCall(cpuTest(module)), fast, plain);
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
