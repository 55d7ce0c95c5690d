// Holds each inexact function to its bound in the op table, against MPFR.
#include "test/unit/formulas/Check.h"
#include "test/unit/formulas/HardCases.h"
#include "test/unit/formulas/Oracle.h"

namespace pleat::samples {
namespace {

using enum ElementType;

void expectWithinBound(const TypedOp &op, const Columns &operands) {
  Column found = evaluate(op, operands).values;
  for (size_t i = 0; i < found.size(); ++i) {
    Row row = rowOf(operands, i);
    ASSERT_LT(ulpError(op.kind, row[0], row[1], found[i]),
              infoOf(op.kind).ulpBound)
        << show(op, row) << " gave " << found[i].toString();
  }
}

TypedOp on(ElementType type, OpKind kind) {
  return *typeOp(kind, std::vector(infoOf(kind).arity, type));
}

class Accuracy : public testing::TestWithParam<ElementType> {};

TEST_P(Accuracy, EveryFunctionIsWithinItsBound) {
  ElementType type = GetParam();
  for (const OpInfo &info : kOpTable) {
    if (info.ulpBound == 0)
      continue;
    TypedOp op = on(type, info.kind);
    expectWithinBound(op, info.arity == 1 && isIn(type, kHalves)
                              ? Columns{everyValue(type)}
                              : hardCasesFor(op, 5000));
  }
}

TEST_P(Accuracy, RepresentablePowersAreExact) {
  ElementType type = GetParam();
  Columns choices(2);
  for (int i = -40; i <= 40; ++i) {
    choices[0].push_back(nearest(type, i));
    choices[0].push_back(nearest(type, i * i / 64.0L));
    choices[1].push_back(nearest(type, i / 2.0L));
  }
  expectWithinBound(on(type, OpKind::Pow), everyCombination(choices));

  FloatFormat format(type);
  choices = {{nearest(type, 2), nearest(type, -2), nearest(type, 0.5)}, {}};
  for (int i = format.minExponent() - format.fractionBits - 2;
       i <= format.maxExponent + 1; ++i)
    choices[1].push_back(nearest(type, i));
  expectWithinBound(on(type, OpKind::Pow), everyCombination(choices));
}

INSTANTIATE_TEST_SUITE_P(Floats, Accuracy, testing::ValuesIn(typesIn(kFloats)),
                         [](const auto &test) {
                           return std::string(nameOf(test.param));
                         });

TEST(Oracle, TellsRightFromWrong) {
  auto error = [](OpKind kind, float x, float found) {
    return ulpError(kind, Element::of(x), {}, Element::of(found));
  };
  float e = std::numbers::e_v<float>;
  EXPECT_NEAR(error(OpKind::Exp, 1, e), 0.346, 0.001);
  EXPECT_NEAR(error(OpKind::Exp, 1, std::nextafter(e, 0.0F)), 1.346, 0.001);
  EXPECT_EQ(error(OpKind::Exp, 0, std::nextafter(1.0F, 0.0F)), 1);
  EXPECT_EQ(error(OpKind::Sin, -0.0F, 0.0F), INFINITY);
  EXPECT_EQ(error(OpKind::Log, -1, 0), INFINITY);
  EXPECT_EQ(error(OpKind::Exp, 88, INFINITY), INFINITY);
}

} // namespace
} // namespace pleat::samples
