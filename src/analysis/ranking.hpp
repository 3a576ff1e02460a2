#pragma once

#include "analysis/table.hpp"

namespace furlong {

struct RowOfTable {
  const Table* table;
  const TableRow* row;
};

/// The columns in order of merit for one metric, from a fit of `ln value = row + variant`.
struct Ranking {
  struct Rank {
    Keys variant;
    std::optional<double> score{};  ///< 1 for the best, and 0.5 for half as good. Absent if it met no rival.
    std::optional<double> low{};    ///< The 95% interval over the rows that it shares with the best.
    std::optional<double> high{};
    size_t rows = 0;
    size_t failures = 0;  ///< Its cells with a failed run.
  };

  const Metric* metric = nullptr;
  std::vector<Rank> ranks{};  ///< The best first.
  size_t rows = 0;
  size_t not_positive = 0;  ///< Values without a logarithm, which are left out.
  Strings benchmarks{};
  /// How far each sample lies above the level of its row, as a logarithm that is positive where it is better. A
  /// variant's mean of these is its effect in the fit.
  std::unordered_map<const Sample*, double> merits{};

  /// How many of the first are within the threshold of the best.
  [[nodiscard]] size_t level_with_best() const;
};

/// Those whose columns compete in a judged metric.
std::vector<RowOfTable> contested_rows(const Report& report);

/// One for each metric, and for each set of columns that shared rows connect.
std::vector<Ranking> rank_columns(std::span<const RowOfTable> rows);

/// The rankings of the rows that have one value of a key.
struct BestFor {
  std::string value;
  std::vector<Ranking> rankings;
};
std::vector<BestFor> best_for_each(std::span<const RowOfTable> rows, const std::string& key);

}  // namespace furlong
