// Replays recorded noise through the real scheduler and judge, with known changes multiplied in, and fails if a figure
// that the manual promises is missed. It is seeded, and measures no time.

#include <fmt/format.h>

#include <random>

#include "base/averages.hpp"
#include "base/files.hpp"
#include "base/numbers.hpp"
#include "executor/campaign_scheduler.hpp"
#include "stats/bisection.hpp"

namespace furlong {
namespace {

/// Back-to-back wall times of a real command on a busy machine, from a random start.
class Noise {
 public:
  explicit Noise(const std::string& name) {
    const std::string text = read_file(Path(NOISE_FOLDER) / (name + ".txt"));
    for (const std::string_view line : split(text, '\n')) {
      if (const std::optional<double> nanoseconds = parse_double(line)) seconds_.push_back(*nanoseconds / 1e9);
    }
  }

  uint64_t seed() { return random_(); }
  void jump() { at_ = seed() % seconds_.size(); }
  double next() { return seconds_[at_++ % seconds_.size()]; }

 private:
  std::mt19937_64 random_{1};
  std::vector<double> seconds_;
  size_t at_ = 0;
};

/// The second variant takes `factor` times as long as the first.
class Replay : public Worker, public Recorder {
 public:
  Replay(Noise& noise, double factor) : noise_(noise), factor_(factor) { noise.jump(); }

  std::map<size_t, Run> open(const std::vector<size_t>& /*variants*/) override { return {}; }
  Run run(size_t variant, const Turn& /*turn*/) override {
    Run made;
    made.measurements = {{wall_time, {}, noise_.next() * (variant == 0 ? 1 : factor_), "s"}};
    return made;
  }
  void begin(const Round& /*round*/) override {}
  void record(const Run& /*run*/, const Strings& /*replaced*/) override {}

 private:
  Noise& noise_;
  double factor_;
};

BenchmarkInfo replayed(const RoundPolicy& policy) {
  return {.name = "replay", .compare = {"side"}, .baseline = {{"side", "base"}}, .policy = policy};
}

const BenchmarkInfo definition = replayed({.rounds = RoundPolicy::automatic});
const BenchmarkInfo of_step = replayed({.rounds = RoundPolicy::automatic, .max_rounds = most_rounds_of_a_step});
Harmoniser harmoniser;
const std::vector<Keys> sides{{{"side", "base"}}, {{"side", "head"}}};

/// One campaign with a group for each factor.
std::vector<Judgement> campaign(Noise& noise, const std::vector<double>& factors, bool with_intervals) {
  std::vector<GroupScheduler> groups(factors.size(), {definition, sides, {true, true}, harmoniser});
  CampaignScheduler(groups, {}, std::nullopt)
      .run(
          [&](size_t group, const Pace& pace, size_t /*worker*/) {
            Replay replay(noise, factors[group]);
            groups[group].play(replay, replay, pace);
          },
          [&] { return noise.seed(); });
  std::vector<Judgement> judgements;
  for (const GroupScheduler& group : groups) {
    const Pair& pair = group.contest()->series().front().pairs.front();
    judgements.push_back(with_intervals ? pair.judge(factors.size()) : Judgement{pair.verdict(factors.size())});
  }
  return judgements;
}

bool is_alarm(const Judgement& judgement) {
  return judgement.verdict == Verdict::worse || judgement.verdict == Verdict::better;
}

class Scoreboard {
 public:
  void at_most(const std::string& what, double figure, double limit) {
    add(what, figure, "at most", limit, figure <= limit);
  }
  void at_least(const std::string& what, double figure, double limit) {
    add(what, figure, "at least", limit, figure >= limit);
  }

  std::string trace;
  bool all_met = true;

