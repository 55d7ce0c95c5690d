#include "eval/kernels/Direct.h"

#include "eval/kernels/FloatMode.h"
#include "semantics/machines/Native.h"
#include "semantics/machines/Recipe.h"

#include <algorithm>

namespace pleat {

PreparedOp::PreparedOp(const TypedOp &op, InstructionSet set) : op(op) {
  Recipe recipe(op);
  for (const Step &step : recipe.steps())
    calls.push_back({findKernel(step.op, set), step.inputs});
}

unsigned PreparedOp::run(const std::array<void *, Recipe::kMaxSlots> &slots,
                         int64_t count) const {
  unsigned flags = 0;
  size_t next = kMaxArity;
  for (const auto &[kernel, in] : calls) {
    std::array<const void *, kMaxArity> inputs = {slots[in[0]], slots[in[1]],
                                                  slots[in[2]]};
    flags =
        (flags & ~kNonFiniteFlag) | kernel(inputs.data(), slots[next++], count);
  }
  return flags;
}

bool isFinite(Element element) {
  return !isFloat(element.type) || std::isfinite(element.toDouble());
}

ScalarResult PreparedOp::operator()(std::span<const Element> operands) const {
  size_t used = kMaxArity + stepCount();
  alignas(8) std::array<std::array<std::byte, 8>, Recipe::kMaxSlots> cells;
  std::array<void *, Recipe::kMaxSlots> slots;
  for (size_t i = 0; i < used; ++i)
    slots[i] = cells[i].data();
  for (size_t i = 0; i < operands.size(); ++i)
    std::memcpy(slots[i], &operands[i].bits, sizeof(uint64_t));

  unsigned flags = run(slots, 1);
  ScalarResult result;
  result.value = Element::load(op.result, slots[used - 1]);
  result.tookRarePath = (flags & kRareFlag) != 0;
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
  PreparedOp prepared(op, set);
  size_t steps = prepared.stepCount();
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
    flags |= prepared.run(slots, std::min(kBlock, count - done));
  }
  return (flags & kFaultFlags) != 0;
}

} // namespace pleat
