#include "extract/values/shape.hpp"

namespace furlong {
namespace {

const std::string entry_field = "entry";

/// Counts the rows of each table or JSON value from 1, unless they have numbers of their own.
void number_entries(std::vector<Row>& rows, const Reader& reader) {
  size_t number = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (reader.kind == Reader::Kind::json && i > 0 && rows[i].spot.offset != rows[i - 1].spot.offset) number = 0;
    ++number;
    if (field_called(rows[i], entry_field) != nullptr) continue;
    rows[i].fields.push_back({.name = entry_field, .text = std::to_string(number), .role = Role::dropped});
  }
}

/// Measured numbers and dates differ between true repeats too.
bool holds_label(const Field& field) {
  static const Pattern date(R"(\d\d:\d\d:\d\d|\d{8}-\d{6}|\d{4}-\d\d-\d\d)");
  if (field.origin == Field::Origin::list || field.json_number) return false;
  return parse_quantity(field.text).kind == Quantity::Kind::unreadable && !date.occurs_in(field.text);
}

bool tells_tests_apart(const Field& field) {
  return holds_label(field) || (parse_integer(field.text) && !names_a_counter(field.name));
}

}  // namespace

void part_unlike_rows(std::vector<Row>& rows, const Reader& reader, const MeasurementSink& sink) {
  if (rows.size() < 2 || (reader.kind == Reader::Kind::regex && reader.apart.empty())) return;
  if (contains(reader.apart, entry_field)) number_entries(rows, reader);
  const auto is_unused = [&](const Field& field) {
    if (field.role != Role::dropped) return false;
    return contains(reader.apart, field.name) || name_among(field, reader.ignore) == nullptr;
  };
  if (std::ranges::none_of(rows, [&](const Row& row) { return std::ranges::any_of(row.fields, is_unused); })) return;

  Strings parting;
  const auto compare = [&](const Row& row, const Row& other) {
    for (const Field& field : row.fields) {
      if (!is_unused(field) || field.origin == Field::Origin::list || contains(parting, field.name)) continue;
      if (field.text == text_called(other, field.name)) continue;
      const bool is_listed = names_match(reader.apart, field.name);
      // A wildcard takes labels only, and a setting in quotes is one.
      const bool is_quoted_number = reader.kind == Reader::Kind::json && !field.json_number && parse_double(field.text);
      if (contains(reader.apart, field.name) || (is_listed && (holds_label(field) || is_quoted_number))) {
        parting.push_back(field.name);
      } else if (field.origin == Field::Origin::context && !reader.facts && tells_tests_apart(field)) {
        sink.problem(row.spot, fmt::format("rows with the same keys lie in objects that differ in '{}'; list it under "
                                           "'keys' to part them, or under 'ignore' if they are repeats",
                                           field.name));
        parting.push_back(field.name);  // so that no mean of them is shown
      }
    }
  };
  std::unordered_map<std::string, const Row*> first_alike;
  for (const Row& row : rows) {
    const Keys metrics = fields_with(row, Role::metric);
    if (metrics.empty()) continue;
    const std::string identity = fields_with(row, Role::key).with(fields_with(row, Role::fact)).identity() +
                                 (is_long_form(row) ? text_called(row, "metric") : join(metrics.names()));
    const Row& first = *first_alike.try_emplace(identity, &row).first->second;
    if (&first == &row) continue;
    compare(row, first);
    compare(first, row);
  }
  for (Row& row : rows) {
    for (Field& field : row.fields) {
      if (field.role == Role::dropped && contains(parting, field.name)) field.role = Role::fact;
    }
  }
}

}  // namespace furlong
