#include "codegen/object/Interface.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Support/Regex.h"

namespace pleat {
namespace {

/// Of C and C++, with the macros that compilers define unasked.
constexpr llvm::StringLiteral kKeywords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch "
    "char class co_await co_return co_yield compl concept const const_cast "
    "consteval constexpr constinit continue decltype default delete do double "
    "dynamic_cast else enum explicit export extern false float for friend goto "
    "if inline int linux long main mutable namespace new noexcept not not_eq "
    "nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires restrict return short signed sizeof static "
    "static_assert static_cast std struct switch template this thread_local "
    "throw true try typedef typeid typename typeof typeof_unqual union unix "
    "unsigned using virtual void volatile while xor xor_eq";

/// What C keeps for compilers, and what the header's includes may define.
constexpr llvm::StringLiteral kReserved =
    "^(_[_A-Z].*|(u?int.*|char.*|size|ptrdiff|wchar|max_align|nullptr)_t|"
    "(U?INT|SIZE|PTRDIFF|WCHAR|WINT|SIG_ATOMIC).*_(MIN|MAX|C|WIDTH)|NULL|"
    "offsetof|unreachable|Sleef_.*)$";

} // namespace

std::vector<Parameter> Export::parameters() const {
  using enum Parameter::Role;
  std::vector<Parameter> list;
  for (auto [i, type] : llvm::enumerate(signature.arguments)) {
    list.push_back({type.isTensor ? Elements : Scalar, i});
    for (auto [axis, extent] : llvm::enumerate(type.shape))
      if (extent == kDynamic)
        list.push_back({Extent, i, axis});
  }
  for (auto [i, type] : llvm::enumerate(signature.results)) {
    bool isDynamic = !isStatic(type.shape);
    if (!isCompanion)
      list.push_back({Result, i});
    if (!isCompanion && isDynamic)
      list.push_back({Capacity, i});
    if (isCompanion ? !type.shape.empty() : isDynamic)
      list.push_back({ResultShape, i});
  }
  return list;
}

Outcome outcomeOf(FaultSite site) {
  constexpr size_t kFirstFault =
      kOutcomeKinds.size() - static_cast<size_t>(FaultKind::KernelFailed);
  static_assert(kOutcomeKinds[kFirstFault] == "division_by_zero");
  std::string message = std::exchange(site.message, "");
  return {kOutcomeKinds[kFirstFault + static_cast<size_t>(site.kind)],
          site.toString(), message};
}

std::string symbolFor(llvm::StringRef prefix, llvm::StringRef name) {
  std::string symbol = (prefix + name).str();
  for (char &c : symbol)
    if (!llvm::isAlnum(c))
      c = '_';
  return symbol;
}

std::string_view objectionTo(llvm::StringRef symbol) {
  if (symbol.empty() || llvm::isDigit(symbol.front()))
    return "is not an identifier";
  if (llvm::is_contained(llvm::split(kKeywords, ' '), symbol) ||
      llvm::Regex(kReserved).match(symbol))
    return "is reserved in C or C++";
  llvm::LibFunc ignored{};
  if (llvm::TargetLibraryInfoImpl(llvm::Triple()).getLibFunc(symbol, ignored))
    return "belongs to the C library";
  return "";
}

} // namespace pleat
