#include "passes/lower/gpu/SourceTracer.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace pleat {
namespace {

bool hasBits(const Symbol &symbol, uint64_t bits) {
  return symbol.isLiteral() && symbol.literal.bits == bits;
}

/// The result of a primitive on integers or bools, if it takes no work. Strides
/// of 0 and 1 and lists of fault conditions would fill a kernel with such
/// steps.
std::optional<Symbol> obviousResult(Primitive primitive, const Symbol &a,
                                    const Symbol &b) {
  bool isBool = a.type() == ElementType::Bool;
  // nvcc would warn of these two.
  if (primitive == Primitive::Lt && !isSigned(a.type()) && hasBits(b, 0))
    return Traced::literal(false);
  if (primitive == Primitive::Le && !isSigned(a.type()) && hasBits(a, 0))
    return Traced::literal(true);
  if (primitive == Primitive::Add || primitive == Primitive::Or) {
    if (hasBits(a, 0) || hasBits(b, 0))
      return hasBits(a, 0) ? b : a;
  } else if (primitive == Primitive::Mul ||
             (primitive == Primitive::And && isBool)) {
    if (hasBits(a, 1) || hasBits(b, 0))
      return b;
    if (hasBits(b, 1) || hasBits(a, 0))
      return a;
  }
  return std::nullopt;
}

bool isF64(const Symbol &symbol) { return symbol.type() == ElementType::F64; }

} // namespace

SourceTracer::Variable &SourceTracer::variableOf(const Symbol &symbol) {
  // A symbol's handle is opaque, and so constant, to everything but its tracer.
  return *static_cast<Variable *>(const_cast<void *>(symbol.handle));
}

bool SourceTracer::isRead(const Symbol &symbol) {
  return variableOf(symbol).leader->isLive;
}

Symbol SourceTracer::external(std::string name, ElementType type) {
  Variable &variable = variables.emplace_back(Variable{std::move(name)});
  variable.leader = &variable;
  return {this, &variable, {type, 0}};
}

Symbol SourceTracer::newVariable(ElementType type) {
  return external(fmt::format("v{}", temporaries++), type);
}

std::string SourceTracer::spell(const Symbol &symbol) const {
  return symbol.isLiteral() ? spellLiteral(language, symbol.literal)
                            : variableOf(symbol).name;
}

void SourceTracer::addLine(const Symbol &owner, std::string text,
                           Symbols reads) {
  lines.push_back({depth, std::move(text), variableOf(owner).leader,
                   std::move(reads), isF64(owner)});
}

void SourceTracer::statement(std::string text, const Symbols &reads) {
  lines.push_back({depth, std::move(text), nullptr, reads});
}

void SourceTracer::guard(std::string_view condition, const Symbols &reads,
                         absl::FunctionRef<void()> body) {
  statement(fmt::format("if ({}) {{", condition), reads);
  ++depth;
  body();
  --depth;
  statement("}");
}

Symbol SourceTracer::define(ElementType type, std::string_view expression,
                            const Symbols &reads) {
  Symbol result = newVariable(type);
  addLine(result,
          fmt::format("const {} {} = {};", typeName(type), spell(result),
                      expression),
          reads);
  return result;
}

void SourceTracer::declare(const Symbol &variable, const Symbol &initial) {
  addLine(variable,
          fmt::format("{} {} = {};", typeName(variable.type()), spell(variable),
                      spell(initial)),
          {initial});
}

void SourceTracer::assign(const Symbol &variable, const Symbol &value) {
  addLine(variable, fmt::format("{} = {};", spell(variable), spell(value)),
          {value});
}

