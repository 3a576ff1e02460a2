#include "base/csv.hpp"

#include <cmath>
#include <map>

#include "base/numbers.hpp"
#include "base/unicode.hpp"

namespace furlong {
namespace {

size_t filled_cells(const CsvRow& row) {
  return static_cast<size_t>(std::ranges::count_if(row.cells, [](const std::string& cell) { return !cell.empty(); }));
}

/// The position after the quote that closes a cell, if one does so before other text follows.
std::optional<size_t> read_quoted(std::string_view text, size_t at, char separator, std::string& cell) {
  for (++at; at < text.size(); ++at) {
    if (text[at] != '"') {
      cell += text[at];
    } else if (text.substr(at).starts_with("\"\"")) {
      cell += '"';
      ++at;
    } else {
      const size_t next = std::min(text.find_first_not_of(' ', at + 1), text.size());
      return next == text.size() || text[next] == separator || text[next] == '\n' ? std::optional(next) : std::nullopt;
    }
  }
  return std::nullopt;
}

CsvTable split_rows(std::string_view text, char separator) {
  CsvTable table{.header = {}, .rows = {}, .separator = separator};
  const std::string ends{separator, '\n'};
  int line = 1;
  CsvRow row{line, {}};
  for (size_t at = 0; at <= text.size(); ++at) {
    at = std::min(text.find_first_not_of(separator == '\t' ? " " : " \t", at), text.size());
    std::string cell;
    const bool quoted = at < text.size() && text[at] == '"';
    std::optional<size_t> end = quoted ? read_quoted(text, at, separator, cell) : std::nullopt;
    if (end) {
      line += static_cast<int>(std::ranges::count(cell, '\n'));
    } else {
      end = std::min(text.find_first_of(ends, at), text.size());
      cell = text.substr(at, *end - at);
      const bool is_torn = std::ranges::count(cell, '"') % 2 == 1;
      if (is_torn && quoted) table.open_quote = line;
      if (is_torn) ++table.torn_cells;
    }
    row.cells.emplace_back(trim(cell));
    at = *end;
    if (at == text.size() || text[at] == '\n') {
      const bool is_fence = row.cells.size() == 1 && row.cells[0].starts_with("```");  // pasted from Markdown
      if (filled_cells(row) > 0 && !is_fence) table.rows.push_back(std::move(row));
      ++line;
      row = {line, {}};
    }
  }
  return table;
}

/// A title fills one cell, and a row of notes is narrower than the table.
std::optional<size_t> header_by_shape(const std::vector<CsvRow>& rows) {
  std::map<size_t, size_t> widths;
  for (const CsvRow& row : rows) {
    if (filled_cells(row) > 1) ++widths[row.cells.size()];
  }
  if (widths.empty()) return rows.empty() ? std::nullopt : std::optional<size_t>(0);
  const size_t usual =
      std::max_element(widths.rbegin(), widths.rend(), [](auto& a, auto& b) { return a.second < b.second; })->first;
  size_t fullest = 0;
  for (const CsvRow& row : rows) {
    if (row.cells.size() == usual) fullest = std::max(fullest, filled_cells(row));
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    const size_t filled = filled_cells(rows[i]);
    if (filled > 1 && filled + (rows[i].cells[0].empty() ? 1 : 0) >= fullest) return i;
  }
  return std::nullopt;
}

void take_header(CsvTable& table, const HeaderTest& is_header) {
  auto header = table.rows.end();
  if (is_header) {
    header = std::ranges::find_if(table.rows, [&](const CsvRow& row) { return is_header(row.cells); });
  } else if (const std::optional<size_t> index = header_by_shape(table.rows)) {
    header = table.rows.begin() + static_cast<std::ptrdiff_t>(*index);
  }
  if (header == table.rows.end()) {
    table.rows.clear();
    return;
  }
  table.header = std::move(*header);
  table.rows.erase(table.rows.begin(), header + 1);
  if (table.open_quote && *table.open_quote < table.header.line) table.open_quote.reset();

  Strings& names = table.header.cells;
  std::erase_if(table.rows, [&](const CsvRow& row) { return row.cells == names; });
  while (names.back().empty()) names.pop_back();
  const auto starts_empty = [](const CsvRow& row) { return row.cells.front().empty(); };
  while (names.front().empty() && std::ranges::all_of(table.rows, starts_empty)) {
    names.erase(names.begin());
    for (CsvRow& row : table.rows) row.cells.erase(row.cells.begin());
  }
  for (CsvRow& row : table.rows) {
    while (row.cells.size() > names.size() && row.cells.back().empty()) row.cells.pop_back();
  }
}

/// How well the separator fits; the greater the better. It should tear no quoted cell apart, give many rows that are
/// as wide as the header, and give a wide header, in that order.
std::tuple<bool, size_t, size_t> separator_fit(const CsvTable& table) {
  const size_t width = table.header.cells.size();
  const auto even = std::ranges::count_if(table.rows, [&](const CsvRow& row) { return row.cells.size() == width; });
  return {width > 1 && table.torn_cells == 0, width > 1 ? static_cast<size_t>(even) + 1 : 0, width};
}

}  // namespace

CsvTable parse_csv(std::string_view text, const HeaderTest& is_header) {
  std::string separators = ";\t,|";
  std::erase_if(separators, [&](char c) { return c != ',' && !contains(text, c); });
  if (text.starts_with("sep=") && text.size() > 5 && text[5] == '\n') {  // Excel's way of naming the separator
    separators = text.substr(4, 1);
    text.remove_prefix(5);
  }
  std::optional<CsvTable> best;
  for (const char separator : separators) {
    CsvTable table = split_rows(text, separator);
    take_header(table, is_header);
    if (!best || separator_fit(table) > separator_fit(*best)) best = std::move(table);
  }
  return best.value_or(CsvTable{});
}

CsvWriter& CsvWriter::raw(std::string_view cell) {
  if (in_row_) text_ += ',';
  in_row_ = true;
  text_ += cell;
  return *this;
}

CsvWriter& CsvWriter::text(std::string_view cell) {
  std::string safe = valid_utf8(redacted(cell));
  const std::string_view visible = trim(safe);
  if (!visible.empty() && is_one_of(visible[0], "=+-@") && !parse_double(safe)) safe.insert(0, 1, '\'');
  if (safe.find_first_of(",;\t\"\r\n") == safe.npos && trim(safe).size() == safe.size()) return raw(safe);
  return raw('"' + replace_all(safe, "\"", "\"\"") + '"');
}

CsvWriter& CsvWriter::texts(const Strings& cells) {
  for (const std::string& cell : cells) text(cell);
  return *this;
}

CsvWriter& CsvWriter::number(std::optional<double> cell) {
  return raw(cell && std::isfinite(*cell) ? fmt::format("{}", *cell) : "");
}

CsvWriter& CsvWriter::end_row() {
  text_ += '\n';
  in_row_ = false;
  return *this;
}

}  // namespace furlong
