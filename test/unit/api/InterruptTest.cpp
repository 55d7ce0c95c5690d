#include "pleat/Interrupt.h"
#include "pleat/GraphBuilder.h"
#include "test/unit/api/Support.h"

#include <atomic>

namespace pleat {
namespace {

struct Interrupting : testing::Test {
  Context context;
  GraphBuilder b{context};

  Value count(int64_t value) { return b.constant(Scalar::of(value)); }

  /// Negates a tensor so many times.
  Program negations(const Value &x, const Value &trips) {
    auto negate = [&](const GraphBuilder::Values &now) {
      return GraphBuilder::Values{b.apply(OpKind::Neg, {now[1]})};
    };
    return must(
        b.build(must(b.forLoop(count(0), trips, count(1), {x}, negate))));
  }
};

TEST_F(Interrupting, StopsCompiledCode) {
  Value x = b.input(TensorSpec::tensor(ElementType::I32, {kDynamic}));
  Program program = negations(x, b.input(TensorSpec::scalar(ElementType::I64)));
  Tensor ones = Tensor::of(Ints(10000, 1));
  auto trips = [](int64_t n) { return Tensor::splat(Scalar::of(n)); };
  std::atomic<bool> isCancelled = false;
  CompiledFunction function =
      must(program.compile("main", {.isInterruptible = true}));
  InterruptScope scope([&] { return isCancelled.load(); });

  EXPECT_EQ(elementsOf<int32_t>(must(function.call({ones, trips(3)}))[0]),
            Ints(10000, -1));
  isCancelled = true;
  EXPECT_TRUE(
      absl::IsCancelled(function.call({ones, trips(INT64_MAX)}).status()));
}

TEST_F(Interrupting, StopsFoldingAndLeavesTheProgramValid) {
  Program program =
      negations(b.constant(Tensor::of(Ints{1, 2})), count(INT64_MAX));
  {
    InterruptScope scope([] { return true; });
    EXPECT_TRUE(absl::IsCancelled(program.optimize({.maxSteps = INT64_MAX})));
  }
  EXPECT_FALSE(isInterrupted());
  EXPECT_FALSE(must(program.constantResult(0)).has_value());
  EXPECT_TRUE(program.compile().ok());
}

TEST_F(Interrupting, GivesNoHalfComputedTensor) {
  Tensor ones = Tensor::of(Ints(1 << 20, 1));
  InterruptScope scope([] { return true; });
  while (!isInterrupted())
    continue;
  EXPECT_TRUE(absl::IsCancelled(evaluateTensors(OpKind::Neg, {ones}).status()));
}

} // namespace
} // namespace pleat
