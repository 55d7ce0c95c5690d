#include "codegen/Avx512.h"

#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace pleat {
namespace {

/// Tries every offset, so other bytes may match too; that only costs speed.
bool mayHoldMaskedTernlog(StringRef object) {
  constexpr char kEvexPrefix = 0x62;
  constexpr uint8_t kMap0F3A = 3;
  constexpr uint8_t kOpcode = 0x25;
  for (size_t at = object.find(kEvexPrefix);
       at != StringRef::npos && at + 5 < object.size();
       at = object.find(kEvexPrefix, at + 1)) {
    const uint8_t *bytes = object.bytes_begin() + at;
    bool hasMask = (bytes[3] & 7) != 0;
    bool readsMemory = bytes[5] >> 6 != 3;
    if ((bytes[1] & 7) == kMap0F3A && bytes[4] == kOpcode && hasMask &&
        readsMemory)
      return true;
  }
  return false;
}

} // namespace

void forbidAvx512(Module &module) {
  if (!module.getTargetTriple().isX86())
    return;
  constexpr StringLiteral kAttr = "target-features";
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    StringRef features = function.getFnAttribute(kAttr).getValueAsString();
    function.addFnAttr(
        kAttr, (features + (features.empty() ? "" : ",") + "-avx512f").str());
  }
}

Expected<std::unique_ptr<MemoryBuffer>> compileGuarded(Module &module,
                                                       TargetMachine &target) {
  orc::SimpleCompiler compile(target);
  if (target.getTargetTriple().isX86() &&
      target.getMCSubtargetInfo()->checkFeatures("+avx512f")) {
    auto object = compile(*CloneModule(module));
    if (!object || !mayHoldMaskedTernlog((*object)->getBuffer()))
      return object;
    forbidAvx512(module);
  }
  return compile(module);
}

} // namespace pleat
