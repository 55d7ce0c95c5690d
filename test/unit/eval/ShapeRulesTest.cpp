// The shape rules on numbers, unknowns and symbols. The expected shapes are
// NumPy's.
#include "semantics/shapes/ShapeRules.h"

#include "pleat/Eval.h"
#include "semantics/shapes/SymbolicChecker.h"
#include "semantics/structured/Definitions.h"

#include <gtest/gtest.h>

namespace pleat {
namespace {

class ShapeRules : public testing::Test {
protected:
  Indices of(const Shape &shape) { return checker.indicesOf(shape); }

  /// An operand that holds these numbers.
  Operand listOf(const Shape &entries) {
    return {Indices{std::ssize(entries)}, of(entries)};
  }

  absl::StatusOr<MaybeIndices> shapeOf(const StructuredOpRef &op,
                                       const std::vector<Operand> &operands) {
    return checker.orFault(op->resultShape(checker, operands));
  }

  SymbolicChecker checker;
  SymbolicShapes symbols{checker};
};

TEST_F(ShapeRules, BroadcastsFromTheRight) {
  EXPECT_EQ(toShape(broadcastShapes(checker, of({8, 1, 6, 1}), of({7, 1, 5}))),
            (Shape{8, 7, 6, 5}));
  EXPECT_EQ(toShape(broadcastShapes(checker, of({0}), of({1}))), Shape{0});
  EXPECT_FALSE(checker.mayFault);
  broadcastShapes(checker, of({2, 3}), of({4, 3}));
  EXPECT_EQ(checker.takeFault().message(),
            "cannot broadcast [2, 3] with [4, 3] at axis 0");
}

TEST_F(ShapeRules, AnUnknownExtentMayFaultOnlyWhereItMeetsAnother) {
  Indices unknown = of({kDynamic});
  broadcastShapes(checker, unknown, unknown);
  broadcastShapes(checker, unknown, of({1}));
  EXPECT_FALSE(checker.mayFault);
  EXPECT_EQ(toShape(broadcastShapes(checker, unknown, of({4}))), Shape{4});
  EXPECT_TRUE(checker.mayFault);
  EXPECT_TRUE(checker.takeFault().ok());
}

TEST_F(ShapeRules, ReshapeFindsTheFreeExtent) {
  EXPECT_EQ(*symbols.reshape({2, 3, 4}, {4, -1}), (Dims{4, 6}));
  for (const Dims &wrong :
       {Dims{5, -1}, Dims{-1, -1}, Dims{0, -1}, Dims{-2, -12}})
    EXPECT_EQ(faultOf(symbols.reshape({2, 3, 4}, wrong).status()),
              FaultKind::ShapeMismatch);
}

TEST_F(ShapeRules, SymbolsCancel) {
  Dim batch = symbols.fresh();
  EXPECT_EQ(*symbols.reshape({batch, 16, 32}, {batch, 16, -1, 8}),
            (Dims{batch, 16, 4, 8}));
  EXPECT_EQ(*symbols.reshape({batch, 6}, {-1}), Dims{*productOf(batch, 6)});
  std::vector<Dims> twice = {{batch, 3}, {batch, 3}};
  EXPECT_EQ(*symbols.concat(twice, 0), (Dims{*productOf(batch, 2), 3}));
  // Either may be 1.
  Dim other = symbols.fresh();
  Dim both = symbols.broadcast({batch}, {other})->front();
  EXPECT_NE(both, batch);
  EXPECT_NE(both, other);
}

TEST_F(ShapeRules, SlicesAsPythonDoes) {
  constexpr int64_t kExtent = 5;
  for (int64_t start = -7; start <= 7; ++start) {
    for (int64_t stop = -7; stop <= 7; ++stop) {
      for (int64_t step : {-3, -1, 1, 2}) {
        auto clamp = [&](int64_t bound) {
          int64_t low = step < 0 ? -1 : 0;
          return std::clamp(bound < 0 ? bound + kExtent : bound, low,
                            kExtent + low);
        };
        int64_t count = 0;
        for (int64_t i = clamp(start); (clamp(stop) - i) * step > 0; i += step)
          ++count;
        EXPECT_EQ(*symbols.slice(kExtent, start, stop, step), Dim(count))
            << start << ':' << stop << ':' << step;
      }
    }
  }
  EXPECT_FALSE(symbols.slice(kExtent, 0, 1, 0).ok());
}

TEST_F(ShapeRules, GatherAndTransposeMoveAxes) {
  EXPECT_EQ(*symbols.gather({2, 3, 4}, {5, 6}, -2), (Dims{2, 5, 6, 4}));
  EXPECT_EQ(*symbols.transpose({2, 3, 4}, Shape{2, 0, 1}), (Dims{4, 2, 3}));
  EXPECT_FALSE(symbols.gather({2, 3}, {}, 2).ok());
  EXPECT_FALSE(symbols.transpose({2, 3}, Shape{0, 0}).ok());
}

TEST_F(ShapeRules, AnUpdateMustLieInside) {
  auto at = [&](int64_t start) {
    return shapeOf(structured::updateSlice(),
                   {{of({4})}, {of({2})}, listOf({start})});
  };
  EXPECT_EQ(toShape(*at(2)), Shape{4});
  for (int64_t outside : {INT64_MIN + 1, int64_t{-1}, int64_t{3}, INT64_MAX})
    EXPECT_EQ(faultOf(at(outside).status()), FaultKind::IndexOutOfRange)
        << outside;
}

TEST_F(ShapeRules, ADeclaredShapeAddsToWhatIsKnown) {
  EXPECT_EQ(
      toShape(*meetShapes(checker, of({kDynamic, 3}), Shape{2, kDynamic})),
      (Shape{2, 3}));
  EXPECT_TRUE(checker.mayFault);
  EXPECT_FALSE(meetShapes(checker, of({2}), Shape{2, 1}).ok());
}

} // namespace
} // namespace pleat
