#include "model/metric.hpp"
#include "store/run_record.hpp"

namespace furlong {
namespace {

void from_format_1(Json& run) {
  run["purpose"] = run.value("round", 1) == 0 ? Purpose::warm_up : Purpose::measurement;
  if (Json& cell = run["cell"]; !cell.contains("entries") || !cell["entries"].is_array()) {
    Keys keys;
    for (const auto& member : cell.items()) keys.set(member.key(), member.value());
    cell = keys;
  }
  if (!run.contains("measurements")) return;
  for (Json& each : run["measurements"]) {
    const std::string metric = each.at("metric");
    if (!contains(Strings{wall_time, user_time, system_time, peak_rss}, metric) || !each.value("keys", Keys()).empty())
      continue;
    each["source"] = Source::process;
    if (metric == wall_time && each.value("unit", "") == "s") run["seconds_spent"] = each["value"];
  }
}

void from_format_2(Json& run) {
  run["git_commit"] = run.value("commit", "");
  run["is_final"] = run.value("round", 1) > 1 && run.contains("shuffle_id");
  const std::string note = run.value("ending_note", "");
  const std::string_view headline = split(note, '\n').front();
  run["lost_its_wrapper"] = run.value("ending", "") == status::setup_error &&
                            (has_text(headline, " before the command did") || has_text(headline, " cannot be used; "));
  const std::string evidence = run.value("status", "") == status::ok ? run.value("evidence", "") : "";
  Keys warnings;
  for (const std::string_view line : split(evidence, '\n')) {
    if (!line.empty()) warnings.set(line.substr(0, line.find(':')), std::string(line));
  }
  run["warnings"] = warnings;
}

}  // namespace

void migrate_record(Json& run) {
  if (!run.contains("purpose")) from_format_1(run);
  if (!run.contains("is_final")) from_format_2(run);
}

}  // namespace furlong
