#pragma once

#include "analysis/summaries.hpp"
#include "model/explanation.hpp"

namespace furlong {

/// A change seen from its cheaper side, so that a speed-up is explained as the regression that undoing it would be.
class CostGrowth {
 public:
  CostGrowth(const Comparison& comparison, bool is_gain);

  /// From the timed runs, which no profiler disturbed.
  [[nodiscard]] Explanation::Kind kind() const;
  /// CPU times cannot tell a wait from the queue for a core, but the seconds that each side slept can.
  [[nodiscard]] Explanation::Kind kind_by_sleep(double cheap_asleep, double costly_asleep) const;
  /// As a logarithm. A smaller growth of a time or a count explains nothing.
  [[nodiscard]] double least_that_explains() const { return std::min(0.02, size_ / 4); }
  /// Of the costly side.
  [[nodiscard]] double run_seconds() const;

  const Sample& cheap;
  const Sample& costly;

 private:
  [[nodiscard]] double of(const std::string& metric) const;
  [[nodiscard]] double of_cpu() const;
  [[nodiscard]] double least_seconds() const;
  [[nodiscard]] Explanation::Kind kind_of_work() const;

  double size_;
};

}  // namespace furlong
