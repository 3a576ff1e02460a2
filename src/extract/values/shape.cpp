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

/// Each with its unit, and without a comma or semicolon after it.
Strings numbers_in(std::string_view list) {
  Strings numbers;
  for (std::string_view word : split(list, ' ')) {
    if (word.ends_with(',') || word.ends_with(';')) word.remove_suffix(1);
    if (word.empty()) continue;
    if (numbers.empty() || is_digit(word[0]) || is_one_of(word[0], "+-.")) numbers.emplace_back();
    numbers.back() += word;
  }
  return numbers;
}

/// Makes measurements of rows whose fields have their roles.
class RowReader {
 public:
  RowReader(const Reader& reader, Decimal decimal, const Metrics& metrics, const MeasurementSink& sink)
      : reader_(reader), decimal_(decimal), metrics_(metrics), sink_(sink) {}

  void read(const Row& row) const {
    std::vector<Measurement> measurements;
    std::vector<std::vector<double>> samples;
    for (const Field& field : row.fields) {
      if (field.role != Role::metric) continue;
      std::optional<Measurement> found = read_value(row, field);
      if (!found) continue;
      const bool is_rest_of_list = !measurements.empty() && measurements.back().metric == found->metric;
      samples.push_back(is_rest_of_list ? std::vector<double>{}
                                        : read_samples(row, companion_prefix(row, field) + "samples", found->unit));
      measurements.push_back(std::move(*found));
    }
    const Keys keys = fields_with(row, Role::key);
    const Keys facts = fields_with(row, Role::fact);
    const bool has_values = std::ranges::any_of(measurements, [](const Measurement& m) { return m.value.has_value(); });
    for (size_t i = 0; i < measurements.size(); ++i) {
      Measurement& measurement = measurements[i];
      if (!measurement.value && (has_values || keys.empty())) continue;
      measurement.keys = keys;
      measurement.facts = facts;
      sink_.measurement(measurement, row, samples[i]);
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

  static std::string companion_prefix(const Row& row, const Field& field) {
    return field.name == "value" && is_long_form(row) ? "" : field.name + '_';
  }

  /// From a JSON list, or a text in which blanks part them. None if one of them is no number.
  [[nodiscard]] std::vector<double> read_samples(const Row& row, const std::string& name,
                                                 const std::string& unit) const {
    std::vector<double> samples;
    const Field* first = companion(row, name);
    if (first == nullptr || first->role != Role::companion) return samples;
    for (const Field& field : row.fields) {
      if (field.name != first->name) continue;
      for (const std::string& text : numbers_in(field.text)) {
        const Quantity sample = quantity_of({.name = {}, .text = text, .json_number = field.json_number}, decimal_);
        const std::optional<double> value =
            sample.unit.empty() || unit.empty() ? sample.value : convert(sample.value, sample.unit, unit);
        if (sample.kind != Quantity::Kind::number || !value) return {};
        samples.push_back(*value);
      }
    }
    return samples;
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
    const std::string prefix = companion_prefix(row, field);
    Measurement measurement{prefix.empty() ? text_called(row, "metric") : field.name};
    if (measurement.metric.empty()) return std::nullopt;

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
