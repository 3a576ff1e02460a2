#include "report/heatmap.hpp"

#include "report/wording.hpp"

namespace furlong {

namespace {

std::string value_text(const Sample& sample) { return Scale(sample.metric->unit, {*sample.value}).text(*sample.value); }

}  // namespace

Heat heat_of(const Comparison& change) {
  const bool proven = is_clear(change);
  const Judgement& judgement = change.judgement;
  const Metric& metric = *change.variant->metric;
  Heat heat{judgement.ratio ? percent_change(*judgement.ratio) : change_text(judgement, metric),
            change_text(judgement, metric) + ", " + (change.paired ? verdict_text(judgement, metric) : "as logged"),
            judgement.ratio};
  heat.is_as_logged = !change.paired;
  const bool is_same = judgement.verdict == Verdict::same;
  heat.muted = !proven && !(is_same && change.paired);
  if (heat.muted) heat.text += '?';
  const double size = judgement.ratio ? std::abs(*judgement.ratio - 1) : 1;
  if (is_same || metric.better == Better::neither || change.worsening() == 0 ||
      (!proven && size < change.variant->threshold())) {
    return heat;
  }
  heat.shade = 1 + static_cast<int>(std::ranges::count_if(shade_steps, [&](double step) { return size >= step; }));
  if (change.worsening() > 0) heat.shade = -heat.shade;
  return heat;
}

namespace {

/// Puts the entries of all tables into one grid.
class HeatmapBuilder {
 public:
  explicit HeatmapBuilder(const Report& report) : analysis_(*report.analysis) {
    // The points of a curve, and what has no direction, would only crowd out the verdicts.
    only_judged_ = std::ranges::any_of(report.tables, [](const Table& table) {
      return std::ranges::any_of(
          table.columns, [](const TableColumn& column) { return column.metric != nullptr && column.metric->judged; });
    });
    for (const Table& table : report.tables) {
      for (size_t i = 0; i < table.columns.size(); ++i) column_for(table.columns[i], table.columns[i].metric);
      for (const TableRow& row : table.rows) add(table, row);
    }
    for (Heatmap::Row& row : heatmap.rows) row.cells.resize(heatmap.columns.size());
    if (has_rivals_ || !baselines_.empty()) hide_values();
    if (!heatmap.has_one_metric() || has_unlike_metrics_) add_units();
    describe();
  }

  Heatmap heatmap;

 private:
  void add(const Table& table, const TableRow& row) {
    Keys keys = table.keys.with(row.keys).without({metric_key});
    if (keys.empty()) keys = keys_of_lone_row(table, row);
    const auto sampled = std::ranges::find_if(row.entries, [](const Entry& entry) { return entry.sample != nullptr; });
    for (size_t i = 0; i < row.entries.size(); ++i) {
      const Entry& entry = row.entries[i];
      const Metric* metric = table.columns[i].metric;
      if (metric == nullptr && sampled != row.entries.end()) metric = sampled->sample->metric;
      const std::optional<size_t> column = entry.cell != nullptr ? column_for(table.columns[i], metric) : std::nullopt;
      if (!column) continue;
      if (entry.sample == nullptr || !entry.sample->is_baseline) heatmap.columns[*column].is_baseline = false;
      std::vector<Heatmap::Cell>& cells = row_for(keys).cells;
      cells.resize(heatmap.columns.size());
      cells[*column] = {entry, heat_of(row, i, analysis_)};
      has_rivals_ |= table.competes;
      as_logged_ |= entry.sample != nullptr && entry.sample->change != nullptr && !entry.sample->change->paired;
      as_logged_ |= !row.lead.columns.empty() && row.lead.kind != Lead::Kind::sole && !row.lead.paired;
      if (entry.sample != nullptr && entry.sample->is_baseline) add_once(baselines_, heatmap.columns[*column].label);
    }
  }

  std::optional<size_t> column_for(const TableColumn& column, const Metric* metric) {
    if (metric == nullptr || (only_judged_ && !metric->judged)) return std::nullopt;
    const Keys variant = column.keys.without({metric_key});
    const auto [position, is_new] =
        columns_.try_emplace(metric_title({.name = metric->name, .better = metric->better}) + '\0' + variant.identity(),
                             heatmap.columns.size());
    if (is_new) heatmap.columns.push_back({metric, variant, keys_label(variant)});
    has_unlike_metrics_ |= !metric->is_like(*heatmap.columns.front().metric);
    return position->second;
  }

  Heatmap::Row& row_for(const Keys& keys) {
    const auto [position, is_new] = rows_.try_emplace(keys.identity(), heatmap.rows.size());
    if (!is_new) return heatmap.rows[position->second];
    for (const std::string& key : keys.names()) add_once(heatmap.row_keys, key);
    return heatmap.rows.emplace_back(Heatmap::Row{keys});
  }

