#pragma once

#include "stats/search_space.hpp"

namespace furlong {

struct Trial {
  size_t point = 0;
  std::optional<double> cost{};  ///< Lower is better. Absent if it failed.
};

/// Chooses what to try next: a few points at random, and then the one with the highest expected improvement under a
/// Gaussian process. docs/statistics.md has the method.
class Search {
 public:
  Search(SearchSpace space, uint64_t seed);

  /// `trials` must begin with the points of the last call. Absent once every point has been tried.
  std::optional<size_t> next(std::span<const Trial> trials);

 private:
  /// Adds a row to the Cholesky factor, which then gives what the point tells of each other one.
  void learn(size_t point);
  [[nodiscard]] size_t most_promising(std::span<const Trial> trials, const std::vector<double>& costs,
                                      const std::vector<bool>& tried) const;

  SearchSpace space_;
  std::vector<size_t> shuffled_;
  std::vector<std::vector<float>> rows_;  ///< For each trial, a number for each point.
  std::vector<double> diagonal_;
  std::vector<float> uncertainty_;  ///< The share of each point's variance that no trial explains.
};

}  // namespace furlong
