#include "gate/advice.hpp"

#include "model/cpu_use.hpp"

namespace furlong {

std::string measure_advice(const Sample& sample) {
  const std::string& metric = sample.metric->name;
  const Measure measure = sample.cell->definition->metrics.measure();
  if ((metric != wall_time && metric != cpu_time) || !sample.output_keys.empty() || sample.cell->shown == 0) return {};
  if (measure == Measure::duet) return " --measure instructions has no noise, but does not see caches.";
  switch (sample.cell->last_shown().cpu_use) {
    case CpuUse::one_core: return " The command keeps one core busy, so --measure duet is likely to give a verdict.";
    case CpuUse::several_cores:
      if (measure == Measure::wall)
        return " The command uses several cores, so --measure cpu is likely to be steadier.";
      return " --measure instructions has no noise, but does not see caches.";
    case CpuUse::mostly_waits:
    case CpuUse::unknown: break;
  }
  return {};
}

}  // namespace furlong
