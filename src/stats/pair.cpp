#include "stats/pair.hpp"

#include <algorithm>
#include <cmath>

#include "base/averages.hpp"

namespace furlong {

std::string_view verdict_name(Verdict verdict) {
  constexpr std::array<std::string_view, 4> names{"inconclusive", "same", "better", "worse"};
  return names.at(static_cast<size_t>(verdict));
}

Judgement Judgement::reversed() const {
  const auto inverse = [](std::optional<double> value) { return value ? std::optional(1 / *value) : std::nullopt; };
  const auto opposite = [](Verdict v) {
    return v == Verdict::better ? Verdict::worse : v == Verdict::worse ? Verdict::better : v;
  };
  return {opposite(verdict), opposite(likely),    rounds,
          inverse(ratio),    inverse(high),       inverse(low),
          -difference,       inverse(mean_ratio), verdict == Verdict::same || verdict == Verdict::worse,
          timed_out};
}

Pair::Pair(Better better, double threshold, bool exact)
    : sign_(better == Better::higher ? -1 : 1),
      limit_(std::log1p(threshold)),
      exact_(exact),
      at_better_{-limit_},
      at_worse_{limit_} {}

void Pair::add(double baseline, double variant) {
  baseline_.push_back(baseline);
  variant_.push_back(variant);
  if (!by_sign_ && (baseline <= 0 || variant <= 0)) {
    by_sign_ = true;
    looks_unchanged_ = false;
    d_.clear();
    for (Wager* wager : {&at_better_, &at_zero_, &at_worse_}) *wager = {wager->x};
  }
  while (d_.size() < baseline_.size()) score(d_.size());
}

void Pair::score(size_t round) {
  const double baseline = baseline_[round];
  const double variant = variant_[round];
  const double step = variant == baseline ? 0 : std::copysign(1, variant - baseline);
  d_.push_back(sign_ * (by_sign_ ? step : std::log(variant) - std::log(baseline)));
  for (Wager* wager : {&at_better_, &at_zero_, &at_worse_}) wager->add(d_.back());
  if (rounds() == 20 || rounds() == 40 || rounds() == 80) {
    looks_unchanged_ |= at_zero_.up.log_value() < 0 && at_zero_.down.log_value() < 0;
  }
}

/// The estimate is where the two bets are level, so which of them leads at the edge tells which side it is on.
bool Pair::estimate_reaches(const Wager& edge, double side) const {
  const double lead = edge.up.log_value() - edge.down.log_value();
  if (std::abs(lead) > 1e-9) return lead * side > 0;
  return (estimate_change(d_).value - edge.x) * side >= -1e-12;
}

Verdict Pair::verdict(size_t comparisons) const {
  if (d_.empty()) return Verdict::inconclusive;
  if (exact_) {
    const double change = median(d_);
    if (change == 0 || (!by_sign_ && std::abs(change) < limit_ - 1e-12)) return Verdict::same;
    return change > 0 ? Verdict::worse : Verdict::better;
  }
  if (by_sign_ || limit_ == 0) {
    constexpr size_t rounds_for_identical = 8;  // as identical values need at the default threshold
    if (rounds() >= rounds_for_identical && std::ranges::all_of(d_, [](double d) { return d == 0; })) {
      return Verdict::same;
    }
  } else if (at_better_.up.reaches(strong_evidence) && at_worse_.down.reaches(strong_evidence)) {
    return Verdict::same;
  }
  const double proof = strong_evidence * static_cast<double>(std::max<size_t>(comparisons, 1));
  if (at_zero_.up.reaches(proof) && (by_sign_ || estimate_reaches(at_worse_, 1))) return Verdict::worse;
  if (at_zero_.down.reaches(proof) && (by_sign_ || estimate_reaches(at_better_, -1))) return Verdict::better;
  return Verdict::inconclusive;
}

Estimate Pair::estimate() const {
  const double centre = median(d_);
  return exact_ ? Estimate{centre, centre, centre} : estimate_change(d_);
}

int Pair::side_of(double x) const {
  if (d_.empty()) return 0;
  if (exact_) return median(d_) > x ? 1 : -1;
  const Wager wager = wager_at(d_, x);
  return wager.up.reaches(strong_evidence) ? 1 : wager.down.reaches(strong_evidence) ? -1 : 0;
}

Pair Pair::as_differences(double unit) const {
  Pair pair(sign_ < 0 ? Better::higher : Better::lower, std::expm1(limit_), exact_);
  for (size_t i = 0; i < rounds(); ++i)
    pair.add(1, std::exp(std::clamp((variant_[i] - baseline_[i]) / unit, -50.0, 50.0)));
  return pair;
}

Verdict Pair::likely() const {
  // Student's t at p = 0.05, both sides, for 3 to 6 rounds.
  constexpr std::array<double, 4> critical{4.302653, 3.182446, 2.776445, 2.570582};
  if (rounds() < 3 || rounds() > 6) return Verdict::inconclusive;
  const double error = standard_deviation(d_).value_or(0) / std::sqrt(static_cast<double>(rounds()));
  if (std::abs(mean(d_)) <= critical.at(rounds() - 3) * error) return Verdict::inconclusive;
  if (std::ranges::min(d_) > limit_) return Verdict::worse;
  return std::ranges::max(d_) < -limit_ ? Verdict::better : Verdict::inconclusive;
}

Judgement Pair::judge(size_t comparisons) const {
  Judgement result{.verdict = verdict(comparisons), .rounds = rounds()};
  if (d_.empty()) return result;
  if (result.verdict == Verdict::inconclusive) result.likely = likely();
  std::vector<double> differences;
  for (size_t i = 0; i < rounds(); ++i) differences.push_back(variant_[i] - baseline_[i]);
  result.difference = median(differences);
  result.regression_ruled_out = result.verdict == Verdict::same || result.verdict == Verdict::better ||
                                (!exact_ && (by_sign_ ? at_zero_ : at_worse_).down.reaches(strong_evidence));
  if (by_sign_) return result;

  const Estimate estimate = this->estimate();
  result.ratio = std::exp(sign_ * estimate.value);
  if (std::isfinite(estimate.low)) {
    result.low = std::exp(std::min(sign_ * estimate.low, sign_ * estimate.high));
    result.high = std::exp(std::max(sign_ * estimate.low, sign_ * estimate.high));
  }
  const double mean_ratio = mean(variant_) / mean(baseline_);
  const double mean_change = sign_ * std::log(mean_ratio);
  if ((result.verdict == Verdict::same && std::abs(mean_change) > limit_) ||
      (result.verdict == Verdict::worse && mean_change < 0) || (result.verdict == Verdict::better && mean_change > 0)) {
    result.mean_ratio = mean_ratio;
  }
  return result;
}

}  // namespace furlong
