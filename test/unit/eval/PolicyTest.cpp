// What `decide` stores, from sizes and edges alone.
#include "eval/partial/Decide.h"

#include <gtest/gtest.h>

namespace pleat {
namespace {

constexpr int64_t kMegabyte = 1 << 20;

Candidate weight(int64_t bytes) { return {.bytes = bytes, .isStored = true}; }

Candidate result(std::initializer_list<uint32_t> operands, int64_t bytes) {
  return {.operands = operands, .bytes = bytes, .isReturned = true};
}

Candidate intermediate(std::initializer_list<uint32_t> operands,
                       int64_t bytes) {
  return {.operands = operands, .bytes = bytes};
}

std::vector<Decision> decideOn(std::initializer_list<Candidate> candidates,
                               const FoldOptions &options = {}) {
  return decide(std::span(candidates.begin(), candidates.end()), options);
}

TEST(Policy, StoresOnlyWhatIsUsedAndFreesItsWeight) {
  auto decisions =
      decideOn({weight(100 * kMegabyte), intermediate({0}, 400 * kMegabyte),
                result({1}, 100 * kMegabyte)});
  EXPECT_TRUE(decisions[0].dies);
  EXPECT_FALSE(decisions[1].store);
  EXPECT_TRUE(decisions[2].store);
}

TEST(Policy, AWeightThatStaysPaysForNothing) {
  Candidate shared = weight(4 * kMegabyte);
  shared.feedsRunTimeOp = true;
  auto decisions = decideOn({shared, result({0}, 4 * kMegabyte)});
  EXPECT_FALSE(decisions[0].dies);
  EXPECT_EQ(decisions[1].left, Reason::Growth);
  EXPECT_EQ(decisions[1].growth, 4 * kMegabyte);
}

TEST(Policy, SlicesThatTogetherReplaceAWeightAllFold) {
  auto decisions =
      decideOn({weight(6 * kMegabyte), result({0}, 2 * kMegabyte),
                result({0}, 2 * kMegabyte), result({0}, 2 * kMegabyte)});
  for (size_t slice : {1, 2, 3})
    EXPECT_TRUE(decisions[slice].store) << slice;
}

TEST(Policy, TheOperandOfALeftOpIsStoredInItsPlace) {
  auto decisions = decideOn(
      {weight(1000), intermediate({0}, 1000), result({1}, 8 * kMegabyte)});
  EXPECT_TRUE(decisions[1].store);
  EXPECT_EQ(decisions[2].left, Reason::Growth);
}

TEST(Policy, GrowthMayReachTheLimitButNotPassIt) {
  FoldOptions options{.maxGrowth = 500};
  EXPECT_TRUE(decideOn({weight(100), result({0}, 600)}, options)[1].store);
  EXPECT_FALSE(decideOn({weight(100), result({0}, 601)}, options)[1].store);
}

TEST(Policy, ResultsShareTheTotal) {
  auto decisions =
      decideOn({result({}, 600), result({}, 600)}, {.maxTotalGrowth = 1000});
  EXPECT_TRUE(decisions[0].store);
  EXPECT_EQ(decisions[1].left, Reason::TotalGrowth);
}

TEST(Policy, ABroadcastIsLeftOnlyForARunTimeOp) {
  Candidate wide = result({0}, 8000);
  wide.expands = true;
  EXPECT_TRUE(decideOn({weight(8), wide})[1].store);
  wide.feedsRunTimeOp = true;
  EXPECT_EQ(decideOn({weight(8), wide})[1].left, Reason::Expands);
}

TEST(Policy, AnOpThatFaultsKeepsItsWeight) {
  Candidate faulty = result({0}, 8);
  faulty.obstacle = Reason::Faults;
  auto decisions = decideOn({weight(8), faulty});
  EXPECT_FALSE(decisions[0].dies);
  EXPECT_EQ(decisions[1].left, Reason::Faults);
}

} // namespace
} // namespace pleat
