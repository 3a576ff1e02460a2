#pragma once

#include <cstdint>
#include <map>

#include "extract/log/pattern.hpp"
#include "model/metric.hpp"

namespace furlong {

/// A field of a row that is made from its other fields.
struct ComputedField {
  std::string name;
  std::string text;  ///< With `{field}` for their values.
  std::vector<std::pair<Pattern, std::string>> replacements{};
};

/// Holds for a row in which each field matches one of its globs.
using RowCondition = std::vector<std::pair<std::string, Strings>>;

/// One entry of `read`.
struct Reader {
  /// `use` and `either` are made of other readers: all of which must find something, or the first that does.
  enum class Kind : std::uint8_t { regex, table, csv, json, use, either };
  enum class SameKeys : std::uint8_t { repeats, numbered, reprinted };

  Kind kind = Kind::regex;
  std::string label;  ///< For messages.
  Place place;
  std::string from;  ///< `stdout`, `stderr`, a path pattern, or empty for both streams.
  bool optional = false;
  Decimal decimal = Decimal::unknown;
  std::vector<Reader> parts;
  bool drops_labels = false;  ///< It describes a program's own format, so what a launcher added is in its way.

  // Finding rows.
  std::optional<Pattern> regex;
  std::optional<Pattern> within;
  std::optional<Pattern> header;
  std::optional<Pattern> end;
  std::vector<Pattern> sections;
  std::vector<Pattern> result_lines;  ///< A line that has one of them must be read.
  std::optional<Pattern> tree;
  std::string unwrap;  ///< The JSON member that holds the text to read.
  std::optional<std::string> rows;
  Strings columns;

  // Shaping rows, in this order.
  std::optional<Pattern> name_unit;
  Keys rename;
  std::vector<ComputedField> fields;
  RowCondition only;
  std::vector<RowCondition> except;
  Strings ignore;
  Strings keys;
  std::optional<Strings> values;
  std::optional<Strings> facts;
  Strings apart;
  Strings expect;
  std::optional<SameKeys> same_keys;

  [[nodiscard]] bool has_parts() const { return kind == Kind::use || kind == Kind::either; }
  [[nodiscard]] bool reads_files() const { return !from.empty() && from != "stdout" && from != "stderr"; }
};

struct FailureRule {
  std::string name;
  std::optional<Pattern> match;
  std::optional<Pattern> unless{};
  std::string nonzero{};  ///< In place of `match`: a metric that counts failures.
  std::optional<int> retries{};
  bool warns = false;  ///< It gives a warning in place of a status.
  bool drops_labels = false;
};

/// How output becomes numbers and a status: the settings `read`, `metrics` and `failures`.
struct ReaderConfig {
  std::vector<Reader> readers;
  Metrics metrics;
  Keys bare_units;  ///< What a used reader's plain numbers are in, where the user may have asked for another unit.
  std::vector<FailureRule> failures;
  std::vector<Pattern> dates;      ///< For when the run was made.
  std::string digest;              ///< Changes when logs must be read again.
  std::string digest_in_format_2;  ///< What the same settings had there.
  /// What it was parsed from, with the reader files that it uses by name, so that it can be parsed again elsewhere.
  Node settings;
  Node files;

  [[nodiscard]] bool reads_standard_output() const;
  /// The fields that the readers name, and so may give as metrics. They can give more.
  [[nodiscard]] Strings named_fields() const;
  /// The keys that the readers are known to give. They can give more.
  [[nodiscard]] Strings declared_keys() const;
  /// Of the `failures` rules that have their own.
  [[nodiscard]] std::map<std::string, int> retries_by_status() const;
};

/// From a mapping that may hold the three settings among others. Reader files are looked for in `folder`.
ReaderConfig parse_reading(const Node& settings, const Path& folder, double threshold = Metrics::default_threshold,
                           Node files = {});

/// Or else it is the name of a built-in reader.
bool is_reader_file(const std::string& name);
/// From the name of a built-in reader, or the path of a YAML file with the three settings.
ReaderConfig load_reading(const std::string& name_or_path);

/// One entry of `read`, without its `parts`.
Reader parse_reader(const Node& node);

/// One entry of `failures`.
FailureRule parse_failure_rule(const Node& node);

/// The setting that makes a reader one of this kind.
const std::string& kind_name(Reader::Kind kind);

/// The fields of a regex reader's rows, after renaming.
Strings regex_fields(const Reader& reader);

}  // namespace furlong
