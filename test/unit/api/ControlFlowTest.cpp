// The builder's branches, loops and calls, folded and compiled.
#include "pleat/GraphBuilder.h"

#include <gtest/gtest.h>

namespace pleat {
namespace {

class ControlFlow : public testing::Test {
protected:
  using Values = GraphBuilder::Values;

  Value number(int64_t value) { return builder.constant(Scalar::of(value)); }

  int64_t evaluate(const Value &value) {
    return builder.evaluate(value).value().value().at(0).toInt64();
  }

  /// Compiles a program of one integer, and calls it.
  absl::StatusOr<std::vector<Tensor>> run(const Value &result,
                                          int64_t argument) {
    Program program = builder.build({result}).value();
    // It reads back what it prints, and so is valid.
    EXPECT_TRUE(Program::parse(context, program.toString()).ok())
        << program.toString();
    EXPECT_TRUE(program.optimize().ok());
    return program.compile().value().call(
        {Tensor::splat(Scalar::of(argument))});
  }

  Value sumBelow(const Value &end) {
    auto add = [&](const Values &now) {
      return Values{builder.apply(OpKind::Add, {now[1], now[0]})};
    };
    return builder.forLoop(number(0), end, number(1), {number(0)}, add)
        ->front();
  }

  void defineFactorial() {
    auto body = [&](const Values &given) {
      auto recurse = [&] {
        Value less = builder.apply(OpKind::Sub, {given[0], number(1)});
        Value rest = builder.call("factorial", {less})->front();
        return Values{builder.apply(OpKind::Mul, {given[0], rest})};
      };
      Value isDone = builder.apply(OpKind::Le, {given[0], number(1)});
      return *builder.ifElse(
          isDone, [&] { return Values{number(1)}; }, recurse);
    };
    ASSERT_TRUE(
        builder.defineFunction("factorial", {integer}, {integer}, body).ok());
  }

  const TensorSpec integer = TensorSpec::scalar(ElementType::I64);
  Context context;
  GraphBuilder builder{context};
};

TEST_F(ControlFlow, ALoopFoldsAndRuns) {
  Value known = sumBelow(number(101));
  Value unknown = sumBelow(builder.input(integer));
  EXPECT_EQ(evaluate(known), 5050);
  EXPECT_FALSE(builder.evaluate(unknown)->has_value());
  EXPECT_EQ(run(unknown, 101)->front().at(0).toInt64(), 5050);

  Program program = *builder.build({known, unknown});
  ASSERT_TRUE(program.fold().ok());
  EXPECT_EQ(program.outcomeOf(known)->kind, FoldOutcome::Kind::Constant);
  EXPECT_EQ(program.outcomeOf(unknown)->kind, FoldOutcome::Kind::RunTime);
}

TEST_F(ControlFlow, ALoopPastItsStepsIsLeftWithAReason) {
  Value sum = sumBelow(number(1000));
  Program program = *builder.build({sum});
  ASSERT_TRUE(program.fold({.maxSteps = 10}).ok());
  EXPECT_EQ(program.outcomeOf(sum)->reason,
            "it takes more than max-steps, which is 10");
}

TEST_F(ControlFlow, RecursionFoldsAndFaultsAsItRuns) {
  defineFactorial();
  EXPECT_EQ(evaluate(builder.call("factorial", {number(20)})->front()),
            2432902008176640000);
  Value tooLarge = builder.call("factorial", {number(21)})->front();
  EXPECT_EQ(faultOf(builder.evaluate(tooLarge).status()), FaultKind::Overflow);

  GraphBuilder fresh(context);
  builder = std::move(fresh);
  defineFactorial();
  Value unknown = builder.call("factorial", {builder.input(integer)})->front();
  EXPECT_EQ(run(unknown, 5)->front().at(0).toInt64(), 120);
  EXPECT_EQ(faultOf(run(unknown, 21).status()), FaultKind::Overflow);
}

TEST_F(ControlFlow, ACarriedTensorMayGrowIfItsTypeAllows) {
  auto isShort = [&](const Values &now) {
    Value length = builder.reshape(builder.shapeOf(now[0]), builder.list({}));
    return builder.apply(OpKind::Lt, {length, number(5)});
  };
  auto twice = [&](const Values &now) {
    return Values{builder.concat({now[0], now[0]}, 0)};
  };
  Value first = builder.list({1, 2});
  EXPECT_EQ(
      builder.whileLoop({first}, isShort, twice).status().message(),
      "one of the values that a loop carries has the type tensor<4xi64>, not "
      "tensor<2xi64>");
  TensorSpec anyLength = TensorSpec::tensor(ElementType::I64, {kDynamic});
  Value grown =
      builder.whileLoop({first}, isShort, twice, {anyLength})->front();
  Tensor folded = **builder.evaluate(grown);
  EXPECT_EQ(folded.values<int64_t>(),
            (std::vector<int64_t>{1, 2, 1, 2, 1, 2, 1, 2}));
}

TEST_F(ControlFlow, BranchesShareWhatTheirShapesHaveInCommon) {
  Value isPositive =
      builder.apply(OpKind::Gt, {builder.input(integer), number(0)});
  Value chosen = builder
                     .ifElse(
                         isPositive, [&] { return Values{builder.list({7})}; },
                         [&] { return Values{builder.list({8, 9})}; })
                     ->front();
  EXPECT_EQ(builder.specOf(chosen)->shape, Extents{kDynamic});
  EXPECT_EQ(run(chosen, 0)->front().shape, Extents{2});
}

TEST_F(ControlFlow, MisuseIsAnErrorAndTheBuilderGoesOn) {
  Value outer = number(3);
  Value inner;
  auto leak = [&](const Values &now) {
    inner = now[0];
    return Values();
  };
  ASSERT_TRUE(builder.forLoop(outer, outer, outer, {}, leak).ok());
  EXPECT_FALSE(builder.apply(OpKind::Neg, {inner}).ok());
  EXPECT_FALSE(builder.forLoop(outer, outer, number(0), {}, leak).ok());
  EXPECT_FALSE(builder.forLoop(outer, outer, outer, {outer}, leak).ok());
  EXPECT_FALSE(builder.call("missing", {}).ok());
  auto nothing = [] { return Values(); };
  EXPECT_FALSE(builder.ifElse(outer, nothing, nothing).ok());
  auto capture = [&](const Values &) { return Values{outer}; };
  EXPECT_FALSE(builder.defineFunction("f", {}, {integer}, capture).ok());
  EXPECT_EQ(builder.build({outer}).status().message(),
            "the function 'f' is declared, but not defined");
  auto three = [&](const Values &) { return Values{number(3)}; };
  ASSERT_TRUE(builder.defineFunction("f", {}, {integer}, three).ok());
  EXPECT_FALSE(builder.defineFunction("f", {}, {integer}, three).ok());
  EXPECT_EQ(evaluate(builder.call("f", {})->front()), 3);
  EXPECT_TRUE(builder.build({outer}).ok());
}

} // namespace
} // namespace pleat
