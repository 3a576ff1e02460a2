#include "report/chart.hpp"

#include "report/tables.hpp"

namespace furlong {

namespace {

constexpr size_t least_points = 3;

/// Where a key's values lie on curves: "4096" on the plain one, and "sort/4096" on that of "sort/".
class CurveKey {
 public:
  struct Position {
    std::string stem;
    double x = 0;
  };

  CurveKey(const Table& table, std::string key, size_t least) : name(std::move(key)) {
    std::set<std::string> values;
    for (const TableRow& row : table.rows) {
      if (const std::string* value = row.keys.find(name)) values.insert(*value);
    }
    std::map<std::string, size_t> sizes;
    for (const std::string& value : values) {
      const std::optional<Position> position = position_in(value);
      if (!position) continue;
      positions_[value] = *position;
      ++sizes[position->stem];
    }
    // A label leaves out a part that is zero: "tg128" starts the curve of "tg128 @ d".
    for (const auto& [stem, size] : sizes) {
      const std::string start = stem.substr(0, stem.find(' '));
      if (start != stem && values.contains(start) && size + 1 >= least) positions_[start] = {stem, 0};
    }
    sizes.clear();
    for (const auto& [value, position] : positions_) ++sizes[position.stem];
    std::erase_if(positions_, [&](const auto& entry) { return sizes[entry.second.stem] < least; });
    // A number that only changes together with other keys gives each row a curve of one point.
    Sets<const TableRow*> curves;
    for (const TableRow& row : table.rows) {
      const auto position = positions_.find(row.keys.get(name));
      if (position != positions_.end()) curves.add(row.keys.with({{name, position->second.stem}}).identity(), &row);
    }
    if (least > 1 && std::ranges::all_of(curves.all, [](const auto& rows) { return rows.size() == 1; }))
      positions_.clear();
  }

  [[nodiscard]] size_t points() const { return positions_.size(); }
  [[nodiscard]] const Position* find(const Keys& keys) const {
    const auto found = positions_.find(keys.get(name));
    return found == positions_.end() ? nullptr : &found->second;
  }

  std::string name;

 private:
  /// A number that is part of a word, as in "model7", is a name.
  static std::optional<Position> position_in(const std::string& value) {
    if (const std::optional<double> number = key_number(value)) return Position{"", *number};
    const size_t digits = value.find_last_not_of("0123456789") + 1;
    const bool is_apart = digits > 1 && (is_one_of(value[digits - 1], "/=:") ||
                                         (is_letter(value[digits - 1]) && value[digits - 2] == ' '));
    const std::optional<double> number = is_apart ? parse_double(value.substr(digits)) : std::nullopt;
    return number ? std::optional(Position{value.substr(0, digits), *number}) : std::nullopt;
  }

