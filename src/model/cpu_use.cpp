#include "model/cpu_use.hpp"

namespace furlong {

std::optional<double> cpu_seconds_of(const Run& run) {
  double sum = 0;
  for (const std::string& part : cpu_time_parts) {
    const std::optional<double> seconds = run.seconds_of(part);
    if (!seconds) return std::nullopt;
    sum += *seconds;
  }
  return sum;
}

CpuUse cpu_use_of(const Run& run) {
  const std::optional<double> wall = run.seconds_of(wall_time);
  const std::optional<double> cpu = cpu_seconds_of(run);
  if (!wall || !cpu) return CpuUse::unknown;
  // Low enough that a command which only waits for its turn on a busy machine is not taken for an idle one.
  if (*cpu < 0.2 * *wall) return CpuUse::mostly_waits;
  return *cpu > 1.3 * *wall ? CpuUse::several_cores : CpuUse::one_core;
}

}  // namespace furlong
