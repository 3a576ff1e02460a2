#pragma once

#include <deque>
#include <unordered_map>

#include "model/metric_units.hpp"
#include "model/results.hpp"
#include "stats/contest.hpp"
#include "store/store.hpp"

namespace furlong {

struct Sample;
struct Comparison;
struct GroupResult;

/// A cell with its current runs.
struct CellResult {
  const StoredCell* stored = nullptr;
  const BenchmarkInfo* definition = nullptr;
  std::vector<const Run*> runs{};
  std::vector<const Run*> failures{};
  std::vector<const Run*> shown{};  ///< The usable runs that its samples are made of.
  std::vector<const Sample*> samples{};
  const GroupResult* group = nullptr;
  size_t variant = 0;  ///< Its place in the group.
  std::vector<const RetriedRuns*> retried{};
  std::vector<const Sample*> unfinished{};  ///< If no run is usable: what the last one printed before it failed.
  size_t unused_imports = 0;                ///< Imported runs that gave way to measured ones.

  [[nodiscard]] std::string label() const { return cell_label(stored->benchmark, stored->keys); }
  /// With `benchmark`.
  [[nodiscard]] Keys keys() const { return stored->keys.with({{benchmark_key, stored->benchmark}}); }
};

/// The values of one metric with one set of output keys in one cell: one from each usable run.
struct Sample {
  const CellResult* cell = nullptr;
  const Metric* metric = nullptr;
  Keys output_keys{};
  std::vector<double> values{};        ///< Empty for a row that had keys and no values.
  std::optional<double> value{};       ///< Their median.
  std::optional<double> spread{};      ///< Their standard deviation, or that which a single run printed.
  const Comparison* change = nullptr;  ///< From its baseline.
  bool is_baseline = false;
  bool knows_spread = false;    ///< A spread of 0 may only mean that the program made one repetition.
  bool is_of_cut_run = false;   ///< Its run failed later, before it had printed all the rows that others print.
  const Keys* facts = nullptr;  ///< Of its last run.

  /// With `benchmark` and `metric`.
  [[nodiscard]] Keys keys() const;
  /// Its keys, its facts and the fields of its cell's values.
  [[nodiscard]] Keys description() const;
  /// What is shown beside its change. Two medians can disagree with a change that was measured round by round, so
  /// after paired rounds it is the baseline's median with that change applied.
  [[nodiscard]] double typical() const;
  /// That of its metric, or the one that is set for its keys.
  [[nodiscard]] double threshold() const;
};

struct GroupResult {
  std::vector<const CellResult*> cells;
  std::optional<Contest> contest{};  ///< If it has variants that can be judged.
  std::unordered_map<std::string, const Contest::Series*> series{};
  bool has_baseline = false;

  [[nodiscard]] const Contest::Series* series_of(const Sample& sample) const;
};

/// A sample against its baseline.
struct Comparison {
  const Sample* baseline = nullptr;
  const Sample* variant = nullptr;
  const Strings* by = nullptr;  ///< The keys in which they may differ; null unless the analysis chose the baseline.
  /// If not, the judgement goes by the threshold and the spreads alone, and reports do not show it as a verdict.
  bool paired = false;
  Judgement judgement{};
  bool is_one_of_several = false;  ///< The baseline's keys name several, and nothing in the variant chooses.

  /// The change as a logarithm, positive where it is worse; ±1 where there is no ratio.
  [[nodiscard]] double worsening() const;
};

/// Whether a change is beyond doubt: by its verdict, or without pairing by the threshold and spreads that are known.
bool is_clear(const Comparison& change);

/// Which samples are compared with their baselines. Most samples are of metrics that only a selection brings out.
enum class Compared : std::uint8_t { all_metrics, shown_metrics };

/// Everything that can be said of the current runs, whatever a report then selects. It refers to the results.
class Analysis {
 public:
  /// A baseline given here replaces those of the benchmarks.
  explicit Analysis(const Results& results, Keys baseline = {}, Compared compared = Compared::all_metrics);
  Analysis(const Analysis&) = delete;
  Analysis& operator=(const Analysis&) = delete;
  ~Analysis() = default;

  [[nodiscard]] const Results& results() const { return results_; }
  [[nodiscard]] const std::deque<CellResult>& cells() const { return cells_; }
  [[nodiscard]] const std::deque<Sample>& samples() const { return samples_; }
  /// Of the results' `older` runs. They belong to no group, and are compared with nothing.
  [[nodiscard]] const std::deque<Sample>& older_samples() const { return older_samples_; }
  [[nodiscard]] const std::deque<Comparison>& comparisons() const { return comparisons_; }
  /// The number of paired comparisons that the results were searched with, which sets the bar for a change.
  [[nodiscard]] size_t comparison_count() const { return count_.known(); }

  [[nodiscard]] const Keys& baseline(const BenchmarkInfo& definition) const {
    return baseline_.empty() ? definition.baseline : baseline_;
  }
  /// Any sample against any other of the same row, by their paired rounds if they have some.
  [[nodiscard]] Comparison between(const Sample& reference, const Sample& other) const;
  /// The keys in which a sample and its baseline may differ.
  [[nodiscard]] const Strings& compared_keys(const BenchmarkInfo& definition) const {
    return compared_keys_.at(&definition);
  }

 private:
  void gather_cells();
  /// Benchmarks that are compared with each other share the first unit of a metric, where it can be converted.
  [[nodiscard]] Measurement in_shared_unit(Measurement measurement);
  void gather_samples(CellResult& cell, std::deque<Sample>& all);
  void find_cut_runs();
  void gather_older_samples();
  void gather_unfinished_samples(CellResult& cell);
  void compare_with_baselines(Compared compared);
  [[nodiscard]] Comparison compare(const Sample& baseline, const Sample& variant) const;

  const Results& results_;
  Keys baseline_;
  std::unordered_map<const BenchmarkInfo*, Strings> compared_keys_;
  std::deque<CellResult> cells_;
  std::deque<GroupResult> groups_;
  std::deque<Sample> samples_;
  std::deque<CellResult> cells_aside_;  ///< For the samples that enter no statistic.
  std::deque<Sample> older_samples_;
  std::deque<Sample> unfinished_samples_;
  mutable std::map<const GroupResult*, GroupResult> without_baselines_;  ///< Made as `between` needs them.
  std::deque<Comparison> comparisons_;
  std::map<std::pair<std::string, std::string>, Metric> metrics_;  ///< By benchmark and name.
  MetricUnits shared_units_;  ///< Across benchmarks, where one is the baseline of the others.
  ComparisonCount count_;
};

/// Of results that hold one group.
ComparisonCount count_comparisons(const Results& group);

ComparisonCount count_comparisons(const Store& store);

/// By the threshold and the spreads alone.
Comparison compare_as_logged(const Sample& baseline, const Sample& variant);

/// Whether two values that were not paired differ by more than the threshold, and by more than their spreads allow.
bool differ_clearly(const Sample& a, const Sample& b);
/// How much larger the larger of two values is, as a fraction. Absent unless both are positive.
std::optional<double> relative_gap(double a, double b);

}  // namespace furlong
