// A history as CSV: a row for each value, or a row for each run with a column for each metric.

#include <map>
#include <set>

#include "base/node.hpp"
#include "base/numbers.hpp"
#include "workflows/history/files/csv_sheet.hpp"

namespace furlong {
namespace {

struct ValueColumn {
  const CsvColumn* column;
  std::string metric{};  ///< Empty for the column `value`.
  std::string unit{};
};

/// "latency (ms)", "latency [ms]" and "latency_ms" all state a unit.
ValueColumn value_column_of(const CsvColumn& column) {
  const std::string name = replace_all(replace_all(column.name, "（", "("), "）", ")");
  const size_t open = name.find_last_of("([");
  if (open != name.npos && open > 0 && is_one_of(name.back(), ")]")) {
    const std::string unit(trim(name.substr(open + 1, name.size() - open - 2)));
    if (parse_unit(unit).known) return {&column, std::string(trim(name.substr(0, open))), unit};
  }
  const std::string last = name.substr(name.find_last_of("_ ") + 1);
  const bool is_rate = has_text(lower(name), "per_") || has_text(lower(name), "per ");
  const bool is_unit = !is_rate && contains(Strings{"ns", "us", "ms", "seconds", "bytes"}, last);
  return {&column, name, is_unit ? last : ""};
}

/// If most cells are, the others are slips, which must be refused and not make the column a key.
bool is_mostly_numbers(const CsvColumn& column) {
  int lead = 0;
  for (const std::string& cell : column.cells) {
    const Quantity value = parse_quantity(cell);
    const bool is_word =
        value.kind == Quantity::Kind::unreadable || (!value.unit.empty() && !parse_unit(value.unit).known);
    if (value.kind != Quantity::Kind::missing) lead += is_word ? -1 : 1;
  }
  return lead > 0;
}

Better direction_named(const std::string& word, const Place& place) {
  return static_cast<Better>(Node::of_text(lower(word), place).choice({"neither", "lower", "higher"}));
}

class CsvImporter {
 public:
  CsvImporter(const Path& file, const ColumnChoices& choices)
      : benchmark_(file.stem()), choices_(choices), sheet_(file, choices), list_(imported_.history.series) {}

  ImportedHistory import() {
    imported_.unused_columns = sheet_.unused_columns();
    find_value_columns();
    find_decimal_sign();
    place_rows();
    find_keys();
    for (const CsvColumn* column : keys_) check_spellings(column);
    for (const char* name : {"benchmark", "metric", "unit"}) check_spellings(sheet_.find(name));
    for (size_t row = 0; row < sheet_.rows(); ++row) {
      for (const ValueColumn& column : values_) add_value(row, column);
    }
    for (const auto& [metric, direction] : choices_.directions) {
      if (std::ranges::none_of(metrics_, [&](const std::string& each) { return same_name(each, metric); }))
        fail(sheet_.header(), "--better: there is no metric '{}'; {}", metric, suggest(metric, metrics_));
    }
    return std::move(imported_);
  }

 private:
  [[nodiscard]] bool is_chosen_key(const CsvColumn& column) const {
    return std::ranges::any_of(choices_.keys, [&](const std::string& name) { return same_name(name, column.name); });
  }

  [[nodiscard]] const std::string* chosen_direction(const std::string& metric) const {
    for (const auto& [name, direction] : choices_.directions) {
      if (same_name(name, metric)) return &direction;
    }
    return nullptr;
  }

  void find_value_columns() {
    const CsvColumn* value = sheet_.find("value");
    if (value != nullptr) values_.push_back({value});
    for (const CsvColumn* column : sheet_.further_columns()) {
      if (value == nullptr && !is_chosen_key(*column) && is_mostly_numbers(*column)) {
        values_.push_back(value_column_of(*column));
      } else {
        keys_.push_back(column);
      }
    }
    if (values_.empty() && sheet_.rows() > 0)
      fail(sheet_.header(), "no column holds numbers; call the column of the values 'value'");
  }

