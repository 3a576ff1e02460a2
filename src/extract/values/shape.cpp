#include "extract/values/shape.hpp"

#include <map>
#include <set>

namespace furlong {
namespace {

using Role = Field::Role;

bool is_called(const Field& field, std::string_view wanted) {
  return name_matches(wanted, field.name) || (!field.heading.empty() && name_matches(wanted, field.heading));
}

const std::string* name_among(const Field& field, const Strings& wanted) {
  const auto found = std::ranges::find_if(wanted, [&](const std::string& name) { return is_called(field, name); });
  return found == wanted.end() ? nullptr : &*found;
}

Field* field_called(Row& row, std::string_view name) {
  auto found = std::ranges::find(row.fields, name, &Field::name);
  if (found == row.fields.end()) {
    found = std::ranges::find_if(row.fields, [&](const Field& field) { return is_called(field, name); });
  }
  return found == row.fields.end() ? nullptr : &*found;
}

std::string text_called(Row& row, std::string_view name) {
  const Field* field = field_called(row, name);
  return field != nullptr ? field->text : "";
}

void rename_fields(Row& row, const Keys& rename) {
  for (Field& field : row.fields) {
    std::string name = renamed(rename, field.name);
    if (const std::string by_heading = renamed(rename, field.heading);
        name == field.name && by_heading != field.heading) {
      name = by_heading;
    }
    if (name == field.name) continue;
    field.heading = std::exchange(field.name, std::move(name));
  }
}

void compute_field(Row& row, const ComputedField& computed) {
  std::string text;
  bool json_number = false;
  for (std::string_view rest = computed.text; !rest.empty();) {
    const size_t open = rest.find('{');
    const size_t close = rest.find('}', open);
    text += rest.substr(0, close == rest.npos ? close : open);
    if (close == rest.npos) break;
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
  if (field.role == Role::context) field.role = Role::open;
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

bool meets(Row& row, const RowCondition& condition) {
  return std::ranges::all_of(
      condition, [&](const auto& term) { return any_glob_match(term.second, text_called(row, term.first)); });
}

bool names_a_setting(const std::string& heading) {
  static const Pattern words(
      R"((?i)\A(?:(?:n|num|nr|#)[ _-]?)?(?:threads?|procs?|processes|ranks?|nodes?|cores?|cpus?|gpus?|workers?|jobs|)"
      R"(clients?|connections?|concurrency|streams?|level|depth|batch|(?:\w+[ _-]?)?size|seq[ _-]?len)(?:[ _-]?count)?\z)");
  return words.occurs_in(heading);
}

/// Decides what each column of one table is, and reads the rows.
class TableShaper {
 public:
  TableShaper(std::vector<Row>& rows, const Reader& reader, Decimal decimal, const Metrics& metrics)
      : rows_(rows), reader_(reader), decimal_(decimal), metrics_(metrics) {}

  void read(const SampleSink& sink) {
    for (Row& row : rows_) {
      if (!reader_.rename.empty()) rename_fields(row, reader_.rename);
      for (const ComputedField& computed : reader_.fields) {
        compute_field(row, computed);
        if (computed.name == "cells") spread_cells(row);
      }
    }
    std::erase_if(rows_, [&](Row& row) {
      return !meets(row, reader_.only) ||
             std::ranges::any_of(reader_.except, [&](const RowCondition& c) { return meets(row, c); });
    });
    for (Row& row : rows_) apply_settings(row);
    if (reader_.kind != Reader::Kind::regex) decide_by_content();
    if (reader_.kind == Reader::Kind::csv || reader_.kind == Reader::Kind::table) refuse_blank_keys(sink);
    for (Row& row : rows_) read_row(row, sink);
  }

 private:
  /// What the cells of a column hold.
  struct Column {
    size_t numbers = 0;
    size_t texts = 0;
    bool whole_numbers = true;
    bool settled = false;   ///< The settings make it a metric.
    bool measured = false;  ///< Its heading has a unit, and some cell starts as a number.
    std::vector<Decimal> signs;
  };

  /// Fields that say something about another one, and are no columns of their own.
  static bool is_companion(Row& row, const Field& field, bool long_form) {
    if (long_form && contains(Strings{"metric", "unit", "stddev", "n"}, field.name)) return true;
    const size_t cut = field.name.rfind('_');
    if (cut == field.name.npos) return false;
    const std::string_view suffix = std::string_view(field.name).substr(cut + 1);
    return (suffix == "unit" || suffix == "stddev" || suffix == "n") &&
           field_called(row, field.name.substr(0, cut)) != nullptr;  // `*_n` has any field for its subject
  }

  static bool is_long_form(Row& row) {
    return field_called(row, "value") != nullptr && field_called(row, "metric") != nullptr;
  }

  [[nodiscard]] const Metric* declared(const Field& field) const {
    const auto& all = metrics_.declared();
    const auto found =
        std::ranges::find_if(all, [&](const Metric& metric) { return same_name(metric.name, field.name); });
    return found == all.end() || !found->of.empty() || !found->formula.empty() ? nullptr : &*found;
  }

  void apply_settings(Row& row) const {
    const bool long_form = is_long_form(row);
    for (Field& field : row.fields) {
      const std::string* key = name_among(field, reader_.keys);
      const Metric* metric = declared(field);
      const bool is_key = key != nullptr && !(long_form && field.name == metric_key);
      if (name_among(field, reader_.ignore) != nullptr ||
          (!is_key && (field.role == Role::context || (metric == nullptr && is_companion(row, field, long_form))))) {
        field.role = Role::dropped;
      } else if (is_key) {
        field.role = Role::key;
        if (same_name(*key, field.name) ||
            (!field.unit.empty() && renamed(reader_.rename, *key) == *key && *key == field.heading)) {
          field.name = *key;
        }

      } else if (field.role == Role::key) {
        continue;
      } else if (reader_.values || long_form) {
        const bool listed = reader_.values && name_among(field, *reader_.values) != nullptr;
        field.role = listed || (long_form && field.name == "value") ? Role::value : as_fact(field);
      } else if (metric != nullptr || reader_.kind == Reader::Kind::regex) {
        field.role = Role::value;
      }
      const std::string* spelled = reader_.values ? name_among(field, *reader_.values) : nullptr;
      if (field.role == Role::value && spelled != nullptr && same_name(*spelled, field.name)) field.name = *spelled;
      if (field.role == Role::value && metric != nullptr) field.name = metric->name;
    }
  }

  [[nodiscard]] Role as_fact(const Field& field) const {
    const bool wanted = !reader_.facts || name_among(field, *reader_.facts) != nullptr;
    return wanted && field.role != Role::repeated ? Role::fact : Role::dropped;
  }

  [[nodiscard]] std::map<std::string, Column> survey() const {
    std::map<std::string, Column> columns;
    for (const Row& row : rows_) {
      for (const Field& field : row.fields) {
        if (field.role != Role::open && field.role != Role::repeated && field.role != Role::value) continue;
        Column& column = columns[field.name];
        column.settled |= field.role == Role::value;
        column.measured |= !field.unit.empty() && !field.text.empty() && is_digit(field.text[0]);
        const Quantity quantity = parse_quantity(field.text, field.json_number ? Decimal::point : decimal_);
        if (quantity.kind == Quantity::Kind::missing) continue;
        const bool is_number =
            quantity.kind != Quantity::Kind::unreadable && (quantity.unit.empty() || parse_unit(quantity.unit).known);
        ++(is_number ? column.numbers : column.texts);
        column.whole_numbers &=
            parse_integer(field.text).has_value() && field.unit.empty() && field.role != Role::repeated;
        if (is_number && !field.json_number) add_once(column.signs, quantity.shows);
      }
    }
    return columns;
  }

  [[nodiscard]] bool keys_repeat() const {
    std::map<std::string, int> seen;
    return std::ranges::any_of(rows_,
                               [&](const Row& row) { return ++seen[fields_with(row, Role::key).identity()] > 1; });
  }

  /// Where keys repeat, whole numbers may be what tells the rows apart. That is taken to be so if the user named other
  /// columns as the metrics, or if the heading says so and something is left to measure.
  [[nodiscard]] std::set<std::string> settings_among(const std::map<std::string, Column>& columns) const {
    const bool has_named_metrics = std::ranges::any_of(columns, [](const auto& c) { return c.second.settled; });
    std::set<std::string> settings;
    bool leaves_a_metric = false;
    for (const auto& [name, column] : columns) {
      if (column.numbers == 0 && !column.settled) continue;
      if (!column.settled && column.whole_numbers && (has_named_metrics || names_a_setting(name))) {
        settings.insert(name);
      } else {
        leaves_a_metric = true;
      }
    }
    return leaves_a_metric && !settings.empty() && keys_repeat() ? settings : std::set<std::string>{};
  }

  void decide_by_content() {
    const std::map<std::string, Column> columns = survey();
    const std::set<std::string> settings = settings_among(columns);
    std::vector<Decimal> signs;
    for (Row& row : rows_) {
      for (Field& field : row.fields) {
        const auto found = columns.find(field.name);
        if (found == columns.end()) continue;
        const Column& column = found->second;
        if (field.role == Role::open || field.role == Role::repeated) {
          const bool numeric = (column.measured || column.numbers >= column.texts) && !settings.contains(field.name);
          field.role = numeric ? Role::value : as_fact(field);
        }
        for (const Decimal sign : field.role == Role::value ? column.signs : std::vector<Decimal>{}) {
          add_once(signs, sign);
        }
      }
    }
    // One number that can only be read one way settles it for the table.
    if (decimal_ == Decimal::unknown && contains(signs, Decimal::point) != contains(signs, Decimal::comma)) {
      decimal_ = contains(signs, Decimal::point) ? Decimal::point : Decimal::likely_comma;
    }
  }

  /// Spreadsheets and tables for the eye leave a key blank to mean "as above". If only such rows repeat, they are no
  /// repeats of one result, and must not be averaged.
  void refuse_blank_keys(const SampleSink& sink) {
    const auto blank_key = [&](const Row& row) -> const Field* {
      const auto found = std::ranges::find_if(row.fields, [&](const Field& field) {
        return field.role == Role::key && field.text.empty() &&
               std::ranges::count(reader_.fields, field.name, &ComputedField::name) == 0;
      });
      return found == row.fields.end() ? nullptr : &*found;
    };
    if (std::ranges::none_of(rows_, blank_key) || std::ranges::all_of(rows_, blank_key)) return;
    std::set<std::string> seen;
    const Row* clash = nullptr;
    for (const Row& row : rows_) {
      if (fields_with(row, Role::value).empty()) continue;
      if (seen.insert(fields_with(row, Role::key).with(fields_with(row, Role::fact)).identity()).second) continue;
      if (blank_key(row) == nullptr) return;
      if (clash == nullptr) clash = &row;
    }
    if (clash == nullptr) return;
    sink.problem(clash->spot, fmt::format("'{}' is blank here and in an earlier row, so the two cannot be told apart; "
                                          "fill in its cells, or leave such rows out with 'except'",
                                          blank_key(*clash)->name));
    std::erase_if(rows_, blank_key);
  }

  static Keys fields_with(const Row& row, Role role) {
    Keys keys;
    for (const Field& field : row.fields) {
      if (field.role == role && !field.text.empty()) keys.set(field.name, field.text);
    }
    return keys;
  }

  /// Nothing, after a message, if the text is neither a number nor a gap.
  [[nodiscard]] std::optional<Quantity> quantity_in(const Field& field, const Row& row, const SampleSink& sink) const {
    Quantity quantity = parse_quantity(field.text, field.json_number ? Decimal::point : decimal_);
    if (quantity.kind == Quantity::Kind::ambiguous) {
      sink.problem(row.spot, fmt::format("'{}' for {} is ambiguous: its sign could part thousands or decimals; set the "
                                         "reader's 'decimal' to \".\" or \",\"",
                                         field.text, field.name));
    } else if (quantity.kind == Quantity::Kind::unreadable) {
      sink.problem(row.spot, fmt::format("'{}' for {} is not a number{}", field.text, field.name,
                                         decimal_ == Decimal::point || decimal_ == Decimal::comma
                                             ? " with this decimal sign"
                                             : "; if it is a label, list it under 'keys' or 'ignore'"));
    } else {
      return quantity;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Measurement> read_value(Row& row, const Field& field, const SampleSink& sink) const {
    const std::optional<Quantity> quantity = quantity_in(field, row, sink);
    if (!quantity) return std::nullopt;
    const bool long_form = field.name == "value" && is_long_form(row);
    Measurement sample{long_form ? text_called(row, "metric") : field.name};
    if (sample.metric.empty()) return std::nullopt;
    const auto companion = [&](std::string_view what) -> const Field* {
      const std::string name = long_form ? std::string(what) : fmt::format("{}_{}", field.name, what);
      const auto found = std::ranges::find_if(row.fields, [&](const Field& other) {
        return other.role == Role::dropped && name_matches(other.name, name);
      });
      return found == row.fields.end() || name_among(*found, reader_.ignore) != nullptr ? nullptr : &*found;
    };
    const Field* unit = companion("unit");
    const std::string column_unit = unit != nullptr && !unit->text.empty() ? unit->text : field.unit;
    sample.unit = quantity->unit.empty() ? column_unit : quantity->unit;
    if (quantity->kind == Quantity::Kind::missing) {
      if (const Metric* metric = declared(field);
          metric != nullptr && metric->take == Take::sum && !field.text.empty()) {
        sink.problem(row.spot, fmt::format("'{}' is no value, so the sum of {} is not known", field.text, field.name));
      }
      return sample;
    }
    sample.value = quantity->value;
    sample.stddev = quantity->stddev;
    if (const Field* spread = companion("stddev")) {
      if (const std::optional<Quantity> given = quantity_in(*spread, row, sink);
          given && given->kind == Quantity::Kind::number) {
        const std::string& own_unit = given->unit.empty() ? spread->unit : given->unit;
        sample.stddev =
            own_unit.empty() || sample.unit.empty() ? given->value : convert(given->value, own_unit, sample.unit);
      }
    }
    if (const Field* count = companion("n")) sample.n = parse_integer(count->text);
    return sample;
  }

  void read_row(Row& row, const SampleSink& sink) const {
    std::vector<Measurement> samples;
    for (const Field& field : row.fields) {
      if (field.role != Role::value) continue;
      if (std::optional<Measurement> sample = read_value(row, field, sink)) samples.push_back(std::move(*sample));
    }
    const Keys keys = fields_with(row, Role::key);
    const Keys facts = fields_with(row, Role::fact);
    const bool has_values = std::ranges::any_of(samples, [](const Measurement& m) { return m.value.has_value(); });
    for (Measurement& sample : samples) {
      if (!sample.value && (has_values || keys.empty())) continue;
      sample.keys = keys;
      sample.facts = facts;
      sink.sample(sample, row.spot);
    }
  }

  std::vector<Row>& rows_;
  const Reader& reader_;
  Decimal decimal_;
  const Metrics& metrics_;
};

}  // namespace

void shape_rows(std::vector<Row>& rows, const Reader& reader, Decimal decimal, const Metrics& metrics,
                const SampleSink& sink) {
  TableShaper(rows, reader, decimal, metrics).read(sink);
}

}  // namespace furlong
