#include "base/csv.hpp"
#include "extract/formats/row.hpp"

namespace furlong {

void csv_rows(const Reader& reader, std::string_view text, const RowSink& sink) {
  const HeaderTest is_header = [&](const Strings& cells) { return is_wanted_header(reader, cells, join(cells, ",")); };
  const CsvTable table = parse_csv(text, describes_header(reader) ? is_header : nullptr);
  if (table.header.cells.empty()) {
    if (!sink.hint) return;
    const Strings headings = parse_csv(text).header.cells;
    if (!headings.empty()) sink.hint("no header has the wanted columns; the file has: " + join_some(headings));
    return;
  }

  std::vector<size_t> line_starts{0};
  for (size_t at = text.find('\n'); at != text.npos; at = text.find('\n', at + 1)) line_starts.push_back(at + 1);
  const auto spot_of = [&](int line) { return Spot{text, line_starts.at(static_cast<size_t>(line) - 1)}; };
  if (table.open_quote) sink.problem(spot_of(*table.open_quote), "a quote is not closed; was the file cut off?");

  std::vector<Field> columns = column_fields(table.header.cells);
  std::vector<Row> rows;
  const auto text_of = [&](size_t line) {
    const std::string_view rest = text.substr(line_starts.at(line - 1));
    return rest.substr(0, rest.find('\n'));
  };
  size_t header_line = table.header.line;
  size_t passed = header_line;
  for (const CsvRow& line : table.rows) {
    while (std::cmp_less(++passed, line.line)) {
      if (text_of(passed) == text_of(header_line)) header_line = passed;  // it is printed again
    }
    if (line.cells.front().starts_with("# ") || (rows.empty() && take_units(columns, line.cells))) continue;
    const Spot spot = spot_of(line.line);
    if (line.cells.size() > columns.size()) {
      sink.problem(spot, fmt::format("the row has {} cells and the header {}; put a cell that holds '{}' in quotes",
                                     line.cells.size(), columns.size(), table.separator));
    } else if (line.cells.size() < columns.size() && text.find('\n', spot.offset) == text.npos &&
               line.cells.size() > 1) {
      sink.problem(spot, "the file ends in the middle of this row");
    } else if (line.cells.size() > 1 || columns.size() == 1) {  // a line without a separator is a remark
      Row& row = rows.emplace_back(Row{columns, spot});
      row.top_line = header_line;
      for (size_t i = 0; i < line.cells.size(); ++i) row.fields[i].text = line.cells[i];
      std::erase_if(row.fields, [](const Field& field) { return field.name.empty(); });
    }
  }
  if (rows.empty() && sink.hint) sink.hint(fmt::format("no row follows the header on line {}", table.header.line));
  sink.table(rows);
}

}  // namespace furlong