  void find_decimal_sign() {
    for (const ValueColumn& each : values_) {
      for (const std::string& cell : each.column->cells) {
        if (decimal_ == Decimal::unknown) decimal_ = parse_quantity(cell).shows;
      }
    }
  }

  /// Gives each row that has a value its point. Rows with only a commit keep the order of the file, for where git does
  /// not know it.
  void place_rows() {
    std::vector<HistoryPoint>& points = imported_.history.points;
    std::unordered_map<std::string, size_t> numbers;
    for (size_t row = 0; row < sheet_.rows(); ++row) {
      std::optional<size_t>& number = point_of_row_.emplace_back();
      if (std::ranges::all_of(values_, [&](const ValueColumn& each) {
            return parse_quantity(each.column->cells[row]).kind == Quantity::Kind::missing;
          })) {
        continue;
      }
      const std::string& date = sheet_.cell(row, "date");
      const auto [entry, is_new] =
          numbers.try_emplace(join({sheet_.cell(row, "commit"), date, sheet_.cell(row, "index")}, "\n"), points.size());
      number = entry->second;
      if (!is_new) continue;
      HistoryPoint& point = points.emplace_back(sheet_.point_at(row));
      if (!point.index && date.empty()) point.index = std::ssize(points) - 1;
    }
    if (const auto empty = static_cast<size_t>(std::ranges::count(point_of_row_, std::optional<size_t>())); empty > 0)
      imported_.history.warnings.push_back(fmt::format("left out {} without a value", counted(empty, "row")));
  }

  /// For each row with a value, the rank of its point in time.
  [[nodiscard]] std::vector<size_t> moments() const {
    const std::vector<HistoryPoint>& points = imported_.history.points;
    const auto time_of = [&](size_t point) {
      return std::tuple(points[point].index, points[point].commit.date_ms, point);
    };
    std::map<decltype(time_of(0)), size_t> ranks;
    for (size_t point = 0; point < points.size(); ++point) ranks[time_of(point)] = 0;
    for (size_t next = 0; auto& [time, rank] : ranks) rank = next++;
    std::vector<size_t> moments;
    for (const std::optional<size_t>& point : point_of_row_) {
      if (point) moments.push_back(ranks.at(time_of(*point)));
    }
    return moments;
  }

  [[nodiscard]] CsvColumn in_rows_with_values(const CsvColumn& column) const {
    CsvColumn part{column.name, {}};
    for (size_t row = 0; row < sheet_.rows(); ++row) {
      if (point_of_row_[row]) part.cells.push_back(column.cells[row]);
    }
    return part;
  }

  void find_keys() {
    KeyFinder finder(moments());
    for (const char* name : {"benchmark", "metric"}) {
      if (const CsvColumn* column = sheet_.find(name)) finder.add_key(in_rows_with_values(*column));
    }
    std::vector<CsvColumn> open;
    for (const CsvColumn* column : keys_) {
      if (is_chosen_key(*column)) {
        finder.add_key(in_rows_with_values(*column));
      } else {
        open.push_back(in_rows_with_values(*column));
      }
    }
    for (const std::string& remark : finder.find_remarks(std::move(open), sheet_.header())) {
      imported_.unused_columns.push_back(remark);
      std::erase(keys_, sheet_.find(remark));
    }
    for (const ValueColumn& each : values_) {
      if (values_.size() == 1 || chosen_direction(each.metric) != nullptr ||
          !finder.looks_like_setting(in_rows_with_values(*each.column))) {
        continue;
      }
      fail(
          sheet_.header(),
          "the column '{0}' tells the rows of one commit or date apart, so it may be a setting; give --key '{0}' if it "
          "is, or --better '{1}=lower' or '{1}=higher' if it is a metric",
          each.column->name, each.metric);
    }
  }