  std::map<std::string, Position> positions_;
};

/// The key that a metric is declared to be a curve over, or else the one with the most points.
std::optional<CurveKey> curve_key(const Table& table, const Report& report) {
  std::optional<CurveKey> best;
  for (const std::string& key : table.row_keys) {
    const bool declared =
        std::ranges::any_of(report.analysis->results().benchmarks, [&](const BenchmarkInfo& definition) {
          return std::ranges::any_of(definition.metrics.declared(),
                                     [&](const Metric& metric) { return metric.over == key; });
        });
    CurveKey candidate(table, key, declared ? 1 : least_points);
    if (declared && candidate.points() > 0) return candidate;
    if (candidate.points() > (best ? best->points() : 0)) best = std::move(candidate);
  }
  return best;
}

template <typename T, typename Is>
T& found_or_added(std::vector<T>& list, Is is, T otherwise) {
  const auto found = std::ranges::find_if(list, is);
  return found != list.end() ? *found : list.emplace_back(std::move(otherwise));
}

void sort_bars(Chart::Panel& panel) {
  std::ranges::stable_sort(panel.series, {}, [&](const Chart::Series& series) {
    const Entry& entry = series.points.front().entry;
    if (!entry.value()) return HUGE_VAL;
    return panel.metric->better == Better::higher ? -entry.sample->typical() : entry.sample->typical();
  });
}

bool has_regression(const Chart& chart) {
  const auto is_worse = [](const Chart::Point& point) {
    const Comparison* change = point.entry.sample != nullptr ? point.entry.sample->change.get() : nullptr;
    return change != nullptr && change->paired && change->judgement.verdict == Verdict::worse;
  };
  return std::ranges::any_of(chart.panels, [&](const Chart::Panel& panel) {
    return std::ranges::any_of(
        panel.series, [&](const Chart::Series& series) { return std::ranges::any_of(series.points, is_worse); });
  });
}

class ChartBuilder {
 public:
  explicit ChartBuilder(const Report& report) {
    for (const Table& table : report.tables) {
      if (add_in_commit_order(table, report)) continue;
      const std::optional<CurveKey> curve = curve_key(table, report);
      for (const TableColumn& column : table.columns) style_of(column);
      for (const TableRow& row : table.rows) add(table, row, curve);
    }
    for (Chart& chart : charts) {
      std::ranges::stable_partition(chart.panels, [](const Chart::Panel& panel) { return !panel.over.empty(); });
      for (Chart::Panel& panel : chart.panels) {
        std::ranges::sort(panel.series, {}, &Chart::Series::style);
        for (Chart::Series& series : panel.series) std::ranges::stable_sort(series.points, {}, &Chart::Point::x);
        if (panel.over.empty()) sort_bars(panel);
      }
    }
    std::ranges::stable_partition(charts, has_regression);
  }

  std::vector<Chart> charts;

 private:
  size_t style_of(const TableColumn& column) {
    return styles_.try_emplace(column.keys.without({metric_key}).identity(), styles_.size()).first->second;
  }

  /// Where a key such as "pp512 @ d256" holds a number, the fact `test_without_depth` tells what that is.
  static std::string name_of_number(const Table& table, const std::string& stem) {
    for (const Entry& entry : table.rows.front().entries) {
      if (entry.sample == nullptr) continue;
      for (const auto& [fact, value] : entry.sample->facts) {
        const size_t infix = fact.find(without_infix);
        if (infix != fact.npos) return fact.substr(infix + without_infix.size());
      }
    }
    return stem + 'N';
  }

  void add(const Table& table, const TableRow& row, const std::optional<CurveKey>& curve) {
    Keys keys = table.keys.with(row.keys).without({metric_key});
    const CurveKey::Position* position = curve ? curve->find(keys) : nullptr;
    const std::string over = position != nullptr ? curve->name : "";
    const std::string place = keys.get(over);
    if (position != nullptr && position->stem.empty()) {
      keys.erase(over);
    } else if (position != nullptr) {
      keys.set(over, position->stem + 'N');
    }
    for (size_t i = 0; i < row.entries.size(); ++i) {
      const Entry& entry = row.entries[i];
      const Metric* metric = entry.sample != nullptr ? entry.sample->metric : table.columns[i].metric;
      if (entry.cell == nullptr || metric == nullptr) continue;
      const Keys naming = keys.empty() ? keys_of_lone_row(table, row) : keys;
      const std::string axis =
          position == nullptr || position->stem.empty() ? over : name_of_number(table, position->stem);
      Chart::Series& series = series_for(chart_for(keys, naming, entry), {metric, axis}, table.columns[i].keys);
      series.is_baseline |= entry.sample != nullptr && entry.sample->is_baseline;
      const bool is_winner = row.lead.kind == Lead::Kind::winner && row.lead.columns.front() == i;
      series.points.push_back({place, position != nullptr ? position->x : 0, entry, is_winner});
    }
  }