  /// Among changes, a plain value would be read as one.
  void hide_values() {
    for (Heatmap::Row& row : heatmap.rows) {
      for (auto& [entry, heat] : row.cells) {
        if (!entry.value() || entry.sample->change != nullptr || heat.ratio || heat.text != value_text(*entry.sample))
          continue;
        heat.text = entry.sample->is_baseline ? "baseline" : "no rival";
        heat.muted = true;
      }
    }
  }

  /// To the cells that show a value and no change, where the title cannot give one unit for all.
  void add_units() {
    for (Heatmap::Row& row : heatmap.rows) {
      for (auto& [entry, heat] : row.cells) {
        if (!entry.value() || heat.text != value_text(*entry.sample)) continue;
        heat.text = with_unit(entry.sample->typical(), entry.sample->metric->unit);
      }
    }
  }

  void describe() {
    const bool has_baseline = !baselines_.empty();
    heatmap.can_be_better = has_baseline;
    if (has_baseline) {
      const bool has_one_name = baselines_.size() == 1 && !baselines_[0].empty();
      heatmap.title = "Change from " + (has_one_name ? baselines_[0] : "the baseline");
    } else {
      heatmap.title = has_rivals_ ? "Against the best of each row" : "Results";
    }
    if (heatmap.has_one_metric()) {
      const Metric& metric = *heatmap.columns.front().metric;
      heatmap.title += ": " + (has_unlike_metrics_ ? metric.name : metric_title(metric));
    }
    if (as_logged_) {
      heatmap.legend =
          "As logged, without verdicts. A change marked ? is within the threshold or the spreads, or has no spreads.";
    } else if (has_baseline || has_rivals_) {
      heatmap.legend = "A change marked ? is not proven.";
    } else {
      heatmap.legend = "Nothing is compared; choose rivals with --cols, or a --baseline.";
    }
  }

  const Analysis& analysis_;
  bool only_judged_ = false;
  bool has_rivals_ = false;
  bool has_unlike_metrics_ = false;  ///< Benchmarks may give one name different units and directions.
  bool as_logged_ = false;
  Strings baselines_;
  std::unordered_map<std::string, size_t> columns_;
  std::unordered_map<std::string, size_t> rows_;
};

}  // namespace

/// Orange against blue, which every common kind of colour blindness tells apart.
Colour Heat::colour() const {
  constexpr std::array<Colour, 11> strong{0x8C2D04, 0xCC4C02, 0xF5913E, 0xFDB870, 0xFDD5A5, 0xF0F0F0,
                                          0xC6DBEF, 0x9ECAE1, 0x6BAED6, 0x2171B5, 0x084594};
  if (failed) return 0x3B3B44;
  if (muted && shade == 0) return 0xF7F7F7;
  if (muted && std::abs(shade) == 1) return shade < 0 ? 0xFBEFE2 : 0xE8F0F8;
  // What is not proven is one step paler, so that a large change still stands out from a small one.
  const int paling = shade < 0 ? 1 : -1;
  const int position = shade + 5 + (muted ? paling : 0);
  return strong.at(static_cast<size_t>(position));
}

Heat heat_of(const Sample& sample) {
  if (sample.change != nullptr) return heat_of(*sample.change);
  return {sample.value ? value_text(sample) : "", sample.is_baseline ? "the baseline" : ""};
}

Heat heat_of(const TableRow& row, size_t column, const Analysis& analysis) {
  const Entry& entry = row.entries[column];
  if (const std::string failure = entry.failure(); !failure.empty()) {
    return {.text = status_label(failure), .failed = true};
  }
  if (!entry.value()) return {};
  if (row.lead.columns.empty()) return heat_of(*entry.sample);
  if (column == row.lead.columns.front()) {
    const bool proven = row.lead.kind == Lead::Kind::winner;
    return {proven ? "best" : "best?", proven ? "the winner" : "first, but not a proven winner", 1, proven ? 3 : 1,
            !proven};
  }
  return heat_of(analysis.between(*row.entries[row.lead.columns.front()].sample, *entry.sample));
}

std::vector<size_t> Heatmap::columns_of_changes() const {
  const bool all_baselines = std::ranges::all_of(columns, &Column::is_baseline);
  std::vector<size_t> shown;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (all_baselines || !columns[i].is_baseline) shown.push_back(i);
  }
  return shown;
}

bool Heatmap::has_one_metric() const {
  return !columns.empty() && std::ranges::all_of(columns, [&](const Column& column) {
    return column.metric->name == columns.front().metric->name;
  });
}

std::string Heatmap::heading(size_t column) const {
  const Column& shown = columns[column];
  if (shown.label.empty()) return shown.metric->name;
  return has_one_metric() ? shown.label : shown.metric->name + ": " + shown.label;
}

Heatmap make_heatmap(const Report& report) { return HeatmapBuilder(report).heatmap; }

}  // namespace furlong
