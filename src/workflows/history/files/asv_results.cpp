// A results folder of airspeed velocity: benchmarks.json, and a folder for each machine with a file for each commit and
// environment.

#include <map>

#include "base/json.hpp"
#include "base/numbers.hpp"
#include "base/unicode.hpp"
#include "workflows/history/files/peers.hpp"

namespace furlong {
namespace {

const std::string version_key = "benchmark_version";

/// Python writes NaN for a benchmark that was skipped, which JSON does not allow.
Node python_json(const Path& file) {
  std::string text = decode_text(read_file(file), short_path(file));
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') in_string = !in_string;
    if (in_string && text[at] == '\\') ++at;
    for (const std::string_view word : {"NaN", "-Infinity", "Infinity"}) {
      if (!in_string && std::string_view(text).substr(at).starts_with(word)) text.replace(at, word.size(), "null");
    }
  }
  JsonPrefix json = parse_json_prefix(text);
  if (!json.whole || !json.value.is_map()) fail("it is not whole JSON");
  return std::move(json.value);
}

/// Without benchmarks.json, asv's rule for names still tells the kind.
SeriesName asv_series(const std::string& name, const Node* about) {
  const std::string function = name.substr(name.rfind('.') + 1);
  std::string kind = function.substr(0, function.find('_'));
  if (about != nullptr) kind = about->text_of("type", kind);
  if (kind.starts_with("time")) return {name, {}, "time", "s", Better::lower};
  if (kind.starts_with("mem")) return {name, {}, "memory", "B", Better::lower};
  if (kind.starts_with("peakmem")) return {name, {}, "peak_memory", "B", Better::lower};
  const std::string unit = about != nullptr && about->text_of("unit") != "unit" ? about->text_of("unit") : "";
  return {name, {}, "value", unit, guess_direction(function, unit)};
}

/// The values of one parameter, which asv stores as Python prints them. Namesakes are numbered as asv does it today.
Strings parameter_values(const Node& list) {
  const Strings printed = mapped(list.items, [](const Node& item) { return without_addresses(item.scalar); });
  std::map<std::string, int> seen;
  Strings values;
  for (const std::string& text : printed) {
    const bool is_quoted = text.size() > 1 && text.starts_with('\'') && text.ends_with('\'');
    const std::string bare = is_quoted ? text.substr(1, text.size() - 2) : text;
    if (std::ranges::count(printed, text) > 1) {
      values.push_back(fmt::format("{} ({})", text, seen[text]++));
    } else {
      values.push_back(contains(printed, bare) ? text : bare);  // '1' is not 1
    }
  }
  return values;
}

/// The last parameter varies fastest.
Keys parameters_at(size_t position, const std::vector<Strings>& lists, const Node* about) {
  const Node* given = about != nullptr ? about->find("param_names") : nullptr;
  const Strings names = given != nullptr ? given->texts() : Strings{};
  Strings values(lists.size());
  for (size_t i = lists.size(); i-- > 0; position /= lists[i].size()) values[i] = lists[i][position % lists[i].size()];
  Keys keys;
  for (size_t i = 0; i < values.size(); ++i) {
    const std::string name = names.size() == values.size() ? names[i] : fmt::format("param{}", i + 1);
    keys.set(
        contains(Strings{"env", testbed_key, metric_key, benchmark_key, version_key}, name) ? "param." + name : name,
        values[i]);
  }
  return keys;
}

/// Format 2 has a list of columns for each benchmark. Format 1 has a mapping, or only the number.
const Node* column_of(const Node& result, const std::string& column, const Strings& columns) {
  if (result.is_map()) return result.find(column);
  if (columns.empty()) return column == "result" ? &result : nullptr;
  const auto position = static_cast<size_t>(std::ranges::find(columns, column) - columns.begin());
  return position < result.items.size() ? &result.items[position] : nullptr;
}

/// asv gives a benchmark a new version when its code changes, and compares no results of different versions. Unless
/// the user sets it, it is a hash of that code. Format 1 lists the versions beside the results.
std::string version_of(const Node& result, const Node& run, const Strings& columns) {
  const Node* listed = run.find("benchmark_version");
  const Node* version = listed != nullptr ? listed->find(result.name) : column_of(result, "version", columns);
  constexpr size_t length_of_hash = 64;
  if (version == nullptr) return "";
  return version->scalar.size() == length_of_hash ? version->scalar.substr(0, 8) : version->scalar;
}

class AsvImporter {
 public:
  AsvImporter(Node benchmarks, History& history, SeriesList& list)
      : benchmarks_(std::move(benchmarks)), history_(history), list_(list) {}

