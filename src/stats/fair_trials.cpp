#include "stats/fair_trials.hpp"

#include <cmath>

#include "base/averages.hpp"

namespace furlong {

Judgement judge_trials(std::span<const double> log_ratios, Better better, double threshold, size_t comparisons) {
  const double sign = better == Better::higher ? -1 : 1;
  RatioTest test(std::log1p(threshold));
  std::vector<double> scores;
  for (const double each : log_ratios) test.add({scores.emplace_back(sign * each)});
  const Decision decision = test.decide(scores, comparisons);
  Judgement result{.verdict = decision.verdict, .rounds = scores.size(), .basis = decision.basis};
  const Estimate estimate = estimate_change(log_ratios);
  result.ratio = std::exp(estimate.value);
  if (std::isfinite(estimate.low)) {
    result.low = std::exp(estimate.low);
    result.high = std::exp(estimate.high);
  }
  return result;
}

std::optional<double> margin_of_mean(std::span<const double> values) {
  const std::optional<double> spread = standard_deviation(values);
  if (!spread) return std::nullopt;
  constexpr std::array<double, 4> first_quantiles{12.706, 4.303, 3.182, 2.776};
  const auto freedom = static_cast<double>(values.size() - 1);
  const double t = values.size() <= first_quantiles.size() + 1 ? first_quantiles.at(values.size() - 2)
                                                               : 1.96 + 2.372 / freedom + 3.3 / (freedom * freedom);
  return t * *spread / std::sqrt(freedom + 1);
}

}  // namespace furlong
