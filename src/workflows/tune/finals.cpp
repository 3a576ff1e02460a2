#include "analysis/summaries.hpp"
#include "base/averages.hpp"
#include "workflows/tune/trial_cells.hpp"

namespace furlong {
namespace {

struct Finalist {
  size_t index;
  Tuning::Setting setting;
  std::vector<double> values{};  ///< One for each final round.
};

/// Those that worked in every round, by their medians.
std::vector<Finalist> rank_finalists(const TrialCells& cells, const std::vector<size_t>& indexes,
                                     const FinalRounds& rounds, Tuning& result) {
  result.final_rounds = rounds.size();
  std::vector<Finalist> finalists;
  for (size_t place = 0; place < indexes.size(); ++place) {
    Finalist finalist{indexes[place], cells.setting(indexes[place])};
    for (const auto& round : rounds) {
      if (const std::optional<double> value = round[place]) finalist.values.push_back(*value);
    }
    const std::string name = finalist.setting.names.text();
    const std::vector<Run> runs = cells.final_runs(finalist.index);
    const auto failure = std::ranges::find_if(runs, &Run::failed);
    const std::string cause = failure == runs.end()
                                  ? ""
                                  : fmt::format(" ({}: {}); --retry-failed tries it again", failure->status,
                                                split(failure->evidence, '\n').front());
    if (finalist.values.size() < rounds.size()) {
      const size_t played = std::min(rounds.size(), runs.size());
      result.warn(fmt::format("{} is left out, as it failed or broke a limit in {} of {}{}.", name,
                              played - finalist.values.size(), counted(played, "final round"), cause));
      continue;
    }
    if (!cause.empty()) result.warn(fmt::format("The final rounds of {} broke off{}.", name, cause));
    if (!rounds.empty()) finalist.setting.value = median(finalist.values);
    finalists.push_back(std::move(finalist));
  }
  std::ranges::stable_sort(
      finalists, {}, [&](const Finalist& each) { return cells.objective().cost_of(each.setting.value.value_or(0)); });
  return finalists;
}

/// The best three, the best first.
std::vector<size_t> best_trials(const TrialCells& cells) {
  constexpr size_t best_few = 3;
  std::vector<size_t> best = filtered(cells.tried(), [&](size_t index) { return cells.value(index).has_value(); });
  std::ranges::sort(best, {}, [&](size_t index) {
    return std::pair(cells.objective().cost_of(cells.value(index).value_or(0)), index);
  });
  best.resize(std::min(best.size(), best_few));
  return best;
}

bool is_far_behind(const TrialCells& cells, size_t index, double best) {
  constexpr double most_behind = 0.5;
  const double own = cells.value(index).value_or(0);
  return cells.objective().cost_of(own) > cells.objective().cost_of(best) && relative_gap(own, best) > most_behind;
}

/// Compares finalists round by round.
class FinalsJudge {
 public:
  FinalsJudge(Metric metric, size_t finalists) : metric_(std::move(metric)), finalists_(finalists) {}

  [[nodiscard]] Judgement judge(const Finalist& one, const Finalist& reference) const {
    Pair pair(metric_.better, metric_.threshold, metric_.exact);
    for (size_t round = 0; round < one.values.size(); ++round) pair.add(reference.values[round], one.values[round]);
    return pair.judge(finalists_ - 1);  // any of them could have come first
  }

  [[nodiscard]] bool is_ahead(const Finalist& one, const Finalist& other) const {
    const Judgement judgement = judge(one, other);
    const double change = judgement.ratio ? *judgement.ratio - 1 : judgement.difference;
    return metric_.better == Better::higher ? change > 0 : change < 0;
  }

  /// Two medians can disagree with a change that was measured round by round, so the rival's value follows the change.
  [[nodiscard]] Tuning::Rival as_rival(const Finalist& rival, const Finalist& best) const {
    Tuning::Rival result{rival.setting, judge(best, rival)};
    const double value = best.setting.value.value_or(0);
    result.setting.value =
        result.judgement.ratio ? value / *result.judgement.ratio : value - result.judgement.difference;
    return result;
  }

 private:
  Metric metric_;
  size_t finalists_;
};

}  // namespace

std::vector<size_t> choose_finalists(const TrialCells& cells, std::optional<size_t> baseline) {
  const std::vector<size_t> best = best_trials(cells);
  std::vector<size_t> finalists =
      filtered(best, [&](size_t index) { return !is_far_behind(cells, index, cells.value(best.front()).value_or(0)); });
  if (baseline && cells.value(*baseline)) add_once(finalists, *baseline);
  return finalists;
}

std::vector<size_t> with_those_in_reach(const TrialCells& cells, std::vector<size_t> finalists,
                                        const FinalRounds& rounds) {
  if (rounds.empty()) return finalists;
  Tuning unused;
  const std::vector<Finalist> ranked = rank_finalists(cells, finalists, rounds, unused);
  for (const size_t index : best_trials(cells)) {
    if (ranked.empty() || !is_far_behind(cells, index, ranked.front().setting.value.value_or(0)))
      add_once(finalists, index);
  }
  return finalists;
}

std::optional<size_t> judge_finals(const TrialCells& cells, const std::vector<size_t>& finalists,
                                   const FinalRounds& rounds, std::optional<size_t> baseline, Tuning& result) {
  const std::vector<Finalist> by_median = rank_finalists(cells, finalists, rounds, result);
  const std::optional<Metric>& metric = cells.objective().metric();
  if (by_median.empty() || !metric) return std::nullopt;
  if (baseline && !contains(finalists, *baseline))
    result.warn("The baseline failed or broke a limit, so no gain is given.");
  std::vector<size_t> possible = best_trials(cells);  // those that stayed out could have joined
  for (const size_t index : finalists) add_once(possible, index);
  const FinalsJudge judge(*metric, possible.size());
  std::vector<Finalist> ranked = by_median;
  std::ranges::stable_sort(ranked, {}, [&](const Finalist& one) {
    return std::ranges::count_if(by_median,
                                 [&](const Finalist& other) { return !rounds.empty() && judge.is_ahead(other, one); });
  });
  const auto base = std::ranges::find_if(ranked, [&](const Finalist& each) { return each.index == baseline; });
  const auto best = std::ranges::find_if(ranked, [&](const Finalist& each) {
    return base == ranked.end() || &each == &*base ||
           (!rounds.empty() && judge.judge(each, *base).verdict == Verdict::better);
  });
  result.best = best->setting;
  result.is_baseline = best == base;
  if (rounds.empty()) {
    result.warn(fmt::format(
        "There was no final round, so {}. The same command plays them, if --budget and --final-rounds allow.",
        best == ranked.begin()
            ? "the best cell was chosen by single trials, and may have been lucky"
            : "the baseline stays, although " + ranked.front().setting.names.text() + " had the best trial"));
    return best->index;
  }
  for (const Finalist& rival : ranked) {
    if (&rival == &*best) continue;
    std::optional<Tuning::Rival>& place = judge.is_ahead(rival, *best) ? result.challenger : result.runner_up;
    if (!place) place = judge.as_rival(rival, *best);
    if (rival.index == baseline) result.baseline = judge.as_rival(rival, *best);
  }
  if (result.challenger) result.challenger->judgement = result.challenger->judgement.reversed();
  return best->index;
}

}  // namespace furlong
