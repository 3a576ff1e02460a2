#include "extract/reader_config.hpp"

#include "base/hash.hpp"
#include "base/json.hpp"
#include "extract/builtin.hpp"
#include "extract/formats/row.hpp"
#include "extract/values/derive.hpp"

namespace furlong {
namespace {

/// Change this when the same settings give other results, so that stored logs are read again.
const std::string rules_of_reading = "rules 2";

/// Only a built-in reader and its copies have `detect`.
bool describes_format(const Node& settings) { return settings.find("detect") != nullptr; }

/// How a number is judged has no part in reading it.
Node without_judging(Node metrics) {
  static const Strings of_judging{"better", "threshold", "thresholds", "judge", "max", "min"};
  for (Node& metric : metrics.items)
    std::erase_if(metric.items, [](const Node& setting) { return contains(of_judging, setting.name); });
  return metrics;
}

/// Reads the three settings, and those of the readers that they use.
class ConfigParser {
 public:
  explicit ConfigParser(Path folder) : folder_(std::move(folder)) {}

  /// Rules and metric settings that are added first win, so a user's come before a built-in reader's.
  std::vector<Reader> parse(const Node& settings) {
    for (const char* name : {"read", "metrics", "failures"}) {
      const Node* node = settings.find(name);
      if (node == nullptr) continue;
      whole_sources += name + to_json(*node);
      sources += name + to_json(name == std::string_view("metrics") ? without_judging(*node) : *node);
    }
    if (const Node* node = settings.find("failures")) {
      for (const Node* rule : node->elements()) add_failure(*rule, settings);
    }
    if (const Node* node = settings.find("metrics")) {
      for (const Node& metric : node->members()) add_metric(metric);
    }
    const Node* read = settings.find("read");
    return read != nullptr ? readers(*read) : std::vector<Reader>{};
  }

  Node metrics = Node::of_kind(Node::Kind::map);
  std::vector<FailureRule> failures;
  std::vector<Pattern> dates;
  Keys unit_of_bare_numbers;
  std::string sources;
  std::string whole_sources;
  Node files;

 private:
  void add_failure(const Node& node, const Node& settings) {
    FailureRule rule = parse_failure_rule(node);
    rule.drops_labels = describes_format(settings);
    if (!rule.nonzero.empty()) {
      // A slip in the name would make a rule that never applies.
      const Node* named = settings.find("metrics");
      if (named == nullptr || named->find(rule.nonzero) == nullptr) {
        fail(node.at("nonzero").place, "'{}' is not named under 'metrics'; add it there", rule.nonzero);
      }
      for (const Reader* user : users_ | std::views::reverse) rule.nonzero = renamed(user->rename, rule.nonzero);
    }
    failures.push_back(std::move(rule));
  }

  void add_date(const Node& node) {
    if (std::ranges::count(dates, node.text(), &Pattern::source) > 0) return;
    if (dates.emplace_back(node).names() != Strings{"date"}) {
      fail(node.place, "'date' needs the one named group 'date'; write, for example, 'started (?P<date>.+)'");
    }
  }

  void add_metric(Node metric) {
    for (const Reader* user : users_ | std::views::reverse) {
      if (names_match(user->ignore, metric.name)) return;
      metric.name = renamed(user->rename, metric.name);
      for (Node& setting : metric.items) {
        if (contains(Strings{"of", "over", "weight", "zero_beside"}, setting.name)) {
          setting.scalar = renamed(user->rename, setting.scalar);
        }
        if (setting.name == "formula") setting.scalar = rename_in_formula(setting.scalar, user->rename);
      }
    }
    const auto existing = std::ranges::find(metrics.items, metric.name, &Node::name);
    if (existing == metrics.items.end()) {
      metrics.items.push_back(std::move(metric));
      return;
    }
    if (existing->members().empty()) {
      *existing = {.kind = Node::Kind::map, .name = metric.name, .name_place = existing->name_place};
    }
    for (const Node& setting : metric.members()) {
      // The user's settings win. Bare numbers still are in the used reader's unit, and its `judge` is not inherited,
      // since a metric that the user names is judged.
      if (setting.name == "unit") unit_of_bare_numbers.set(metric.name, setting.scalar);
      if (existing->find(setting.name) == nullptr && setting.name != "judge") existing->set(setting.name, setting);
    }
  }

  std::vector<Reader> readers(const Node& list) {
    std::vector<Reader> result;
    for (const Node* element : list.elements()) {
      if (!element->is_scalar()) {
        result.push_back(reader(*element));
        continue;
      }
      Node use{.place = element->place};
      use.set("use", *element);
      result.push_back(reader(use));
    }
    return result;
  }

  Reader reader(const Node& node) {
    Reader result = parse_reader(node);
    if (!users_.empty() && result.reads_files()) {
      fail(node.place, "a reader inside '{}' cannot read a file; put 'from' beside '{}'", users_.back()->label,
           kind_name(users_.back()->kind));
    }
    if (const Node* patterns = node.find("date")) {
      for (const Node* pattern : patterns->elements()) add_date(*pattern);
    }
    if (result.has_parts()) parse_parts(result, node.at(kind_name(result.kind)));
    return result;
  }

  Node reader_file(const std::string& name) {
    if (files.find(name) == nullptr) files.set(name, load_yaml(folder_ / name));
    files.at(name).allow(reader_file_settings());
    return files.at(name);
  }

