#pragma once

#include "model/metric.hpp"
#include "model/run.hpp"

namespace furlong {

/// The metrics whose sum is a run's CPU time. The kernel only samples how it divides between them.
inline const Strings cpu_time_parts{user_time, system_time};
std::optional<double> cpu_seconds_of(const Run& run);
/// For how long none of its threads wanted a core. Absent if too few looks were taken.
std::optional<double> seconds_asleep(const Run& run);

enum class CpuUse : std::uint8_t { unknown, mostly_waits, one_core, several_cores };

/// Time in the queue for a core is no waiting.
CpuUse cpu_use_of(const Run& run);

}  // namespace furlong
