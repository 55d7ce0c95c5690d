#include "passes/support/CText.h"

#include <fmt/format.h>

#include "llvm/ADT/StringExtras.h"

namespace pleat {

std::string escapedForC(llvm::StringRef text) {
  std::string result;
  char last = 0;
  for (char c : text) {
    bool pairs = (last == '?' && c == '?') || (last == '*' && c == '/') ||
                 (last == '/' && c == '*');
    if (pairs || !llvm::isPrint(c) || c == '"' || c == '\\')
      result += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    else
      result += c;
    last = c;
  }
  return result;
}

} // namespace pleat
