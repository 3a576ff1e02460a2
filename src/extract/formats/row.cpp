#include "extract/formats/row.hpp"

namespace furlong {
namespace {

/// What the `*` in `wanted` stands for, if the name matches.
std::optional<std::string_view> wildcard_part(std::string_view wanted, std::string_view name) {
  const size_t star = wanted.find('*');
  if (same_name(wanted, name)) return "";
  if (star == wanted.npos || name.size() + 1 < wanted.size()) return std::nullopt;
  const size_t size = name.size() + 1 - wanted.size();
  const bool fits = same_name(wanted.substr(0, star), name.substr(0, star)) &&
                    same_name(wanted.substr(star + 1), name.substr(star + size));
  return fits ? std::optional(name.substr(star, size)) : std::nullopt;
}

/// The keys that must be columns of the table, because nothing else gives them.
Strings column_keys(const Reader& reader) {
  Strings keys = reader.keys;
  std::erase_if(keys, [&](const std::string& key) {
    const auto in_title = [&](const Pattern& section) { return names_match(section.names(), key); };
    return has_text(key, "*") || has_text(reader.from, '{' + key) || std::ranges::any_of(reader.sections, in_title) ||
           std::ranges::find(reader.fields, key, &ComputedField::name) != reader.fields.end();
  });
  return keys;
}

}  // namespace

bool name_matches(std::string_view wanted, std::string_view name) { return wildcard_part(wanted, name).has_value(); }

bool names_match(const Strings& wanted, std::string_view name) {
  return std::ranges::any_of(wanted, [&](const std::string& each) { return name_matches(each, name); });
}

std::string renamed(const Keys& rename, const std::string& name) {
  for (const auto& [from, to] : rename) {
    if (const std::optional<std::string_view> part = wildcard_part(from, name)) return replace_all(to, "*", *part);
  }
  return name;
}

bool is_called(const Field& field, std::string_view wanted) {
  return name_matches(wanted, field.name) || (!field.heading.empty() && name_matches(wanted, field.heading));
}

const std::string* name_among(const Field& field, const Strings& wanted) {
  const auto found = std::ranges::find_if(wanted, [&](const std::string& name) { return is_called(field, name); });
  return found == wanted.end() ? nullptr : &*found;
}

const Field* field_called(const Row& row, std::string_view name) {
  auto found = std::ranges::find(row.fields, name, &Field::name);
  if (found == row.fields.end()) {
    found = std::ranges::find_if(row.fields, [&](const Field& field) { return is_called(field, name); });
  }
  return found == row.fields.end() ? nullptr : &*found;
}

std::string text_called(const Row& row, std::string_view name) {
  const Field* field = field_called(row, name);
  return field != nullptr ? field->text : "";
}

bool is_long_form(const Row& row) {
  return field_called(row, "value") != nullptr && field_called(row, "metric") != nullptr;
}

Keys fields_with(const Row& row, Role role) {
  Keys keys;
  for (const Field& field : row.fields) {
    if (field.role == role && !field.text.empty()) keys.set(field.name, field.text);
  }
  return keys;
}

Field column_field(std::string_view heading) {
  Field field{.name = {}, .text = {}};
  // Runs of blanks count as one.
  for (const char c : replace_all(trim(heading), "\u00A0", " ")) {
    if (!is_space(c) || !field.heading.ends_with(' ')) field.heading += is_space(c) ? ' ' : c;
  }
  std::string_view name = field.heading;
  size_t open = name.npos;
  if (name.ends_with(')')) open = name.rfind('(');
  if (name.ends_with(']')) open = name.rfind('[');
  if (open != name.npos && open > 0) {
    const std::string_view unit = trim(name.substr(open + 1, name.size() - open - 2));
    if (parse_unit(unit).known) {
      field.unit = unit;
      name = trim(name.substr(0, open));
    }
  } else if (has_text(name, "/") && !has_text(name, " ") && parse_unit(name).known) {
    field.unit = name;
  }
  field.name = lower(name);
  return field;
}

std::vector<Field> column_fields(const Strings& headings) {
  std::vector<Field> columns;
  std::map<std::string, size_t> uses;
  for (const std::string& heading : headings) {
    columns.push_back(column_field(heading));
    ++uses[columns.back().name];
  }
  std::map<std::string, size_t> numbers;
  for (Field& column : columns) {
    // Beside `time (max)`, the `(min)` of `time (min)` does not mean minutes.
    const bool is_minimum =
        column.unit == "min" && (uses.contains(column.name + " (max)") || uses.contains(column.name + "(max)"));
    if (column.name.empty() || (uses[column.name] == 1 && !is_minimum)) continue;
    if (is_minimum) column.unit.clear();
    column.name = lower(column.heading);
    if (const size_t number = ++numbers[column.name]; number > 1) column.name += fmt::format(" {}", number);
  }
  return columns;
}

bool take_units(std::vector<Field>& columns, const Strings& cells) {
  if (cells.size() != columns.size()) return false;
  Strings units;
  for (const std::string& cell : cells) {
    const bool in_brackets = cell.size() >= 2 && is_one_of(cell.front(), "([") && is_one_of(cell.back(), ")]");
    std::string& unit = units.emplace_back(in_brackets ? cell.substr(1, cell.size() - 2) : cell);
    if (parse_quantity(unit).kind == Quantity::Kind::missing) unit.clear();
    if (!unit.empty() && (is_digit(unit[0]) || !parse_unit(unit).known)) return false;
  }
  // Dashes alone are a row without values.
  const bool has_no_unit = std::ranges::all_of(units, &std::string::empty);
  if (!units.front().empty() || (has_no_unit && units != cells)) return false;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].unit.empty()) columns[i].unit = units[i];
  }
  return true;
}

