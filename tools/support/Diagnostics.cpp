#include "tools/support/Diagnostics.h"

#include "pleat/Limits.h"
#include "tools/support/Messages.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;

namespace pleat {
namespace {

/// A pass ends its own messages with one that counts those that it left out.
constexpr int64_t kMaxShown = kMaxMessages + 1;
constexpr size_t kMaxNotes = 10;
/// How much of a long line is quoted on either side of the place.
constexpr size_t kExcerptReach = 60;

StringRef nameOf(DiagnosticSeverity severity) {
  switch (severity) {
  case DiagnosticSeverity::Note:
    return "note";
  case DiagnosticSeverity::Warning:
    return "warning";
  case DiagnosticSeverity::Error:
    return "error";
  case DiagnosticSeverity::Remark:
    return "remark";
  }
  llvm_unreachable("there is no other severity");
}

void printExcerpt(raw_ostream &out, StringRef line, size_t column) {
  StringRef excerpt = line;
  if (line.size() > kMaxLineBytes)
    excerpt = wholeCharacters(line, column - std::min(column, kExcerptReach),
                              column + kExcerptReach);
  StringRef before = excerpt.begin() == line.begin() ? "" : "... ";
  StringRef after = excerpt.end() == line.end() ? "" : " ...";
  out << before << excerpt << after << '\n';
  out.indent(before.size() + (line.begin() + column - excerpt.begin()))
      << "^\n";
}

} // namespace

BoundedDiagnostics::~BoundedDiagnostics() {
  for (auto [severity, count] : counts)
    if (count > kMaxShown)
      out << count - kMaxShown << " more " << nameOf(severity)
          << "s are not shown\n";
}

void BoundedDiagnostics::addSource(llvm::MemoryBufferRef source) {
  sourceNumbers[source.getBufferIdentifier()] = sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBuffer(source,
                                       /*RequiresNullTerminator=*/false),
      llvm::SMLoc());
}

void BoundedDiagnostics::attachTo(MLIRContext *context) {
  context->getDiagEngine().registerHandler(
      [this](Diagnostic &diagnostic) { return handle(diagnostic); });
}

bool BoundedDiagnostics::admits(const Diagnostic &diagnostic) {
  // The user has asked for each remark.
  DiagnosticSeverity severity = diagnostic.getSeverity();
  return severity == DiagnosticSeverity::Remark ||
         ++counts[severity] <= kMaxShown;
}

LogicalResult BoundedDiagnostics::handle(Diagnostic &diagnostic) {
  if (!admits(diagnostic))
    return success();
  // MLIR's handler writes to standard error.
  if (&out == &llvm::errs() && !needsShortening(diagnostic))
    return failure();
  print(diagnostic);
  return success();
}

std::optional<StringRef> BoundedDiagnostics::lineAt(FileLineColLoc place) {
  StringRef path = place.getFilename();
  if (!sourceNumbers.contains(path)) {
    if (llvm::sys::fs::exists(path) && !llvm::sys::fs::is_regular_file(path))
      return std::nullopt;
    std::string found;
    sourceNumbers[path] =
        sources.AddIncludeFile(path.str(), llvm::SMLoc(), found);
  }
  unsigned number = sourceNumbers[path];
  llvm::SMLoc start;
  if (number != 0 && place.getLine() != 0)
    start = sources.FindLocForLineAndColumn(number, place.getLine(), 0);
  if (!start.isValid())
    return StringRef();
  const char *end = sources.getMemoryBuffer(number)->getBufferEnd();
  return StringRef(start.getPointer(), end - start.getPointer())
      .split('\n')
      .first;
}

bool BoundedDiagnostics::needsShortening(Diagnostic &diagnostic) {
  std::string message = diagnostic.str();
  if (shortened(message) != message)
    return true;
  // MLIR prints a location that has no file in full.
  Location location = diagnostic.getLocation();
  if (!location->findInstanceOf<FileLineColLoc>() &&
      llvm::to_string(location).size() > kMaxLineBytes)
    return true;
  // It also quotes the frames of a call site.
  WalkResult result = location->walk([&](Location part) {
    auto place = dyn_cast<FileLineColLoc>(part);
    if (!place)
      return WalkResult::advance();
    std::optional<StringRef> line = lineAt(place);
    bool isLong = !line || line->size() > kMaxLineBytes ||
                  place.getFilename().size() > kMaxLineBytes;
    return isLong ? WalkResult::interrupt() : WalkResult::advance();
  });
  return result.wasInterrupted() ||
         llvm::range_size(diagnostic.getNotes()) > kMaxNotes ||
         llvm::any_of(diagnostic.getNotes(),
                      [&](Diagnostic &note) { return needsShortening(note); });
}

void BoundedDiagnostics::print(Diagnostic &diagnostic) {
  printAlone(diagnostic);
  for (auto [position, note] : llvm::enumerate(diagnostic.getNotes()))
    if (position < kMaxNotes)
      printAlone(note);
}

void BoundedDiagnostics::printAlone(Diagnostic &diagnostic) {
  auto place = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>();
  std::string text;
  llvm::raw_string_ostream stream(text);
  if (place)
    stream << place.getFilename().getValue() << ':' << place.getLine() << ':'
           << place.getColumn();
  else
    stream << diagnostic.getLocation();
  stream << ": " << nameOf(diagnostic.getSeverity()) << ": " << diagnostic;
  out << shortened(text) << '\n';

  std::optional<StringRef> line = place ? lineAt(place) : std::nullopt;
  if (line && !line->empty() && place.getColumn() != 0)
    printExcerpt(out, *line,
                 std::min<size_t>(place.getColumn() - 1, line->size()));
}

} // namespace pleat
