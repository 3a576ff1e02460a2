#include "report/change_lines.hpp"

#include "report/tables.hpp"

namespace furlong {
namespace {

using Way = Grid::Spare::Way;

size_t add_column(Grid& grid, std::string heading, bool to_the_right) {
  grid.headings.push_back(std::move(heading));
  grid.to_the_right.push_back(to_the_right);
  return grid.headings.size() - 1;
}

std::string side_name(const Comparison& comparison, const Sample& side) { return keys_label(comparison.keys_of(side)); }

/// Without the metric, and without a benchmark that is the only one.
Keys keys_of(const Comparison& comparison) {
  const CellSummary& cell = *comparison.variant->cell;
  const Keys own = comparison.shared_keys();
  const bool is_named = !cell.is_of_only_benchmark && !contains(*comparison.by, benchmark_key);
  return is_named ? Keys{{benchmark_key, cell.benchmark()}}.with(own) : own;
}

std::string text_of(const Keys& keys) {
  const Keys others = keys.without({benchmark_key});
  return keys.has(benchmark_key) ? cell_label(keys.get(benchmark_key), others) : others.text();
}

std::string rounds_of(const Comparison& comparison) {
  return comparison.paired ? std::to_string(comparison.judgement.rounds) : "unpaired";
}

/// What a list of comparisons has in common, and so need not stand in each line.
struct Common {
  Keys keys;
  Strings varying{};
  bool metric = true;
  bool baseline = true;
  bool variant = true;
  bool rounds = true;

  explicit Common(std::span<const Comparison* const> all) : keys(keys_of(*all.front())) {
    const Comparison& first = *all.front();
    const Strings names = keys.names();
    for (const Comparison* each : all) {
      const Keys own = keys_of(*each);
      keys = keys.shared_with(own);
      for (const std::string& name : own.names()) add_once(varying, name);
      metric &= each->variant->metric->is_like(*first.variant->metric);
      baseline &= side_name(*each, *each->baseline) == side_name(first, *first.baseline);
      variant &= side_name(*each, *each->variant) == side_name(first, *first.variant);
      rounds &= rounds_of(*each) == rounds_of(first);
    }
    variant &= baseline;
    if (keys.size() == varying.size() && metric && variant) {  // a lone comparison still needs a name
      metric = !keys.empty();
      if (metric) keys.erase(names.front());
    }
    std::erase_if(varying, [&](const std::string& name) { return keys.has(name); });
  }

  [[nodiscard]] std::string caption(const Comparison& first) const {
    Strings parts{text_of(keys), metric ? metric_title(*first.variant->metric) : ""};
    if (rounds) parts.push_back(first.paired ? counted(first.judgement.rounds, "round") : "unpaired");
    std::erase(parts, "");
    return join(parts, " · ");
  }
};

GridCell change_cell(const Comparison& change, bool has_verdict) {
  return {
      split_off_aside(marked_change_text(change), has_verdict ? verdict_tone(change.judgement.verdict) : Tone::plain)};
}

/// A column whose every value is a baseline.
std::optional<size_t> baseline_column(const Table& table) {
  std::optional<size_t> found;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    if (is_baseline_column(table, i) && std::exchange(found, i)) return std::nullopt;
  }
  return table.columns.size() > 1 ? found : std::nullopt;
}

}  // namespace

Grid comparison_grid(std::vector<const Comparison*> comparisons, bool gated, bool for_terminal) {
  if (comparisons.empty()) return {};
  const Comparison& first = *comparisons.front();
  const Common common(comparisons);
  constexpr size_t most_key_columns = 6;
  const bool has_key_columns = for_terminal && common.varying.size() <= most_key_columns;
  Grid grid{.caption = common.caption(first)};
  if (has_key_columns) {
    for (const std::string& key : common.varying) add_column(grid, key, false);
  } else if (!common.varying.empty()) {
    add_column(grid, "Benchmark", false);
  }
  if (!common.metric) add_column(grid, "Metric", false);
  if (!common.variant) add_column(grid, "Variant", false);
  grid.labels = grid.headings.size();
  const size_t from = add_column(grid, common.baseline ? side_name(first, *first.baseline) : "Baseline", true);
  const size_t to = add_column(grid, common.variant ? side_name(first, *first.variant) : "Value", true);
  const size_t change = add_column(grid, "Change", true);
  const size_t verdict = add_column(grid, "Verdict", false);
  if (!common.rounds) grid.spares.push_back({{add_column(grid, "Rounds", true)}, Way::omitted});
  append(grid.spares,
         std::vector<Grid::Spare>{
             {{verdict}, Way::asides_below}, {{change}, Way::asides_below}, {{from, to}, Way::below, true}});
  grid.made_rows = comparisons.size();
  grid.make_row = [=, comparisons = std::move(comparisons)](size_t row) {
    const Comparison& each = *comparisons[row];
    const Metric& metric = *each.variant->metric;
    const Keys keys = keys_of(each).only(common.varying);
    std::vector<GridCell> cells;
    if (has_key_columns) {
      for (const std::string& key : common.varying) cells.push_back({{keys.get(key)}});
    } else if (!common.varying.empty()) {
      cells.push_back({{text_of(keys)}});
    }
    if (!common.metric) cells.push_back({{metric_label(metric)}});
    if (!common.variant)
      cells.push_back(
          {{side_name(each, *each.variant) + (common.baseline ? "" : " against " + side_name(each, *each.baseline))}});
    const std::vector values{each.baseline->value.value_or(0), each.variant->typical()};
    for (const double value : values) cells.push_back({{Scale(metric.unit, values).text(value)}});
    const bool has_verdict = gated || each.paired;
    cells.push_back(change_cell(each, has_verdict));
    cells.push_back({has_verdict ? verdict_phrase(each.judgement, metric) : Phrase{"as logged"}});
    if (!common.rounds) cells.push_back({{rounds_of(each)}});
    return cells;
  };
  return grid;
}

