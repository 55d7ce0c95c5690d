#include "passes/import/LargeHex.h"

#include "eval/Memory.h"

#include <fmt/format.h>

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Tools/ParseUtilities.h"
#include "llvm/Support/Process.h"

using namespace mlir;

namespace pleat {
namespace {

constexpr StringRef kHexOpening = "dense<\"0x";

/// Another op's parser or printer may care what kind of attribute it has.
bool onlyHoldsConstant(Operation *op) {
  StringRef name = op->getName().getStringRef();
  return op->getNumOperands() == 0 &&
         (!op->isRegistered() || name == "arith.constant" ||
          name == "pleat.constant" || name == "tosa.const");
}

/// Returns false if a character is no digit. It has no branch, so it
/// vectorizes.
bool decodeHex(StringRef digits, char *__restrict bytes) {
  uint8_t isBad = 0;
  auto valueOf = [&](uint8_t digit) {
    uint8_t decimal = digit - '0';
    uint8_t letter = (digit | ' ') - 'a';
    isBad |=
        static_cast<uint8_t>(decimal > 9) & static_cast<uint8_t>(letter > 5);
    return static_cast<uint8_t>(decimal > 9 ? letter + 10 : decimal);
  };
  const char *next = digits.data();
  for (size_t i = 0, count = digits.size() / 2; i < count; ++i)
    bytes[i] =
        static_cast<char>(valueOf(next[2 * i]) << 4 | valueOf(next[2 * i + 1]));
  return isBad == 0;
}

/// One attempt to parse a text without its large constants. It reports nothing:
/// if anything is amiss, MLIR's parser is left to say what.
class AbridgedText {
public:
  explicit AbridgedText(const llvm::MemoryBuffer &source) : source(source) {
    StringRef rest = source.getBuffer();
    const char *copied = rest.begin();
    while (!(rest = rest.split(kHexOpening).second).empty()) {
      StringRef digits = rest.take_front(rest.find('"'));
      rest = rest.drop_front(digits.size());
      if (digits.size() < 2 * kLargeHexBytes || !standsAlone(digits))
        continue;
      text.append(copied, digits.begin() - kHexOpening.size());
      std::string name = prefix + std::to_string(cut.size());
      text += "dense_resource<" + name;
      cut[name] = digits;
      cutOffsets.push_back(text.size());
      copied = digits.end() + 1;
    }
    if (!cut.empty())
      text.append(copied, source.getBufferEnd());
  }

  /// Null unless all goes well.
  OwningOpRef<Operation *> parse(const ParserConfig &config,
                                 bool insertsModule) {
    // A second attempt would give the text's own resources other names.
    if (cut.empty() || StringRef(text).contains("{-#"))
      return nullptr;
    bool hasSpoken = false;
    ScopedDiagnosticHandler silence(config.getContext(),
                                    [&](Diagnostic &) { hasSpoken = true; });
    auto sources = std::make_shared<llvm::SourceMgr>();
    sources->AddNewSourceBuffer(
        llvm::MemoryBuffer::getMemBuffer(text, source.getBufferIdentifier()),
        llvm::SMLoc());
    OwningOpRef<Operation *> top = parseSourceFileForTool(
        sources, {config.getContext(), /*verifyAfterParse=*/false},
        insertsModule);
    if (!top || hasShiftedColumn(*top, *sources))
      return nullptr;
    replaceConstants(*top, [&](Attribute given) { return restore(given); });
    bool isValid = cut.empty() && (!config.shouldVerifyAfterParse() ||
                                   succeeded(verify(*top)));
    return isValid && !hasSpoken ? std::move(top) : nullptr;
  }

private:
  /// Whether an op follows a cut on its line, and so has the wrong column.
  bool hasShiftedColumn(Operation *top, const llvm::SourceMgr &sources) const {
    DenseMap<unsigned, unsigned> firstCutInLine;
    for (size_t offset : cutOffsets)
      firstCutInLine.insert(
          sources.getLineAndColumn(SMLoc::getFromPointer(&text[offset])));
    auto stopAtShifted = [&](Operation *op) {
      auto place = dyn_cast<FileLineColLoc>(op->getLoc());
      unsigned cutAt = place ? firstCutInLine.lookup(place.getLine()) : 0;
      return cutAt != 0 && place.getColumn() > cutAt ? WalkResult::interrupt()
                                                     : WalkResult::advance();
    };
    return top->walk(stopAtShifted).wasInterrupted();
  }