 private:
  void add(const std::string& what, double figure, std::string_view bound, double limit, bool met) {
    fmt::print("{:<5} {:<48} {:>6.1f}   {} {}{}\n", trace, what, figure, bound, limit, met ? "" : "   MISSED");
    all_met &= met;
  }
};

double percent(size_t part, size_t whole) { return 100 * static_cast<double>(part) / static_cast<double>(whole); }

void single_comparisons(Noise& noise, size_t trials, Scoreboard& board) {
  double least_covered = 100;
  for (const auto& [factor, found, most_runs] : {std::tuple{1.0, 0, 0}, {1.05, 90, 60}, {1.10, 97, 40}}) {
    size_t alarms = 0;
    size_t covered = 0;
    std::vector<double> runs;
    for (size_t trial = 0; trial < trials; ++trial) {
      const Judgement judgement = campaign(noise, {factor}, true).front();
      alarms += (factor == 1 ? is_alarm(judgement) : judgement.verdict == Verdict::worse) ? 1 : 0;
      covered += judgement.low <= factor && factor <= judgement.high ? 1 : 0;
      runs.push_back(2 * static_cast<double>(judgement.rounds));
    }
    least_covered = std::min(least_covered, percent(covered, trials));
    if (factor == 1) {
      board.at_most("no change called worse or better, %", percent(alarms, trials), 3.5);
    } else {
      board.at_least(fmt::format("+{:.0f}% found, %", factor * 100 - 100), percent(alarms, trials), found);
      board.at_most("  median runs, both sides counted", median(runs), most_runs);
    }
  }
  board.at_least("the interval holds the true change, least %", least_covered, 95);
}

void large_campaigns(Noise& noise, size_t trials, Scoreboard& board) {
  constexpr size_t cells = 100;
  constexpr size_t changed = 10;
  std::vector<double> some_changed(cells, 1);
  for (size_t i = 0; i < changed; ++i) some_changed[i * cells / changed] = 1.10;
  size_t alarmed = 0;
  size_t found = 0;
  for (size_t trial = 0; trial < trials; ++trial) {
    alarmed += std::ranges::any_of(campaign(noise, std::vector<double>(cells, 1), false), is_alarm) ? 1 : 0;
    const std::vector<Judgement> judgements = campaign(noise, some_changed, false);
    for (size_t i = 0; i < cells; ++i) found += some_changed[i] > 1 && judgements[i].verdict == Verdict::worse ? 1 : 0;
  }
  board.at_most("100 unchanged cells, any false alarm, %", percent(alarmed, trials), 5);
  board.at_least("100 cells, those at +10% found, %", percent(found, trials * changed), 90);
}

/// How often a comparison with a fixed number of rounds looks much worse, which leaves the gate undecided.
void little_evidence(Noise noise, size_t trials, Scoreboard& board) {
  for (const int rounds : {10, 20}) {
    const BenchmarkInfo fixed = replayed({.rounds = rounds});
    size_t undecided = 0;
    for (size_t trial = 0; trial < trials; ++trial) {
      GroupScheduler group(fixed, sides, {true, true}, harmoniser);
      Replay replay(noise, 1);
      group.play(replay, replay, {.seed = [&] { return noise.seed(); }});
      undecided += group.contest()->series().front().pairs.front().judge(1).looks_much_worse ? 1 : 0;
    }
    board.at_most(fmt::format("no change left undecided at {} rounds, per 1000", rounds),
                  10 * percent(undecided, trials), 5);
  }
}

/// The first of 64 commits that is 10% slower is chosen at random.
void bisections(Noise& noise, size_t trials, Scoreboard& board) {
  constexpr size_t commits = 65;
  size_t found = 0;
  size_t wrong = 0;
  std::vector<double> runs;
  for (size_t trial = 0; trial < trials; ++trial) {
    const size_t culprit = 1 + noise.seed() % (commits - 1);
    double& made = runs.emplace_back();
    const auto play = [&](GroupScheduler& schedule, double factor) {
      const int before = schedule.rounds_done();
      Replay replay(noise, factor);
      schedule.play(replay, replay, {.seed = [&] { return noise.seed(); }});
      made += 2 * (schedule.rounds_done() - before);
      return schedule.contest()->series().front().pairs.front();
    };
    GroupScheduler ends(definition, sides, {true, true}, harmoniser);
    const Pair of_ends = play(ends, 1.10);
    if (of_ends.verdict(1) != Verdict::worse) continue;
    const Bisection result = bisect(commits, of_ends, [&](size_t earlier, size_t later, const PairIsEnough& is_enough) {
      GroupScheduler step(of_step, sides, {true, true}, harmoniser);
      step.play_by(std::make_shared<UntilAnswered>(
          [&](const Contest& contest) { return is_enough(contest.series().front().pairs.front()); }));
      return std::optional(play(step, earlier < culprit && culprit <= later ? 1.10 : 1));
    });
    if (result.first == result.last) ++(result.first == culprit ? found : wrong);
  }
  board.at_least("bisect finds a 10% step in 64 commits, %", percent(found, trials), 95);
  board.at_most("  names a wrong commit, %", percent(wrong, trials), 2);
  fmt::print("{:<5} {:<48} {:>6.0f}\n", board.trace, "  median runs", median(runs));
}

}  // namespace
}  // namespace furlong

int main(int count, char** words) try {
  using namespace furlong;
  const bool is_short = count > 1 && std::string_view(words[1]) == "--short";
  Scoreboard board;
  for (const char* trace : {"gzip", "loop"}) {
    board.trace = trace;
    Noise noise(trace);
    single_comparisons(noise, is_short ? 1000 : 2000, board);
    large_campaigns(noise, is_short ? 60 : 2000, board);
    bisections(noise, is_short ? 200 : 2000, board);
    little_evidence(Noise(trace), is_short ? 2000 : 20000, board);
  }
  return board.all_met ? 0 : 1;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
