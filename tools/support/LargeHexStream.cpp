#include "tools/support/LargeHexStream.h"

#include "passes/import/LargeHex.h"

#include <fmt/format.h>

#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;

namespace pleat {
namespace {

/// The bytes that are spelled or searched at a time, which stay in the cache.
constexpr size_t kPieceBytes = size_t{64} << 10;
/// Each constant's number has as many digits.
constexpr size_t kNumberWidth = 9;

/// Whether MLIR would print its raw bytes in hex, and those are many.
bool isLargeHex(DenseIntOrFPElementsAttr constant,
                const OpPrintingFlags &flags) {
  return constant.getRawData().size() >= kLargeHexBytes &&
         isa<TensorType>(constant.getType()) &&
         !constant.getElementType().isInteger(1) &&
         flags.shouldPrintElementsAttrWithHex(constant) &&
         !flags.shouldElideElementsAttr(constant);
}

char hexDigit(uint8_t nibble) {
  return static_cast<char>(nibble + (nibble < 10 ? '0' : 'A' - 10));
}

} // namespace

LargeHexStream::LargeHexStream(raw_ostream &out, Operation *top,
                               const OpPrintingFlags &flags)
    : out(out) {
  std::string key = newStandInPrefix();
  opening = "dense_resource<" + key;
  auto &resources =
      DenseResourceElementsHandle::getManagerInterface(top->getContext());
  replaceConstants(top, [&](Attribute given) -> Attribute {
    auto constant = dyn_cast<DenseIntOrFPElementsAttr>(given);
    if (!constant || !isLargeHex(constant, flags))
      return given;
    std::string name =
        fmt::format("{}{:0{}}", key, constants.size(), kNumberWidth);
    constants.push_back(constant);
    return DenseResourceElementsAttr::get(constant.getType(),
                                          resources.insert(name));
  });
}

LargeHexStream::~LargeHexStream() {
  flush();
  out << held;
}

void LargeHexStream::writeDigits(DenseElementsAttr constant) {
  out << "dense<\"0x";
  std::string digits;
  for (ArrayRef<char> rest = constant.getRawData(); !rest.empty();) {
    ArrayRef<char> piece = rest.take_front(kPieceBytes);
    rest = rest.drop_front(piece.size());
    digits.resize(2 * piece.size());
    // With no table and no aliasing to rule out, this loop vectorizes.
    char *__restrict next = digits.data();
    for (uint8_t byte : piece) {
      *next++ = hexDigit(byte >> 4);
      *next++ = hexDigit(byte & 15);
    }
    out << digits;
  }
  out << '"';
}

void LargeHexStream::writeHeld() {
  size_t nameSize = opening.size() + kNumberWidth;
  StringRef rest = held;
  for (size_t at = rest.find(opening);
       at != StringRef::npos && at + nameSize <= rest.size();
       at = rest.find(opening)) {
    size_t number = 0;
    rest.substr(at + opening.size(), kNumberWidth).getAsInteger(10, number);
    out << rest.take_front(at);
    writeDigits(constants[number]);
    rest = rest.drop_front(at + nameSize);
  }
  StringRef undecided = rest.take_back(nameSize - 1);
  out << rest.drop_back(undecided.size());
  held = undecided.str();
}

void LargeHexStream::write_impl(const char *data, size_t size) {
  position += size;
  for (StringRef rest(data, size); !rest.empty();
       rest = rest.substr(kPieceBytes)) {
    held += rest.take_front(kPieceBytes);
    writeHeld();
  }
}

} // namespace pleat
