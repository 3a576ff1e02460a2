#include "report/presentation.hpp"

#include "report/wording.hpp"

namespace furlong {

std::string Presentation::of_key(const std::string& key) const {
  return key == metric_key || key == benchmark_key ? key : labels.get(key, key);
}

std::string Presentation::of_value(const std::string& key, const std::string& value) const {
  return labels.empty() ? value : labels.get(key + ':' + value, value);
}

Keys Presentation::of_keys(const Keys& keys) const {
  Keys shown;
  for (const auto& [key, value] : keys) shown.set(of_key(key), of_value(key, value));
  return shown;
}

std::string Presentation::name_of(const Keys& keys) const { return keys_label(of_keys(keys)); }

Report Presentation::applied_to(const Report& report) const {
  Report shown = report;
  for (Table& table : shown.tables) {
    table.keys = of_keys(table.keys);
    table.fixed_keys = of_keys(table.fixed_keys);
    for (std::string& key : table.row_keys) key = of_key(key);
    for (std::string& key : table.column_keys) key = of_key(key);
    for (TableColumn& column : table.columns) column.keys = of_keys(column.keys);
    for (TableRow& row : table.rows) row.keys = of_keys(row.keys);
  }
  return shown;
}

Keys provenance(const Report& report) {
  constexpr size_t most_named = 3;
  Strings machines;
  Strings builds;
  std::vector<int64_t> times;
  const auto add_build = [&](const std::string& build) {
    if (!build.empty() && builds.size() < 100) add_once(builds, build);
  };
  const Results& results = report.analysis->results();
  for (const CellSummary* cell : report.cells) {
    for (const Run& run : cell->details().whole_runs) {
      times.push_back(run.started_ms);
      add_build(run.commit.substr(0, 10) + (CommitLabel::parse(run.commit).dirty ? " with changes" : ""));
      const Keys facts = run.measurements.empty() ? Keys{} : run.measurements.front().facts;
      add_build(facts.get("build"));
      const auto machine = results.machines.find(run.machine);
      const Keys known = machine != results.machines.end() ? machine->second : facts;
      Strings parts = known.only({"cpu", "gpu", "memory", "os"}).values();
      std::erase(parts, "");
      if (!parts.empty()) add_once(machines, join(parts));
    }
  }
  Keys all;
  if (!machines.empty())
    all.set("Machine",
            machines.front() + (machines.size() > 1 ? ", and " + counted(machines.size() - 1, "other") : ""));
  if (!times.empty()) all.set("Date", iso_dates(std::ranges::min(times), std::ranges::max(times)));
  if (!builds.empty()) all.set("Build", join_some(builds, most_named));
  return all;
}

}  // namespace furlong
