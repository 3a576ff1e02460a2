#include "stats/pair_tests.hpp"

#include <algorithm>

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

void SignTest::add(const Scored& round) {
  at_zero_.add(round.score);
  ++rounds_;
  if (rounds_ == 20 || rounds_ == 40 || rounds_ == 80) {
    looks_unchanged_ |= at_zero_.up.log_value() < 0 && at_zero_.down.log_value() < 0;
  }
}

Decision SignTest::decide(Scores scores, const EvidenceLevel& level) const {
  constexpr size_t rounds_for_identical = 8;  // as identical values need at the default threshold
  const bool identical = std::ranges::all_of(scores, [](double score) { return score == 0; });
  if (identical && scores.size() >= rounds_for_identical && level.allows_same_after(scores.size()))
    return {Verdict::same, Basis::betting};
  const double proof = strong_evidence * level.factor();
  if (at_zero_.up.reaches(proof)) return {Verdict::worse, Basis::betting};
  if (at_zero_.down.reaches(proof)) return {Verdict::better, Basis::betting};
  return {};
}

int SignTest::side_of(Scores scores, double x) {
  const Wager wager = wager_at(scores, x);
  if (wager.up.reaches(strong_evidence)) return 1;
  return wager.down.reaches(strong_evidence) ? -1 : 0;
}

void RatioTest::add(const Scored& round) {
  direction_.add(round);
  at_better_.add(round.score);
  at_worse_.add(round.score);
  below_large_.bet(large_ - round.score);
  separation_.add(round.levels);
  if (round.levels) stalls_.add(*round.levels);
}

Verdict RatioTest::by_betting(Scores scores, const EvidenceLevel& level) const {
  const bool has_threshold = at_worse_.x > 0;
  if (has_threshold && at_better_.up.reaches(strong_evidence) && at_worse_.down.reaches(strong_evidence)) {
    return level.allows_same_after(scores.size()) ? Verdict::same : Verdict::inconclusive;
  }
  const Verdict direction = direction_.decide(scores, level).verdict;
  if (direction == Verdict::same && !has_threshold) return Verdict::same;
  if (direction == Verdict::worse && estimate_reaches(scores, at_worse_, 1)) return Verdict::worse;
  if (direction == Verdict::better && estimate_reaches(scores, at_better_, -1)) return Verdict::better;
  return Verdict::inconclusive;
}

Decision RatioTest::decide(Scores scores, const EvidenceLevel& level) const {
  const double limit = at_worse_.x;
  const Verdict bet = by_betting(scores, level);
  if (bet == Verdict::worse || bet == Verdict::better) return {bet, Basis::betting};
  if (bet == Verdict::same && !stalls_.are_suspected(limit)) return {bet, Basis::betting};
  if (const Verdict apart = separation_.verdict(limit, level); apart != Verdict::inconclusive)
    return {apart, Basis::separation};
  const Verdict stalled = stalls_.verdict(limit, level.comparisons);
  return stalled == Verdict::inconclusive ? Decision{} : Decision{stalled, Basis::stalls};
}

bool RatioTest::rules_out_regression() const {
  const std::optional<StallCounts> counts = stalls();
  return at_worse_.down.reaches(strong_evidence) && !(counts && counts->variant > counts->baseline);
}

std::optional<StallCounts> RatioTest::stalls() const {
  return stalls_.are_suspected(at_worse_.x) ? std::optional(stalls_.counts()) : std::nullopt;
}

Decision ExactTest::decide(Scores scores, const EvidenceLevel& /*level*/) const {
  const double change = estimate(scores).value;
  if (change == 0 || std::abs(change) < limit_ - 1e-12) return {Verdict::same, Basis::exact};
  return {change > 0 ? Verdict::worse : Verdict::better, Basis::exact};
}

Estimate ExactTest::estimate(Scores scores) {
  const double centre = median({scores.begin(), scores.end()});
  return {centre, centre, centre};
}

}  // namespace furlong
