// Prints op-types.md, from the op table.
#include "semantics/types/OpTable.h"

#include <fmt/format.h>

#include <vector>

using namespace pleat;

namespace {

constexpr std::string_view kHead = R"(# Ops by type

<!-- Generated from include/pleat/Ops.def: cmake --build build --target update-docs -->

A column is the operands' common type; for `quantize` and `dequantize` it is the first operand's.
A tick means that the op takes the type, and is exact or rounds as [Semantics](semantics.md) says.
A number is the bound on its error, in ULP; [Accuracy](accuracy.md) has the measured errors. The
layout ops take every type.

)";

std::string cell(const OpInfo &op, ElementType type) {
  if (!isIn(type, op.takes))
    return "";
  return isFloat(type) && op.ulpBound > 0 ? fmt::to_string(op.ulpBound) : "✓";
}

} // namespace

int main() {
  fmt::print("{}| op |", kHead);
  for (ElementType type : kElementTypes)
    fmt::print(" {} |", nameOf(type));
  fmt::print(
      "\n|---|{}\n",
      fmt::join(std::vector<std::string>(kElementTypes.size(), ":-:|"), ""));
  for (const OpInfo &op : kOpTable) {
    fmt::print("| `{}` |", op.mnemonic);
    for (ElementType type : kElementTypes)
      fmt::print(" {} |", cell(op, type));
    fmt::print("\n");
  }
}