  /// A slip in one cell would move its row to a series of its own. Two spellings that share points are meant.
  void check_spellings(const CsvColumn* column) const {
    if (column == nullptr || is_chosen_key(*column)) return;
    std::map<std::string, std::set<std::optional<size_t>>> points_by_text;
    for (size_t row = 0; row < sheet_.rows(); ++row) points_by_text[column->cells[row]].insert(point_of_row_[row]);
    std::map<std::string, std::string> spellings;
    for (const auto& [text, points] : points_by_text) {
      const std::string& other = spellings.try_emplace(loose_spelling(text), text).first->second;
      const auto& others_points = points_by_text.at(other);
      const auto shared = std::ranges::count_if(points, [&](const auto& each) { return others_points.contains(each); });
      if (text == other || shared >= std::min<int64_t>(2, std::ssize(imported_.history.points))) continue;
      if (column->name == "unit" && guess_direction("", text) == guess_direction("", other) && convert(1, text, other))
        continue;
      const std::string& rarer = points.size() < others_points.size() ? text : other;
      fail(sheet_.place_of(static_cast<size_t>(std::ranges::find(column->cells, rarer) - column->cells.begin())),
           "the column '{0}' has both '{1}' and '{2}'; spell them alike, in Unicode too, or give --key '{0}' if they "
           "are two series",
           column->name, other, text);
    }
  }

  uint32_t series_for(size_t row, const ValueColumn& column, const std::string& unit) {
    const std::string& benchmark = sheet_.cell(row, "benchmark");
    const std::string& better = sheet_.cell(row, "better");
    std::string metric = sheet_.cell(row, "metric");
    metric += (metric.empty() || column.metric.empty() ? "" : " ") + column.metric;
    Strings texts{unit, benchmark, metric, better};
    for (const CsvColumn* key : keys_) texts.push_back(key->cells[row]);
    const auto [entry, is_new] = series_.try_emplace(join(texts, "\n"));
    if (!is_new) return entry->second;
    SeriesName name{benchmark.empty() ? benchmark_ : benchmark,
                    {},
                    metric.empty() ? "value" : metric,
                    unit,
                    better.empty() ? guess_direction(metric, unit) : direction_named(better, sheet_.place_of(row))};
    for (const CsvColumn* key : keys_) {
      if (!key->cells[row].empty()) name.keys.set(key->name, key->cells[row]);
    }
    if (const std::string* chosen = chosen_direction(name.metric))
      name.better = direction_named(*chosen, Place::named("--better"));
    add_once(metrics_, name.metric);
    return entry->second = list_.place_of(name);
  }

  void add_value(size_t row, const ValueColumn& column) {
    const std::string& text = column.column->cells[row];
    const Quantity value = parse_quantity(text, decimal_);
    if (value.kind == Quantity::Kind::missing) return;
    if (value.kind != Quantity::Kind::number)
      fail(sheet_.place_of(row), "the value '{}' is no number, or could be read in two ways; correct it", text);
    const std::string& stated = column.unit.empty() ? sheet_.cell(row, "unit") : column.unit;
    const uint32_t series = series_for(row, column, value.unit.empty() ? stated : value.unit);
    imported_.history.points[*point_of_row_[row]].values.push_back({series, value.value});
  }

  std::string benchmark_;
  const ColumnChoices& choices_;
  CsvSheet sheet_;
  ImportedHistory imported_;
  SeriesList list_;
  std::vector<ValueColumn> values_;
  std::vector<const CsvColumn*> keys_;
  std::vector<std::optional<size_t>> point_of_row_;
  Decimal decimal_ = Decimal::unknown;
  std::unordered_map<std::string, uint32_t> series_;
  Strings metrics_;
};

}  // namespace

ImportedHistory import_history_csv(const Path& file, const ColumnChoices& choices) {
  return CsvImporter(file, choices).import();
}

}  // namespace furlong
