#pragma once

#include <cstdint>
#include <span>

#include "base/text.hpp"

namespace furlong {

inline const std::string wall_time = "wall_time";
inline const std::string user_time = "user_time";
inline const std::string system_time = "system_time";
inline const std::string peak_rss = "peak_rss";
// Programs print metrics of the following names too, and what they print goes first.
inline const std::string cpu_time = "cpu_time";
inline const std::string instructions = "instructions";
inline const std::string client_peak_rss = "client_peak_rss";
inline const std::string service_peak_rss = "service_peak_rss";
inline const std::string service_cpu_time = "service_cpu_time";
inline const std::string service_start_time = "service_start_time";
inline const std::string peak_gpu_memory = "peak_gpu_memory";
inline const std::string gpu_power = "gpu_power";
inline const std::string gpu_energy = "gpu_energy";
inline const std::string gpu_temperature = "gpu_temperature";
inline const std::string cpu_energy = "cpu_energy";

/// Sensors are too slow to say anything of a shorter run.
constexpr double least_sensed_seconds = 2;

/// A metric that furlong measures itself, so that no campaign has to declare it. Less of it is better.
struct OwnMetric {
  enum class Kind : std::uint8_t {
    of_command,
    with_service,
    sensor,
    counter,  ///< The kernel counts it, and only where it is asked for.
  };

  std::string_view name;
  std::string_view unit;
  Kind kind = Kind::of_command;
  std::string_view needs{};  ///< What it takes to be measured, to follow "it needs".
};

std::span<const OwnMetric> own_metrics();
/// Null for any other.
const OwnMetric* find_own_metric(std::string_view name);
Strings own_metric_names();

}  // namespace furlong