  /// Whether the digits are in an op's line, and not an alias's, which others
  /// could share. No value may be named after them on the line, as its column
  /// would change.
  [[nodiscard]] bool standsAlone(StringRef digits) const {
    constexpr size_t kReach = 4096;
    StringRef all = source.getBuffer();
    StringRef before =
        all.take_front(digits.begin() - all.begin()).take_back(kReach);
    StringRef after =
        all.drop_front(digits.end() - all.begin()).take_front(kReach);
    return before.rsplit('\n').second.ltrim().starts_with('%') &&
           after.starts_with("\">") && after.contains('\n') &&
           !after.split('\n').first.contains('%');
  }

  /// The constant that `given` stands in for, or else `given`.
  Attribute restore(Attribute given) {
    auto standIn = dyn_cast<DenseResourceElementsAttr>(given);
    auto entry =
        standIn ? cut.find(standIn.getRawHandle().getKey()) : cut.end();
    if (entry == cut.end())
      return given;
    StringRef digits = entry->second;
    ShapedType type = standIn.getType();
    std::shared_ptr<void> memory = allocateShared(digits.size() / 2);
    auto *bytes = static_cast<char *>(memory.get());
    if (!bytes || digits.size() % 2 != 0 || !type.hasStaticShape() ||
        !type.getElementType().isIntOrIndexOrFloat() ||
        !decodeHex(digits, bytes))
      return given;
    if (source.getBufferKind() == llvm::MemoryBuffer::MemoryBuffer_MMap)
      dropMappedPages(digits);
    ArrayRef<char> raw(bytes, digits.size() / 2);
    if (bool isSplat = false;
        !DenseElementsAttr::isValidRawBuffer(type, raw, isSplat))
      return given;
    cut.erase(entry);
    return DenseElementsAttr::getFromRawBuffer(type, raw);
  }

  const llvm::MemoryBuffer &source;
  std::string prefix = newStandInPrefix();
  std::string text;
  /// The digits that are still to be put back, by the name that stands for
  /// them.
  llvm::StringMap<StringRef> cut;
  /// Where in `text` each of those names ends.
  std::vector<size_t> cutOffsets;
};

} // namespace

OwningOpRef<Operation *>
parseSource(const std::shared_ptr<llvm::SourceMgr> &sources,
            const ParserConfig &config, bool insertsModule) {
  const llvm::MemoryBuffer &source =
      *sources->getMemoryBuffer(sources->getMainFileID());
  if (source.getBufferSize() > 2 * kLargeHexBytes && !isBytecode(source))
    if (auto top = AbridgedText(source).parse(config, insertsModule))
      return top;
  return parseSourceFileForTool(sources, config, insertsModule);
}

std::string newStandInPrefix() {
  return fmt::format("large_{}_", llvm::sys::Process::GetRandomNumber());
}

void replaceConstants(Operation *top,
                      function_ref<Attribute(Attribute)> replace) {
  auto replaceIn = [&](DictionaryAttr given) {
    NamedAttrList attributes;
    for (NamedAttribute attribute : given)
      attributes.append(attribute.getName(), replace(attribute.getValue()));
    return attributes.getDictionary(top->getContext());
  };
  top->walk([&](Operation *op) {
    if (!onlyHoldsConstant(op))
      return;
    op->setDiscardableAttrs(replaceIn(op->getDiscardableAttrDictionary()));
    auto properties =
        dyn_cast_if_present<DictionaryAttr>(op->getPropertiesAsAttribute());
    if (!properties)
      return;
    if (DictionaryAttr replaced = replaceIn(properties); replaced != properties)
      std::ignore = op->setPropertiesFromAttribute(
          replaced, [&] { return op->emitError(); });
  });
}

} // namespace pleat
