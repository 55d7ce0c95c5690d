#include "passes/import/SourceText.h"

#include "passes/import/stablehlo/BoolText.h"
#include "passes/import/stablehlo/bytecode/Properties.h"
#include "passes/import/stablehlo/bytecode/Recognize.h"
#include "semantics/Errors.h"

#include "mlir/Bytecode/BytecodeReader.h"

using llvm::MemoryBuffer;
using llvm::StringRef;

namespace pleat {
namespace {

/// The offset just past the string or comment that starts at `at`.
size_t skipOpaque(StringRef text, size_t at) {
  if (text[at] == '/')
    return text.substr(at).starts_with("//") ? text.find('\n', at) : at + 1;
  // `find` is what keeps this quick on a weight of many megabytes.
  for (size_t end = at;;) {
    end = text.find('"', end + 1);
    if (end == StringRef::npos)
      return end;
    StringRef before = text.slice(at, end);
    if ((before.size() - before.rtrim('\\').size()) % 2 == 0)
      return end + 1;
  }
}

absl::Status checkNesting(StringRef text, StringRef name) {
  int depth = 0;
  for (size_t at = 0; at < text.size();) {
    char c = text[at];
    if (c == '"' || c == '/') {
      at = skipOpaque(text, at);
      continue;
    }
    bool isArrow = c == '>' && at > 0 && text[at - 1] == '-';
    if (c == '(' || c == '[' || c == '{' ||
        (c == '<' && text.substr(at, 2) != "<="))
      ++depth;
    else if (c == ')' || c == ']' || c == '}' || (c == '>' && !isArrow))
      depth = std::max(depth - 1, 0);
    if (depth > kMaxNesting)
      return invalid("{}:{}: the nesting is past the limit of {} levels",
                     name.str(), text.take_front(at).count('\n') + 1,
                     kMaxNesting);
    ++at;
  }
  return absl::OkStatus();
}

std::string withUnixLineEnds(StringRef text) {
  std::string clean;
  for (StringRef rest = text; !rest.empty();) {
    auto [line, next] = rest.split('\r');
    clean += line;
    if (line.size() != rest.size() && !next.starts_with('\n'))
      clean += '\n';
    rest = next;
  }
  return clean;
}

} // namespace

absl::StatusOr<std::unique_ptr<MemoryBuffer>>
prepareSource(std::unique_ptr<MemoryBuffer> source,
              llvm::ArrayRef<std::string> linkedDialects) {
  PLEAT_TRY(
      refuseStableHloBytecode(*source, linkedDialects, opensWithoutProperties));
  if (mlir::isBytecode(*source))
    return source;
  StringRef text = source->getBuffer();
  std::string name = source->getBufferIdentifier().str();
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    return invalid("{}:1: the file is UTF-16; save it as UTF-8", name);
  std::optional<std::string> packed = packJaxBools(text);
  if (packed)
    text = *packed;
  if (text.consume_front("\xEF\xBB\xBF") || packed || text.contains('\r'))
    source = MemoryBuffer::getMemBufferCopy(withUnixLineEnds(text), name);
  // This comes last, because a lone CR ends a comment too.
  PLEAT_TRY(checkNesting(source->getBuffer(), name));
  return source;
}

} // namespace pleat
