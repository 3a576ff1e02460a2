#include "base/averages.hpp"
#include "workflows/tune/trial_cells.hpp"

namespace furlong {
namespace {

struct Finalist {
  size_t index;
  Tuning::Setting setting;
  std::vector<double> values{};  ///< One for each final round.
};

/// Those that worked in every round, the best first.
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

}  // namespace

std::vector<size_t> choose_finalists(const TrialCells& cells, std::optional<size_t> baseline) {
  constexpr size_t best_few = 3;
  std::vector<size_t> finalists = cells.tried();
  std::erase_if(finalists, [&](size_t index) { return !cells.value(index); });
  std::ranges::sort(finalists, {}, [&](size_t index) {
    return std::pair(cells.objective().cost_of(cells.value(index).value_or(0)), index);
  });
  finalists.resize(std::min(finalists.size(), best_few));
  if (baseline && cells.value(*baseline)) add_once(finalists, *baseline);
  return finalists;
}

void judge_finals(const TrialCells& cells, const std::vector<size_t>& finalists, const FinalRounds& rounds,
                  std::optional<size_t> baseline, Tuning& result) {
  const std::vector<Finalist> ranked = rank_finalists(cells, finalists, rounds, result);
  const std::optional<Metric>& metric = cells.objective().metric();
  if (ranked.empty() || !metric) return;
  const Finalist& best = ranked.front();
  result.best = best.setting;
  result.is_baseline = best.index == baseline;
  if (baseline && !contains(finalists, *baseline))
    result.warn("The baseline failed or broke a limit, so no gain is given.");
  if (result.final_rounds == 0) {
    result.warn(
        "There was no final round, so the best cell was chosen by single trials, and may have been lucky. The same "
        "command plays them, if --budget and --final-rounds allow.");
    return;
  }
  const auto against = [&](const Finalist& rival) {
    Pair pair(metric->better, metric->threshold, metric->exact);
    for (size_t round = 0; round < best.values.size(); ++round) pair.add(rival.values[round], best.values[round]);
    return Tuning::Rival{rival.setting, pair.judge(finalists.size() - 1)};  // any of them could have come first
  };
  if (ranked.size() > 1) result.runner_up = against(ranked[1]);
  for (const Finalist& rival : ranked) {
    if (rival.index == baseline && !result.is_baseline) result.baseline = against(rival);
  }
}

}  // namespace furlong
