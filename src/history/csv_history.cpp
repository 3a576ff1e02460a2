// A history as CSV: a row for each value.

#include <map>

#include "base/csv.hpp"
#include "base/dates.hpp"
#include "base/direction.hpp"
#include "base/numbers.hpp"
#include "base/unicode.hpp"
#include "history/peers.hpp"

namespace furlong {
namespace {

class CsvImporter {
 public:
  CsvImporter(const Path& file, History& history, SeriesList& list)
      : file_(file),
        table_(parse_csv(decode_text(read_file(file, size_t{256} << 20U)), has_value_column)),
        history_(history),
        list_(list) {
    for (const std::string& heading : table_.header.cells) {
      const std::string own = lower(trim(heading));
      const std::string name = contains(own_columns, own) ? own : std::string(trim(heading));
      if (!name.empty() && contains(names_, name))
        fail(at(table_.header), "two columns are called '{}'; rename one", name);
      names_.push_back(name);
    }
    if (!contains(names_, "value") ||
        !(contains(names_, "commit") || contains(names_, "date") || contains(names_, "index"))) {
      fail("{} needs a header with the column 'value', and one of 'commit', 'date' and 'index'", short_path(file));
    }
  }

  void import() {
    find_decimal_sign();
    for (const CsvRow& row : table_.rows) add_row(row);
    if (without_value_ > 0)
      history_.warnings.push_back(fmt::format("left out {} without a value", counted(without_value_, "row")));
  }

 private:
  static inline const Strings own_columns{"value", "commit", "date", "index", "metric", "unit", "benchmark", "better"};

  static bool has_value_column(const Strings& cells) {
    return std::ranges::any_of(cells, [](const std::string& cell) { return lower(trim(cell)) == "value"; });
  }

  [[nodiscard]] Place at(const CsvRow& row) const { return {Place::named(short_path(file_)).file, row.line}; }

  [[nodiscard]] std::string cell(const CsvRow& row, std::string_view name) const {
    const auto column = static_cast<size_t>(std::ranges::find(names_, name) - names_.begin());
    return column < std::min(names_.size(), row.cells.size()) ? std::string(trim(row.cells[column])) : "";
  }

  void find_decimal_sign() {
    for (auto row = table_.rows.begin(); row != table_.rows.end() && decimal_ == Decimal::unknown; ++row) {
      decimal_ = parse_quantity(cell(*row, "value")).shows;
    }
  }

  /// Rows with only a commit keep the order of the file, for where git does not know it.
  HistoryPoint& point_for(const CsvRow& row) {
    const std::string commit = cell(row, "commit");
    const std::string date = cell(row, "date");
    const std::string index = cell(row, "index");
    const auto [entry, is_new] = points_.try_emplace(join({commit, date, index}, "\n"), history_.points.size());
    if (!is_new) return history_.points[entry->second];
    const std::optional<int64_t> date_ms = parse_date(date, DateRule::utc_start);
    if (!date.empty() && !date_ms)
      fail(at(row), "cannot read the date '{}'; write it as 2026-01-31 or 2026-01-31T09:30:00Z", date);
    if (!index.empty() && !parse_integer(index)) fail(at(row), "the index '{}' is no whole number; correct it", index);
    if (commit.empty() && date.empty() && index.empty())
      fail(at(row), "the row has no commit, date or index; fill one in");
    const bool goes_by_file = index.empty() && date.empty();
    return history_.points.emplace_back(
        HistoryPoint{{commit, "", date_ms.value_or(0)}, goes_by_file ? std::ssize(points_) - 1 : parse_integer(index)});
  }

  uint32_t series_for(const CsvRow& row, const std::string& unit) {
    Strings texts{unit, cell(row, "benchmark"), cell(row, "metric"), cell(row, "better")};
    Keys keys;
    for (const std::string& name : names_) {
      if (!name.empty() && !contains(own_columns, name) && !texts.emplace_back(cell(row, name)).empty())
        keys.set(name, texts.back());
    }
    const auto [entry, is_new] = series_.try_emplace(join(texts, "\n"));
    if (!is_new) return entry->second;
    const Better better =
        texts[3].empty()
            ? guess_direction("", unit)
            : static_cast<Better>(Node::of_text(lower(texts[3]), at(row)).choice({"neither", "lower", "higher"}));
    return entry->second = list_.place_of({texts[1].empty() ? file_.stem().string() : texts[1], keys,
                                           texts[2].empty() ? "value" : texts[2], unit, better});
  }

  void add_row(const CsvRow& row) {
    if (row.cells.size() > names_.size()) {
      fail(at(row), "the row has {} cells and the header {}; put a cell that holds '{}' in quotes", row.cells.size(),
           names_.size(), table_.separator);
    }
    const Quantity value = parse_quantity(cell(row, "value"), decimal_);
    without_value_ += value.kind == Quantity::Kind::missing ? 1 : 0;
    if (value.kind == Quantity::Kind::missing) return;
    if (value.kind != Quantity::Kind::number)
      fail(at(row), "the value '{}' is no number, or could be read in two ways; correct it", cell(row, "value"));
    const uint32_t series = series_for(row, value.unit.empty() ? cell(row, "unit") : value.unit);
    point_for(row).readings.push_back({series, value.value});
  }

  Path file_;
  CsvTable table_;
  History& history_;
  SeriesList& list_;
  Strings names_;
  Decimal decimal_ = Decimal::unknown;
  std::unordered_map<std::string, size_t> points_;
  std::unordered_map<std::string, uint32_t> series_;
  size_t without_value_ = 0;
};

}  // namespace

void import_history_csv(const Path& file, History& history, SeriesList& list) {
  CsvImporter(file, history, list).import();
}

}  // namespace furlong
