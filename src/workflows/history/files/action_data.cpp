// The data.js of github-action-benchmark: for each suite a list of runs, each with its commit and its benches.

#include <map>

#include "base/dates.hpp"
#include "base/json.hpp"
#include "base/numbers.hpp"
#include "base/unicode.hpp"
#include "workflows/history/files/peers.hpp"

namespace furlong {
namespace {

const std::string occurrence_key = "occurrence";

struct Bench {
  std::string name;
  std::optional<double> value;
  std::string unit;
};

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

/// For Go the action leaves the rest of the line in the unit, as in "ns/op  96 B/op". Its later versions also list
/// each of those as a bench of its own, right after. The same name is used here, so that the series goes on.
std::vector<Bench> benches_in(const Node& entry) {
  const std::vector<Node>& listed = entry.at("benches").items;
  std::vector<Bench> benches;
  for (auto bench = listed.begin(); bench != listed.end(); ++bench) {
    const std::string name = bench->text_of("name");
    const std::string unit = bench->text_of("unit");
    const bool is_of_go = entry.text_of("tool") == "go" || contains(unit, '\t');
    const std::string spaced = replace_all(unit, "\t", " ");
    std::vector<std::string_view> words = split(spaced, ' ');
    std::erase(words, "");
    const bool has_more = is_of_go && words.size() > 2 && parse_double(words[1]);
    benches.push_back({name, parse_double(bench->text_of("value")), std::string(has_more ? words[0] : trim(unit))});
    if (!has_more || (bench + 1 != listed.end() && bench[1].text_of("name").starts_with(name + " - "))) continue;
    for (size_t i = 1; i + 1 < words.size(); i += 2) {
      benches.push_back(
          {fmt::format("{} - {}", name, words[i + 1]), parse_double(words[i]), std::string(words[i + 1])});
    }
  }
  return benches;
}

class SuiteImporter {
 public:
  SuiteImporter(const Node& suite, History& history, SeriesList& list) : suite_(suite), history_(history), list_(list) {
    for (const Node& entry : suite.items) {
      const Node& commit = entry.at("commit");
      add_once(commits_by_timestamp_[commit.text_of("timestamp")], commit.text_of("id"));
    }
  }

  void import() {
    for (const Node& entry : suite_.items) {
      const Node& commit = entry.at("commit");
      HistoryPoint point{.measured_ms = parse_integer(entry.text_of("date")).value_or(0)};
      point.commit = {commit.text_of("id"), commit.text_of("tree_id"), date_of(commit, point.measured_ms)};
      add_readings(entry, point);
      if (!point.values.empty()) history_.points.push_back(std::move(point));
    }
  }

 private:
  /// For a pull request, the action's timestamp is the time at which the repository's page last changed. There, and
  /// where commits share a timestamp, the time of the commit's first run says more of its place.
  int64_t date_of(const Node& commit, int64_t run_ms) {
    const std::string timestamp = commit.text_of("timestamp");
    const std::optional<int64_t> stated = parse_date(timestamp, DateRule::utc_start);
    if (!stated) return run_ms;
    const std::string url = commit.text_of("url");
    const bool is_stale =
        (has_text(url, "/pull/") && has_text(url, "/commits/")) || commits_by_timestamp_.at(timestamp).size() > 1;
    return is_stale && run_ms != 0 ? first_runs_.try_emplace(commit.text_of("id"), run_ms).first->second : *stated;
  }

  void add_readings(const Node& entry, HistoryPoint& point) {
    std::map<std::string, Strings> units_by_name;
    for (const Bench& bench : benches_in(entry)) {
      Strings& units = units_by_name[bench.name];
      units.push_back(bench.unit);
      // Units that cannot be converted keep their series apart already.
      const auto occurrence = std::ranges::count_if(
          units, [&](const std::string& unit) { return convert(1, bench.unit, unit).has_value(); });
      SeriesName name{suite_.name,
                      {{"test", bench.name}},
                      "value",
                      bench.unit,
                      direction_in_action(entry.text_of("tool"), bench.unit)};
      if (occurrence > 1) name.keys.set(occurrence_key, std::to_string(occurrence));
      if (bench.value) {
        point.values.push_back({list_.place_of(name), *bench.value});
      } else {
        add_once(history_.warnings,
                 fmt::format("left out '{}' of '{}' where its value is no number", bench.name, suite_.name));
      }
    }
  }

  const Node& suite_;
  History& history_;
  SeriesList& list_;
  std::map<std::string, Strings> commits_by_timestamp_;
  std::map<std::string, int64_t> first_runs_;
};

}  // namespace

ImportedHistory import_benchmark_action(const Path& file) {
  const std::string text = decode_text(read_file(file, size_t{256} << 20U), short_path(file));
  const JsonPrefix data = parse_json_prefix(std::string_view(text).substr(std::min(text.find('{'), text.size())));
  if (!data.whole || data.value.find("entries") == nullptr) {
    fail("{} is not a whole data.js of github-action-benchmark; take it from the branch that holds the charts",
         short_path(file));
  }
  ImportedHistory imported{.added_keys = {occurrence_key}};
  SeriesList list(imported.history.series);
  try {
    for (const Node& suite : data.value.at("entries").members()) SuiteImporter(suite, imported.history, list).import();
  } catch (const Error& error) {
    fail("{} is not as github-action-benchmark writes it: {}", short_path(file), error.what());
  }
  return imported;
}

}  // namespace furlong
