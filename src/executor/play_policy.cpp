#include "executor/play_policy.hpp"

#include <random>

namespace furlong {

std::vector<size_t> PlayPolicy::order(std::vector<size_t> variants, uint64_t seed) const {
  std::ranges::shuffle(variants, std::mt19937_64(seed));
  return variants;
}

std::vector<bool> UntilVerdicts::players(const Contest& contest, const std::vector<bool>& present,
                                         const Bar& bar) const {
  if (contest.has_baseline() || present.size() < 3) return present;
  std::vector<bool> needed(present.size());
  for (const Contest::Series& series : contest.series()) {
    const Standing standing = contest.standing(series, present, bar, quick_);
    for (const size_t variant : standing.unbeaten) needed[variant] = true;
    // A leader has to beat even those that another beat first.
    for (const size_t at : standing.open) {
      needed[contest.matchups()[at].baseline] = true;
      needed[contest.matchups()[at].variant] = true;
    }
  }
  return std::ranges::count(needed, true) > 1 ? needed : present;
}

std::optional<Strings> UntilVerdicts::tests(const Contest& contest, const std::vector<bool>& present,
                                            const Bar& bar) const {
  Strings open;
  for (const Contest::Series& series : contest.series()) {
    if (contest.open_matchups(series, present, bar, quick_).empty()) continue;
    if (!series.keys.has(test_key)) return std::nullopt;
    add_once(open, series.keys.get(test_key));
  }
  return open.empty() ? std::nullopt : std::optional(open);
}

}  // namespace furlong