Document comparisons_document(const std::vector<const Comparison*>& comparisons, bool gated, size_t width) {
  if (comparisons.empty()) return {};
  const Grid all = comparison_grid(comparisons, gated, width > 0);
  if (width == 0 || fit_of(all, width) == Fit::whole || Common(comparisons).varying.empty()) return {all};
  Sets<const Comparison*> by_metric;
  for (const Comparison* each : comparisons) by_metric.add(metric_title(*each->variant->metric), each);
  return mapped(by_metric.all,
                [&](const std::vector<const Comparison*>& own) -> Block { return comparison_grid(own, gated, true); });
}

std::optional<Grid> change_lines(const Table& table) {
  const std::optional<size_t> base = baseline_column(table);
  if (!base) return std::nullopt;
  const bool names_variant = table.columns.size() > 2 || table.row_keys.empty();
  Grid grid{table.row_keys, std::vector(table.row_keys.size(), false)};
  if (names_variant) add_column(grid, "Variant", false);
  grid.labels = grid.headings.size();
  const size_t from = add_column(grid, column_label(table, *base) + " (baseline)", true);
  const size_t to = add_column(grid, names_variant ? "Value" : column_label(table, 1 - *base), true);
  const size_t change = add_column(grid, "Change", true);
  const size_t verdict = add_column(grid, "Verdict", false);
  const size_t extremes = add_column(grid, "", false);
  bool has_verdicts = false;
  const auto add_lines = [&](const std::vector<GridCell>& labels,
                             const std::function<void(size_t, std::vector<GridCell>&)>& fill) {
    for (size_t i = 0; i < table.columns.size(); ++i) {
      if (i == *base) continue;
      std::vector<GridCell> cells = labels;
      if (names_variant) cells.push_back({{column_label(table, i)}});
      cells.resize(grid.headings.size());
      fill(i, cells);
      grid.rows.push_back(std::move(cells));
    }
  };
  for (const TableRow& row : table.rows) {
    const std::vector<Scale> scales = row_scales(row);
    add_lines(row_labels(table, row), [&](size_t i, std::vector<GridCell>& cells) {
      cells[from] = value_text(row.entries[*base], scales[*base]);
      cells[to] = value_text(row.entries[i], scales[i]);
      if (!row.entries[i].value()) return;
      const Sample& sample = *row.entries[i].sample;
      cells[extremes] = extremes_text(sample, scales[i]);
      if (!cells[extremes].empty()) grid.headings[extremes] = "Its runs";
      if (sample.change == nullptr) return;
      cells[change] = change_cell(*sample.change, sample.change->paired);
      if (sample.change->paired) cells[verdict] = {verdict_phrase(sample.change->judgement, *sample.metric)};
      has_verdicts |= sample.change->paired;
    });
  }
  if (table.mean_row && !table.row_keys.empty()) {
    const std::vector<GridCell> means = mean_row_cells(table, *table.mean_row);
    std::vector<GridCell> labels(table.row_keys.size());
    labels.front() = mean_row_label(table).brief();
    add_lines(labels, [&](size_t i, std::vector<GridCell>& cells) {
      if (!means[*base].empty()) cells[from] = {means[*base].front()};
      if (!means[i].empty()) cells[to] = {means[i].front()};
      if (const std::optional<double> ratio = table.mean_row->means[i].ratio)
        cells[change] = {{percent_change(*ratio)}};
    });
    grid.mean_rows = table.columns.size() - 1;
  }
  if (!has_verdicts) grid.headings[verdict].clear();
  grid.spares = {{{extremes}, Way::omitted},
                 {{verdict}, Way::asides_below},
                 {{change}, Way::asides_below},
                 {{from, to}, Way::below, true}};
  return grid;
}

}  // namespace furlong
