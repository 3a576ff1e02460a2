// The `lines` and `entries` sources: files that people keep by hand or in a spreadsheet.

#include "base/csv.hpp"
#include "base/unicode.hpp"
#include "campaign/axis.hpp"

namespace furlong {
namespace {

Path source_file(const Node& node, AxisContext& context) {
  Path path = absolute_path(context.folder / source_text(node, context));
  if (!path_exists(path) || is_folder(path)) {
    fail(node.place, "there is no file {}; relative paths start at the campaign file's folder", short_path(path));
  }
  add_once(context.list_files, path);
  return path;
}

std::string text_of_file(const Path& path) { return decode_text(read_file(path), short_path(path)); }

std::vector<AxisValue> csv_entries(const Path& path) {
  CsvTable table = parse_csv(text_of_file(path));
  Place place = Place::named(short_path(path));
  const auto at_line = [&](int line) { return Place{place.file, line}; };
  if (table.open_quote) fail(at_line(*table.open_quote), "a quote is not closed; close it");
  std::erase_if(table.rows, [](const CsvRow& row) { return row.cells.front().starts_with('#'); });
  remove_total_rows(table, place);
  const Strings& headings = table.header.cells;
  // The column called `name` names the entries, wherever it stands. Without one, the first column does.
  const auto named = std::ranges::find(headings, "name", lower);
  const size_t name_column = named == headings.end() ? 0 : static_cast<size_t>(named - headings.begin());
  std::map<std::string, int> lines;
  std::vector<AxisValue> values;
  for (const CsvRow& row : table.rows) {
    const std::string name = name_column < row.cells.size() ? row.cells[name_column] : "";
    if (row.cells.size() > headings.size()) {
      fail(at_line(row.line), "the row has {} cells and the header {}; put a cell that holds '{}' in quotes",
           row.cells.size(), headings.size(), table.separator);
    }
    if (name.empty()) {
      fail(at_line(row.line), "column {} is the entry's name, and it is empty; fill it in", name_column + 1);
    }
    if (const auto [first, added] = lines.try_emplace(name, row.line); !added) {
      fail(at_line(row.line), "'{}' is given twice, on line {} and on line {}; rename one", name, first->second,
           row.line);
    }
    AxisValue& value = values.emplace_back(AxisValue{name, name});
    for (size_t i = 0; i < headings.size(); ++i) {
      const std::string field = replace_all(lower(headings[i]), " ", "_");
      if (value.fields.has(field)) {
        fail(at_line(table.header.line), "two columns are called '{}'; rename one", headings[i]);
      }
      if (!field.empty()) value.fields.set(field, i < row.cells.size() ? row.cells[i] : "");
    }
  }
  return values;
}

std::vector<AxisValue> yaml_entries(const Path& path) {
  const Node file = load_yaml(path);
  std::vector<AxisValue> values;
  for (const Node& entry : file.members()) {
    if (entry.name.starts_with("x-")) continue;
    AxisValue& value = values.emplace_back(AxisValue{entry.name, entry.name});
    for (const Node& field : entry.members()) value.fields.set(field.name, field.is_null() ? "" : field.text());
  }
  return values;
}

}  // namespace

std::vector<AxisValue> line_values(const Node& node, AxisContext& context) {
  const std::string text = replace_all(text_of_file(source_file(node.at("lines"), context)), "\\\n", "");
  std::vector<AxisValue> values;
  std::map<std::string, int> uses;
  for (const std::string_view raw : split(text, '\n')) {
    const std::string line(trim(raw));
    if (line.empty() || line.starts_with('#')) continue;
    // A repeated line is numbered, past any number that another line has taken.
    std::string name = line;
    ++uses[line];
    while (uses[name] > 1) {
      name = fmt::format("{} #{}", line, uses[line]);
      ++uses[name];
      if (uses[name] > 1) ++uses[line];
    }
    values.push_back({name, line});
  }
  return values;
}

std::vector<AxisValue> entry_values(const Node& node, AxisContext& context) {
  const Path path = source_file(node.at("entries"), context);
  const std::string extension = lower(path.extension().string());
  const bool is_csv = extension == ".csv" || extension == ".tsv" || extension == ".txt";
  std::vector<AxisValue> values = is_csv ? csv_entries(path) : yaml_entries(path);
  const Node* defaults = node.find("defaults");
  for (AxisValue& value : values) {
    value.text = value.fields.get("value", value.name);
    if (defaults == nullptr) continue;
    for (const Node& fallback : defaults->members()) {
      // A spreadsheet cannot tell an empty cell from one that was not filled in.
      const std::string* own = value.field(fallback.name);
      if (own == nullptr || (is_csv && own->empty())) {
        value.fields.set(fallback.name, fallback.is_null() ? "" : fallback.text());
      }
    }
  }
  return values;
}

}  // namespace furlong
