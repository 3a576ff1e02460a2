#include "stats/evidence.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "base/averages.hpp"

namespace furlong {
namespace {

constexpr std::array<double, 2> bet_scales{0.01, 0.04};
constexpr std::array<double, 4> bet_stakes{0.15, 0.3, 0.6, 1};

/// Where a condition that holds at `low` and not at `high` stops holding.
template <typename Holds>
double boundary(double low, double high, Holds holds) {
  while (high - low > 1e-11) {
    const double middle = std::midpoint(low, high);
    (holds(middle) ? low : high) = middle;
  }
  return std::midpoint(low, high);
}

}  // namespace

void Wealth::bet(double excess) {
  size_t bettor = 0;
  for (const double scale : bet_scales) {
    const double payoff = std::clamp(excess / scale, -1.0, 1.0);
    for (const double stake : bet_stakes) products_[bettor++] *= 1 + stake * payoff;
  }
  if (++unfolded_ < 16) return;
  for (size_t i = 0; i < bettors; ++i) logs_[i] += std::log(std::exchange(products_[i], 1));
  unfolded_ = 0;
}

double Wealth::log_value() const {
  const double largest = std::ranges::max(logs_);
  double total = 0;
  for (size_t i = 0; i < bettors; ++i) total += std::exp(logs_[i] - largest) * products_[i];
  if (total > 1e-280) return largest + std::log(total / bettors);
  // The richest bettor has just lost everything, and the others are too far behind for that sum.
  Wealth folded;
  for (size_t i = 0; i < bettors; ++i) folded.logs_[i] = logs_[i] + std::log(products_[i]);
  return folded.log_value();
}

bool Wealth::reaches(double times) const { return log_value() >= std::log(times); }

Wager wager_at(std::span<const double> d, double x) {
  Wager wager{x};
  for (const double each : d) wager.add(each);
  return wager;
}

Estimate estimate_change(std::span<const double> d) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  // Beyond these every bet is at its limit, so nothing changes further out.
  const double first = std::ranges::min(d) - bet_scales.back();
  const double last = std::ranges::max(d) + bet_scales.back();
  const auto lead = [&](double x) {
    const Wager wager = wager_at(d, x);
    return wager.up.log_value() - wager.down.log_value();
  };
  constexpr double rounding = 1e-10;
  Estimate estimate{std::midpoint(boundary(first, last, [&](double x) { return lead(x) > rounding; }),
                                  boundary(first, last, [&](double x) { return lead(x) >= -rounding; })),
                    -infinity, infinity};
  if (std::ranges::min(d) == std::ranges::max(d)) estimate.value = d.front();
  if (wager_at(d, first).up.reaches(strong_evidence)) {
    estimate.low = boundary(first, last, [&](double x) { return wager_at(d, x).up.reaches(strong_evidence); });
    estimate.high = boundary(first, last, [&](double x) { return !wager_at(d, x).down.reaches(strong_evidence); });
  }
  return estimate;
}

int rounds_needed(size_t comparisons) {
  int rounds = 0;
  for (Wealth luckiest; !luckiest.reaches(strong_evidence * static_cast<double>(std::max<size_t>(comparisons, 1)));
       ++rounds) {
    luckiest.bet(1);
  }
  return rounds;
}

std::optional<std::pair<double, double>> interval_of_median(std::span<const double> values) {
  // The ranks that hold the median between them 95% of the time, by the normal approximation of the binomial.
  const auto count = static_cast<double>(values.size());
  const double outside = std::floor((count - 1.96 * std::sqrt(count)) / 2);
  if (outside < 1) return std::nullopt;
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  const auto rank = static_cast<size_t>(outside);
  return std::pair(sorted[rank - 1], sorted[sorted.size() - rank]);
}

bool median_is_known(std::span<const double> values, double fraction) {
  const std::optional<std::pair<double, double>> interval = interval_of_median(values);
  if (!interval) return false;
  const double centre = median({values.begin(), values.end()});
  return std::max(centre - interval->first, interval->second - centre) <= fraction * std::abs(centre);
}

}  // namespace furlong
