#include "stats/jumps.hpp"

#include <algorithm>
#include <cmath>

#include "base/averages.hpp"
#include "stats/pair_tests.hpp"

namespace furlong {
namespace {

using Readings = std::span<const Reading>;

/// So that rounding does not lift a change of exactly the threshold beyond it.
constexpr double rounding = 1e-9;

double jump_to(Readings series, size_t i) { return std::abs(series[i].level - series[i - 1].level); }

/// How far the two points from `i` on lie from the two before them. An end of the series has one.
double lasting_gap(Readings series, size_t i) {
  const auto [least_before, most_before] = std::minmax(series[std::max<size_t>(i, 2) - 2].level, series[i - 1].level);
  const auto [least_after, most_after] = std::minmax(series[i].level, series[std::min(i + 1, series.size() - 1)].level);
  return std::max(least_after - most_before, least_before - most_after);
}

/// The noise is measured by the jumps nearby that do not last, so other steps do not count as noise.
bool stands_out_of_noise(Readings series, size_t i, double limit) {
  constexpr size_t neighbours = 20;
  constexpr double times_the_largest = 2.5;
  constexpr double times_the_usual = 16;  // so that a lone outlier hides nothing that is far beyond the rest
  const double gap = lasting_gap(series, i);
  if (gap <= limit) return false;
  const size_t end = std::min(std::max(i, neighbours + 1) + neighbours + 1, series.size());
  std::vector<double> noise;
  for (size_t other = std::max(end, 2 * neighbours + 2) - 2 * neighbours - 1; other < end; ++other) {
    const double jump = jump_to(series, other);
    if (other != i && jump > 0 && lasting_gap(series, other) < jump / 2) noise.push_back(jump);
  }
  if (noise.empty()) return gap > large_change(limit);
  const double bar = std::min(times_the_largest * std::ranges::max(noise), times_the_usual * percentile(noise, 75));
  const bool rests_on_one_point = i == 1 || i + 1 == series.size();
  return gap > (rests_on_one_point ? 2 : 1) * bar;
}

}  // namespace

bool lie_apart(const Reading& a, const Reading& b, double limit) {
  return std::max(b.low() - a.high(), a.low() - b.high()) > limit + rounding ||
         std::abs(b.level - a.level) > large_change(limit);
}

bool shows_noise(Readings series, double limit) {
  // Values with few digits repeat exactly, and their noise is a point that leaves a value to which the next returns.
  constexpr size_t flickers_of_noise = 4;
  size_t repeats = 0;
  size_t slight_changes = 0;
  size_t flickers = 0;
  for (size_t i = 1; i < series.size(); ++i) {
    if (jump_to(series, i) == 0) {
      ++repeats;
      continue;
    }
    if (jump_to(series, i) <= limit + rounding) ++slight_changes;
    if (i > 1 && series[i].level == series[i - 2].level) ++flickers;
  }
  return slight_changes > repeats || flickers >= flickers_of_noise;
}

std::vector<size_t> find_jumps(Readings series, double limit) {
  const bool is_noisy = shows_noise(series, limit);
  std::vector<size_t> jumps;
  for (size_t i = 1; i < series.size(); ++i) {
    const bool is_known = (series[i - 1].reach && series[i].reach) || !is_noisy;
    if (is_known ? lie_apart(series[i - 1], series[i], limit) : stands_out_of_noise(series, i, limit))
      jumps.push_back(i);
  }
  return jumps;
}

}  // namespace furlong
