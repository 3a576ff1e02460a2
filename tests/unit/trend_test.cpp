#include "workflows/history/trend.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

namespace furlong {
namespace {

/// One series of times, with a point for each commit of the branch.
class TrendTest : public testing::Test {
 protected:
  TrendTest() { history.series = {{.benchmark = "b", .metric = "time", .unit = "ms", .better = Better::lower}}; }

  /// `machine` is how slow the machine was, which the anchor, the first commit, felt too. The interval of a point
  /// goes to `reach` times its time.
  void add(size_t count, double time, double machine = 1, double reach = 1) {
    const MeasuredRatio ratio{time / 100, time / 100 / reach, time / 100 * reach};
    for (size_t i = 0; i < count; ++i) {
      const std::string hash = fmt::format("{:07}", commits.size());
      commits.push_back({hash, "tree of " + hash, static_cast<int64_t>(commits.size() + 1)});
      history.points.push_back({.commit = commits.back(),
                                .anchor = commits.front(),
                                .values = {{0, time * machine, 100 * machine * reach, ratio}}});
    }
  }

  void prove(Proof::Outcome outcome, const MeasuredRatio& ratio = {1.5}) {
    history.proofs.push_back({.from = commits[4],
                              .to = commits[5],
                              .outcome = outcome,
                              .ratio = ratio,
                              .is_worse = true,
                              .last_good = commits[4],
                              .first_bad = commits[5],
                              .commits = 1});
  }

  Trend trend() {
    line = CommitLine(commits);
    return trends_of(history, line, {}).at(0);
  }

  std::vector<Finding::State> states() { return mapped(trend().findings, &Finding::state); }

  History history;
  std::vector<Commit> commits;
  CommitLine line;
};

TEST_F(TrendTest, SuspectsAStepAtItsFirstPointInWhateverOrderThePointsCame) {
  add(5, 100);
  add(5, 150);
  std::ranges::reverse(history.points);
  const Trend found = trend();
  ASSERT_EQ(found.findings.size(), 1U);
  EXPECT_EQ(found.findings[0].index, 5U);
  EXPECT_EQ(found.findings[0].state, Finding::State::suspect);
  EXPECT_NEAR(found.findings[0].ratio.value_or(0), 1.5, 1e-9);
  EXPECT_TRUE(found.findings[0].is_worse);
}

TEST_F(TrendTest, SeesNoStepInASlowerMachine) {
  add(5, 100);
  add(5, 100, 3);
  EXPECT_TRUE(states().empty());
  EXPECT_DOUBLE_EQ(trend().points.back().value, 300);
  EXPECT_DOUBLE_EQ(trend().points.back().level, 100);
}

TEST_F(TrendTest, FollowsAStepFromItsProofToItsAcceptanceAndBack) {
  add(5, 100);
  add(5, 150);
  prove(Proof::Outcome::proven);
  EXPECT_EQ(states(), std::vector{Finding::State::proven});
  history.acceptances.push_back({.commit = commits[5], .reason = "safer", .made_ms = 1});
  EXPECT_EQ(states(), std::vector{Finding::State::accepted});
  history.acceptances.push_back({.commit = commits[5], .is_undone = true, .made_ms = 2});
  EXPECT_EQ(states(), std::vector{Finding::State::proven});
}

TEST_F(TrendTest, DismissesAStepThatDidNotShowAgainAndSuspectsCreepForTheRest) {
  add(5, 100);
  add(5, 150);
  prove(Proof::Outcome::dismissed, {1});
  EXPECT_EQ(states(), (std::vector{Finding::State::dismissed, Finding::State::suspect}));
  EXPECT_TRUE(trend().findings.back().is_creep);
}

TEST_F(TrendTest, SuspectsEachChangeOfAnySeriesWithoutNoiseAtItsPlace) {
  std::mt19937 random(1);
  const auto one_of = [&](const std::vector<double>& values) { return values[random() % values.size()]; };
  for (size_t length = 2; length <= 200; ++length) {
    history.points.clear();
    commits.clear();
    // Few levels, so that spikes, flickers and slight changes abound.
    std::bernoulli_distribution changes(one_of({0.02, 0.2, 1}));
    std::vector<size_t> expected;
    add(1, 100);
    for (double time = 100; commits.size() < length;) {
      const double next = changes(random) ? one_of({1, 50, 100, 100.5, 103, 110, 400}) : time;
      if (std::max(next / time, time / next) > 1.02) expected.push_back(commits.size());
      add(1, time = next);
    }
    const auto is_step = [](const Finding& each) { return !each.is_creep && std::abs(each.change) > std::log(1.02); };
    const Trend found = trend();
    EXPECT_EQ(mapped(filtered(found.findings, is_step), &Finding::index), expected) << length;
  }
}

TEST_F(TrendTest, SuspectsNeighboursOnlyIfTheirIntervalsLieApartOrTheirLevelsFarApart) {
  add(1, 100, 1, 1.01);
  add(1, 105, 1, 1.06);
  add(1, 100, 1, 1.01);
  EXPECT_TRUE(states().empty());
  add(1, 105, 1, 1.01);
  add(1, 120, 1, 1.3);
  EXPECT_EQ(mapped(trend().findings, &Finding::index), (std::vector<size_t>{3, 4}));
}

TEST_F(TrendTest, FindsTheStepThatAStrayPointHidOnceItsOtherSideIsDismissed) {
  add(4, 100, 1, 1.01);
  add(1, 108, 1, 1.3);
  add(3, 125, 1, 1.01);
  EXPECT_EQ(trend().findings.at(0).index, 5U);
  prove(Proof::Outcome::dismissed, {1, 0.99, 1.01});
  const std::vector<Finding> found = trend().findings;
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].index, 4U);
  EXPECT_TRUE(found[0].blocks);
}

TEST_F(TrendTest, LooksForNoStepAmongCommitsThatLeftTheBranch) {
  add(5, 100);
  add(5, 150);
  commits.resize(5);
  EXPECT_EQ(trend().attached, 5U);
  EXPECT_EQ(trend().points.size(), 10U);
  EXPECT_TRUE(states().empty());
}

}  // namespace
}  // namespace furlong
