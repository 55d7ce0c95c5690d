#include "test/unit/formulas/Check.h"

#include <fmt/format.h>

namespace pleat::samples {
namespace {

/// A vector loop must report a fault in any one lane.
void expectNoticedAmong(const TypedOp &op, const Row &harmless,
                        const Row &faulting, size_t position) {
  constexpr size_t kCount = 67;
  Columns operands;
  for (int i = 0; i < op.arity(); ++i)
    operands.emplace_back(kCount, harmless[i])[position % kCount] = faulting[i];
  for (InstructionSet set : supportedInstructionSets())
    EXPECT_TRUE(evaluate(op, operands, set).faulted) << show(op, faulting);
}

} // namespace

Row rowOf(const Columns &operands, size_t index) {
  Row row;
  for (size_t i = 0; i < operands.size(); ++i)
    row[i] = operands[i][index];
  return row;
}

std::string show(const TypedOp &op, const Row &row) {
  std::string text(infoOf(op.kind).mnemonic);
  for (int i = 0; i < op.arity(); ++i)
    text += fmt::format(" {} {} ({:#x})", nameOf(row[i].type),
                        row[i].toString(), row[i].bits);
  return fmt::format("{} -> {}, {}, {}", text, nameOf(op.result),
                     nameOf(op.overflow), nameOf(op.rounding));
}

Evaluated evaluate(const TypedOp &op, const Columns &operands,
                   InstructionSet set) {
  size_t count = operands.front().size();
  std::array<std::vector<std::byte>, kMaxArity> arrays;
  std::vector<const void *> pointers;
  for (size_t i = 0; i < operands.size(); ++i) {
    arrays[i] = pack(operands[i]);
    pointers.push_back(arrays[i].data());
  }
  std::vector<std::byte> result(count * byteWidth(op.result));
  bool faulted = evaluateArrays(op, pointers, result.data(),
                                static_cast<int64_t>(count), set);
  return {unpack(op.result, result.data(), count), faulted};
}

void expectMatches(const TypedOp &op, const Columns &operands,
                   Reference reference) {
  Columns harmless(operands.size());
  Column expected;
  std::vector<Row> faulting;
  for (size_t index = 0; index < operands.front().size(); ++index) {
    Row row = rowOf(operands, index);
    Outcome outcome = reference(op, row);
    if (const auto *kind = std::get_if<FaultKind>(&outcome)) {
      ASSERT_EQ(evaluateScalar(op, std::span(row).first(op.arity())).fault,
                *kind)
          << show(op, row);
      faulting.push_back(row);
      continue;
    }
    expected.push_back(std::get<Element>(outcome));
    for (size_t i = 0; i < operands.size(); ++i)
      harmless[i].push_back(row[i]);
  }
  ASSERT_FALSE(expected.empty());

  for (InstructionSet set : supportedInstructionSets()) {
    Evaluated found = evaluate(op, harmless, set);
    EXPECT_FALSE(found.faulted) << show(op, rowOf(harmless, 0));
    for (size_t i = 0; i < expected.size(); ++i)
      if (!isSame(found.values[i], expected[i]))
        FAIL() << show(op, rowOf(harmless, i)) << " gave "
               << found.values[i].toString() << ", not "
               << expected[i].toString();
  }
  for (size_t i = 0; i < faulting.size(); i += 1 + faulting.size() / 100)
    expectNoticedAmong(op, rowOf(harmless, 0), faulting[i], i);
}

Outcome fitInteger(ElementType type, Overflow mode, Exact value,
                   uint64_t lowBits) {
  Element highest = fromBits(type, UINT64_MAX);
  highest.bits >>= isSigned(type) ? 1 : 0;
  Element lowest = fromBits(type, ~highest.bits);
  bool fits = value >= valueOf(lowest) && value <= valueOf(highest);
  if (fits || mode == Overflow::Wrap)
    return fromBits(type, lowBits);
  if (mode == Overflow::Check)
    return FaultKind::Overflow;
  return value < 0 ? lowest : highest;
}

} // namespace pleat::samples
