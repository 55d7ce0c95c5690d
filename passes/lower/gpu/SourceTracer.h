// Turns the steps of a formula into lines of OpenCL C or CUDA.
#ifndef PLEAT_PASSES_LOWER_GPU_SOURCETRACER_H
#define PLEAT_PASSES_LOWER_GPU_SOURCETRACER_H

#include "passes/lower/gpu/Language.h"
#include "semantics/shapes/Indices.h"

#include <deque>
#include <map>

namespace pleat {

/// Each step becomes one variable. `finish` drops the lines that no store
/// needs, so a kernel asks for nothing that it does not use.
class SourceTracer final : public Tracer {
public:
  /// The name of each table starts with `tablePrefix`.
  SourceTracer(Language language, std::string tablePrefix)
      : language(language), tablePrefix(std::move(tablePrefix)) {}

  Symbol apply(Primitive primitive, ElementType result,
               std::span<const Symbol> operands) override;
  Symbol branch(Symbol condition, absl::FunctionRef<Symbol()> taken,
                Symbol otherwise) override;
  Symbols loop(const Symbols &initial,
               absl::FunctionRef<Symbol(const Symbols &)> goOn,
               absl::FunctionRef<Symbols(const Symbols &)> advance) override;
  Symbol read(ElementType type, const void *table, int64_t size,
              Symbol index) override;
  Symbol call(std::string_view function,
              std::span<const Symbol> operands) override;

  /// A variable that the code around the lines declares.
  Symbol external(std::string name, ElementType type);
  /// Declares a constant. `expression` mentions the symbols in `reads`.
  Symbol define(ElementType type, std::string_view expression,
                const Symbols &reads);
  /// Adds a line that stays, such as a store.
  void statement(std::string text, const Symbols &reads = {});
  /// Adds `if (condition) { ... }`, which stays.
  void guard(std::string_view condition, const Symbols &reads,
             absl::FunctionRef<void()> body);
  /// Its name, or the literal.
  [[nodiscard]] std::string spell(const Symbol &symbol) const;

  struct Text {
    std::string tables;
    std::string lines;
    bool needsF64 = false;
  };
  /// Starts each line with `indent`.
  Text finish(std::string_view indent);
  /// After `finish`: whether some line reads a symbol that is no literal.
  [[nodiscard]] static bool isRead(const Symbol &symbol);

  /// Whether a formula has called SLEEF, which no device has.
  bool callsLibrary = false;

private:
  struct Variable {
    std::string name;
    /// The variables of one loop live or die together, with the first of them.
    Variable *leader = nullptr;
    bool isLive = false;
  };
  struct Line {
    int depth = 0;
    std::string text;
    /// The line stays if this is live, or null.
    const Variable *owner = nullptr;
    Symbols reads;
    bool declaresF64 = false;
  };
  struct Table {
    Symbol name;
    std::string declaration;
  };

  static Variable &variableOf(const Symbol &symbol);
  Symbol newVariable(ElementType type);
  void addLine(const Symbol &owner, std::string text, Symbols reads = {});
  /// Declares a variable that later lines assign to.
  void declare(const Symbol &variable, const Symbol &initial);
  void assign(const Symbol &variable, const Symbol &value);
  Table makeTable(ElementType type, const void *entries, int64_t size);

  Language language;
  std::string tablePrefix;
  std::deque<Variable> variables;
  int temporaries = 0;
  std::vector<Line> lines;
  int depth = 0;
  std::vector<Table> tables;
  std::map<const void *, size_t> tableNumbers;
};

} // namespace pleat

#endif // PLEAT_PASSES_LOWER_GPU_SOURCETRACER_H
