#include "extract/formats/row.hpp"
#include "model/run.hpp"

namespace furlong {
namespace {

const Strings reader_kinds{"regex", "table", "csv", "json", "use", "either"};

Strings settings_of(Reader::Kind kind) {
  Strings names{kind_name(kind), "from", "keys", "optional", "rename", "ignore", "decimal", "expect", "result_line"};
  const auto add = [&](const Strings& more) { append(names, more); };
  if (kind != Reader::Kind::use && kind != Reader::Kind::either)
    add({"fields", "only", "except", "values", "facts", "apart", "end"});
  if (kind == Reader::Kind::regex) add({"within", "section"});
  if (kind == Reader::Kind::table) add({"header", "columns", "name_unit", "section"});
  if (kind == Reader::Kind::regex) add({"tree"});
  add({"unwrap", "date"});
  if (kind != Reader::Kind::use && kind != Reader::Kind::either) add({"same_keys"});
  if (kind == Reader::Kind::csv) add({"header", "name_unit"});
  if (kind == Reader::Kind::json) add({"rows", "name_unit"});
  return names;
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

Pattern parse_name_unit(const Node& node) {
  Pattern pattern(node);
  if (pattern.names() != Strings{"unit"}) {
    fail(node.place, "'name_unit' needs the one named group 'unit'; write, for example, '_(?P<unit>ms)$'");
  }
  return pattern;
}

void parse_shaping(Reader& reader, const Node& node) {
  if (const Node* value = node.find("name_unit")) reader.name_unit = parse_name_unit(*value);
  if (const Node* value = node.find("keys")) reader.keys = value->texts();
  if (const Node* value = node.find("optional")) reader.optional = value->boolean();
  if (const Node* value = node.find("rename")) reader.rename = value->keys();
  if (const Node* value = node.find("ignore")) reader.ignore = value->texts();
  if (const Node* value = node.find("decimal")) {
    reader.decimal = value->choice({".", ","}) == 0 ? Decimal::point : Decimal::comma;
  }
  if (const Node* value = node.find("same_keys")) {
    reader.same_keys = static_cast<Reader::SameKeys>(value->choice({"repeats", "numbered", "reprinted"}));
  }
  if (const Node* value = node.find("expect")) reader.expect = parse_expectations(*value);
  if (const Node* value = node.find("values")) reader.values = value->texts();
  if (const Node* value = node.find("facts")) reader.facts = value->texts();
  if (const Node* value = node.find("apart")) reader.apart = value->texts();
  if (const Node* value = node.find("only")) reader.only = parse_condition(*value);
  if (const Node* value = node.find("except")) {
    for (const Node* condition : value->elements()) reader.except.push_back(parse_condition(*condition));
  }
  if (const Node* value = node.find("fields")) {
    for (const Node& member : value->members()) reader.fields.push_back(parse_field(member));
  }
}

void check_regex(const Reader& reader, const Node& node) {
  Strings names = regex_fields(reader);
  if (names.empty()) {
    fail(node.at("regex").place, "the pattern has no named group, so it gives no number; write (?P<name>[\\d.]+)");
  }
  if (reader.tree && !contains(reader.tree->names(), "indent") && !contains(reader.tree->names(), "close")) {
    fail(node.at("tree").place, "the pattern does not say how deep a node lies; write ^(?P<indent> *)(?P<name>...)");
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

Reader::Kind kind_of(const Node& node) {
  const auto kind =
      std::ranges::find_if(reader_kinds, [&](const std::string& name) { return node.find(name) != nullptr; });
  if (kind == reader_kinds.end()) {
    const std::string first = node.members().empty() ? "" : node.members().front().name;
    fail(node.place, "a reader needs one of {}; {}", join(reader_kinds), suggest(first, reader_kinds));
  }
  return static_cast<Reader::Kind>(kind - reader_kinds.begin());
}

/// `from`, or else the value of `table`, `csv` or `json`. Empty for both streams.
std::string source_of(const Reader& reader, const Node& node) {
  const Node& main = node.at(kind_name(reader.kind));
  const bool names_source = reader.kind != Reader::Kind::regex && !reader.has_parts() && !main.is_null();
  std::string from = node.text_of("from", names_source ? main.text() : "");
  if (contains(Strings{"output", "true", "both"}, from)) from.clear();
  return from;
}

void parse_finding(Reader& reader, const Node& node) {
  reader.regex = pattern_in(node, "regex");
  reader.within = pattern_in(node, "within");
  reader.tree = pattern_in(node, "tree");
  reader.unwrap = node.text_of("unwrap", "");
  reader.header = pattern_in(node, "header");
  reader.end = pattern_in(node, "end");
  if (const Node* value = node.find("rows")) reader.rows = value->text();
  if (const Node* value = node.find("columns")) reader.columns = value->texts();
  if (const Node* value = node.find("result_line")) {
    for (const Node* line : value->elements()) reader.result_lines.emplace_back(*line);
  }
  if (const Node* value = node.find("section")) {
    for (const Node* section : value->elements()) reader.sections.emplace_back(*section);
  }
}

}  // namespace

Reader parse_reader(const Node& node) {
  Reader reader;
  reader.kind = kind_of(node);
  node.allow(settings_of(reader.kind));
  reader.label = reader.kind == Reader::Kind::use ? node.at("use").text() : kind_name(reader.kind);
  reader.place = node.place;
  parse_shaping(reader, node);
  reader.from = source_of(reader, node);
  parse_finding(reader, node);
  if (reader.kind == Reader::Kind::regex) check_regex(reader, node);
  return reader;
}

FailureRule parse_failure_rule(const Node& node) {
  node.allow({"name", "match", "nonzero", "unless", "retries", "warn"});
  FailureRule rule{node.at("name").text(), std::nullopt, pattern_in(node, "unless"), node.text_of("nonzero", "")};
  if (rule.nonzero.empty()) {
    rule.match = Pattern(node.at("match"));
  } else if (const Node* match = node.find("match")) {
    fail(match->place, "a failure has either 'match' or 'nonzero'; write two rules");
  }
  const Strings reserved{status::ok, status::partial, status::interrupted, status::lost};
  if (rule.name.empty() || contains(reserved, rule.name)) {
    fail(node.at("name").place, "a failure cannot be named '{}'; choose another name", rule.name);
  }
  if (rule.match && rule.match->occurs_in("")) {
    fail(node.at("match").place, "this pattern matches every log; remove its empty alternative");
  }
  if (const Node* retries = node.find("retries")) rule.retries = retries->count();
  if (const Node* warn = node.find("warn")) rule.warns = warn->boolean();
  if (rule.warns && rule.retries)
    fail(node.at("retries").place, "a warning repeats no run; remove 'retries' or 'warn'");
  return rule;
}

const std::string& kind_name(Reader::Kind kind) { return reader_kinds[static_cast<size_t>(kind)]; }

Strings regex_fields(const Reader& reader) {
  Strings names;
  for (const std::optional<Pattern>* pattern : {&reader.regex, &reader.within}) {
    if (!pattern->has_value()) continue;
    for (const std::string& name : (*pattern)->names()) add_once(names, renamed(reader.rename, name));
  }
  if (reader.tree) add_once(names, renamed(reader.rename, "path"));
  for (const ComputedField& field : reader.fields) add_once(names, field.name);
  return names;
}

}  // namespace furlong
