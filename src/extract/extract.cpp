#include "extract/extract.hpp"

#include "base/unicode.hpp"
#include "extract/log/run_files.hpp"
#include "extract/reader_pass.hpp"
#include "extract/status.hpp"
#include "extract/values/derive.hpp"
#include "model/metric_units.hpp"

namespace furlong {
namespace {

/// An output key named like an axis becomes `log.NAME`.
void avoid_axis_names(Run& run) {
  const auto free_name = [&](const std::string& name) {
    return run.cell.has(name) || name == benchmark_key || name == metric_key ? "log." + name : name;
  };
  for (std::string& name : run.promoted) name = free_name(name);
  for (Measurement& measurement : run.measurements) {
    for (Keys* keys : {&measurement.keys, &measurement.facts}) {
      Keys changed;
      for (const auto& [name, value] : *keys) changed.set(free_name(name), value);
      *keys = std::move(changed);
    }
  }
}

/// What furlong measured itself outlasts a reading, unless the output has a metric of that name.
void add_own_measurements(Run& run, std::vector<Measurement> earlier, const Metrics& metrics) {
  for (Measurement& measurement : earlier) {
    if (measurement.source == Source::output || run.find(measurement.metric) != nullptr) continue;
    const MetricUnits wanted({{measurement.metric, metrics.describe(measurement.metric, {}, measurement.source).unit}});
    static_cast<void>(wanted.express(measurement));  // or else it keeps its own unit
    run.measurements.push_back(std::move(measurement));
  }
}

}  // namespace

void read_output(Run& run, const ReaderConfig& config, const Output& output, const Trace& trace) {
  Extracted found = run_readers(config, output, trace);
  if (found.problem.empty()) found.problem = doubt_after_second_look(config, output, found);
  for (const Log* log : found.logs) {
    if (log->is_garbled()) found.problem = fmt::format("{}: {}", log->name(), unmarked_wide_text);
  }
  run.readers_digest = config.digest;
  run.promoted = std::move(found.promoted);
  std::vector<Measurement> earlier = std::exchange(run.measurements, std::move(found.measurements));
  add_own_measurements(run, std::move(earlier), config.metrics);
  const std::string underived = derive_metrics(config.metrics, run.cell, run.measurements);
  avoid_axis_names(run);
  const bool has_empty_rows = std::ranges::any_of(run.measurements, [](const Measurement& m) { return !m.value; });
  const std::string& problem = found.problem.empty() && !has_empty_rows ? underived : found.problem;
  set_status(run, config, output.streams, {found.logs, problem, found.found_nothing});
  run.warnings = run.usable() ? warnings_of_rules(run, config, found.logs) : Keys{};
  for (const auto& [rule, line] : run.warnings) run.evidence += (run.evidence.empty() ? "" : "\n") + line;
  if (!run.imported_path().empty()) {
    const std::optional<int64_t> date = stated_date(config.dates, output.streams.front());
    run.started_ms = date.value_or(run.started_ms);
    run.log_states_date |= date.has_value();
  }
  // A Slurm job's runs may be stored by a furlong that does not have the job's secrets.
  run.evidence = redacted(run.evidence, Audience::user);
}

bool has_its_logs(const Path& results, const Run& run) {
  return std::ssize(list_files(results / (run.logs.folder.empty() ? "logs/-" : run.logs.folder))) >= run.logs.files;
}

bool needs_lost_logs(const Path& results, const Run& run, const ReaderConfig& reader_config) {
  const std::string& digest = run.readers_digest;
  return !digest.empty() && digest != reader_config.digest && digest != reader_config.digest_in_format_2 &&
         !has_its_logs(results, run);
}

bool reread(const Path& results, Run& run, const ReaderConfig& reader_config, Keys placeholders, const Path& base) {
  const Path folder = results / (run.logs.folder.empty() ? "logs/-" : run.logs.folder);
  if (!has_its_logs(results, run)) return false;
  placeholders.set("round", std::to_string(run.round));
  const RunFiles files(reader_config, std::move(placeholders), base, folder);
  // An adopted run has one log, which every reader reads.
  const Output adopted{{Log(Path(run.adopted_from).filename(), folder / run_file::standard_output)}};
  read_output(run, reader_config, run.adopted_from.empty() ? files.output() : adopted);
  return true;
}

}  // namespace furlong
