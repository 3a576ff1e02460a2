#include <gtest/gtest.h>

#include <cmath>

#include "stats/pair.hpp"

namespace furlong {
namespace {

const std::vector<double> test_ratios{1.08, 1.11, 1.05, 1.09, 0.97, 1.12, 1.07,
                                      1.10, 1.06, 1.31, 1.08, 1.04, 1.09, 1.07};

Pair repeated(double baseline, double variant, int rounds) {
  Pair pair(Better::lower, 0.02, false);
  for (int i = 0; i < rounds; ++i) pair.add(baseline, variant);
  return pair;
}

TEST(TestVector, IsWorseFromRoundEleven) {
  Pair pair(Better::lower, 0.02, false);
  std::vector<double> d;
  for (const double ratio : test_ratios) {
    pair.add(1, ratio);
    d.push_back(std::log(ratio));
    EXPECT_EQ(pair.verdict(1), d.size() < 11 ? Verdict::inconclusive : Verdict::worse) << d.size();
  }
  EXPECT_NEAR(std::exp(wager_at(d, 0).up.log_value()), 301.6255327, 1e-6);
  const Judgement judgement = pair.judge(1);
  EXPECT_NEAR(*judgement.ratio, 1.07986904, 1e-8);
  EXPECT_NEAR(*judgement.low, 1.02894585, 1e-8);
  EXPECT_NEAR(*judgement.high, 1.13292088, 1e-8);
}

TEST(TestVector, InverseWhereHigherIsBetter) {
  Pair pair(Better::higher, 0.02, false);
  for (const double ratio : test_ratios) pair.add(1, 1 / ratio);
  const Judgement judgement = pair.judge(1);
  EXPECT_EQ(judgement.verdict, Verdict::worse);
  EXPECT_NEAR(*judgement.ratio, 0.92603821, 1e-8);
  EXPECT_NEAR(*judgement.low, 0.88267417, 1e-8);
  EXPECT_NEAR(*judgement.high, 0.97186844, 1e-8);
}

/// The variant takes twice as long in every round, on a machine that drifts by more than that.
Pair overlapping(int rounds) {
  Pair pair = repeated(3, 6, 1);
  for (int i = 1; i < rounds; ++i) pair.add(1, 2);
  return pair;
}

TEST(Evidence, FewestRoundsGrowWithTheComparisons) {
  for (const auto& [comparisons, rounds] : {std::pair{1, 7}, {10, 11}, {100, 14}, {1000, 18}}) {
    EXPECT_EQ(rounds_needed(comparisons), rounds);
    EXPECT_EQ(overlapping(rounds - 1).verdict(comparisons), Verdict::inconclusive);
    EXPECT_EQ(overlapping(rounds).verdict(comparisons), Verdict::worse);
  }
}

TEST(Evidence, SidesThatNeverOverlapNeedFewerRounds) {
  for (const auto& [comparisons, rounds] : {std::pair{1, 5}, {10, 7}, {100, 9}, {700, 10}}) {
    EXPECT_EQ(repeated(1, 2, rounds - 1).verdict(comparisons), Verdict::inconclusive);
    EXPECT_EQ(repeated(1, 2, rounds).verdict(comparisons), Verdict::worse);
  }
}

TEST(Evidence, IntervalIsUnboundedBelowSevenRounds) {
  EXPECT_FALSE(repeated(1, 2, 6).judge(1).high);
  EXPECT_TRUE(repeated(1, 2, 7).judge(1).high);
}

TEST(Evidence, SurvivesOverflowAndARuinedBettor) {
  Pair pair = repeated(1, 2, 5000);
  pair.add(2, 1);
  const Judgement judgement = pair.judge(1);
  EXPECT_EQ(judgement.verdict, Verdict::worse);
  EXPECT_NEAR(*judgement.ratio, 2, 0.01);
}

TEST(Likely, NeedsThreeToSixRoundsAllBeyondTheThreshold) {
  const auto hint = [](const std::vector<double>& ratios) {
    Pair pair(Better::lower, 0.02, false);
    for (const double ratio : ratios) pair.add(1, ratio);
    return pair.judge(1).likely;
  };
  EXPECT_EQ(hint({1.2, 1.21, 1.19}), Verdict::worse);
  EXPECT_EQ(hint({0.8, 0.81, 0.79}), Verdict::better);
  EXPECT_EQ(hint({1.2, 1.21}), Verdict::inconclusive);
  EXPECT_EQ(hint({1.03, 1.9, 1.04}), Verdict::inconclusive);
  EXPECT_EQ(hint({1.2, 1.21, 1.19, 1.2, 1.2, 1.01}), Verdict::inconclusive);
}

}  // namespace
}  // namespace furlong