  void parse_parts(Reader& reader, const Node& main) {
    if (users_.size() > 16) fail(main.place, "readers use each other in a circle; remove this one");
    users_.push_back(&reader);
    if (reader.kind == Reader::Kind::either) {
      reader.parts = readers(main);
    } else {
      const Node file =
          is_reader_file(main.text()) ? reader_file(main.text()) : builtin_reader(main.text(), main.place).settings();
      reader.parts = parse(file);
      reader.drops_labels = describes_format(file);
    }
    users_.pop_back();
  }

  Path folder_;
  std::vector<const Reader*> users_;  ///< The readers that the present one is part of, outermost first.
};

void collect_keys(const Reader& reader, Strings& keys) {
  Strings own = reader.keys;
  for (const Reader& part : reader.parts) collect_keys(part, own);
  for (const Pattern& section : reader.sections) {
    for (const std::string& name : section.names()) own.push_back(name);
  }
  if (reader.tree) own.emplace_back("path");
  for (const std::string& key : own) {
    if (!has_text(key, "*") && !names_match(reader.ignore, key)) add_once(keys, renamed(reader.rename, key));
  }
}

/// With only regex readers, every metric's name is known before anything runs, so a slip can be caught.
void check_metric_names(const ReaderConfig& config) {
  Strings known = own_metric_names();
  for (const Reader& reader : config.readers) {
    const Strings fields = regex_fields(reader);
    if (reader.kind != Reader::Kind::regex || contains(fields, metric_key)) return;
    append(known, fields);
  }
  for (const Metric& metric : config.metrics.declared()) {
    if (!metric.of.empty() || !metric.formula.empty()) known.push_back(metric.name);
  }
  for (const Metric& metric : config.metrics.declared()) {
    for (const std::string& name : {metric.name, metric.of, metric.weight}) {
      if (!name.empty() && !names_match(known, name)) {
        fail(metric.place, "no reader gives the metric '{}'; {}", name, suggest(name, known));
      }
    }
  }
}

}  // namespace

bool ReaderConfig::reads_standard_output() const {
  return std::ranges::any_of(readers, [](const Reader& each) { return each.from.empty() || each.from == "stdout"; });
}

Strings ReaderConfig::named_fields() const {
  Strings names;
  const std::function<void(const Reader&)> collect = [&](const Reader& reader) {
    if (reader.kind == Reader::Kind::regex) append(names, regex_fields(reader));
    append(names, reader.values.value_or(Strings{}));
    append(names, reader.rename.values());
    std::ranges::for_each(reader.parts, collect);
  };
  std::ranges::for_each(readers, collect);
  return names;
}

Strings ReaderConfig::declared_keys() const {
  Strings keys;
  for (const Reader& reader : readers) collect_keys(reader, keys);
  return keys;
}

std::map<std::string, int> ReaderConfig::retries_by_status() const {
  std::map<std::string, int> retries;
  for (const FailureRule& rule : failures) {
    if (rule.retries) retries.try_emplace(rule.name, *rule.retries);
  }
  return retries;
}

ReaderConfig parse_reading(const Node& settings, const Path& folder, double threshold, Node files) {
  ConfigParser parser(folder);
  parser.files = std::move(files);
  ReaderConfig config;
  config.readers = parser.parse(settings);
  Strings names;
  if (const Node* named = settings.find("metrics")) {
    for (const Node& metric : named->members()) names.push_back(metric.name);
  }
  config.metrics = Metrics(parser.metrics, names, !config.readers.empty(), threshold);
  config.bare_units = parser.unit_of_bare_numbers;
  config.failures = std::move(parser.failures);
  config.dates = std::move(parser.dates);
  config.digest = digest(config.readers.empty() ? parser.sources : parser.sources + rules_of_reading);
  config.digest_in_format_2 = digest(parser.whole_sources);
  config.files = std::move(parser.files);
  for (const char* name : {"read", "metrics", "failures"}) {
    if (const Node* node = settings.find(name)) config.settings.set(name, *node);
  }
  check_metric_names(config);
  for (const Metric& metric : config.metrics.declared()) check_formula(metric);
  return config;
}

bool is_reader_file(const std::string& name) {
  return name.ends_with(".yaml") || name.ends_with(".yml") || has_text(name, "/");
}

ReaderConfig load_reading(const std::string& name_or_path) {
  // A copy of a built-in reader goes through `use` like the original, so that it must find something even if each
  // of its parts is optional.
  const Node file = is_reader_file(name_or_path) ? load_yaml(name_or_path) : Node{};
  if (is_reader_file(name_or_path) && !describes_format(file)) {
    // A campaign file will do as well: its other settings are not looked at.
    if (file.find("run") == nullptr) file.allow(reader_file_settings());
    if (file.find("read") == nullptr) fail(file.place, "a reader's file needs the setting 'read'");
    const Node* threshold = file.find("threshold");
    return parse_reading(file, absolute_path(name_or_path).parent_path(),
                         threshold != nullptr ? threshold->percentage() : Metrics::default_threshold);
  }
  Node settings;
  settings.set("read", Node::of_text(name_or_path, Place::named("--read")));
  return parse_reading(settings, ".");
}

}  // namespace furlong
