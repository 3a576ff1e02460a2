#pragma once

#include "base/json.hpp"
#include "report/summary.hpp"

namespace furlong {

/// Gives each distinct text a number, for the page's lists that would otherwise repeat it.
class Numbering {
 public:
  size_t of(const std::string& text);
  /// Each text must be JSON.
  void write(JsonWriter& json) const;

 private:
  std::unordered_map<std::string, size_t> numbers_;
  std::vector<const std::string*> texts_;
};

/// The values and failures that a page shows. Each has one number, whichever way the page lays them out.
class PageEntries {
 public:
  explicit PageEntries(const Report& report);

  /// Absent for an empty place.
  std::optional<size_t> number_of(const Table& table, const TableRow& row, size_t column);
  [[nodiscard]] std::optional<size_t> number_of(const Sample* sample) const;
  [[nodiscard]] size_t number_of(const CellSummary* cell) const { return cells_.at(cell); }
  [[nodiscard]] size_t size() const { return entries_.size(); }

  /// The members `entries`, `cells`, `keySets`, `rules`, `facts`, `machines` and `measures`.
  void write(JsonWriter& json);

 private:
  struct Shown {
    Entry entry;
    Keys output;  ///< With `metric`.
    GridCell text;
  };

  using ValuesByRun = std::vector<std::optional<double>>;

  [[nodiscard]] Strings facts_to_offer() const;
  /// What each run of the sample's cell gave for its row.
  const ValuesByRun& values_by_run(const Sample& sample);
  void write_entry(JsonWriter& json, const Shown& shown, const Strings& facts);
  void write_cells(JsonWriter& json);
  void write_facts(JsonWriter& json, const Strings& facts) const;
  void write_measures(JsonWriter& json) const;

  const Report& report_;
  std::unordered_map<const CellSummary*, size_t> cells_;
  std::unordered_map<const Sample*, size_t> of_samples_;
  std::map<std::pair<const CellSummary*, std::string>, size_t> of_failures_;
  std::vector<Shown> entries_;
  Numbering key_sets_;
  Numbering rules_;
  std::unordered_map<const CellSummary*, std::unordered_map<std::string, ValuesByRun>> rows_of_cells_;
};

/// How the page writes the numbers of an axis or a mean: `{label, better, factor, suffix}`.
void write_page_metric(JsonWriter& json, const Metric& metric, const std::vector<double>& values);

}  // namespace furlong
