#include "codegen/object/Header.h"

#include "codegen/object/HeaderText.h"
#include "passes/support/CText.h"
#include "semantics/types/Element.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace pleat {
namespace {

using llvm::StringRef;

constexpr size_t kColumns = 80;
constexpr std::string_view kGuardSuffix = "HEADER_";

/// Fills lines that start with `indent`, after a first that starts with `line`.
std::string wrapped(std::string line, StringRef text, StringRef indent) {
  std::string lines;
  for (StringRef word : llvm::split(text, ' ')) {
    if (line.size() + word.size() >= kColumns && line.size() > indent.size())
      lines += std::exchange(line, indent.str()) + "\n";
    line += " " + word.str();
  }
  return lines + line + "\n";
}

std::string cTypeOf(ElementType type) {
  if (type == ElementType::Bool)
    return "bool";
  if (type == ElementType::F32)
    return "float";
  if (type == ElementType::F64)
    return "double";
  if (isSmall(type))
    return "uint8_t";
  return fmt::format("{}int{}_t", isSigned(type) ? "" : "u",
                     8 * byteWidth(type));
}

std::string declarationOf(const Parameter &parameter,
                          const Signature &signature) {
  size_t i = parameter.index;
  switch (parameter.role) {
  case Parameter::Role::Scalar:
    return fmt::format("{} arg{}", cTypeOf(signature.arguments[i].element), i);
  case Parameter::Role::Elements:
    return fmt::format("const {} *arg{}",
                       cTypeOf(signature.arguments[i].element), i);
  case Parameter::Role::Extent:
    return fmt::format("int64_t arg{}_extent{}", i, parameter.axis);
  case Parameter::Role::Result:
    return fmt::format("{} *result{}", cTypeOf(signature.results[i].element),
                       i);
  case Parameter::Role::Capacity:
    return fmt::format("int64_t result{}_capacity", i);
  case Parameter::Role::ResultShape:
    break;
  }
  return fmt::format("int64_t result{}_shape[{}]", i,
                     signature.results[i].shape.size());
}

std::string commentOn(const Export &exported) {
  std::string name = "@" + escapedForC(exported.name);
  std::string text;
  if (exported.isCompanion) {
    std::vector<std::string> read;
    for (auto [i, type] : llvm::enumerate(exported.signature.arguments))
      if (type.isTensor && exported.reads[i])
        read.push_back(fmt::format("arg{}", i));
    std::string summary =
        fmt::format("The extents of the results of {}. ", name);
    if (read.empty())
      summary += "It reads no elements, so their pointers may be null.";
    else
      summary += fmt::format(
          "It reads the elements of {}; other pointers may be null.",
          fmt::join(read, ", "));
    text = wrapped("/*", summary, " *");
  } else {
    text = "/* " + name + "\n";
    for (auto [i, type] : llvm::enumerate(exported.signature.arguments))
      text += fmt::format(" *   arg{}: {}\n", i, type.toString());
    for (auto [i, type] : llvm::enumerate(exported.signature.results))
      text += fmt::format(" *   result{}: {}\n", i, type.toString());
  }
  if (exported.stackBytes)
    text += fmt::format(" * Its frames take {} bytes of stack.\n",
                        *exported.stackBytes);
  return text + " */\n";
}

/// The parameters of one argument or result share a line.
std::string prototypeOf(const Export &exported, StringRef prefix) {
  std::string text = "int32_t " + exported.symbol + "(";
  for (const Parameter &parameter : exported.parameters()) {
    using enum Parameter::Role;
    bool continues = parameter.role == Extent || parameter.role == Capacity ||
                     (parameter.role == ResultShape && !exported.isCompanion);
    text += (continues ? " " : "\n    ") +
            declarationOf(parameter, exported.signature) + ",";
  }
  return text + "\n    " + prefix.str() + "fault_record *record);\n";
}

/// The lines of the header's first comment that say what to link with.
std::string needsOf(const Interface &interface) {
  enum Source : uint8_t { Sleef, Libc, Compiler, Caller, Other };
  constexpr std::array kSources = {
      "SLEEF (-lsleef), for its f64 functions", "the C library",
      "the compiler's runtime (libgcc or compiler-rt)", "a runner (see below)",
      "your program or its libraries"};
  std::array<std::vector<std::string>, kSources.size()> names;
  for (StringRef name : interface.undefinedSymbols) {
    bool isLibc = llvm::is_contained(
        {"malloc", "free", "memcpy", "memmove", "memset"}, name);
    Source source = name == interface.runner()   ? Caller
                    : name.starts_with("Sleef_") ? Sleef
                    : name.starts_with("_")      ? Compiler
                    : isLibc                     ? Libc
                                                 : Other;
    names[source].push_back(escapedForC(name));
  }
  std::string text;
  for (auto [source, list] : llvm::zip_equal(kSources, names))
    if (!list.empty())
      text +=
          wrapped(" *   -", source + (": " + llvm::join(list, ", ")), " *    ");
  return text.empty() ? " * The object needs no library and no heap.\n"
                      : " * The object needs:\n" + text;
}

bool printsFloats(const Outcome &outcome) {
  StringRef message = outcome.message;
  return message.contains(":f") || message.contains(":bf");
}

/// The header prints a small float by looking it up, so that it need not know
/// the formats. It has a table for each one that some message names.
class SmallFloatTables {
public:
  /// Turns "{2:f8E5M2}" into "{2:s256}", if that format has the second table.
  std::string respell(std::string message) {
    for (ElementType type : kElementTypes) {
      std::string ending = fmt::format(":{}}}", nameOf(type));
      if (!isSmallFloat(type) || !StringRef(message).contains(ending))
        continue;
      types.insert(type);
      int64_t start = kEntries * (llvm::find(types, type) - types.begin());
      absl::StrReplaceAll({{ending, fmt::format(":s{}}}", start)}}, &message);
    }
    return message;
  }

