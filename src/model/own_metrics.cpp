#include "model/own_metrics.hpp"

namespace furlong {

std::span<const OwnMetric> own_metrics() {
  using enum OwnMetric::Kind;
  constexpr std::string_view here = "a command that runs on this machine, behind no wrapper";
  constexpr std::string_view tree =
      "a server that is the service's own process or below it; to measure one in a container or on another host, "
      "give the service an 'inside'";
  constexpr std::string_view gpu =
      "a run of 2 s or more without -j or a duet, on a GPU for which nvidia-smi or amdgpu answers throughout";
  constexpr std::string_view power =
      "a run of 2 s or more without -j or a duet, on a GPU for which amdgpu gives its power throughout, or nvidia-smi "
      "its power.draw.average; an A100 or older has none, so let the command print its energy there, and read that";
  constexpr std::string_view counters =
      "the CPU's counters, a command behind no wrapper, and runs that were made when it was asked for";
  static const std::vector<OwnMetric> all{
      {wall_time, "s", of_command, "a command that starts"},
      {user_time, "s", of_command, here},
      {system_time, "s", of_command, here},
      {peak_rss, "B", of_command, here},
      {client_peak_rss, "B", with_service, here},
      {service_peak_rss, "B", with_service, tree},
      {service_cpu_time, "s", with_service,
       "a server that is the service's own process or below it, and that does not ignore SIGCHLD"},
      {service_start_time, "s", with_service, "a service with 'ready'"},
      {peak_gpu_memory, "B", sensor, gpu},
      {gpu_power, "W", sensor, power},
      {gpu_energy, "J", sensor, power},
      {gpu_temperature, "°C", sensor, gpu},
      {cpu_energy, "J", sensor,
       "a run of 2 s or more without -j or a duet, and leave to read /sys/class/powercap/intel-rapl:*/energy_uj"},
      {"cycles", "", counter, counters},
      {instructions, "", counter, counters},
      {"cache_references", "", counter, counters},
      {"cache_misses", "", counter, counters},
      {"branches", "", counter, counters},
      {"branch_misses", "", counter, counters},
      {"page_faults", "", counter, counters}};
  return all;
}

const OwnMetric* find_own_metric(std::string_view name) {
  const std::span<const OwnMetric> all = own_metrics();
  const auto found = std::ranges::find(all, name, &OwnMetric::name);
  return found == all.end() ? nullptr : &*found;
}

Strings own_metric_names() {
  return mapped(own_metrics(), [](const OwnMetric& each) { return std::string(each.name); });
}

}  // namespace furlong