  void add_file(const Path& file) {
    const Node run = python_json(file);
    if (run.find("commit_hash") == nullptr || run.find("results") == nullptr) fail("it holds no results");
    if (parse_integer(run.text_of("version")) > 2)
      fail("its format {} is newer than those that furlong knows", run.text_of("version"));
    const std::string machine = python_json(file.parent_path() / "machine.json").text_of("machine");
    const std::string named = run.find("params") != nullptr ? run.at("params").text_of("machine", machine) : machine;
    if (named != machine) fail("it is of the machine '{}', and lies with those of '{}'", named, machine);
    const std::string stem = file.stem();
    const Keys place{{testbed_key, machine}, {"env", run.text_of("env_name", stem.substr(stem.find('-') + 1))}};
    HistoryPoint point{{run.text_of("commit_hash"), "", parse_integer(run.text_of("date")).value_or(0)}};
    const Strings columns = run.find("result_columns") != nullptr ? run.at("result_columns").texts() : Strings{};
    for (const Node& result : run.at("results").members()) {
      const std::string version = version_of(result, run, columns);
      add_result(result, columns, version.empty() ? place : place.with({{version_key, version}}), point);
      if (version.empty()) continue;
      const std::pair dated(point.commit.date_ms, version);
      auto& first = first_versions_.try_emplace(result.name, dated).first->second;
      first = std::min(first, dated);
    }
    if (!point.values.empty()) history_.points.push_back(std::move(point));
  }

  /// Results from before asv stored versions go with the oldest one.
  void fill_in_versions() {
    for (SeriesName& name : history_.series) {
      const auto first = first_versions_.find(name.benchmark);
      if (first != first_versions_.end() && !name.keys.has(version_key))
        name.keys.set(version_key, first->second.second);
    }
  }

 private:
  void add_result(const Node& result, const Strings& columns, const Keys& place, HistoryPoint& point) {
    const Node* values = column_of(result, "result", columns);
    if (values == nullptr || values->is_blank()) return;  // it failed
    const Node* parameters = column_of(result, "params", columns);
    std::vector<Strings> lists;
    size_t combinations = 1;
    for (size_t i = 0; parameters != nullptr && i < parameters->items.size(); ++i)
      combinations *= lists.emplace_back(parameter_values(parameters->items[i])).size();
    const std::vector<const Node*> numbers = values->elements();
    if (numbers.size() != combinations) {
      add_once(history_.warnings,
               fmt::format("left out '{}' where its values do not match its parameters", result.name));
      return;
    }
    const Node* about = benchmarks_.find(result.name);
    SeriesName name = asv_series(result.name, about);
    for (size_t i = 0; i < numbers.size(); ++i) {
      name.keys = parameters_at(i, lists, about).with(place);
      if (const std::optional<double> value = parse_double(numbers[i]->scalar))
        point.values.push_back({list_.place_of(name), *value});
    }
  }

  Node benchmarks_;
  History& history_;
  SeriesList& list_;
  std::map<std::string, std::pair<int64_t, std::string>> first_versions_;  ///< By benchmark, with the date.
};

}  // namespace

std::string without_addresses(std::string text) {
  constexpr std::string_view start = " at 0x";
  for (size_t at = text.find(start, text.find('<')); at != text.npos; at = text.find(start, at + 1)) {
    const size_t end = text.find_first_not_of("0123456789abcdefABCDEF", at + start.size());
    if (end != text.npos && is_one_of(text[end], ">,;")) text.erase(at, end - at);
  }
  return text;
}

ImportedHistory import_asv(const Path& folder) {
  ImportedHistory imported{.added_keys = {version_key}, .has_python_keys = true};
  History& history = imported.history;
  SeriesList list(history.series);
  const bool is_of_one_machine = path_exists(folder / "machine.json");
  const Path listing = (is_of_one_machine ? absolute_path(folder).parent_path() : folder) / "benchmarks.json";
  Node benchmarks = Node::of_kind(Node::Kind::map);
  const auto attempt = [&](const Path& file, const std::function<void()>& read) {
    try {
      read();
    } catch (const Error& error) {
      history.warnings.push_back(fmt::format("left out {}: {}", short_path(file), error.what()));
    }
  };
  if (path_exists(listing)) attempt(listing, [&] { benchmarks = python_json(listing); });
  AsvImporter importer(std::move(benchmarks), history, list);
  bool has_machine = false;
  for (const std::string& name : list_files(folder, 2)) {
    const Path file = folder / name;
    if (file.extension() != ".json" || !path_exists(file.parent_path() / "machine.json")) continue;
    has_machine = true;
    if (file.filename() != "machine.json") attempt(file, [&] { importer.add_file(file); });
  }
  if (!has_machine)
    fail("{} has no data.js, and no folder with asv's machine.json; name asv's results folder", short_path(folder));
  importer.fill_in_versions();
  return imported;
}

}  // namespace furlong
