#include "workflows/history/followed.hpp"

#include "analysis/table.hpp"

namespace furlong {

SeriesName series_of(const Sample& sample, const std::string& testbed) {
  const Metric& metric = *sample.metric;
  Keys keys = sample.cell->axes.without({sample.cell->definition->axis_of_revisions}).with(sample.output_keys);
  if (!testbed.empty()) keys.set(testbed_key, testbed);
  return {sample.cell->benchmark(), keys, metric.name, metric.unit, metric.better, sample.threshold()};
}

bool is_followed(const Sample& sample, const Selection& selection) {
  return sample.value && sample.cell->failures().empty() && (sample.metric->judged || selection.asks_for(metric_key)) &&
         is_shown(sample, selection);
}

Keys machine_of(const Results& results, const RunSummary& run) {
  const auto found = results.machines.find(run.context->machine);
  return found == results.machines.end() ? Keys{} : found->second.without({"host"});
}

std::string failure_text(const CellSummary& cell, const std::string& status, const std::string& evidence) {
  return fmt::format("{}: {}\n{}", cell.label(), status, evidence);
}

std::string last_failure_text(const CellSummary& cell) {
  return failure_text(cell, cell.failures().back().status, cell.failures().back().evidence);
}

}  // namespace furlong