  /// The branch of `fault_put_value` that has the tables, if any is needed.
  [[nodiscard]] std::string branch() const {
    if (types.empty())
      return "";
    std::string text(header::kSmallFloatOpening);
    for (ElementType type : types) {
      std::string entries = fmt::format("/* {} */", nameOf(type));
      for (int64_t byte = 0; byte < kEntries; ++byte) {
        auto value = static_cast<float>(Element::load(type, &byte).toDouble());
        // A bf16 is the upper half of an f32, and holds every small float.
        entries += fmt::format(" {:#x},", Element::of(value).bits >> 16);
      }
      text += wrapped("     ", entries, "     ");
    }
    return text.append(header::kSmallFloatClosing);
  }

private:
  static constexpr int64_t kEntries = 256;
  llvm::SmallSetVector<ElementType, 16> types;
};

} // namespace

std::string writeHeader(const Interface &interface) {
  std::string title =
      "Written by pleat-compile for " + escapedForC(interface.target) + ".";
  std::string text = wrapped("/*", title, " *") + " *\n" + needsOf(interface);
  // A user's text may hold a `$`, so it never goes through this.
  auto add = [&](std::string_view part) {
    text += absl::StrReplaceAll(std::string(part), {{"$", interface.prefix}});
  };
  add(header::kConventions);
  // With the prefix alone, a second header that shares it would be skipped.
  add(fmt::format("#ifndef ${0}{1}\n#define ${0}{1}\n", kGuardSuffix,
                  interface.exports.front().symbol));
  add(header::kOpening);
  add(fmt::format("\n/* The values that the message of a fault names. */\n"
                  "typedef struct $fault_record {{\n  uint64_t words[{}];\n"
                  "}} $fault_record;\n",
                  interface.recordWords));
  for (const Export &exported : interface.exports)
    text +=
        "\n" + commentOn(exported) + prototypeOf(exported, interface.prefix);

  add(fmt::format("\ntypedef enum $fault_kind {{\n  $fault_{}\n}} "
                  "$fault_kind;\n",
                  fmt::join(kOutcomeKinds, ",\n  $fault_")));
  add(header::kFaultFunctions);
  if (interface.isParallel)
    add(header::kRunner);

  add(header::kSitesOpening);
  SmallFloatTables tables;
  for (const Outcome &outcome : interface.outcomes)
    text +=
        fmt::format("      {{{}fault_{}, \"{}\",\n       \"{}\"}},\n",
                    interface.prefix, outcome.kind, escapedForC(outcome.place),
                    escapedForC(tables.respell(outcome.message)));
  add(header::kSitesClosing);
  bool hasFloats = llvm::any_of(interface.outcomes, printsFloats);
  if (hasFloats)
    add(header::kFloatPrinter);
  add(header::kValueOpening);
  if (hasFloats)
    add(header::kFloatCase);
  add(tables.branch());
  add(header::kClosing);
  return text;
}

std::vector<std::string> namesInHeader(StringRef prefix) {
  std::vector<std::string> names;
  names.reserve(kOutcomeKinds.size());
  for (std::string_view kind : kOutcomeKinds)
    names.push_back(fmt::format("{}fault_{}", prefix.str(), kind));
  // In the fixed text, each name follows a `$`.
  auto isInName = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  for (StringRef part :
       {header::kFaultFunctions, header::kRunner, header::kSitesOpening,
        header::kSitesClosing, header::kFloatPrinter, header::kValueOpening})
    for (StringRef rest : llvm::drop_begin(llvm::split(part, '$')))
      names.push_back((prefix + rest.take_while(isInName)).str());
  return names;
}

} // namespace pleat
