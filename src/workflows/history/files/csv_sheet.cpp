#include "workflows/history/files/csv_sheet.hpp"

#include "base/dates.hpp"
#include "base/numbers.hpp"
#include "base/unicode.hpp"

namespace furlong {
namespace {

const Strings place_columns{"commit", "date", "index"};
const Strings own_columns{"value", "commit", "date", "index", "metric", "unit", "benchmark", "better"};
const Strings time_columns{"timestamp", "datetime", "time"};

bool has_heading(const Strings& cells, const Strings& names) {
  return std::ranges::any_of(cells, [&](const std::string& cell) { return contains(names, lower(cell)); });
}

/// Seconds or milliseconds since 1970, from 2001 on.
std::optional<int64_t> unix_time_ms(const std::string& text) {
  const std::optional<double> number = parse_double(text);
  if (number >= 1e9 && number < 4e9) return static_cast<int64_t>(*number * 1000);
  return number >= 1e12 && number < 4e12 ? std::optional(static_cast<int64_t>(*number)) : std::nullopt;
}

std::optional<int64_t> date_in_cell(const std::string& text) {
  const std::optional<int64_t> date = parse_date(text, DateRule::utc_start);
  return date ? date : unix_time_ms(text);
}

/// Numbers that only rise or only fall, in the range of Unix times or of a spreadsheet's days, are dates.
bool holds_durations(const Strings& cells) {
  const auto is_quantity = [](const std::string& text) {
    return parse_quantity(text).kind != Quantity::Kind::unreadable;
  };
  if (2 * std::ranges::count_if(cells, is_quantity) <= std::ssize(cells)) return false;
  const auto is_unix_time = [](const std::string& text) { return unix_time_ms(text).has_value(); };
  const auto is_day_number = [](const std::string& text) {
    return parse_double(text) > 36'525 && parse_double(text) < 55'000;
  };
  const bool is_in_order = std::ranges::is_sorted(cells) || std::ranges::is_sorted(cells, std::greater());
  return !is_in_order ||
         !(std::ranges::all_of(cells, is_unix_time) || (cells.size() > 3 && std::ranges::all_of(cells, is_day_number)));
}

/// A spreadsheet may write 12 as 12.0.
std::optional<int64_t> index_in_cell(std::string_view text) {
  const size_t point = std::min(text.find('.'), text.size());
  return text.find_first_not_of('0', point + 1) == text.npos ? parse_integer(text.substr(0, point)) : std::nullopt;
}

CsvTable history_table(const std::string& text) {
  const auto has_place = [](const Strings& cells) {
    return has_heading(cells, place_columns) || has_heading(cells, time_columns);
  };
  CsvTable table =
      parse_csv(text, [&](const Strings& cells) { return has_place(cells) && has_heading(cells, {"value"}); });
  if (!table.header.cells.empty()) return table;
  // A line above the header may say "Date" too, and then gives one.
  return parse_csv(text, [&](const Strings& cells) {
    return has_place(cells) && std::ssize(cells) - std::ranges::count(cells, "") > 1 &&
           std::ranges::none_of(cells, [](const std::string& cell) { return date_in_cell(cell).has_value(); });
  });
}

void remove_summaries(CsvTable& table, const Place& file) {
  const Strings& names = table.header.cells;
  const auto cells_under = [&](const CsvRow& row, const Strings& headings) {
    Strings cells;
    for (size_t i = 0; i < std::min(names.size(), row.cells.size()); ++i) {
      if (!row.cells[i].empty() && contains(headings, lower(names[i]))) cells.push_back(row.cells[i]);
    }
    return cells;
  };
  const auto is_dated = [&](const CsvRow& row) {
    return std::ranges::any_of(cells_under(row, {"date", "timestamp", "datetime", "time"}),
                               [](const std::string& cell) { return date_in_cell(cell).has_value(); });
  };
  // "Average" is neither a commit nor a date, whatever the numbers beside it are.
  std::erase_if(table.rows, [&](const CsvRow& row) {
    if (!std::ranges::any_of(row.cells, is_summary_label) || is_dated(row)) return false;
    const Strings place = cells_under(row, place_columns);
    return place.empty() || std::ranges::any_of(place, is_summary_label);
  });
  // Only the last row is left in doubt, and a label that other rows have too is the name of a series.
  if (table.rows.empty()) return;
  const Strings last = table.rows.back().cells;
  const auto label = std::ranges::find_if(last, is_summary_label);
  const auto has_label = [&](const CsvRow& row) { return contains(row.cells, *label); };
  if (label != last.end() && std::ranges::count_if(table.rows, has_label) > 1) return;
  remove_total_rows(table, file, [&](const CsvRow& row) {
    if (&row != &table.rows.back() || is_dated(row)) return true;
    const Strings commit = cells_under(row, {"commit"});
    if (!commit.empty()) return commit[0].find_first_not_of("0123456789abcdef") == std::string::npos;
    return !cells_under(row, {"index"}).empty() && !std::ranges::any_of(row.cells, is_summary_label);
  });
}

}  // namespace

CsvSheet::CsvSheet(const Path& file, const ColumnChoices& choices) : file_(Place::named(short_path(file))) {
  take_columns(history_table(decode_text(read_file(file, size_t{256} << 20U), short_path(file))));
  if (!columns_.empty()) {
    for (const std::string& name : choices.ignored) unused_.push_back(column_named(name, "--ignore"));
    Strings chosen = choices.directions.names();
    for (const std::string& name : choices.keys) chosen.push_back(column_named(name, "--key"));
    std::erase_if(columns_, [&](const CsvColumn& column) { return contains(unused_, column.name); });
    take_time_column(chosen);
  }
  if (std::ranges::none_of(place_columns, [&](const std::string& name) { return find(name) != nullptr; })) {
    fail("{} needs a header with one of 'commit', 'date' and 'index', and with 'value' or a column for each metric",
         short_path(file));
  }
}

void CsvSheet::take_columns(CsvTable table) {
  if (table.open_quote) fail({file_.file, *table.open_quote}, "a quote is not closed; close it");
  header_line_ = table.header.line;
  const Strings& headings = table.header.cells;
  std::erase_if(table.rows, [](const CsvRow& row) {
    return row.cells.front().starts_with("# ") || (row.cells.size() == 1 && row.cells.front().starts_with('#'));
  });
  remove_summaries(table, file_);
  for (CsvRow& row : table.rows) {
    lines_.push_back(row.line);
    if (row.cells.size() > headings.size()) {
      fail(place_of(rows() - 1), "the row has {} cells and the header {}; put a cell that holds '{}' in quotes",
           row.cells.size(), headings.size(), table.separator);
    }
    row.cells.resize(headings.size());
  }
  for (size_t i = 0; i < headings.size(); ++i) {
    if (headings[i].empty()) continue;
    const std::string name = contains(own_columns, lower(headings[i])) ? lower(headings[i]) : headings[i];
    if (find(name) != nullptr) fail(header(), "two columns are called '{}'; rename one", name);
    CsvColumn& column = columns_.emplace_back(CsvColumn{name, {}});
    for (CsvRow& row : table.rows) column.cells.push_back(std::move(row.cells[i]));
  }
}

/// A column called "time" may hold the date, the time of day that goes with the date, or how long something took.
void CsvSheet::take_time_column(const Strings& chosen) {
  const auto dates = std::ranges::find(columns_, "date", &CsvColumn::name);
  const bool has_other_place = find("commit") != nullptr || find("index") != nullptr;
  for (auto column = columns_.begin(); column != columns_.end(); ++column) {
    if (!contains(time_columns, lower(column->name)) || contains(chosen, column->name)) continue;
    Strings& cells = column->cells;
    if (dates != columns_.end()) {
      Strings moments;
      for (size_t row = 0; row < rows(); ++row) moments.push_back(dates->cells[row] + ' ' + cells[row]);
      if (!std::ranges::all_of(moments, [](const std::string& text) { return date_in_cell(text).has_value(); }))
        continue;
      dates->cells = std::move(moments);
      unused_.push_back(column->name);
      columns_.erase(column);
      return;
    }
    if (has_other_place && lower(column->name) == "time" && holds_durations(cells)) continue;
    unused_.push_back(std::exchange(column->name, "date"));
    return;
  }
}

const CsvColumn* CsvSheet::find(std::string_view name) const {
  const auto found = std::ranges::find(columns_, name, &CsvColumn::name);
  return found == columns_.end() ? nullptr : &*found;
}

const std::string& CsvSheet::cell(size_t row, std::string_view name) const {
  static const std::string none;
  const CsvColumn* column = find(name);
  return column != nullptr ? column->cells[row] : none;
}

std::vector<const CsvColumn*> CsvSheet::further_columns() const {
  std::vector<const CsvColumn*> further;
  for (const CsvColumn& column : columns_) {
    if (!contains(own_columns, column.name)) further.push_back(&column);
  }
  return further;
}

const std::string& CsvSheet::column_named(const std::string& name, std::string_view flag) const {
  if (const CsvColumn* exact = find(name)) return exact->name;
  Strings names;
  for (const CsvColumn& column : columns_) {
    if (same_name(column.name, name)) return column.name;
    names.push_back(column.name);
  }
  fail(header(), "{}: there is no column '{}'; {}", flag, name, suggest(name, names));
}

HistoryPoint CsvSheet::point_at(size_t row) const {
  const std::string& commit = cell(row, "commit");
  const std::string& date = cell(row, "date");
  const std::string& index = cell(row, "index");
  const std::optional<int64_t> date_ms = date.empty() ? 0 : date_in_cell(date);
  if (!date_ms) fail(place_of(row), "cannot read the date '{}'; write it as 2026-01-31 or 2026-01-31T09:30:00Z", date);
  if (!index.empty() && !index_in_cell(index))
    fail(place_of(row), "the index '{}' is no whole number; correct it", index);
  if (commit.empty() && date.empty() && index.empty())
    fail(place_of(row), "the row has no commit, date or index; fill one in");
  return {{commit, "", *date_ms}, index_in_cell(index)};
}

}  // namespace furlong