  /// A range of revisions is a line, whether it lies in the rows or in the columns. Returns whether the table has one.
  bool add_in_commit_order(const Table& table, const Report& report) {
    const std::vector<BenchmarkInfo>& benchmarks = report.analysis->results().benchmarks;
    const auto ordered = std::ranges::find_if(benchmarks, [&](const BenchmarkInfo& each) {
      return each.is_in_commit_order &&
             (contains(table.row_keys, each.axis_of_revisions) || contains(table.column_keys, each.axis_of_revisions));
    });
    if (ordered == benchmarks.end()) return false;
    const std::string& axis = ordered->axis_of_revisions;
    std::unordered_map<std::string, size_t> places;
    for (const CellSummary* cell : report.cells) places.try_emplace(cell->axes.get(axis), places.size());
    for (const TableRow& row : table.rows) {
      const Keys keys = table.keys.with(row.keys).without({metric_key, axis});
      for (size_t i = 0; i < row.entries.size(); ++i) {
        const Entry& entry = row.entries[i];
        if (entry.cell == nullptr || table.columns[i].metric == nullptr) continue;
        const std::string name = entry.cell->axes.get(axis);
        series_for(chart_for(keys, keys, entry), {table.columns[i].metric, axis, true},
                   table.columns[i].keys.without({axis}))
            .points.push_back({name, static_cast<double>(places[name]), entry});
      }
    }
    return true;
  }

  Chart& chart_for(const Keys& keys, const Keys& naming, const Entry& entry) {
    const auto [at, is_new] = positions_.try_emplace(keys.identity(), charts.size());
    if (is_new) charts.push_back({keys, naming.empty() ? entry.cell->benchmark() : keys_label(naming)});
    return charts[at->second];
  }

  Chart::Series& series_for(Chart& chart, const Chart::Panel& wanted, const Keys& column) {
    const auto is_wanted = [&](const Chart::Panel& each) {
      return each.metric->name == wanted.metric->name && each.over == wanted.over;
    };
    Chart::Panel& panel = found_or_added(chart.panels, is_wanted, wanted);
    const size_t style = style_of({column});
    return found_or_added(
        panel.series, [&](const Chart::Series& each) { return each.style == style; },
        Chart::Series{keys_label(column.without({metric_key})), style});
  }

  std::unordered_map<std::string, size_t> positions_;
  std::unordered_map<std::string, size_t> styles_;
};

Grid panel_grid(const Chart::Panel& panel) {
  Grid grid{{panel.over}, {false}, 1, {}};
  std::map<std::pair<double, std::string>, TableRow> rows;
  for (size_t i = 0; i < panel.series.size(); ++i) {
    grid.headings.push_back(panel.series[i].label.empty() ? panel.metric->name : panel.series[i].label);
    grid.to_the_right.push_back(true);
    for (const Chart::Point& point : panel.series[i].points) {
      std::vector<Entry>& entries = rows[{point.x, point.place}].entries;
      entries.resize(panel.series.size());
      entries[i] = point.entry;
    }
  }
  for (const auto& [place, row] : rows) {
    std::vector<GridCell>& cells = grid.rows.emplace_back(1, GridCell{{place.second}});
    const std::vector<Scale> scales = row_scales(row);
    for (size_t i = 0; i < scales.size(); ++i) cells.push_back(entry_text(row.entries[i], scales[i]));
  }
  return grid;
}

}  // namespace

Colour variant_colour(size_t style, bool is_baseline) {
  constexpr std::array<Colour, 19> colours{0x009E73, 0x8E5BC7, 0xCC79A7, 0x8A9A1B, 0x17A2B8, 0xA0645A, 0x5563DE,
                                           0xD6246E, 0x3A8F3F, 0xB39DDB, 0xC9B400, 0x0F7F72, 0xF48FB1, 0x8BC34A,
                                           0xA43BC4, 0x80CBC4, 0xBCAAA4, 0x4A7BA6, 0xE26BF5};
  return is_baseline ? 0x8A8F98 : colours.at(style % colours.size());
}

std::vector<Chart> make_charts(const Report& report) { return ChartBuilder(report).charts; }

Document chart_document(const Chart& chart) {
  Document document;
  for (const Chart::Panel& panel : chart.panels) {
    document.emplace_back(Heading{chart.title + " · " + metric_title(*panel.metric)});
    document.emplace_back(panel_grid(panel));
  }
  return document;
}

}  // namespace furlong
