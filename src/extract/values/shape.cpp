#include "extract/values/shape.hpp"

#include <set>

namespace furlong {
namespace {

/// Spreadsheets and tables for the eye leave a key blank to mean "as above". If only such rows repeat, they are no
/// repeats of one result, and must not be averaged.
void refuse_blank_keys(std::vector<Row>& rows, const Reader& reader, const MeasurementSink& sink) {
  const auto blank_key = [&](const Row& row) -> const Field* {
    const auto found = std::ranges::find_if(row.fields, [&](const Field& field) {
      return field.role == Role::key && field.text.empty() &&
             std::ranges::count(reader.fields, field.name, &ComputedField::name) == 0;
    });
    return found == row.fields.end() ? nullptr : &*found;
  };
  if (std::ranges::none_of(rows, blank_key)) return;
  std::set<std::string> seen;
  const Row* clash = nullptr;
  for (const Row& row : rows) {
    if (fields_with(row, Role::metric).empty()) continue;
    const Keys labels = fields_with(row, Role::key).with(fields_with(row, Role::fact));
    const bool is_new = seen.insert(labels.identity()).second;
    if (is_new) continue;
    if (blank_key(row) == nullptr) return;
    if (clash == nullptr) clash = &row;
  }
  if (clash == nullptr) return;
  sink.problem(clash->spot,
               fmt::format("'{}' is blank here and in an earlier row, so the two cannot be told apart; "
                           "fill in its cells, leave such rows out with 'except', or take it out of 'keys'",
                           blank_key(*clash)->name));
  std::erase_if(rows, blank_key);
}

/// Makes measurements of rows whose fields have their roles.
class RowReader {
 public:
  RowReader(const Reader& reader, Decimal decimal, const Metrics& metrics, const MeasurementSink& sink)
      : reader_(reader), decimal_(decimal), metrics_(metrics), sink_(sink) {}

  void read(const Row& row) const {
    std::vector<Measurement> measurements;
    for (const Field& field : row.fields) {
      if (field.role != Role::metric) continue;
      if (std::optional<Measurement> found = read_value(row, field)) measurements.push_back(std::move(*found));
    }
    const Keys keys = fields_with(row, Role::key);
    const Keys facts = fields_with(row, Role::fact);
    const bool has_values = std::ranges::any_of(measurements, [](const Measurement& m) { return m.value.has_value(); });
    for (Measurement& measurement : measurements) {
      if (!measurement.value && (has_values || keys.empty())) continue;
      measurement.keys = keys;
      measurement.facts = facts;
      sink_.measurement(measurement, row);
    }
  }

 private:
  /// Nothing, after a message, if the text is neither a number nor a gap.
  [[nodiscard]] std::optional<Quantity> quantity_in(const Row& row, const Field& field) const {
    Quantity quantity = quantity_of(field, decimal_);
    if (quantity.kind == Quantity::Kind::ambiguous) {
      sink_.problem(row.spot,
                    fmt::format("'{}' for {} is ambiguous: its sign could part thousands or decimals; set the "
                                "reader's 'decimal' to \".\" or \",\"",
                                field.text, field.name));
      return std::nullopt;
    }
    if (quantity.kind == Quantity::Kind::unreadable) {
      const bool sign_is_known = decimal_ == Decimal::point || decimal_ == Decimal::comma;
      const char* advice = sign_is_known ? " with this decimal sign" : "; if it is a label, list it under 'keys'";
      sink_.problem(row.spot, fmt::format("'{}' for {} is not a number{}", field.text, field.name, advice));
      return std::nullopt;
    }
    return quantity;
  }

  /// Null if the row has no such field, or if that has a role of its own or is ignored.
  [[nodiscard]] const Field* companion(const Row& row, const std::string& name) const {
    const auto found = std::ranges::find_if(row.fields, [&](const Field& field) {
      return (field.role == Role::companion || field.role == Role::dropped) && name_matches(field.name, name);
    });
    if (found == row.fields.end() || name_among(*found, reader_.ignore) != nullptr) return nullptr;
    return &*found;
  }

  void read_spread(const Row& row, const Field& field, Measurement& measurement) const {
    const std::optional<Quantity> spread = quantity_in(row, field);
    if (!spread || spread->kind != Quantity::Kind::number) return;
    const std::string& unit = spread->unit.empty() ? field.unit : spread->unit;
    if (unit.empty() || measurement.unit.empty()) {
      measurement.stddev = spread->value;
    } else {
      measurement.stddev = convert(spread->value, unit, measurement.unit);
    }
  }

  [[nodiscard]] std::optional<Measurement> read_value(const Row& row, const Field& field) const {
    const std::optional<Quantity> quantity = quantity_in(row, field);
    if (!quantity) return std::nullopt;
    const bool long_form = field.name == "value" && is_long_form(row);
    Measurement measurement{long_form ? text_called(row, "metric") : field.name};
    if (measurement.metric.empty()) return std::nullopt;
    const std::string prefix = long_form ? "" : field.name + '_';

    // The unit that stands nearest to the number wins.
    measurement.unit = field.unit;
    const Field* unit = companion(row, prefix + "unit");
    if (unit != nullptr && !unit->text.empty()) measurement.unit = unit->text;
    if (!quantity->unit.empty()) measurement.unit = quantity->unit;

    if (quantity->kind == Quantity::Kind::missing) {
      const Metric* metric = declared_metric(metrics_, field);
      if (metric != nullptr && metric->take == Take::sum && !field.text.empty()) {
        sink_.problem(row.spot, fmt::format("'{}' is no value, so the sum of {} is not known", field.text, field.name));
      }
      return measurement;
    }
    measurement.value = quantity->value;
    measurement.stddev = quantity->stddev;
    if (const Field* spread = companion(row, prefix + "stddev")) read_spread(row, *spread, measurement);
    if (const Field* count = companion(row, prefix + "n")) measurement.n = parse_integer(count->text);
    return measurement;
  }

  const Reader& reader_;
  Decimal decimal_;
  const Metrics& metrics_;
  const MeasurementSink& sink_;
};

}  // namespace

void shape_rows(std::vector<Row>& rows, const Reader& reader, Decimal decimal, const Metrics& metrics,
                const MeasurementSink& sink) {
  edit_rows(rows, reader);
  const Decimal table_decimal = assign_roles(rows, reader, metrics, decimal, sink.column);
  part_unlike_rows(rows, reader, sink);
  if (reader.kind == Reader::Kind::csv || reader.kind == Reader::Kind::table) refuse_blank_keys(rows, reader, sink);
  const RowReader row_reader(reader, table_decimal, metrics, sink);
  for (const Row& row : rows) row_reader.read(row);
}

}  // namespace furlong
