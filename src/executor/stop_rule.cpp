#include "executor/stop_rule.hpp"

#include <random>

namespace furlong {

std::vector<size_t> StopRule::order(std::vector<size_t> variants, uint64_t seed) const {
  std::ranges::shuffle(variants, std::mt19937_64(seed));
  return variants;
}

std::vector<bool> UntilVerdicts::players(const Contest& contest, const std::vector<bool>& present,
                                         const EvidenceLevel& level) const {
  if (contest.has_baseline() || present.size() < 3) return present;
  std::vector<bool> needed(present.size());
  for (const Contest::Series& series : contest.series()) {
    const Leaders leaders = contest.leaders(series, present, level, quick_);
    for (const size_t variant : leaders.unbeaten) needed[variant] = true;
    // A leader has to beat even those that another beat first.
    for (const size_t at : leaders.open) {
      needed[contest.matchups()[at].baseline] = true;
      needed[contest.matchups()[at].variant] = true;
    }
  }
  return std::ranges::count(needed, true) > 1 ? needed : present;
}

std::optional<Strings> UntilVerdicts::tests(const Contest& contest, const std::vector<bool>& present,
                                            const EvidenceLevel& level) const {
  Strings open;
  for (const Contest::Series& series : contest.series()) {
    if (contest.open_matchups(series, present, level, quick_).empty()) continue;
    if (!series.keys.has(test_key)) return std::nullopt;
    add_once(open, series.keys.get(test_key));
  }
  return open.empty() ? std::nullopt : std::optional(open);
}

}  // namespace furlong