bool describes_header(const Reader& reader) { return reader.header || !column_keys(reader).empty(); }

bool is_wanted_header(const Reader& reader, const Strings& headings, std::string_view line) {
  if (reader.header) return reader.header->occurs_in(line);
  return std::ranges::all_of(column_keys(reader), [&](const std::string& key) {
    return std::ranges::any_of(headings, [&](const std::string& heading) {
      const Field field = column_field(heading);
      return same_name(key, field.heading) || same_name(key, field.name) ||
             same_name(key, renamed(reader.rename, field.heading)) ||
             same_name(key, renamed(reader.rename, field.name));
    });
  });
}

void Sections::enter(std::string_view text, size_t first_line) {
  first_line_ = first_line;
  text_ = text;
  if (tree_) tree_->enter(text);
  for (size_t i = 0; i < titles_.size(); ++i) titles_[i].next = patterns_[i].find(text);
}

void Sections::advance(size_t offset) {
  if (tree_) tree_->advance(offset);
  for (size_t i = 0; i < titles_.size(); ++i) {
    for (std::optional<Pattern::Match>& next = titles_[i].next; next && next->begin <= offset;
         next = patterns_[i].next(text_, *next)) {
      ++passed_;
      const size_t start = std::min(text_.find_first_not_of(" \t\n", next->begin), next->end);
      titles_[i].line = titles_[i].counter.line_of({text_, start, first_line_});
      titles_[i].fields.clear();
      for (const auto& [name, text] : next->groups) {
        titles_[i].fields.push_back({std::string(name), std::string(trim(text)), Field::Origin::title});
      }
    }
  }
}

void Sections::add_fields(Row& row) {
  advance(row.spot.offset);
  if (tree_) row.fields.insert(row.fields.begin(), Field{"path", tree_->path(), Field::Origin::title});
  for (const Title& title : titles_ | std::views::reverse) {
    row.fields.insert(row.fields.begin(), title.fields.begin(), title.fields.end());
    if (title.line > 0) row.title_lines.push_back(title.line);
  }
  if (!titles_.empty()) row.top_line = titles_.front().line;
}

}  // namespace furlong
