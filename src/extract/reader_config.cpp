#include "extract/reader_config.hpp"

#include <ranges>

#include "base/hash.hpp"
#include "base/json.hpp"
#include "base/yaml.hpp"
#include "extract/builtin.hpp"
#include "extract/formats/row.hpp"
#include "extract/values/derive.hpp"
#include "model/run.hpp"

namespace furlong {
namespace {

const Strings reader_kinds{"regex", "table", "csv", "json", "use", "either"};

Strings settings_of(Reader::Kind kind) {
  Strings names{
      reader_kinds[static_cast<size_t>(kind)], "from", "keys", "optional", "rename", "ignore", "decimal", "expect"};
  const auto add = [&](const Strings& more) { names.insert(names.end(), more.begin(), more.end()); };
  if (kind < Reader::Kind::use) add({"fields", "only", "except", "values", "facts", "end"});
  if (kind == Reader::Kind::regex) add({"within", "section"});
  if (kind == Reader::Kind::table) add({"header", "columns", "section"});
  if (kind == Reader::Kind::csv) add({"header"});
  if (kind == Reader::Kind::json) add({"rows"});
  return names;
}

bool is_reader_file(const std::string& name) {
  return name.ends_with(".yaml") || name.ends_with(".yml") || has_text(name, "/");
}

std::optional<Pattern> pattern_in(const Node& node, std::string_view name) {
  const Node* found = node.find(name);
  return found != nullptr ? std::optional(Pattern(*found)) : std::nullopt;
}

RowCondition parse_condition(const Node& node) {
  RowCondition condition;
  for (const Node& member : node.members()) condition.emplace_back(member.name, member.texts());
  return condition;
}

ComputedField parse_field(const Node& node) {
  if (!node.is_map()) return {node.name, node.text()};
  node.allow({"text", "replace"});
  ComputedField field{node.name, node.text_of("text", '{' + node.name + '}')};
  if (const Node* replace = node.find("replace")) {
    for (const Node& pair : replace->members()) {
      field.replacements.emplace_back(Pattern(pair.name, pair.name_place), pair.text());
    }
  }
  return field;
}

/// Each is a metric, a key's value, or KEY=VALUE.
Strings parse_expectations(const Node& node) {
  Strings expected;
  for (const Node* element : node.elements()) {
    if (element->is_scalar()) expected.push_back(element->text());
    for (const Node& member : element->items) {
      for (const std::string& value : member.texts()) expected.push_back(member.name + '=' + value);
    }
  }
  return expected;
}

void parse_shaping(Reader& reader, const Node& node) {
  if (const Node* value = node.find("keys")) reader.keys = value->texts();
  if (const Node* value = node.find("optional")) reader.optional = value->boolean();
  if (const Node* value = node.find("rename")) reader.rename = value->keys();
  if (const Node* value = node.find("ignore")) reader.ignore = value->texts();
  if (const Node* value = node.find("decimal")) {
    reader.decimal = value->choice({".", ","}) == 0 ? Decimal::point : Decimal::comma;
  }
  if (const Node* value = node.find("expect")) reader.expect = parse_expectations(*value);
  if (const Node* value = node.find("values")) reader.values = value->texts();
  if (const Node* value = node.find("facts")) reader.facts = value->texts();
  if (const Node* value = node.find("only")) reader.only = parse_condition(*value);
  if (const Node* value = node.find("except")) {
    for (const Node* condition : value->elements()) reader.except.push_back(parse_condition(*condition));
  }
  if (const Node* value = node.find("fields")) {
    for (const Node& member : value->members()) reader.fields.push_back(parse_field(member));
  }
}

/// The fields of a regex reader's rows, after renaming.
Strings regex_fields(const Reader& reader) {
  Strings names;
  for (const std::optional<Pattern>* pattern : {&reader.regex, &reader.within}) {
    for (const std::string& name : pattern->has_value() ? (*pattern)->names() : Strings{}) {
      add_once(names, renamed(reader.rename, name));
    }
  }
  for (const ComputedField& field : reader.fields) add_once(names, field.name);
  return names;
}

void check_regex(const Reader& reader, const Node& node) {
  Strings names = regex_fields(reader);
  if (names.empty()) {
    fail(node.at("regex").place, "the pattern has no named group, so it gives no number; write (?P<name>[\\d.]+)");
  }
  for (const Pattern& section : reader.sections) {
    for (const std::string& name : section.names()) names.push_back(renamed(reader.rename, name));
  }
  for (const std::string& key : reader.keys) {
    const auto is_key = [&](const std::string& name) { return name_matches(renamed(reader.rename, key), name); };
    if (std::ranges::none_of(names, is_key) && !has_text(reader.from, '{' + key)) {
      fail(node.at("keys").place, "the key '{}' is no named group of the pattern; {}", key, suggest(key, names));
    }
  }
}

FailureRule parse_rule(const Node& node) {
  node.allow({"name", "match", "unless", "retries"});
  FailureRule rule{node.at("name").text(), Pattern(node.at("match")), pattern_in(node, "unless")};
  const Strings reserved{status::ok, status::partial, status::interrupted, status::lost};
  if (rule.name.empty() || contains(reserved, rule.name)) {
    fail(node.at("name").place, "a failure cannot be named '{}'; choose another name", rule.name);
  }
  if (rule.match.occurs_in("")) {
    fail(node.at("match").place, "this pattern matches every log; remove its empty alternative");
  }
  if (const Node* retries = node.find("retries")) rule.retries = retries->count();
  return rule;
}

/// As a built-in reader and its copies do.
bool describes_format(const Node& settings) { return settings.find("detect") != nullptr; }

/// Reads the three settings, and those of the readers that they use.
class ReadingParser {
 public:
  explicit ReadingParser(Path folder) : folder_(std::move(folder)) {}

