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

std::optional<double> seconds_asleep(const Run& run) {
  constexpr int enough_looks = 5;
  const std::optional<double> wall = run.looks.all < enough_looks ? std::nullopt : run.seconds_of(wall_time);
  return wall ? std::optional(run.looks.share(run.looks.idle) * *wall) : std::nullopt;
}

CpuUse cpu_use_of(const Run& run) {
  const std::optional<double> wall = run.seconds_of(wall_time);
  const std::optional<double> cpu = cpu_seconds_of(run);
  if (!wall || !cpu) return CpuUse::unknown;
  if (*cpu > 1.3 * *wall) return CpuUse::several_cores;
  if (*cpu > 0.5 * *wall) return CpuUse::one_core;
  // The rest of its time may have been spent in the queue for a core.
  const Looks& looks = run.looks;
  const std::optional<double> asleep = seconds_asleep(run);
  if (!asleep) return CpuUse::unknown;
  if (*asleep > 4 * *cpu && 2 * looks.idle > looks.all) return CpuUse::mostly_waits;
  return looks.share(looks.parallel) > 0.3 ? CpuUse::several_cores : CpuUse::one_core;
}

}  // namespace furlong
