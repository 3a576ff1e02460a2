#include <gtest/gtest.h>

#include <random>

#include "stats/contest.hpp"

namespace furlong {
namespace {

Run timed(double seconds, const std::string& ending = status::ok) {
  Run run;
  run.status = ending;
  run.measurements = {{"time", {}, seconds, "s"}, {"widgets", {}, 3, ""}};
  run.state.normalised = true;
  return run;
}

void play(Contest& contest, const std::vector<Run>& runs, int rounds) {
  std::vector<const Run*> members;
  for (const Run& run : runs) members.push_back(&run);
  for (int i = 0; i < rounds; ++i) contest.add_round(members);
}

const Metrics undeclared;
const std::vector<Keys> three{{{"v", "a"}}, {{"v", "b"}}, {{"v", "c"}}};

TEST(Contests, CountOnlyMetricsWithADirection) {
  Contest with_baseline(undeclared, three, three[0]);
  Contest of_all_pairs(undeclared, three, {});
  for (Contest* contest : {&with_baseline, &of_all_pairs}) play(*contest, {timed(1), timed(2), timed(3)}, 1);
  EXPECT_EQ(with_baseline.count().known(), 2U);
  EXPECT_EQ(of_all_pairs.count().known(), 3U);
}

TEST(Contests, AWinnerBeatsEveryOther) {
  Contest contest(undeclared, three, {});
  play(contest, {timed(2), timed(1), timed(2)}, rounds_to_separate(3) - 1);
  EXPECT_FALSE(contest.leaders(contest.series()[0], {true, true, true}, 3).settled);
  play(contest, {timed(2), timed(1), timed(2)}, 1);
  const Leaders leaders = contest.leaders(contest.series()[0], {true, true, true}, 3);
  EXPECT_TRUE(leaders.settled);
  EXPECT_EQ(leaders.unbeaten, std::vector<size_t>{1});
}

TEST(Contests, JudgeAlikeWhenTheyAreTooLargeToKeepTheirPairs) {
  std::vector<Keys> many = three;
  while (many.size() < 250) many.push_back({{"v", std::to_string(many.size())}});
  Contest small(undeclared, three, {});
  Contest large(undeclared, many, {});
  for (int round = 0; round < 25; ++round) {
    std::vector<furlong::Run> runs{timed(2 + 0.01 * (round % 3)), timed(1 + 0.1 * (round % 5)), timed(2)};
    if (round == 7) runs[1].status = status::crash;
    play(small, runs, 1);
    runs.resize(many.size(), timed(3));
    play(large, runs, 1);
  }
  ASSERT_TRUE(large.series()[0].pairs.empty());
  for (const auto& [one, other] : {std::pair(0, 1), {0, 2}, {1, 2}}) {
    const Judgement kept = small.judge(small.series()[0], small.matchup_of(one, other).value(), 3);
    const Judgement replayed = large.judge(large.series()[0], large.matchup_of(one, other).value(), 3);
    EXPECT_EQ(std::tie(kept.verdict, kept.ratio, kept.low, kept.high),
              std::tie(replayed.verdict, replayed.ratio, replayed.low, replayed.high));
  }
}

TEST(Contests, AVariantThatTimedOutIsNeverBetter) {
  Contest contest(undeclared, {three[0], three[1]}, three[0]);
  play(contest, {timed(2), timed(1)}, 20);
  EXPECT_EQ(contest.judge(contest.series()[0], 0, 1).verdict, Verdict::better);
  play(contest, {timed(2), timed(1, status::timeout)}, 1);
  EXPECT_EQ(contest.judge(contest.series()[0], 0, 1).verdict, Verdict::inconclusive);
}

/// Rounds on a busy machine, on which a run takes one to three times its own time.
struct Crowded {
  double factor = 1;
  double sleep = 0;     ///< Of the variant, as a share of the baseline's time.
  double parallel = 0;  ///< The share of looks.
  double cpu_noise = 0.01;

  [[nodiscard]] Judgement judged(unsigned seed) const {
    std::mt19937 random(seed);
    const auto made = [&](double work, double idle) {
      const double cpu = work * std::exp(std::normal_distribution(0.0, cpu_noise)(random));
      const double wall = work * std::uniform_real_distribution(1.0, 3.0)(random) + idle;
      Run run = timed(wall);
      run.measurements = {{.metric = wall_time, .value = wall, .unit = "s", .source = Source::process}};
      append(run.measurements, std::vector<Measurement>{{user_time, {}, cpu, "s"}, {system_time, {}, 0, "s"}});
      run.looks = {20, std::binomial_distribution(20, idle / wall)(random),
                   std::binomial_distribution(20, parallel)(random)};
      return run;
    };
    Contest contest(undeclared, {three[0], three[1]}, three[0]);
    for (int round = 0; round < 160 && (round == 0 || !contest.settled({true, true}, 1, false)); ++round)
      play(contest, {made(1, 0), made(factor, sleep)}, 1);
    return contest.judge(contest.series()[0], 0, 1);
  }

  [[nodiscard]] int count(Verdict verdict, Basis basis = Basis::by_cpu_time) const {
    int found = 0;
    for (unsigned seed = 0; seed < 100; ++seed) {
      const Judgement judgement = judged(seed);
      found += judgement.verdict == verdict && judgement.basis == basis ? 1 : 0;
    }
    return found;
  }
};

TEST(Contests, CpuTimeSettlesWhatOnlyWaitsForACore) {
  EXPECT_GE(Crowded{}.count(Verdict::same), 90);
  EXPECT_LE(Crowded{}.count(Verdict::worse), 2);
  EXPECT_GE(Crowded{.factor = 1.05}.count(Verdict::worse), 90);
}

TEST(Contests, CpuTimeSettlesNothingThatSleepsOrHasThreadsOrIsNoisyItself) {
  EXPECT_LE(Crowded{.sleep = 0.02}.count(Verdict::same), 2);
  EXPECT_EQ(Crowded{.parallel = 0.1}.count(Verdict::same), 0);
  EXPECT_EQ((Crowded{.factor = 1.1, .cpu_noise = 0.5}.count(Verdict::worse)), 0);
}

TEST(Contests, RefuseARunThatIsNotHarmonised) {
  Contest contest(undeclared, {three[0], three[1]}, three[0]);
  EXPECT_THROW(play(contest, {timed(1), {}}, 1), std::logic_error);
}

}  // namespace

}  // namespace furlong
