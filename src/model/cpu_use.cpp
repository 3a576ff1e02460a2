#include "model/cpu_use.hpp"

#include "model/metric.hpp"

namespace furlong {

CpuUse cpu_use_of(const Run& run) {
  const std::optional<double> wall = run.seconds_of(wall_time);
  const std::optional<double> user = run.seconds_of(user_time);
  const std::optional<double> system = run.seconds_of(system_time);
  if (!wall || !user || !system) return CpuUse::unknown;
  // Low enough that a command which only waits for its turn on a busy machine is not taken for an idle one.
  if (*user + *system < 0.2 * *wall) return CpuUse::mostly_waits;
  return *user + *system > 1.3 * *wall ? CpuUse::several_cores : CpuUse::one_core;
}

}  // namespace furlong
