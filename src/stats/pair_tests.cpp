#include "stats/pair_tests.hpp"

#include <algorithm>
#include <cmath>

#include "base/averages.hpp"

namespace furlong {
namespace {

/// The estimate is where the two bets are level, so which of them leads at the edge tells which side it is on.
bool estimate_reaches(Scores scores, const Wager& edge, double side) {
  const double lead = edge.up.log_value() - edge.down.log_value();
  if (std::abs(lead) > 1e-9) return lead * side > 0;
  return (estimate_change(scores).value - edge.x) * side >= -1e-12;
}

}  // namespace

std::string_view verdict_name(Verdict verdict) {
  constexpr std::array<std::string_view, 4> names{"inconclusive", "same", "better", "worse"};
  return names.at(static_cast<size_t>(verdict));
}

void SignTest::add(double score) {
  at_zero_.add(score);
  ++rounds_;
  if (rounds_ == 20 || rounds_ == 40 || rounds_ == 80) {
    looks_unchanged_ |= at_zero_.up.log_value() < 0 && at_zero_.down.log_value() < 0;
  }
}

Verdict SignTest::verdict(Scores scores, size_t comparisons) const {
  constexpr size_t rounds_for_identical = 8;  // as identical values need at the default threshold
  const bool identical = std::ranges::all_of(scores, [](double score) { return score == 0; });
  if (identical && scores.size() >= rounds_for_identical) return Verdict::same;
  const double proof = strong_evidence * static_cast<double>(std::max<size_t>(comparisons, 1));
  if (at_zero_.up.reaches(proof)) return Verdict::worse;
  if (at_zero_.down.reaches(proof)) return Verdict::better;
  return Verdict::inconclusive;
}

int SignTest::side_of(Scores scores, double x) {
  const Wager wager = wager_at(scores, x);
  if (wager.up.reaches(strong_evidence)) return 1;
  return wager.down.reaches(strong_evidence) ? -1 : 0;
}

void RatioTest::add(double score) {
  direction_.add(score);
  at_better_.add(score);
  at_worse_.add(score);
}

Verdict RatioTest::verdict(Scores scores, size_t comparisons) const {
  const bool has_threshold = at_worse_.x > 0;
  if (has_threshold && at_better_.up.reaches(strong_evidence) && rules_out_regression()) return Verdict::same;
  const Verdict direction = direction_.verdict(scores, comparisons);
  if (direction == Verdict::same && !has_threshold) return Verdict::same;
  if (direction == Verdict::worse && estimate_reaches(scores, at_worse_, 1)) return Verdict::worse;
  if (direction == Verdict::better && estimate_reaches(scores, at_better_, -1)) return Verdict::better;
  return Verdict::inconclusive;
}

Verdict ExactTest::verdict(Scores scores, size_t /*comparisons*/) const {
  const double change = estimate(scores).value;
  if (change == 0 || std::abs(change) < limit_ - 1e-12) return Verdict::same;
  return change > 0 ? Verdict::worse : Verdict::better;
}

Estimate ExactTest::estimate(Scores scores) {
  const double centre = median({scores.begin(), scores.end()});
  return {centre, centre, centre};
}

}  // namespace furlong
