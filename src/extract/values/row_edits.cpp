#include "extract/values/shape.hpp"

namespace furlong {
namespace {

void rename_fields(Row& row, const Keys& rename) {
  for (Field& field : row.fields) {
    std::string name = renamed(rename, field.name);
    const std::string by_heading = renamed(rename, field.heading);
    if (name == field.name && by_heading != field.heading) name = by_heading;
    if (name == field.name) continue;
    field.heading = std::move(field.name);
    field.name = std::move(name);
  }
}

void compute_field(Row& row, const ComputedField& computed) {
  std::string text;
  bool json_number = false;
  for (std::string_view rest = computed.text; !rest.empty();) {
    const size_t open = rest.find('{');
    const size_t close = rest.find('}', open);
    if (close == rest.npos) {
      text += rest;
      break;
    }
    text += rest.substr(0, open);
    if (const Field* field = field_called(row, rest.substr(open + 1, close - open - 1))) {
      text += field->text;
      json_number |= field->json_number;
    }
    rest.remove_prefix(close + 1);
  }
  for (const auto& [pattern, replacement] : computed.replacements) text = pattern.replace_all(text, replacement);
  const auto existing = std::ranges::find(row.fields, computed.name, &Field::name);
  Field& field = existing != row.fields.end() ? *existing : row.fields.emplace_back(Field{computed.name, ""});
  field.text = trim(text);
  field.json_number = json_number;
  if (field.origin == Field::Origin::context) field.origin = Field::Origin::row;
}

Strings split_at_gaps(std::string_view text) {
  static const Pattern gap(R"(\s{2,})");
  const std::string tabbed = gap.replace_all(std::string(text), "\t");
  const std::vector<std::string_view> parts = split(tabbed, '\t');
  return {parts.begin(), parts.end()};
}

/// Gives each of the `headings` its one of the `cells`, for rows whose columns only the log knows.
void spread_cells(Row& row) {
  if (field_called(row, "headings") == nullptr) return;
  const Strings headings = split_at_gaps(text_called(row, "headings"));
  const Strings cells = split_at_gaps(text_called(row, "cells"));
  std::erase_if(row.fields, [](const Field& field) { return field.name == "headings" || field.name == "cells"; });
  for (size_t i = 0; i < std::min(headings.size(), cells.size()); ++i) {
    if (!headings[i].empty()) row.fields.push_back({headings[i], cells[i]});
  }
}

bool meets(const Row& row, const RowCondition& condition) {
  return std::ranges::all_of(
      condition, [&](const auto& term) { return any_glob_match(term.second, text_called(row, term.first)); });
}

/// Moves what `pattern` finds in a field's name out of it, and makes its group `unit` the field's unit.
void take_units_from_names(Row& row, const Pattern& pattern) {
  for (Field& field : row.fields) {
    // A column's name is in lower case, which would make bits of bytes.
    const std::string printed = field.heading.empty() ? field.name : field.heading;
    const std::optional<Pattern::Match> match = pattern.find(printed);
    if (!match || match->groups.empty()) continue;
    const std::string rest = printed.substr(0, match->begin) + printed.substr(match->end);
    if (trim(rest).empty()) continue;
    field.unit = match->groups.front().second;
    field.name = field.heading.empty() ? std::string(trim(rest)) : lower(trim(rest));
    field.heading = printed;
  }
}

}  // namespace

void edit_rows(std::vector<Row>& rows, const Reader& reader) {
  for (Row& row : rows) {
    if (reader.name_unit) take_units_from_names(row, *reader.name_unit);
    if (!reader.rename.empty()) rename_fields(row, reader.rename);
    for (const ComputedField& computed : reader.fields) {
      compute_field(row, computed);
      if (computed.name == "cells") spread_cells(row);
    }
  }
  std::erase_if(rows, [&](const Row& row) {
    const auto holds = [&](const RowCondition& condition) { return meets(row, condition); };
    return !holds(reader.only) || std::ranges::any_of(reader.except, holds);
  });
}

}  // namespace furlong
