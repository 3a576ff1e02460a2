#include "stats/bisection.hpp"

#include <algorithm>

namespace furlong {
namespace {

/// Each costs the most rounds there are, so after a few the answer is a range.
constexpr size_t most_undecided_steps = 3;

/// The ends stop at their first verdict, where the estimate is rough. Half of a rough estimate can lie on either level.
bool size_is_known(const Pair& pair) {
  if (pair.rounds() == 0 || (pair.rounds() > 16 && pair.rounds() % 8 != 0)) return false;
  const double size = pair.estimate().value;
  return pair.side_of(size * 2 / 3) * pair.side_of(size * 4 / 3) < 0;
}

/// The middle of the longest stretch of commits that have not been tried.
std::optional<size_t> next_commit(size_t good, size_t bad, const std::vector<size_t>& skipped) {
  std::vector<size_t> tried{good, bad};
  std::ranges::copy_if(skipped, std::back_inserter(tried),
                       [&](size_t commit) { return good < commit && commit < bad; });
  std::ranges::sort(tried);
  size_t widest = 0;
  for (size_t i = 1; i + 1 < tried.size(); ++i) {
    if (tried[i + 1] - tried[i] > tried[widest + 1] - tried[widest]) widest = i;
  }
  return tried[widest + 1] - tried[widest] > 1 ? std::optional((tried[widest] + tried[widest + 1]) / 2) : std::nullopt;
}

Bisection search(size_t commits, const Pair& ends, const Duel& duel) {
  Bisection result{1, commits - 1, duel(0, commits - 1, size_is_known).value_or(ends)};
  double size = result.evidence.estimate().value;
  const double whole = size;
  const int direction = size > 0 ? 1 : -1;
  const auto has_step = [&](const Pair& pair) { return pair.side_of(size / 2) * direction; };
  const auto is_decided = [&](const Pair& pair) { return has_step(pair) != 0; };
  const auto has_changed = [&](const Pair& pair) {
    return pair.verdict(1) == (direction > 0 ? Verdict::worse : Verdict::better);
  };

  while (result.undecided.size() < most_undecided_steps) {
    const std::optional<size_t> commit = next_commit(result.first - 1, result.last, result.skipped);
    if (!commit) break;
    const std::optional<Pair> pair = duel(0, *commit, is_decided);
    if (pair && pair->rounds() == 0) break;
    if (pair && has_step(*pair) < 0) {
      result.first = *commit + 1;
    } else if (pair && (has_step(*pair) > 0 || has_changed(*pair))) {
      // One that stays near the half has a part of the change, and the search goes on for that part.
      if (!is_decided(*pair)) size = pair->estimate().value;
      result.last = *commit;
    } else {
      result.skipped.push_back(*commit);
      if (pair) result.undecided.push_back(*commit);
    }
  }
  if (result.first < result.last) return result;

  // Where many commits each add a little, the search ends at whichever crosses the half, and that is no culprit.
  const auto is_large = [&](const Pair& pair) { return pair.side_of(whole / 4) * direction; };
  const auto is_settled = [&](const Pair& pair) { return is_large(pair) != 0 || pair.verdict(1) == Verdict::same; };
  const std::optional<Pair> last = duel(result.last - 1, result.last, is_settled);
  if (last && (is_large(*last) > 0 || (is_large(*last) == 0 && has_changed(*last)))) {
    result.evidence = *last;
    return result;
  }
  if (last && !is_settled(*last)) result.suspect = result.last;
  result.gradual = !result.suspect;
  result.first = 1;
  result.last = commits - 1;
  return result;
}

}  // namespace

Bisection bisect(size_t commits, const Pair& ends, const Duel& duel) {
  if (commits == 2) return {1, 1, ends};
  const double unit = std::abs(ends.judge(1).difference);
  if (ends.has_ratios() || unit == 0) return search(commits, ends, duel);

  // Signs alone would lead to the first commit that changes anything.
  std::optional<Pair> last;
  Bisection result =
      search(commits, ends.as_differences(unit), [&](size_t earlier, size_t later, const PairIsEnough& is_enough) {
        last = duel(earlier, later, [&](const Pair& pair) { return is_enough(pair.as_differences(unit)); });
        return last ? std::optional(last->as_differences(unit)) : std::nullopt;
      });
  result.evidence = result.first == result.last ? last.value_or(ends) : ends;
  return result;
}

}  // namespace furlong
