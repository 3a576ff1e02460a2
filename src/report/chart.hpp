#pragma once

#include "analysis/table.hpp"
#include "report/document.hpp"

namespace furlong {

/// What one test's picture shows: a panel for each metric, and in it a series for each variant.
struct Chart {
  struct Point {
    std::string place{};  ///< The key's value, on a curve.
    double x = 0;
    Entry entry{};
    bool is_winner = false;
  };
  struct Series {
    std::string label;
    size_t style = 0;  ///< The same for one variant in every chart.
    std::vector<Point> points{};
    bool is_baseline = false;
  };
  struct Panel {
    const Metric* metric = nullptr;
    std::string over;               ///< The numeric key of a curve; empty for bars.
    bool has_named_places = false;  ///< They are commits in their order, and no numbers.
    std::vector<Series> series{};
  };

  Keys keys;
  std::string title;
  std::vector<Panel> panels{};
};

/// One for each row of the tables, or for each run of rows that differ only in a number. Those with a regression come
/// first, and bars are sorted with the best first.
std::vector<Chart> make_charts(const Report& report);

/// Blue and orange are left to better and worse, and grey to the baseline.
Colour variant_colour(size_t style, bool is_baseline);

/// Its numbers.
Document chart_document(const Chart& chart);

}  // namespace furlong