  /// Rules and metric settings that are added first win, so a user's come before a built-in reader's.
  std::vector<Reader> parse(const Node& settings) {
    for (const char* name : {"read", "metrics", "failures"}) {
      if (const Node* node = settings.find(name)) sources += name + to_json(*node);
    }
    if (const Node* node = settings.find("failures")) {
      for (const Node* rule : node->elements())
        failures.emplace_back(parse_rule(*rule)).drops_labels = describes_format(settings);
    }
    if (const Node* node = settings.find("metrics")) {
      for (const Node& metric : node->members()) add_metric(metric);
    }
    const Node* read = settings.find("read");
    return read != nullptr ? readers(*read) : std::vector<Reader>{};
  }

  Node metrics = Node::of_kind(Node::Kind::map);
  std::vector<FailureRule> failures;
  Keys unit_of_bare_numbers;
  std::string sources;
  Node files;

 private:
  void add_metric(Node metric) {
    for (const Reader* user : users_ | std::views::reverse) {
      if (names_match(user->ignore, metric.name)) return;
      metric.name = renamed(user->rename, metric.name);
      for (Node& setting : metric.items) {
        if (contains(Strings{"of", "over", "weight"}, setting.name)) {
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
      // What a user names is judged, and a reader's bare numbers stay in the reader's unit.
      if (setting.name == "unit") unit_of_bare_numbers.set(metric.name, setting.scalar);
      if (existing->find(setting.name) == nullptr && setting.name != "judge") existing->set(setting.name, setting);
    }
  }

  std::vector<Reader> readers(const Node& list) {
    std::vector<Reader> result;
    for (const Node* element : list.elements()) {
      Node use{.place = element->place};
      if (element->is_scalar()) use.set("use", *element);
      result.push_back(reader(element->is_scalar() ? use : *element));
    }
    return result;
  }

  Reader reader(const Node& node) {
    const auto kind =
        std::ranges::find_if(reader_kinds, [&](const std::string& name) { return node.find(name) != nullptr; });
    if (kind == reader_kinds.end()) {
      const std::string first = node.members().empty() ? "" : node.members().front().name;
      fail(node.place, "a reader needs one of {}; {}", join(reader_kinds), suggest(first, reader_kinds));
    }
    Reader result;
    result.kind = static_cast<Reader::Kind>(kind - reader_kinds.begin());
    node.allow(settings_of(result.kind));
    const Node& main = node.at(*kind);
    result.label = result.kind == Reader::Kind::use ? main.text() : *kind;
    result.place = node.place;
    parse_shaping(result, node);
    parse_source(result, node, main);
    result.regex = pattern_in(node, "regex");
    result.within = pattern_in(node, "within");
    result.header = pattern_in(node, "header");
    result.end = pattern_in(node, "end");
    if (const Node* value = node.find("rows")) result.rows = value->text();
    if (const Node* value = node.find("columns")) result.columns = value->texts();
    if (const Node* value = node.find("section")) {
      for (const Node* section : value->elements()) result.sections.emplace_back(*section);
    }
    if (result.kind == Reader::Kind::regex) check_regex(result, node);
    if (result.kind >= Reader::Kind::use) parse_parts(result, main);
    return result;
  }

  void parse_source(Reader& reader, const Node& node, const Node& main) const {
    const bool named_by_kind = reader.kind > Reader::Kind::regex && reader.kind < Reader::Kind::use;
    reader.from = node.text_of("from", named_by_kind && !main.is_null() ? main.text() : "");
    if (contains(Strings{"output", "true", "both"}, reader.from)) reader.from.clear();
    if (!users_.empty() && reader.reads_files()) {
      fail(node.place, "a reader inside '{}' cannot read a file; put 'from' beside '{}'", users_.back()->label,
           reader_kinds[static_cast<size_t>(users_.back()->kind)]);
    }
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
  for (const std::string& key : own) {
    if (!has_text(key, "*") && !names_match(reader.ignore, key)) add_once(keys, renamed(reader.rename, key));
  }
}

/// With only regex readers, every metric's name is known before anything runs, so a slip can be caught.
void check_metric_names(const ReaderConfig& reading) {
  Strings known{wall_time, user_time, system_time, peak_rss};
  for (const Reader& reader : reading.readers) {
    const Strings fields = regex_fields(reader);
    if (reader.kind != Reader::Kind::regex || contains(fields, metric_key)) return;
    known.insert(known.end(), fields.begin(), fields.end());
  }
  for (const Metric& metric : reading.metrics.declared()) {
    if (!metric.of.empty() || !metric.formula.empty()) known.push_back(metric.name);
  }
  for (const Metric& metric : reading.metrics.declared()) {
    for (const std::string& name : {metric.name, metric.of, metric.weight}) {
      if (!name.empty() && !names_match(known, name)) {
        fail(metric.place, "no reader gives the metric '{}'; {}", name, suggest(name, known));
      }
    }
  }
}

}  // namespace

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
  ReadingParser parser(folder);
  parser.files = std::move(files);
  ReaderConfig reading;
  reading.readers = parser.parse(settings);
  const Node* named = settings.find("metrics");
  Strings names;
  for (const Node& metric : named != nullptr ? named->members() : std::vector<Node>{}) names.push_back(metric.name);
  reading.metrics = Metrics(parser.metrics, names, !reading.readers.empty(), threshold);
  reading.bare_units = parser.unit_of_bare_numbers;
  reading.failures = std::move(parser.failures);
  reading.digest = digest(parser.sources);
  reading.files = std::move(parser.files);
  for (const char* name : {"read", "metrics", "failures"}) {
    if (const Node* node = settings.find(name)) reading.settings.set(name, *node);
  }
  check_metric_names(reading);
  for (const Metric& metric : reading.metrics.declared()) check_formula(metric);
  return reading;
}

ReaderConfig load_reading(const std::string& name_or_path) {
  // A copy of a built-in reader is used as the original is, which must find something even if each part is optional.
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
