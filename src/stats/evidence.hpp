#pragma once

// Evidence by betting; docs/statistics.md has the method. Every `d` is a round's log ratio, positive where it is worse.

#include <array>
#include <cstddef>
#include <optional>
#include <span>

namespace furlong {

/// Reaching this many times the stake has a chance of at most 2.5% in a fair game.
constexpr double strong_evidence = 40;

/// What eight bettors own, on average, after betting that a series lies above zero. Each starts with 1.
class Wealth {
 public:
  void bet(double excess);
  [[nodiscard]] double log_value() const;
  [[nodiscard]] bool reaches(double times) const;

 private:
  static constexpr size_t bettors = 8;
  // Products overflow and logarithms are slow, so a few rounds are multiplied and then added as a logarithm.
  std::array<double, bettors> logs_{};
  std::array<double, bettors> products_{1, 1, 1, 1, 1, 1, 1, 1};
  int unfolded_ = 0;
};

/// The evidence that the true change is above `x`, and that it is below, as rounds come in.
struct Wager {
  double x = 0;
  Wealth up{};
  Wealth down{};

  void add(double d) {
    up.bet(d - x);
    down.bet(x - d);
  }
};

Wager wager_at(std::span<const double> d, double x);

/// A change with its 95% interval, which is infinite below seven rounds.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

Estimate estimate_change(std::span<const double> d);

/// The fewest rounds that can prove a change among this many comparisons.
int rounds_needed(size_t comparisons);

/// Whether the 95% interval of the median lies within this fraction of it.
bool median_is_known(std::span<const double> values, double fraction);
/// Its 95% interval. Absent for fewer than eight values.
std::optional<std::pair<double, double>> interval_of_median(std::span<const double> values);

}  // namespace furlong
