#include "stats/additive_fit.hpp"

#include <cmath>

#include "base/basics.hpp"

namespace furlong {
namespace {

/// Moves each level's mean residual into its effect, and returns the largest such move.
double refit_factor(std::span<const FactorValue> values, size_t factor, std::vector<double>& effects,
                    std::vector<double>& residuals) {
  std::vector<double> moves(effects.size());
  std::vector<double> counts(effects.size());
  for (size_t i = 0; i < values.size(); ++i) {
    moves[values[i].levels[factor]] += residuals[i];
    ++counts[values[i].levels[factor]];
  }
  double largest = 0;
  for (size_t level = 0; level < effects.size(); ++level) {
    moves[level] /= std::max(counts[level], 1.0);
    effects[level] += moves[level];
    largest = std::max(largest, std::abs(moves[level]));
  }
  for (size_t i = 0; i < values.size(); ++i) residuals[i] -= moves[values[i].levels[factor]];
  return largest;
}

}  // namespace

AdditiveFit fit_additive(std::span<const FactorValue> values) {
  constexpr int most_sweeps = 2000;
  constexpr double precision = 1e-10;
  AdditiveFit fit{0, std::vector<std::vector<double>>(values.front().levels.size())};
  for (const FactorValue& each : values) {
    fit.mean += each.value / static_cast<double>(values.size());
    for (size_t factor = 0; factor < fit.effects.size(); ++factor) {
      fit.effects[factor].resize(std::max(fit.effects[factor].size(), each.levels[factor] + 1));
    }
  }
  std::vector<double> residuals = mapped(values, [&](const FactorValue& each) { return each.value - fit.mean; });
  double largest_move = 1;
  for (int sweep = 0; sweep < most_sweeps && largest_move > precision; ++sweep) {
    largest_move = 0;
    for (size_t factor = 0; factor < fit.effects.size(); ++factor) {
      largest_move = std::max(largest_move, refit_factor(values, factor, fit.effects[factor], residuals));
    }
  }
  return fit;
}

}  // namespace furlong
