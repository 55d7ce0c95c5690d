#include "passes/import/stablehlo/bytecode/Recognize.h"

#include "semantics/Errors.h"

#include "mlir/Bytecode/Encoding.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"

using llvm::StringRef;

namespace pleat {
namespace {

constexpr StringRef kBytecodeMagic = "ML\xefR";
/// What a portable artifact names as its producer, before a version.
constexpr StringRef kPortableProducer = "StableHLO_v";
/// The dialects of JAX's programs that have an encoding of their own.
constexpr StringRef kEncodingDialects[] = {"stablehlo", "chlo", "sdy"};

/// Reads the numbers and sections of MLIR's bytecode format. A read past the
/// end gives zero or too few bytes, and leaves the damage for MLIR to report.
class ByteCursor {
public:
  explicit ByteCursor(StringRef bytes) : bytes(bytes) {}

  [[nodiscard]] bool atEnd() const { return offset == bytes.size(); }

  StringRef take(uint64_t count) {
    StringRef taken = bytes.substr(offset, count);
    offset += taken.size();
    return taken;
  }

  /// The low zero bits of the first byte count the bytes that follow it.
  uint64_t number() {
    uint8_t first = byte();
    int following = llvm::countr_zero(first);
    uint64_t high = 0;
    for (int i = 0; i < following; ++i)
      high |= uint64_t{byte()} << (8 * i);
    if (first == 0)
      return high;
    return (high << (7 - following)) | (first >> (following + 1));
  }

  StringRef terminatedText() {
    StringRef text = take(bytes.substr(offset).find('\0'));
    take(1);
    return text;
  }

  /// Gives its number and its contents.
  std::pair<uint8_t, StringRef> section() {
    constexpr uint8_t kIsAligned = 0x80;
    uint8_t head = byte();
    uint64_t size = number();
    if ((head & kIsAligned) != 0)
      if (uint64_t alignment = number(); llvm::isPowerOf2_64(alignment))
        take(llvm::offsetToAlignment(offset, llvm::Align(alignment)));
    return {head & ~kIsAligned, take(size)};
  }

private:
  uint8_t byte() { return atEnd() ? 0 : take(1).front(); }

  StringRef bytes;
  size_t offset = 0;
};

/// The tables of a bytecode file that tell who can decode it.
class BytecodeTables {
public:
  explicit BytecodeTables(StringRef file) {
    ByteCursor cursor(file);
    cursor.take(kBytecodeMagic.size());
    version = cursor.number();
    producer = cursor.terminatedText();
    std::array<StringRef, mlir::bytecode::Section::kNumSections> sections;
    for (size_t i = 0; i < sections.size() && !cursor.atEnd(); ++i)
      if (auto [id, contents] = cursor.section(); id < sections.size())
        sections[id] = contents;
    readStrings(sections[mlir::bytecode::Section::kString]);
    readDialects(ByteCursor(sections[mlir::bytecode::Section::kDialect]));
    readAttributes(
        ByteCursor(sections[mlir::bytecode::Section::kAttrTypeOffset]));
  }

  StringRef producer;
  /// The dialects whose own library encoded their attributes or types. A writer
  /// that lacks the library stores their text.
  llvm::StringSet<> withEncodedAttributes;
  /// The dialects whose own library encoded the properties of their ops, if
  /// those have any.
  llvm::StringSet<> withRegisteredOps;

private:
  /// The sizes come first, from that of the last string. Each counts a NUL.
  void readStrings(StringRef section) {
    ByteCursor sizes(section);
    for (uint64_t left = sizes.number(); left > 0 && !sizes.atEnd(); --left) {
      StringRef text = section.take_back(sizes.number());
      section = section.drop_back(text.size());
      strings.push_back(text.rtrim('\0'));
    }
    std::ranges::reverse(strings);
  }

  void readDialects(ByteCursor cursor) {
    for (uint64_t left = cursor.number(); left > 0 && !cursor.atEnd(); --left) {
      uint64_t name = cursor.number();
      if (version >= mlir::bytecode::kDialectVersioning) {
        bool hasVersion = (name & 1) != 0;
        name >>= 1;
        if (hasVersion)
          cursor.section();
      }
      dialects.push_back(name < strings.size() ? strings[name] : "");
    }
    // Before this version, properties were stored as plain attributes.
    if (version < mlir::bytecode::kNativePropertiesEncoding)
      return;
    // The number of op names comes before them.
    cursor.number();
    withRegisteredOps = flaggedDialects(cursor);
  }

  void readAttributes(ByteCursor cursor) {
    // The numbers of attributes and of types come before them.
    cursor.number();
    cursor.number();
    withEncodedAttributes = flaggedDialects(cursor);
  }

