// Runs the kernels and compares them with a reference.
#ifndef PLEAT_TEST_UNIT_FORMULAS_CHECK_H
#define PLEAT_TEST_UNIT_FORMULAS_CHECK_H

#include "eval/kernels/Direct.h"
#include "test/unit/Samples.h"

#include <absl/functional/function_ref.h>
#include <gtest/gtest.h>

#include <variant>

namespace pleat::samples {

using Row = std::array<Element, kMaxArity>;
using Outcome = std::variant<Element, FaultKind>;
using Reference = absl::FunctionRef<Outcome(const TypedOp &, const Row &)>;

Row rowOf(const Columns &operands, size_t index);

/// Names an op and its operands in a failure message.
std::string show(const TypedOp &op, const Row &row);

struct Evaluated {
  Column values;
  bool faulted;
};

Evaluated evaluate(const TypedOp &op, const Columns &operands,
                   InstructionSet set = bestInstructionSet());

/// Expects the reference's values and faults from every instruction set.
void expectMatches(const TypedOp &op, const Columns &operands,
                   Reference reference);

/// What an exact integer becomes in `type`, which may be unable to hold it.
/// `lowBits` are its last 64 bits in two's complement.
Outcome fitInteger(ElementType type, Overflow mode, Exact value,
                   uint64_t lowBits);

} // namespace pleat::samples

#endif // PLEAT_TEST_UNIT_FORMULAS_CHECK_H
