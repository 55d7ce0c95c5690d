#include "codegen/Avx512.h"

#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace pleat {
namespace {

/// Tries every offset, so other bytes may match too; that only costs speed.
bool mayHoldMaskedTernlog(StringRef code) {
  constexpr char kEvexPrefix = 0x62;
  constexpr uint8_t kMap0F3A = 3;
  constexpr uint8_t kOpcode = 0x25;
  for (size_t at = code.find(kEvexPrefix);
       at != StringRef::npos && at + 4 < code.size();
       at = code.find(kEvexPrefix, at + 1)) {
    const uint8_t *bytes = code.bytes_begin() + at;
    bool hasMask = (bytes[3] & 7) != 0;
    if ((bytes[1] & 7) == kMap0F3A && bytes[4] == kOpcode && hasMask)
      return true;
  }
  return false;
}

bool hasMaskedStore(Function &function) {
  return any_of(instructions(function), [](Instruction &instruction) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    return call && call->getIntrinsicID() == Intrinsic::masked_store;
  });
}

/// The code of each function that the object has a symbol for.
StringMap<StringRef> functionsIn(MemoryBufferRef object) {
  StringMap<StringRef> functions;
  auto file = expectedToOptional(object::ELF64LEObjectFile::create(object));
  if (!file)
    return functions;
  for (object::ELFSymbolRef symbol : file->symbols())
    if (symbol.getELFType() == ELF::STT_FUNC && symbol.getSize() != 0)
      functions[cantFail(symbol.getName())] =
          cantFail(cantFail(symbol.getSection())->getContents())
              .substr(cantFail(symbol.getValue()), symbol.getSize());
  return functions;
}

} // namespace

void forbidAvx512(Function &function) {
  if (!function.getParent()->getTargetTriple().isX86())
    return;
  constexpr StringLiteral kAttr = "target-features";
  StringRef features = function.getFnAttribute(kAttr).getValueAsString();
  function.addFnAttr(
      kAttr, (features + (features.empty() ? "" : ",") + "-avx512f").str());
}

Expected<std::unique_ptr<MemoryBuffer>> compileGuarded(Module &module,
                                                       TargetMachine &target) {
  orc::SimpleCompiler compile(target);
  if (!target.getTargetTriple().isX86() ||
      !target.getMCSubtargetInfo()->checkFeatures("+avx512f"))
    return compile(module);

  SmallPtrSet<Function *, 8> forbidden;
  for (Function &function : module)
    if (hasMaskedStore(function) && forbidden.insert(&function).second)
      forbidAvx512(function);
  while (true) {
    auto object = compile(*CloneModule(module));
    if (!object || !mayHoldMaskedTernlog((*object)->getBuffer()))
      return object;
    StringMap<StringRef> code = functionsIn(**object);
    bool isSound = true;
    for (Function &function : module) {
      auto found = code.find(function.getName());
      if (!function.isDeclaration() &&
          (found == code.end() || mayHoldMaskedTernlog(found->second)) &&
          forbidden.insert(&function).second) {
        forbidAvx512(function);
        isSound = false;
      }
    }
    if (isSound)
      return object;
  }
}

} // namespace pleat
