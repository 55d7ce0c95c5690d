#include "eval/Direct.h"

#include "eval/FloatMode.h"
#include "semantics/Native.h"
#include "semantics/Recipe.h"

#include <algorithm>

namespace pleat {
namespace {

/// Runs the steps on `count` elements. `slots` starts with the operands, and
/// then has room for each step's result. Returns every step's fault flags, and
/// the last step's other flags.
unsigned runRecipe(const Recipe &recipe,
                   const std::array<void *, Recipe::kMaxSlots> &slots,
                   int64_t count, InstructionSet set) {
  unsigned flags = 0;
  size_t next = kMaxArity;
  for (const Step &step : recipe.steps()) {
    std::array<const void *, kMaxArity> inputs = {
        slots[step.inputs[0]], slots[step.inputs[1]], slots[step.inputs[2]]};
    flags = (flags & kFaultFlags) |
            findKernel(step.op, set)(inputs.data(), slots[next++], count);
  }
  return flags;
}

} // namespace

bool isFinite(Element element) {
  return !isFloat(element.type) || std::isfinite(element.toDouble());
}

ScalarResult evaluateScalar(const TypedOp &op,
                            std::span<const Element> operands) {
  Recipe recipe(op);
  size_t used = kMaxArity + recipe.steps().size();
  alignas(8) std::array<std::array<std::byte, 8>, Recipe::kMaxSlots> cells;
  std::array<void *, Recipe::kMaxSlots> slots;
  for (size_t i = 0; i < used; ++i)
    slots[i] = cells[i].data();
  for (size_t i = 0; i < operands.size(); ++i)
    std::memcpy(slots[i], &operands[i].bits, sizeof(uint64_t));

  unsigned flags = runRecipe(recipe, slots, 1, InstructionSet::Baseline);
  ScalarResult result;
  result.value = Element::load(op.result, slots[used - 1]);
  if ((flags & kFaultFlags) != 0)
    result.fault = firstFault(flags);
  else if ((flags & kNonFiniteFlag) != 0 && op.kind != OpKind::Bitcast)
    result.becameNonFinite =
        std::all_of(operands.begin(), operands.end(), isFinite);
  return result;
}

std::string describe(const ScalarResult &result, const TypedOp &op,
                     std::span<const Element> operands) {
  wording::Texts texts;
  for (Element operand : operands)
    texts.push_back(operand.toString());
  if (result.fault)
    return wording::elementFault(*result.fault, op, texts);
  return wording::nonFinite(op, texts, result.value.toString());
}

bool evaluateArrays(const TypedOp &op, std::span<const void *const> operands,
                    void *result, int64_t count, InstructionSet set) {
  constexpr int64_t kBlock = 1024;
  DefaultFloatMode mode;
  Recipe recipe(op);
  size_t steps = recipe.steps().size();
  std::vector<std::byte> scratch((steps - 1) * kBlock * 8);
  std::array<void *, Recipe::kMaxSlots> slots = {};
  for (size_t i = 0; i + 1 < steps; ++i)
    slots[kMaxArity + i] = &scratch[i * kBlock * 8];

  unsigned flags = 0;
  for (int64_t done = 0; done < count; done += kBlock) {
    for (size_t i = 0; i < operands.size(); ++i)
      slots[i] = static_cast<char *>(const_cast<void *>(operands[i])) +
                 done * byteWidth(op.operands[i]);
    slots[kMaxArity + steps - 1] =
        static_cast<char *>(result) + done * byteWidth(op.result);
    flags |= runRecipe(recipe, slots, std::min(kBlock, count - done), set);
  }
  return (flags & kFaultFlags) != 0;
}

} // namespace pleat