Symbol SourceTracer::apply(Primitive primitive, ElementType result,
                           std::span<const Symbol> operands) {
  Symbol first = operands.front();
  ElementType type = first.type();
  if (operands.size() == 2 && !isFloat(type))
    if (auto known = obviousResult(primitive, first, operands[1]))
      return *known;
  if (primitive == Primitive::Eq && operands[1] == Traced::literal(false))
    return define(result, "!" + spell(first), {first});
  bool changesType =
      primitive == Primitive::Bitcast || primitive == Primitive::Convert;
  if (changesType && typeName(type) == typeName(result)) {
    first.literal.type = result;
    return first;
  }
  std::vector<std::string> texts;
  for (const Symbol &operand : operands)
    texts.push_back(spell(operand));
  return define(result,
                spellPrimitive(language, primitive, type, result, texts),
                {operands.begin(), operands.end()});
}

Symbol SourceTracer::branch(Symbol condition, absl::FunctionRef<Symbol()> taken,
                            Symbol otherwise) {
  if (condition.isLiteral())
    return condition.literal.as<bool>() ? taken() : otherwise;
  Symbol result = newVariable(otherwise.type());
  declare(result, otherwise);
  addLine(result, fmt::format("if ({}) {{", spell(condition)), {condition});
  ++depth;
  assign(result, taken());
  --depth;
  addLine(result, "}");
  return result;
}

Symbols
SourceTracer::loop(const Symbols &initial,
                   absl::FunctionRef<Symbol(const Symbols &)> goOn,
                   absl::FunctionRef<Symbols(const Symbols &)> advance) {
  Symbols state;
  for (const Symbol &first : initial) {
    state.push_back(newVariable(first.type()));
    variableOf(state.back()).leader = &variableOf(state.front());
    declare(state.back(), first);
  }
  addLine(state.front(), "for (;;) {");
  ++depth;
  Symbol condition = goOn(state);
  addLine(state.front(), fmt::format("if (!{}) break;", spell(condition)),
          {condition});
  Symbols next = advance(state);
  // One variable may take the value that another had on this trip.
  for (Symbol &value : next)
    if (std::ranges::count(state, value.handle, &Symbol::handle) != 0)
      value = define(value.type(), spell(value), {value});
  for (size_t i = 0; i < state.size(); ++i)
    assign(state[i], next[i]);
  --depth;
  addLine(state.front(), "}");
  return state;
}

SourceTracer::Table SourceTracer::makeTable(ElementType type,
                                            const void *entries, int64_t size) {
  Symbol name = external(fmt::format("{}{}", tablePrefix, tables.size()), type);
  std::string text =
      fmt::format("{} {} {}[] = {{\n", keywordsOf(language).table,
                  typeName(type), spell(name));
  for (int64_t i = 0; i < size; ++i)
    text += fmt::format(
        "    {},\n", spellLiteral(language, Element::load(type, entries, i)));
  return {name, text + "};\n\n"};
}

Symbol SourceTracer::read(ElementType type, const void *table, int64_t size,
                          Symbol index) {
  auto [entry, isNew] = tableNumbers.try_emplace(table, tables.size());
  if (isNew)
    tables.push_back(makeTable(type, table, size));
  Symbol name = tables[entry->second].name;
  return define(type, fmt::format("{}[{}]", spell(name), spell(index)),
                {name, index});
}

Symbol SourceTracer::call(std::string_view, std::span<const Symbol>) {
  callsLibrary = true;
  return newVariable(ElementType::F64);
}

SourceTracer::Text SourceTracer::finish(std::string_view indent) {
  Text text;
  // Each variable is declared before it is read, so one pass back finds all
  // that are live.
  std::vector<const Line *> kept;
  for (const Line &line : std::views::reverse(lines)) {
    if (line.owner && !line.owner->isLive)
      continue;
    kept.push_back(&line);
    text.needsF64 |= line.declaresF64 || std::ranges::any_of(line.reads, isF64);
    for (const Symbol &symbol : line.reads)
      if (!symbol.isLiteral())
        variableOf(symbol).leader->isLive = true;
  }
  std::ranges::reverse(kept);
  for (const Line *line : kept)
    text.lines +=
        fmt::format("{}{:{}}{}\n", indent, "", 2 * line->depth, line->text);
  for (const Table &table : tables)
    if (isRead(table.name))
      text.tables += table.declaration;
  return text;
}

} // namespace pleat