  /// Each group lists the entries of one dialect. The low bit of an entry says
  /// that the op was registered, or that the attribute has its own encoding.
  [[nodiscard]] llvm::StringSet<> flaggedDialects(ByteCursor cursor) const {
    llvm::StringSet<> flagged;
    while (!cursor.atEnd()) {
      uint64_t dialect = cursor.number();
      bool hasFlag = false;
      for (uint64_t left = cursor.number(); left > 0 && !cursor.atEnd(); --left)
        hasFlag |= (cursor.number() & 1) != 0;
      if (hasFlag && dialect < dialects.size())
        flagged.insert(dialects[dialect]);
    }
    return flagged;
  }

  uint64_t version = 0;
  std::vector<StringRef> strings;
  std::vector<StringRef> dialects;
};

/// Whether it is a flatbuffer with a portable artifact in one of its vectors.
bool isSerializedExport(StringRef file) {
  using llvm::support::endian::read32le;
  // A flatbuffer begins with the offset of its root table, which lies near the
  // start. The first four bytes of a text would give a far larger number.
  constexpr uint32_t kMaxRootOffset = 1 << 16;
  constexpr size_t kWord = sizeof(uint32_t);
  if (file.size() < kWord || read32le(file.data()) > kMaxRootOffset)
    return false;
  size_t start = file.find(kBytecodeMagic, kWord);
  if (start == StringRef::npos)
    return false;
  ByteCursor artifact(file.substr(start + kBytecodeMagic.size()));
  // The version of the format comes before the producer.
  artifact.number();
  return artifact.terminatedText().starts_with(kPortableProducer);
}

/// `path` as one word of a shell command.
std::string shellWord(StringRef path) {
  auto isPlain = [](char c) {
    return llvm::isAlnum(c) || StringRef("+,-./:@_").contains(c);
  };
  if (llvm::all_of(path, isPlain))
    return path.str();
  std::string quoted = "'";
  for (char c : path)
    quoted += c == '\'' ? StringRef(R"('\'')") : StringRef(&c, 1);
  return quoted + "'";
}

/// `module` is a Python expression that decodes the bytes in `data`.
absl::Status explainBytecode(StringRef path, std::string_view what,
                             std::string_view imports,
                             std::string_view module) {
  bool isFile = llvm::sys::fs::is_regular_file(path);
  return invalid(
      "{}: the file is {}, and Pleat reads StableHLO only as text. "
      "With JAX, this prints the text:\n"
      "  python3 -c 'import sys; {}; data = sys.stdin.buffer.read(); "
      "print({})' < {}",
      path.str(), what, imports, module, isFile ? shellWord(path) : "FILE");
}

} // namespace

absl::Status refuseStableHloBytecode(llvm::MemoryBufferRef file,
                                     llvm::ArrayRef<std::string> linkedDialects,
                                     OpensAnyway opensAnyway) {
  StringRef bytes = file.getBuffer();
  StringRef path = file.getBufferIdentifier();
  if (isSerializedExport(bytes))
    return explainBytecode(
        path, "a serialized jax.export.Exported", "import jax",
        "jax.export.deserialize(bytearray(data)).mlir_module()");
  if (!bytes.starts_with(kBytecodeMagic))
    return absl::OkStatus();

  BytecodeTables tables(bytes);
  auto isLinked = [&](StringRef dialect) {
    return llvm::is_contained(linkedDialects, dialect);
  };
  bool isPortable = tables.producer.starts_with(kPortableProducer) ||
                    tables.withEncodedAttributes.contains("vhlo");
  if (isPortable && !isLinked("vhlo"))
    return explainBytecode(
        path,
        "a StableHLO portable artifact (VHLO bytecode), such as jax.export's "
        "mlir_module_serialized",
        "from jax.interpreters import mlir; from jax.extend.mlir import "
        "deserialize_portable_artifact",
        "deserialize_portable_artifact(data, mlir.make_ir_context())");

  auto lacksOneOf = [&](const llvm::StringSet<> &dialects) {
    return llvm::any_of(kEncodingDialects, [&](StringRef dialect) {
      return dialects.contains(dialect) && !isLinked(dialect);
    });
  };
  if (lacksOneOf(tables.withEncodedAttributes) ||
      (lacksOneOf(tables.withRegisteredOps) &&
       !(opensAnyway && opensAnyway(file))))
    return explainBytecode(
        path, "MLIR bytecode in StableHLO's own encoding",
        "from jax.interpreters import mlir; from jax.extend.mlir import ir",
        "ir.Module.parse(data, mlir.make_ir_context())");
  return absl::OkStatus();
}

} // namespace pleat
