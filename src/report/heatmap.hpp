#pragma once

#include "analysis/table.hpp"
#include "report/document.hpp"

namespace furlong {

/// How one entry is drawn in a heatmap, in any format.
struct Heat {
  std::string text{};             ///< "+8.0%", "+1.2%?", "best", "GPU Hang", or the value where it has no rival.
  std::string detail{};           ///< The interval and the verdict.
  std::optional<double> ratio{};  ///< To the baseline or the row's best.
  int shade = 0;                  ///< From -5 (far worse) to 5 (far better).
  bool muted = false;             ///< The change is not proven.
  bool failed = false;
  bool is_as_logged = false;  ///< It is a change that was not paired.

  [[nodiscard]] Colour colour() const;
};

/// The changes at which the shades 2 to 5 begin.
constexpr std::array<double, 4> shade_steps{0.05, 0.10, 0.25, 0.50};

Heat heat_of(const Comparison& change);

/// Against its baseline.
Heat heat_of(const Sample& sample);

/// Against its baseline, or else the row's best.
Heat heat_of(const TableRow& row, size_t column, const Analysis& analysis);

/// A report's tables side by side: a row for each test, and a column for each metric and variant.
struct Heatmap {
  struct Column {
    const Metric* metric = nullptr;
    Keys keys;
    std::string label;
    bool is_baseline = true;
  };
  struct Cell {
    Entry entry{};
    Heat heat{};
  };
  struct Row {
    Keys keys;
    std::vector<Cell> cells{};
  };

  Strings row_keys;
  std::vector<Column> columns;
  std::vector<Row> rows;
  std::string title;
  std::string legend;
  bool can_be_better = false;  ///< Nothing is better than the best of its row.

  /// Changes from a baseline need no column for the baseline itself, unless it failed somewhere.
  [[nodiscard]] std::vector<size_t> columns_of_changes() const;
  [[nodiscard]] bool has_one_metric() const;
  /// "latency: head", or the variant alone if there is one metric.
  [[nodiscard]] std::string heading(size_t column) const;
};

Heatmap make_heatmap(const Report& report);

/// For a terminal: narrow columns, coloured where it can be.
Document compact_heatmap(const Heatmap& heatmap, size_t width);
/// With the values beside the changes.
Document heatmap_with_values(const Heatmap& heatmap);
/// The percentages.
std::string heatmap_csv(const Heatmap& heatmap);

}  // namespace furlong
