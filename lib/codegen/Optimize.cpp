#include "codegen/Optimize.h"

#include "codegen/Avx512.h"
#include "codegen/Streaming.h"
#include "codegen/Unpack.h"
#include "pleat/Interrupt.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/OptBisect.h"
#include "llvm/IR/VFABIDemangler.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace pleat {
namespace {

/// The loops arrive fused, tiled and free of aliasing, so few passes are
/// needed, and LLVM's own `-O2` would take three times as long.
constexpr StringLiteral kPipeline =
    "sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,"
    "loop-mssa(loop-rotate,licm),loop(indvars,loop-deletion),simplifycfg,"
    "loop-vectorize,early-cse,instcombine<no-verify-fixpoint>,"
    "loop-mssa(licm),simplifycfg";

/// LLVM interleaves only the shortest loops. A polynomial is a long chain of
/// dependent steps, so one vector at a time leaves the CPU waiting.
int interleaveForLatency(const Loop &loop) {
  constexpr int kLongChain = 10;
  constexpr int kMediumLoop = 48;
  constexpr int kLargeLoop = 256;
  int steps = 0;
  for (BasicBlock *block : loop.blocks())
    steps += count_if(*block, [](Instruction &i) {
      return i.getType()->isFloatingPointTy();
    });
  if (steps < kLongChain || steps > kLargeLoop)
    return 1;
  return steps <= kMediumLoop ? 4 : 2;
}

/// LLVM would interleave a loop that has a flag however long it is, which gains
/// nothing and takes as many times longer to compile.
bool isLong(const Loop &loop) {
  constexpr size_t kLongLoop = 128;
  size_t steps = 0;
  for (const BasicBlock *block : loop.blocks())
    steps += block->size();
  return steps > kLongLoop;
}

void interleaveLoops(Function &function, const TargetMachine &target) {
  uint64_t vectorBytes =
      target.getTargetTransformInfo(function).getRegisterBitWidth(
          TargetTransformInfo::RGK_FixedWidthVector) /
      8;
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (!loop->isInnermost())
      continue;
    int count = std::max(interleaveForLatency(*loop),
                         interleaveForStreaming(*loop, vectorBytes));
    if (count > 1 || isLong(*loop))
      addStringMetadataToLoop(loop, "llvm.loop.interleave.count", count);
  }
}

/// After an interrupt, the code generator skips all that it can.
struct InterruptGate final : OptPassGate {
  [[nodiscard]] bool isEnabled() const override { return true; }
  [[nodiscard]] bool shouldRunPass(StringRef, StringRef) const override {
    return !isInterrupted();
  }
};

struct VectorVariant {
  unsigned lanes;
  StringLiteral suffix;
};

SmallVector<VectorVariant> sleefVariantsFor(const TargetMachine &target) {
  const Triple &triple = target.getTargetTriple();
  if (triple.isAArch64())
    return {{2, "advsimdnofma"}};
  if (triple.getArch() != Triple::x86_64)
    return {};
  if (target.getMCSubtargetInfo()->checkFeatures("+avx"))
    return {{4, "avx"}};
  return {{2, "sse2"}};
}

/// Lets a loop that calls SLEEF vectorize. See Sleef.h for why the bits agree.
void declareSleefVariants(Module &module, const TargetMachine &target) {
  SmallVector<Function *> scalars;
  for (Function &function : module)
    if (function.isDeclaration() &&
        function.getName().starts_with("Sleef_cinz_") &&
        function.getName().ends_with("purec"))
      scalars.push_back(&function);

  for (Function *scalar : scalars) {
    scalar->setDoesNotAccessMemory();
    scalar->setDoesNotThrow();
    scalar->setWillReturn();
    auto [stem, accuracy] =
        scalar->getName().drop_back(strlen("purec")).rsplit("d1_");
    SmallVector<std::string> mappings;
    for (auto [lanes, suffix] : sleefVariantsFor(target)) {
      Type *vector = FixedVectorType::get(scalar->getReturnType(), lanes);
      Function *variant = Function::Create(
          FunctionType::get(
              vector, SmallVector<Type *>(scalar->arg_size(), vector), false),
          Function::ExternalLinkage,
          stem + "d" + Twine(lanes) + "_" + accuracy + suffix, module);
      variant->copyAttributesFrom(scalar);
      appendToCompilerUsed(module, variant);
      mappings.push_back(("_ZGV_LLVM_N" + Twine(lanes) +
                          std::string(scalar->arg_size(), 'v') + "_" +
                          scalar->getName() + "(" + variant->getName() + ")")
                             .str());
    }
    for (User *call : scalar->users())
      VFABI::setVectorVariantNames(cast<CallInst>(call), mappings);
  }
}

