#pragma once

#include "model/normaliser.hpp"
#include "model/results.hpp"
#include "model/selection.hpp"
#include "workflows/tune/tuning.hpp"

namespace furlong {

/// What one run is worth to a search.
struct Score {
  bool works = false;             ///< It ended well, and kept the limits.
  std::optional<double> value{};  ///< The metric; of several rows, their geometric mean.
  size_t rows = 0;
  std::string fault{};  ///< Why it does not work.
};

/// Turns the runs of one benchmark into scores.
class Objective {
 public:
  /// Without a name, the metric is the only one that the first working run has judged.
  Objective(const BenchmarkInfo& benchmark, std::string metric, bool needs_metric, std::vector<Limit> limits,
            const Selection& selection, Normaliser& normaliser);

  Score score(Run run);
  /// Those of the metrics that are judged or have a limit.
  std::vector<TunedValue> values_of(Run run);
  /// Known once a run has worked.
  [[nodiscard]] const std::optional<Metric>& metric() const { return metric_; }
  /// Lower is better, and equal ratios make equal steps.
  [[nodiscard]] double cost_of(double value) const;

 private:
  void choose_metric(const Run& run);
  /// Empty if it keeps the limits that were asked for, and the campaign's own.
  [[nodiscard]] std::string broken_limit(const Run& run) const;
  [[nodiscard]] std::vector<const Measurement*> selected(const Run& run, const std::string& metric) const;

  const BenchmarkInfo& benchmark_;
  std::string wanted_;
  bool needs_metric_;
  std::vector<Limit> limits_;
  const Selection& selection_;
  Normaliser& normaliser_;
  std::optional<Metric> metric_;
  bool has_only_positive_values_ = true;
};

}  // namespace furlong
