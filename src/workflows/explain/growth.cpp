#include "workflows/explain/growth.hpp"

#include "base/averages.hpp"

namespace furlong {
namespace {

/// The median of its timed runs.
double seconds_of(const Sample& side, const std::string& metric) {
  const Sample* found = side.cell->find(metric);
  return found == nullptr ? 0 : found->value.value_or(0);
}

double cpu_seconds_in(const Sample& side) {
  double seconds = 0;
  for (const std::string& part : cpu_time_parts) seconds += seconds_of(side, part);
  return seconds;
}

std::optional<double> seconds_asleep_in(const Sample& side) {
  std::vector<double> seconds;
  for (const RunSummary& run : side.cell->runs) {
    if (run.is_shown && run.seconds_asleep >= 0) seconds.push_back(run.seconds_asleep);
  }
  return seconds.empty() ? std::nullopt : std::optional(median(seconds));
}

}  // namespace

CostGrowth::CostGrowth(const Comparison& comparison, bool is_gain)
    : cheap(is_gain ? *comparison.variant : *comparison.baseline),
      costly(is_gain ? *comparison.baseline : *comparison.variant),
      size_(std::abs(comparison.worsening())) {}

double CostGrowth::run_seconds() const { return seconds_of(costly, wall_time); }

double CostGrowth::of(const std::string& metric) const {
  return seconds_of(costly, metric) - seconds_of(cheap, metric);
}

double CostGrowth::of_cpu() const { return cpu_seconds_in(costly) - cpu_seconds_in(cheap); }

double CostGrowth::least_seconds() const { return seconds_of(cheap, wall_time) * least_that_explains(); }

Explanation::Kind CostGrowth::kind_of_work() const {
  using enum Explanation::Kind;
  if (of_cpu() <= least_seconds()) return unknown;
  return of(system_time) > of(user_time) ? in_kernel : more_cpu;
}

Explanation::Kind CostGrowth::kind() const {
  if (costly.metric->name == instructions) return Explanation::Kind::more_work;
  if (costly.metric->name == cpu_time || spoils_the_clock(costly.cell->definition->metrics.measure()))
    return kind_of_work();
  if (of(wall_time) <= least_seconds() || of_cpu() >= of(wall_time) / 3) return kind_of_work();
  const std::optional<double> asleep = seconds_asleep_in(costly);
  return asleep ? kind_by_sleep(seconds_asleep_in(cheap).value_or(0), *asleep) : Explanation::Kind::waiting;
}

/// A sleep ends only when the woken thread gets its core, so the work is counted with its time in the queue as well.
Explanation::Kind CostGrowth::kind_by_sleep(double cheap_asleep, double costly_asleep) const {
  const double cpu = cpu_seconds_in(costly);
  const double awake = run_seconds() - costly_asleep;
  const double work = of_cpu() * (cpu > 0 ? std::max(awake / cpu, 1.0) : 1.0);
  const bool waits = costly_asleep - cheap_asleep > std::max(work, least_seconds() / 2);
  return waits ? Explanation::Kind::waiting : kind_of_work();
}

}  // namespace furlong
