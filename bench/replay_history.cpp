// A commit a night, each recorded beside the anchor and followed by 'history check --prove'.

#include "replaying.hpp"
#include "workflows/history/trend.hpp"

namespace furlong {
namespace {

Commit commit_of_night(size_t night) {
  const std::string hash = fmt::format("{:07}", night);
  return {hash, hash};
}

class Nights {
 public:
  /// `times` has the true time of each night's commit.
  Nights(Noise& noise, std::vector<double> times) : noise_(noise), times_(std::move(times)) {
    std::vector<Commit> commits;
    for (size_t night = 0; night < times_.size(); ++night) commits.push_back(commit_of_night(night));
    line_ = CommitLine(commits);
    history_.series.push_back({"replay", {}, wall_time, "s", Better::lower});
  }

  /// Everything that stands as proven after the last night.
  std::vector<Finding> play() {
    for (size_t night = 0; night < times_.size(); ++night) {
      record(night);
      // A proof can bring another suspect to light.
      for (std::set<std::pair<size_t, size_t>> tried; prove_next(tried);) {
      }
    }
    std::vector<Finding> proven = findings();
    std::erase_if(proven, [](const Finding& each) { return each.state < Finding::State::proven; });
    return proven;
  }

 private:
  [[nodiscard]] std::vector<Finding> findings() const { return trends_of(history_, line_, {}).front().findings; }

  bool prove_next(std::set<std::pair<size_t, size_t>>& tried) {
    for (const Finding& finding : findings()) {
      if (!finding.needs_proof() || !tried.emplace(finding.from, finding.to).second) continue;
      prove(finding);
      return true;
    }
    return false;
  }

  Pair duel(const BenchmarkInfo& benchmark, size_t earlier, size_t later, const PairIsEnough& is_enough = {}) {
    GroupScheduler group(benchmark, sides, {true, true}, normaliser);
    if (is_enough) {
      group.stop_by(std::make_shared<UntilAnswered>(
          [&](const Contest& contest) { return is_enough(contest.series().front().pairs.front()); }));
    }
    Replay replay(noise_, times_[later] / times_[earlier]);
    group.play(replay, replay, {.seed = [&] { return noise_.seed(); }, .cheap_for = never_cheap});
    return group.contest()->series().front().pairs.front();
  }

  void record(size_t night) {
    static const BenchmarkInfo of_point = replayed({.rounds = 20});
    HistoryValue entry{.value = times_[night]};
    if (night > 0) {
      const Judgement judgement = duel(of_point, 0, night).judge(1);
      entry.ratio = {judgement.ratio.value_or(1), judgement.low, judgement.high};
      entry.value = times_.front() * entry.ratio->value;
    }
    history_.points.push_back(
        {.commit = commit_of_night(night), .anchor = commit_of_night(0), .rounds = 20, .values = {entry}});
  }

  void prove(const Finding& finding) {
    const Pair ends = duel(of_step, finding.from, finding.to,
                           [](const Pair& pair) { return pair.verdict(looks_of_a_suspect) != Verdict::inconclusive; });
    Judgement judgement = ends.judge(looks_of_a_suspect);
    Proof proof{.from = commit_of_night(finding.from),
                .to = commit_of_night(finding.to),
                .is_worse = judgement.verdict == Verdict::worse,
                .is_of_drift = finding.is_creep};
    if (judgement.verdict == Verdict::same) proof.outcome = Proof::Outcome::dismissed;
    if (proof.is_worse || judgement.verdict == Verdict::better) {
      const Bisection found =
          bisect(finding.to - finding.from + 1, ends, [&](size_t a, size_t b, const PairIsEnough& is_enough) {
            return std::optional(duel(of_step, finding.from + a, finding.from + b, is_enough));
          });
      proof.outcome = Proof::Outcome::proven;
      proof.last_good = commit_of_night(finding.from + found.first - 1);
      proof.first_bad = commit_of_night(finding.from + found.last);
      proof.commits = found.last - found.first + 1;
      if (proof.commits == 1) judgement = found.evidence.judge(1);
    }
    if (judgement.ratio) proof.ratio = {*judgement.ratio, judgement.low, judgement.high};
    history_.proofs.push_back(proof);
  }

  Noise& noise_;
  std::vector<double> times_;
  CommitLine line_;
  History history_;
};

}  // namespace

void histories(Noise noise, size_t trials, Scoreboard& board) {
  constexpr size_t nights = 100;
  constexpr size_t tolerance = 5;
  size_t false_steps = 0;
  size_t found = 0;
  size_t claimed = 0;
  size_t creeps = 0;
  for (size_t trial = 0; trial < trials; ++trial) {
    std::vector<double> times(nights, 1);
    false_steps += Nights(noise, times).play().size();

    const size_t step = 20 + noise.seed() % 60;
    std::ranges::fill(std::span(times).subspan(step), 1.05);
    const std::vector<Finding> proven = Nights(noise, times).play();
    claimed += proven.size();
    found +=
        std::ranges::any_of(proven,
                            [&](const Finding& each) {
                              return each.is_worse && each.index + tolerance >= step && each.index <= step + tolerance;
                            })
            ? 1
            : 0;

    times.assign(20, 1);
    for (int night = 0; night < 15; ++night) times.push_back(times.back() * 1.003);
    creeps += std::ranges::any_of(Nights(noise, times).play(), &Finding::is_worse) ? 1 : 0;
  }
  // The target is 0.2. In the short form's 4,000 points a single step is 0.25, and that rate gives up to three by
  // chance.
  const double most_false = trials * nights >= 40'000 ? 0.2 : 0.75;
  board.at_most("history: proven false steps in 1000 points", 10 * percent(false_steps, trials * nights), most_false);
  board.at_least("  F1 for a proven step of 5%, %", percent(2 * found, trials + claimed), 95);
  board.at_least("  0.3% a night is proven within 15 nights, %", percent(creeps, trials), 95);
}

}  // namespace furlong
