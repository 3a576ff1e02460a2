#pragma once

#include "analysis/table.hpp"

namespace furlong {

/// The columns in order of merit for one metric, from a fit of `ln value = row + variant`. Only the values of usable
/// runs enter it. pictures/page/ranking.js does the same for what a reader filters, and a test holds the two equal.
struct Ranking {
  struct Rank {
    Keys variant;
    std::optional<double> score{};  ///< 1 for the best, and 0.5 for half as good. Absent if it cannot be compared.
    std::optional<double> low{};    ///< The 95% interval over the rows that it shares with the best.
    std::optional<double> high{};
    size_t rows = 0;
    size_t failures = 0;    ///< Its cells with a failed run.
    bool is_level = false;  ///< With the first.
    Keys chosen{};          ///< What `--best-of` chose for it, if that is the same in all its rows.
  };

  const Metric* metric = nullptr;
  std::vector<Rank> ranks{};           ///< The best first.
  Lead::Kind kind = Lead::Kind::none;  ///< It is `none` where rivals did not meet, or it is upset.
  Strings parting_keys{};              ///< Those that keep them apart, if any do.
  std::optional<Keys> stranger{};      ///< A rival that the first never met.
  bool leads_despite_parting = false;  ///< The first leads those that it met, and would lead without those keys too.
  size_t rows = 0;                     ///< In which rivals met.
  size_t not_positive = 0;             ///< Values without a logarithm, which are left out.
  bool is_upset = false;               ///< Among those, a rival is ahead of the first, so nobody wins.
  Strings benchmarks{};

  [[nodiscard]] bool names_first() const { return kind != Lead::Kind::none || leads_despite_parting; }
  [[nodiscard]] std::vector<Keys> level_with_first() const;
};

/// The metric in which the columns of this row compete. Null if they do not.
const Metric* contested_metric(const Table& table, const TableRow& row);

/// One for each judged metric. Benchmarks that have no column in common are ranked apart.
std::vector<Ranking> rank_columns(const Report& report);

/// The rankings of the results that have one value of a key.
struct BestFor {
  std::string value;
  std::vector<Ranking> rankings;
};
std::vector<BestFor> best_for_each(const Report& report, const std::string& key);

}  // namespace furlong
