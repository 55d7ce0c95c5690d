#include "tools/support/Messages.h"

#include "tools/support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <unistd.h>

using llvm::StringRef;

namespace pleat {
namespace {

std::string shortenedLine(StringRef line) {
  if (line.size() <= kMaxLineBytes)
    return line.str();
  constexpr size_t kKeptAtEachEnd = kMaxLineBytes / 3;
  StringRef head = wholeCharacters(line, 0, kKeptAtEachEnd);
  StringRef tail =
      wholeCharacters(line, line.size() - kKeptAtEachEnd, line.size());
  return (head + " ... " + tail).str();
}

} // namespace

StringRef wholeCharacters(StringRef text, size_t begin, size_t end) {
  auto continuesCharacter = [&](size_t at) {
    return at > 0 && at < text.size() && (text[at] & 0xC0) == 0x80;
  };
  // A character has at most three bytes after its first.
  for (int step = 0; step < 3; ++step) {
    begin -= continuesCharacter(begin) ? 1 : 0;
    end += continuesCharacter(end) ? 1 : 0;
  }
  return text.slice(begin, end);
}

std::string shortened(StringRef text) {
  llvm::SmallVector<std::string> lines;
  for (StringRef line : llvm::split(text, '\n')) {
    if (lines.size() == kMaxMessageLines) {
      lines.back() = "...";
      break;
    }
    lines.push_back(shortenedLine(line));
  }
  return llvm::join(lines, "\n");
}

llvm::raw_ostream &messageStream(llvm::ArrayRef<std::string> outputs) {
  bool isTaken = llvm::any_of(outputs, [](StringRef path) {
    return descriptorOf(path) == STDERR_FILENO;
  });
  return isTaken ? llvm::outs() : llvm::errs();
}

} // namespace pleat
