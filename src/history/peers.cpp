#include "history/peers.hpp"

#include "base/dates.hpp"
#include "base/direction.hpp"
#include "base/json.hpp"
#include "base/numbers.hpp"
#include "base/unicode.hpp"

namespace furlong {
namespace {

/// The action takes one direction for all that a tool reports, which is wrong for JMH and for Go's own metrics.
Better direction_in_action(const std::string& tool, const std::string& unit) {
  if (tool == "customBiggerIsBetter") return Better::higher;
  if (tool == "customSmallerIsBetter") return Better::lower;
  const Better by_unit = guess_direction("", unit);
  if (by_unit != Better::neither) return by_unit;
  if (tool == "benchmarkjs" || tool == "pytest") return Better::higher;
  const bool has_own_units = tool == "go" && unit != "allocs/op";
  return has_own_units || tool == "jmh" ? Better::neither : Better::lower;
}

void add_action_entry(const std::string& suite, const Node& entry, History& history, SeriesList& list) {
  const Node& commit = entry.at("commit");
  HistoryPoint point{.measured_ms = parse_integer(entry.text_of("date")).value_or(0)};
  point.commit = {commit.text_of("id"), commit.text_of("tree_id"),
                  parse_date(commit.text_of("timestamp"), DateRule::utc_start).value_or(point.measured_ms)};
  for (const Node& bench : entry.at("benches").items) {
    const std::optional<double> value = parse_double(bench.text_of("value"));
    // For Go it leaves the rest of the line in the unit.
    const std::string unit(trim(split(bench.text_of("unit"), '\t').front()));
    const SeriesName name{
        suite, {{"test", bench.text_of("name")}}, "value", unit, direction_in_action(entry.text_of("tool"), unit)};
    if (value) point.readings.push_back({list.place_of(name), *value});
    if (!value)
      add_once(history.warnings,
               fmt::format("left out '{}' of '{}' where its value is no number", bench.text_of("name"), suite));
  }
  if (!point.readings.empty()) history.points.push_back(std::move(point));
}

}  // namespace

void import_benchmark_action(const Path& file, History& history, SeriesList& list) {
  const std::string text = decode_text(read_file(file, size_t{256} << 20U));
  const JsonPrefix data = parse_json_prefix(std::string_view(text).substr(std::min(text.find('{'), text.size())));
  if (!data.whole || data.value.find("entries") == nullptr) {
    fail("{} is not a whole data.js of github-action-benchmark; take it from the branch that holds the charts",
         short_path(file));
  }
  try {
    for (const Node& suite : data.value.at("entries").members()) {
      for (const Node& entry : suite.items) add_action_entry(suite.name, entry, history, list);
    }
  } catch (const Error& error) {
    fail("{} is not as github-action-benchmark writes it: {}", short_path(file), error.what());
  }
}

History import_history(const Path& path) {
  if (!path_exists(path)) fail("cannot import {}: there is no such file or folder", path.string());
  History history;
  SeriesList list(history.series);
  const Path action_data = is_folder(path) ? path / "data.js" : path;
  const std::string extension = lower(action_data.extension().string());
  if (path_exists(action_data) && (extension == ".js" || extension == ".json")) {
    import_benchmark_action(action_data, history, list);
  } else if (is_folder(path)) {
    import_asv(path, history, list);
  } else {
    import_history_csv(path, history, list);
  }
  return history;
}

}  // namespace furlong
