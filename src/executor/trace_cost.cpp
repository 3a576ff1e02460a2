#include "executor/trace_cost.hpp"

#include "provenance/places.hpp"

namespace furlong {

bool slows_too_much(double cost_seconds, const Outcome& outcome, const Metrics& metrics) {
  // Without a least threshold, even the longest run would be made twice.
  constexpr double least_threshold = 0.005;
  if (metrics.measure() == Measure::instructions) return false;
  double threshold = Metrics::default_threshold;
  if (const Metric wall = metrics.describe(wall_time); wall.judged) threshold = std::min(threshold, wall.threshold);
  for (const Metric& metric : metrics.declared()) {
    if (metric.judged && !metric.exact) threshold = std::min(threshold, metric.threshold);
  }
  const double seconds =
      metrics.measure() == Measure::wall ? outcome.wall_seconds : outcome.user_seconds + outcome.system_seconds;
  return cost_seconds > seconds * std::max(threshold, least_threshold) / 10;
}

bool only_slowed_its_start(const FileTrace& trace, const ReaderConfig& reader_config) {
  constexpr int64_t calls_of_a_start = 600;
  constexpr uint32_t own_opens_of_a_start = 20;
  const Metrics& metrics = reader_config.metrics;
  const auto is_asked_for = [&](const std::string& name) {
    return metrics.find(name) != nullptr || metrics.describe(name).judged;
  };
  if (reader_config.readers.empty() || metrics.measure() != Measure::wall ||
      std::ranges::any_of(Strings{wall_time, user_time, system_time}, is_asked_for))
    return false;
  uint32_t own_opens = 0;
  for (const PathUse& path : trace.paths) {
    const bool is_there = path.is_write() || path.found == protocol::Found::file;
    if (is_there && !is_system_path(path.place) && !has_text(path.place, ".so")) own_opens += path.opens;
  }
  return trace.calls <= calls_of_a_start && own_opens <= own_opens_of_a_start;
}

}  // namespace furlong
