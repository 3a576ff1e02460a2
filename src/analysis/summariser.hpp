#pragma once

#include <deque>
#include <set>

#include "analysis/summaries.hpp"
#include "model/metric_units.hpp"

namespace furlong {

/// What an analysis is to hold. Each part costs memory for every cell.
struct Scope {
  Keys baseline{};           ///< In place of those of the benchmarks.
  bool all_metrics = false;  ///< Or else only those that a report shows by itself.
  bool facts = false;
  bool runs = false;     ///< Each run whole, and each cell's command.
  bool contests = true;  ///< Without them no table has a paired lead.

  static Scope everything(Keys baseline = {}) { return {std::move(baseline), true, true, true}; }
};

/// Turns the runs of groups into their summaries. It keeps what those share, so it must outlive them.
class Summariser {
 public:
  Summariser(const Results& results, Scope scope);

  [[nodiscard]] const Keys& baseline(const BenchmarkInfo& definition) const {
    return scope_.baseline.empty() ? definition.baseline : scope_.baseline;
  }
  /// The keys in which a sample and its baseline may differ.
  [[nodiscard]] const Strings& compared_keys(const BenchmarkInfo& definition) const {
    return compared_keys_.at(&definition);
  }
  /// The number of paired comparisons in the results, which sets the level of evidence for a change.
  [[nodiscard]] ComparisonCount count() const;
  /// Reads the results once. Each group goes to the end of `groups`, and its comparisons to the end of `changes`.
  void summarise(size_t comparisons, std::deque<GroupSummary>& groups, std::vector<const Comparison*>& changes);

  /// Of the runs so far, in the order of first use.
  Strings output_keys;
  Strings fact_names;

 private:
  /// A cell whose runs are still there.
  struct OpenCell {
    CellSummary* summary;
    CellRuns* stored;
    std::vector<const Run*> shown{};
  };
  using Contests = std::map<const GroupSummary*, std::unique_ptr<Contest>>;

  /// Hands out the groups whose cells may be each other's baselines. Mostly that is one group at a time.
  void for_each_set(const std::function<void(std::vector<std::vector<CellRuns*>>)>& visit) const;
  [[nodiscard]] std::unique_ptr<Contest> contest_of_group(const std::vector<CellRuns*>& group) const;
  static void choose_runs_to_show(std::span<OpenCell> group);
  void take_runs(const OpenCell& cell);
  std::vector<Sample> samples_of(const CellSummary& cell, const std::vector<const Run*>& runs);
  const Metric& metric_of(const CellSummary& cell, const Measurement& measurement);
  void find_baselines_of_cells(const std::vector<OpenCell>& cells) const;
  void compare_samples(const std::vector<OpenCell>& cells, const Contests& contests, size_t comparisons,
                       std::vector<const Comparison*>& changes) const;

  const Results& results_;
  Scope scope_;
  std::map<const BenchmarkInfo*, Strings> compared_keys_;
  std::map<std::pair<std::string, std::string>, Metric> metrics_;  ///< By benchmark and name.
  MetricUnits shared_units_;  ///< Across benchmarks, where one is the baseline of the others.
  std::set<RunContext> contexts_;
};

}  // namespace furlong