/// Unpacks a kernel's arguments, all but the range, from a struct.
Function *makeTaskRange(Function &kernel, StructType *packed) {
  IRBuilder<> builder(kernel.getContext());
  Type *index = builder.getInt64Ty();
  Function *thunk = Function::Create(
      FunctionType::get(builder.getInt8Ty(), {builder.getPtrTy(), index, index},
                        false),
      Function::InternalLinkage, kernel.getName() + ".range",
      kernel.getParent());
  thunk->addRetAttr(Attribute::ZExt);
  builder.SetInsertPoint(BasicBlock::Create(kernel.getContext(), "", thunk));
  SmallVector<Value *> arguments;
  for (auto [i, type] : enumerate(packed->elements()))
    arguments.push_back(builder.CreateLoad(
        type, builder.CreateStructGEP(packed, thunk->getArg(0), i)));
  arguments.append({thunk->getArg(1), thunk->getArg(2)});
  builder.CreateRet(builder.CreateZExt(builder.CreateCall(&kernel, arguments),
                                       builder.getInt8Ty()));
  return thunk;
}

} // namespace

void distribute(Function &kernel, int64_t workPerTask, StringRef runner,
                Constant *pool) {
  for (User *user : to_vector(kernel.users())) {
    auto *call = cast<CallInst>(user);
    Value *tasks = call->getArgOperand(call->arg_size() - 1);
    if (auto *known = dyn_cast<ConstantInt>(tasks);
        known && (known->isOne() ||
                  known->getSExtValue() < kMinParallelWork / workPerTask))
      continue;

    auto *packed = StructType::get(
        kernel.getContext(), kernel.getFunctionType()->params().drop_back(2));
    IRBuilder<> builder(&call->getFunction()->getEntryBlock().front());
    Value *arguments = builder.CreateAlloca(packed);
    builder.SetInsertPoint(call);
    for (unsigned i = 0; i < packed->getNumElements(); ++i)
      builder.CreateStore(call->getArgOperand(i),
                          builder.CreateStructGEP(packed, arguments, i));
    Type *pointer = builder.getPtrTy();
    FunctionCallee run = kernel.getParent()->getOrInsertFunction(
        runner, builder.getInt8Ty(), pointer, pointer, pointer,
        builder.getInt64Ty(), builder.getInt64Ty());
    Value *flag =
        builder.CreateCall(run, {pool, makeTaskRange(kernel, packed), arguments,
                                 tasks, builder.getInt64(workPerTask)});
    call->replaceAllUsesWith(builder.CreateTrunc(flag, builder.getInt1Ty()));
    call->eraseFromParent();
  }
}

void optimize(Module &module, TargetMachine &target, Avx512 avx512) {
  static InterruptGate gate;
  module.getContext().setOptPassGate(gate);
  declareSleefVariants(module, target);
  for (Function &function : module) {
    if (!function.isDeclaration()) {
      function.addFnAttr("target-cpu", target.getTargetCPU());
      function.addFnAttr("target-features", target.getTargetFeatureString());
      if (avx512 == Avx512::Forbid || function.hasOptNone())
        forbidAvx512(function);
      if (function.hasOptNone())
        unpackAggregates(function);
      else if (target.getTargetTriple().isX86() ||
               target.getTargetTriple().isAArch64())
        interleaveLoops(function, target);
    }
  }

  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager callGraphs;
  ModuleAnalysisManager modules;
  PassInstrumentationCallbacks callbacks;
  callbacks.registerShouldRunOptionalPassCallback(
      [](StringRef, const Any &) { return !isInterrupted(); });
  PassBuilder builder(&target, PipelineTuningOptions(), std::nullopt,
                      &callbacks);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraphs);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraphs, modules);
  FunctionPassManager passes;
  cantFail(builder.parsePassPipeline(passes, kPipeline));
  for (Function &function : module)
    if (!function.isDeclaration() && !function.hasOptNone())
      passes.run(function, functions);
  GlobalDCEPass().run(module, modules);
  for (Function &function : module)
    streamStores(function);
}

} // namespace pleat
