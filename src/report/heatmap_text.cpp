// A heatmap as text and as CSV.

#include "base/csv.hpp"
#include "base/unicode.hpp"
#include "report/heatmap.hpp"
#include "report/tables.hpp"

namespace furlong {

namespace {

/// With the rows' labels, and no other columns yet.
Grid labelled_grid(const Heatmap& heatmap) {
  Grid grid{heatmap.row_keys, std::vector(heatmap.row_keys.size(), false), heatmap.row_keys.size(), {}};
  for (const Heatmap::Row& row : heatmap.rows) {
    std::vector<GridCell>& cells = grid.rows.emplace_back();
    for (const std::string& key : heatmap.row_keys) cells.push_back({{row.keys.get(key)}});
  }
  return grid;
}

template <typename Text>
void add_heat_column(Grid& grid, const Heatmap& heatmap, size_t column, std::string heading, Text text) {
  grid.headings.push_back(std::move(heading));
  grid.to_the_right.push_back(true);
  for (size_t i = 0; i < heatmap.rows.size(); ++i) grid.rows[i].push_back(text(heatmap.rows[i].cells[column]));
}

}  // namespace

Document compact_heatmap(const Heatmap& heatmap, size_t width) {
  if (heatmap.rows.empty()) return {};
  const std::vector<size_t> columns = heatmap.columns_of_changes();
  size_t headings_width = 0;
  for (const size_t column : columns) headings_width += display_width(heatmap.heading(column)) + 2;
  const bool numbered = headings_width > (width == 0 ? 80 : width * 2 / 3);
  Grid grid = labelled_grid(heatmap);
  Strings numbers;
  for (const size_t column : columns) {
    numbers.push_back(fmt::format("[{}] {}", numbers.size() + 1, heatmap.heading(column)));
    add_heat_column(grid, heatmap, column, numbered ? fmt::format("[{}]", numbers.size()) : heatmap.heading(column),
                    [](const Heatmap::Cell& cell) {
                      return cell.heat.text.empty() ? GridCell{}
                                                    : GridCell{{cell.heat.text, Tone::plain, cell.heat.colour()}};
                    });
  }
  Document document{Heading{heatmap.title}, std::move(grid)};
  if (numbered) document.emplace_back(Paragraph{join(numbers, "  ")});
  document.emplace_back(Paragraph{
      (heatmap.can_be_better ? "Blue is better, and orange worse. " : "Blue is the best, and orange worse. ") +
          heatmap.legend,
      Tone::faint});
  return document;
}

Document heatmap_with_values(const Heatmap& heatmap) {
  if (heatmap.rows.empty()) return {};
  Grid grid = labelled_grid(heatmap);
  for (size_t column = 0; column < heatmap.columns.size(); ++column) {
    add_heat_column(grid, heatmap, column, heatmap.heading(column), [](const Heatmap::Cell& cell) {
      if (!cell.entry.value()) return GridCell{{cell.heat.text}};
      const std::string value = with_unit(cell.entry.sample->typical(), cell.entry.sample->metric->unit);
      GridCell text{{cell.heat.detail.empty() || cell.entry.sample->is_baseline
                         ? value
                         : fmt::format("{} ({})", value, cell.heat.detail)}};
      if (const Keys& chosen = cell.entry.cell->details().chosen; !chosen.empty()) text.push_back({chosen.text()});
      return text;
    });
  }
  return {Heading{heatmap.title}, std::move(grid)};
}

std::string heatmap_csv(const Heatmap& heatmap) {
  const std::vector<size_t> columns = heatmap.columns_of_changes();
  CsvWriter csv;
  csv.texts(heatmap.row_keys);
  for (const size_t column : columns) csv.text(heatmap.heading(column));
  csv.end_row();
  for (const Heatmap::Row& row : heatmap.rows) {
    for (const std::string& key : heatmap.row_keys) csv.text(row.keys.get(key));
    for (const size_t column : columns) {
      const auto& [entry, heat] = row.cells[column];
      if (heat.failed) {
        csv.text(entry.failure());
      } else if (heat.ratio) {
        csv.number((*heat.ratio - 1) * 100);
      } else {
        csv.number(std::nullopt);
      }
    }
    csv.end_row();
  }
  return csv.take();
}

}  // namespace furlong
