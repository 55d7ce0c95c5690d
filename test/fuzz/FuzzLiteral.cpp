// A literal that can be read is printed and read again without change.
#include "test/fuzz/Fuzz.h"
#include "tools/support/Literals.h"

#include "llvm/ADT/StringExtras.h"

namespace pleat {

static std::string print(const Array &array) {
  std::string text;
  llvm::raw_string_ostream out(text);
  printLiteral(out, array);
  return text;
}

void fuzz(std::string_view bytes) {
  // A stated type may rightly ask for any amount of memory.
  llvm::StringRef type = llvm::StringRef(bytes).split(':').second;
  if (bytes.empty() || llvm::count_if(type, llvm::isDigit) > 6)
    return;
  size_t choice = static_cast<uint8_t>(bytes.front());
  const std::array<Shape, 4> shapes = {{{}, {2, 2}, {0, 3}, {kDynamic, 2}}};
  absl::StatusOr<Array> array = parseLiteral(
      bytes.substr(1), kElementTypes[choice % kElementTypes.size()],
      shapes[choice / kElementTypes.size() % shapes.size()]);
  if (!array.ok() || *elementCount(array->shape) > 1000)
    return;
  std::string text = print(*array);
  absl::StatusOr<Array> again = parseLiteral(text, array->type, array->shape);
  require(again.ok() && again->shape == array->shape && print(*again) == text);
}

} // namespace pleat
