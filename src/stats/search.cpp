#include "stats/search.hpp"

#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "base/averages.hpp"

namespace furlong {
namespace {

/// How much of a cost's variance is put down to noise.
constexpr double noise_share = 0.01;

/// With a mean of 0. Failures and the worse half all count as the median, since it does not matter how bad a bad
/// setting is. Empty while all are equal.
std::vector<double> costs_to_learn(std::span<const Trial> trials) {
  std::vector<double> costs;
  for (const Trial& trial : trials) {
    if (trial.cost) costs.push_back(*trial.cost);
  }
  if (costs.empty()) return {};
  const double best = std::ranges::min(costs);
  double bad = median(costs);
  // Where most that work are alike, what there is to learn is which those are.
  if (bad == best) bad = std::ranges::max(costs) > best ? std::ranges::max(costs) : best + 1;
  costs.clear();
  for (const Trial& trial : trials) costs.push_back(std::min(trial.cost.value_or(bad), bad));
  if (std::ranges::max(costs) == best) return {};
  const double centre = mean(costs);
  for (double& cost : costs) cost -= centre;
  return costs;
}

double expected_improvement(double lead, double spread) {
  const double z = lead / spread;
  return spread *
         (z * std::erfc(-z / std::numbers::sqrt2) / 2 + std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi));
}

void add_multiple(std::vector<float>& total, const std::vector<float>& row, double factor) {
  const auto times = static_cast<float>(factor);
  for (size_t i = 0; i < total.size(); ++i) total[i] += times * row[i];
}

}  // namespace

Search::Search(SearchSpace space, uint64_t seed)
    : space_(std::move(space)), shuffled_(space_.size()), uncertainty_(space_.size(), 1) {
  std::iota(shuffled_.begin(), shuffled_.end(), 0);
  std::ranges::shuffle(shuffled_, std::mt19937_64(seed));
}

void Search::learn(size_t point) {
  std::vector<float> row = space_.likeness_to(point);
  for (const std::vector<float>& earlier : rows_) add_multiple(row, earlier, -earlier[point]);
  diagonal_.push_back(std::sqrt(std::max(uncertainty_[point], 0.0F) + noise_share));
  for (size_t i = 0; i < row.size(); ++i) {
    row[i] /= static_cast<float>(diagonal_.back());
    uncertainty_[i] -= row[i] * row[i];
  }
  rows_.push_back(std::move(row));
}

size_t Search::most_promising(std::span<const Trial> trials, const std::vector<double>& costs,
                              const std::vector<bool>& tried) const {
  std::vector<float> expected(space_.size());
  double variance = 0;
  for (size_t i = 0; i < trials.size(); ++i) {
    const double surprise = (costs[i] - expected[trials[i].point]) / diagonal_[i];
    add_multiple(expected, rows_[i], surprise);
    variance += surprise * surprise / static_cast<double>(trials.size());
  }
  const double best = std::ranges::min(costs);
  std::pair<double, size_t> most{-1, 0};
  for (const size_t point : shuffled_) {
    if (tried[point]) continue;
    const double spread = std::sqrt(std::max<double>(uncertainty_[point], 1e-9) * variance);
    const double gain = expected_improvement(best - expected[point], spread);
    if (gain > most.first) most = {gain, point};
  }
  return most.second;
}

std::optional<size_t> Search::next(std::span<const Trial> trials) {
  std::vector<bool> tried(space_.size());
  for (const Trial& trial : trials) tried[trial.point] = true;
  const auto untried = std::ranges::find_if(shuffled_, [&](size_t point) { return !tried[point]; });
  if (untried == shuffled_.end()) return std::nullopt;
  const size_t at_random = std::min<size_t>(10, 2 * space_.dimensions() + 1);
  const std::vector<double> costs = costs_to_learn(trials);
  if (trials.size() < at_random || costs.empty()) return *untried;
  while (rows_.size() < trials.size()) learn(trials[rows_.size()].point);
  return most_promising(trials, costs, tried);
}

}  // namespace furlong
