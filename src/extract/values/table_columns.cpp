// Gathers what `classify` needs to know about each column of a table.

#include "extract/values/table_columns.hpp"

#include <set>

namespace furlong {
namespace {

/// Many logs have a count of that name.
bool holds_samples(const Field& field, const Reader& reader) {
  static const Pattern several(R"(\d\D*\s[-+.]?\d)");
  return field.origin == Field::Origin::list || several.occurs_in(field.text) ||
         std::ranges::count(reader.fields, field.name, &ComputedField::name) > 0;
}

bool describes_another(const Row& row, const Field& field, bool long_form, const Reader& reader) {
  if (field.name.ends_with("samples") && !holds_samples(field, reader)) return false;
  if (long_form && contains(Strings{"metric", "unit", "stddev", "n", "samples"}, field.name)) return true;
  const size_t cut = field.name.rfind('_');
  if (cut == field.name.npos) return false;
  const std::string_view suffix = std::string_view(field.name).substr(cut + 1);
  if (suffix != "unit" && suffix != "stddev" && suffix != "n" && suffix != "samples") return false;
  return field_called(row, field.name.substr(0, cut)) != nullptr;  // the `*` of `*_n` matches any field
}

class RoleAssignment {
 public:
  RoleAssignment(std::vector<Row>& rows, const Reader& reader, const Metrics& metrics, const RoleListener& listener)
      : rows_(rows), reader_(reader), metrics_(metrics), listener_(listener) {}

  void assign_by_settings() {
    for (Row& row : rows_) {
      const bool long_form = is_long_form(row);
      for (Field& field : row.fields) {
        const ColumnSettings settings = settings_for(row, field, long_form);
        const std::optional<Classification> settled = classify_by_settings({field.name, field.origin, settings});
        if (!settled) {
          undecided_.push_back({&field, settings});
          continue;
        }
        if (settled->role == Role::key && settings.under_keys) respell_key(field);
        if (settled->role == Role::metric) respell_metric(field);
        assign(field, *settled);
      }
    }
  }

  void assign_by_content(Decimal decimal) {
    for (const Row& row : rows_) {
      for (const Field& field : row.fields) {
        if (!field.role || field.role == Role::metric) survey(field, decimal);
      }
    }
    const TableContent table = table_content(contents_, [&] { return keys_repeat(); });
    for (const auto& [field, settings] : undecided_) {
      assign(*field, classify({field->name, field->origin, settings, contents_.at(field->name), table}));
    }
  }

  /// One number that can only be read one way settles it for the table.
  [[nodiscard]] Decimal decimal_shown() const {
    bool point = false;
    bool comma = false;
    bool point_parts_thousands = false;
    for (const Row& row : rows_) {
      for (const Field& field : row.fields) {
        if (field.role != Role::metric) continue;
        point |= with_point_.contains(field.name);
        comma |= with_comma_.contains(field.name);
        point_parts_thousands |= grouped_by_point_.contains(field.name);
      }
    }
    if (point == comma) return Decimal::unknown;
    if (point_parts_thousands) return Decimal::comma;
    return point ? Decimal::point : Decimal::likely_comma;
  }

 private:
  struct Undecided {
    Field* field = nullptr;
    ColumnSettings settings;
  };

  [[nodiscard]] ColumnSettings settings_for(const Row& row, const Field& field, bool long_form) const {
    const auto is_under = [&](const Strings& names) { return name_among(field, names) != nullptr; };
    return {.under_ignore = is_under(reader_.ignore),
            .under_keys = is_under(reader_.keys),
            .under_values = reader_.values && is_under(*reader_.values),
            .under_metrics = declared_metric(metrics_, field) != nullptr,
            .values_are_listed = reader_.values.has_value(),
            .left_out_of_facts = reader_.facts && !is_under(*reader_.facts),
            .from_regex = reader_.kind == Reader::Kind::regex,
            .in_long_form = long_form,
            .describes_another = describes_another(row, field, long_form, reader_)};
  }

  void assign(Field& field, const Classification& classification) const {
    field.role = classification.role;
    if (listener_) listener_(field.name, classification);
  }

  void respell_key(Field& field) const {
    const std::string& key = *name_among(field, reader_.keys);
    const bool is_heading_with_unit =
        !field.unit.empty() && key == field.heading && renamed(reader_.rename, key) == key;
    if (same_name(key, field.name) || is_heading_with_unit) field.name = key;
  }

  void respell_metric(Field& field) const {
    if (const Metric* metric = declared_metric(metrics_, field)) {
      field.name = metric->name;
    } else if (reader_.values) {
      const std::string* listed = name_among(field, *reader_.values);
      if (listed != nullptr && same_name(*listed, field.name)) field.name = *listed;
    }
  }

  void survey(const Field& field, Decimal decimal) {
    ColumnContent& content = contents_[field.name];
    content.named_as_metric |= field.role == Role::metric;
    content.measured |= !field.unit.empty() && !field.text.empty() && is_digit(field.text[0]);
    const Quantity quantity = quantity_of(field, decimal);
    if (quantity.kind == Quantity::Kind::missing) return;
    content.whole_numbers &=
        parse_integer(field.text).has_value() && field.unit.empty() && field.origin != Field::Origin::list;
    const bool has_known_unit = quantity.unit.empty() || parse_unit(quantity.unit).known;
    if (quantity.kind == Quantity::Kind::unreadable || !has_known_unit) {
      ++content.texts;
      return;
    }
    ++content.numbers;
    if (field.json_number) return;
    if (quantity.shows == Decimal::point) with_point_.insert(field.name);
    if (quantity.shows != Decimal::comma) return;
    with_comma_.insert(field.name);
    static const Pattern thousands(R"(^[^,]*\d\.\d{3})");
    if (thousands.occurs_in(field.text)) grouped_by_point_.insert(field.name);
  }

  [[nodiscard]] bool keys_repeat() const {
    std::set<std::string> seen;
    for (const Row& row : rows_) {
      const bool is_new = seen.insert(fields_with(row, Role::key).identity()).second;
      if (!is_new) return true;
    }
    return false;
  }

  std::vector<Row>& rows_;
  const Reader& reader_;
  const Metrics& metrics_;
  const RoleListener& listener_;
  std::vector<Undecided> undecided_;
  std::map<std::string, ColumnContent> contents_;
  /// The columns in which some number proves that decimal sign.
  std::set<std::string> with_point_;
  std::set<std::string> with_comma_;
  std::set<std::string> grouped_by_point_;  ///< As `1.250,5` is.
};

}  // namespace

Decimal assign_roles(std::vector<Row>& rows, const Reader& reader, const Metrics& metrics, Decimal decimal,
                     const RoleListener& listener) {
  RoleAssignment assignment(rows, reader, metrics, listener);
  assignment.assign_by_settings();
  // A pattern's matches come in batches that are no tables, and the settings decide all of their fields.
  if (reader.kind == Reader::Kind::regex) return decimal;
  assignment.assign_by_content(decimal);
  return decimal == Decimal::unknown ? assignment.decimal_shown() : decimal;
}

const Metric* declared_metric(const Metrics& metrics, const Field& field) {
  const auto& all = metrics.declared();
  const auto found =
      std::ranges::find_if(all, [&](const Metric& metric) { return same_name(metric.name, field.name); });
  if (found == all.end() || !found->of.empty() || !found->formula.empty()) return nullptr;
  return &*found;
}

Quantity quantity_of(const Field& field, Decimal decimal) {
  return parse_quantity(field.text, field.json_number ? Decimal::point : decimal);
}

}  // namespace furlong
