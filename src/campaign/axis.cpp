#include "campaign/axis.hpp"

#include <cmath>

#include "base/numbers.hpp"
#include "base/redaction.hpp"
#include "revisions/repository.hpp"
#include "shell/template.hpp"

namespace furlong {
namespace {

constexpr size_t max_range_values = 1'000'000;

// 'lines' has the line of each name so far.
void refuse_twice(const std::string& name, const Place& place, std::map<std::string, int>& lines) {
  if (const auto [first, added] = lines.try_emplace(name, place.line); !added) {
    fail(place, "the value '{}' is in this axis twice (first on line {}); remove one, or give each a 'name'", name,
         first->second);
  }
}

std::vector<AxisValue> listed_values(const Node& list) {
  std::vector<AxisValue> values;
  std::map<std::string, int> lines;
  for (const Node* element : list.elements()) {
    values.push_back(parse_axis_value(*element));
    refuse_twice(values.back().name, element->place, lines);
  }
  return values;
}

std::vector<AxisValue> range_values(const Node& range, AxisContext& context) {
  range.allow({"from", "to", "step", "factor"});
  const auto number = [&](const Node& node) {
    const std::optional<double> value = parse_double(source_text(node, context));
    if (!value) fail(node.place, "'{}' must be a number, not '{}'", node.name, node.text());
    return *value;
  };
  const double from = number(range.at("from"));
  const double to = number(range.at("to"));
  const Node* factor = range.find("factor");
  const Node* step = range.find("step");
  if (factor != nullptr && step != nullptr) fail(factor->name_place, "a range takes 'step' or 'factor'; remove one");
  double by = std::copysign(1, to - from);
  if (factor != nullptr) by = number(*factor);
  if (step != nullptr) by = number(*step);
  double steps = 0;
  if (from != to) steps = factor != nullptr ? std::log(to / from) / std::log(by) : (to - from) / by;
  if (!std::isfinite(steps) || steps < 0 || (factor != nullptr && by <= 0)) {
    fail(range.place, "this range never gets from {} to {}; change its {}", from, to,
         factor != nullptr ? "factor" : "step");
  }
  if (steps >= max_range_values) {
    fail(range.place, "this range has more than {} values; take larger steps", max_range_values);
  }

  std::vector<AxisValue> values;
  const auto last = static_cast<int>(steps + 1e-9);
  for (int i = 0; i <= last; ++i) {
    double value = factor != nullptr ? from * std::pow(by, i) : from + by * i;
    if (factor == nullptr && std::abs(value) < std::abs(by) * 1e-9) value = 0;
    // Twelve digits hide the rounding in 0.1 + 0.2.
    const std::string text = value == std::round(value) ? fmt::format("{:.0f}", value) : fmt::format("{:.12g}", value);
    if (!values.empty() && values.back().name == text) {
      fail(range.place, "the steps of this range are too small to tell apart");
    }
    values.push_back({text, text});
  }
  return values;
}

std::vector<AxisValue> revision_values(const Node& list, AxisContext& context) {
  constexpr size_t most_commits = 2000;
  std::vector<AxisValue> values;
  std::map<std::string, int> lines;
  for (const Node* element : list.elements()) {
    AxisValue value = parse_axis_value(*element);
    const std::string ref = source_text(Node::of_text(value.text, element->place), context);
    if (!names_several_commits(ref)) {
      if (value.name == value.text) value.name = ref;
      value.text = ref;
      refuse_twice(value.name, element->place, lines);
      values.push_back(with_revision(value, {ref, element->place}));
      continue;
    }
    const std::vector<Commit> commits = list_commits(Git(context.folder), ref, element->place);
    if (commits.size() > most_commits)
      fail(element->place, "'{}' has {} commits, and an axis takes {}; narrow it", ref, commits.size(), most_commits);
    for (const Commit& commit : commits) {
      value.name = value.text = commit.tag.empty() ? short_hash(commit.hash) : commit.tag;
      refuse_twice(value.name, element->place, lines);
      values.push_back(with_revision(value, {.ref = commit.hash, .place = element->place, .is_of_series = true}));
    }
  }
  return values;
}

std::vector<AxisValue> values_from_source(const Node& node, AxisContext& context) {
  const Strings sources{"values", "files", "lines", "entries", "range", "revisions"};
  Strings allowed = sources;
  allowed.emplace_back("when");
  if (node.find("files") != nullptr) allowed.emplace_back("skip");
  if (node.find("entries") != nullptr) allowed.emplace_back("defaults");
  node.allow(allowed);
  if (std::ranges::count_if(sources, [&](const std::string& name) { return node.find(name) != nullptr; }) != 1) {
    fail(node.place, "the axis '{}' must be a list, or have exactly one of: {}", node.name, join(sources));
  }
  if (node.find("files") != nullptr) return file_values(node, context);
  if (node.find("lines") != nullptr) return line_values(node, context);
  if (node.find("entries") != nullptr) return entry_values(node, context);
  if (const Node* range = node.find("range")) return range_values(*range, context);
  if (const Node* list = node.find("revisions")) return revision_values(*list, context);
  return listed_values(node.at("values"));
}

}  // namespace

const std::string* AxisValue::field(std::string_view field_name) const {
  if (const std::string* exact = fields.find(field_name)) return exact;
  if (field_name == "name") return &name;
  for (const auto& [own, value] : fields) {
    if (same_name(own, field_name)) return &value;
  }
  return field_name == "value" ? &text : nullptr;
}

CellCondition CellCondition::parse(const Node& node) {
  CellCondition condition;
  for (const Node& member : node.members()) {
    const size_t dot = member.name.find('.');
    const std::string field = dot == member.name.npos ? "name" : member.name.substr(dot + 1);
    const Strings globs = member.is_blank() ? Strings{""} : member.texts();
    condition.terms.push_back({member.name.substr(0, dot), field, globs, member.name_place});
  }
  return condition;
}

std::string source_text(const Node& node, AxisContext& context) {
  return Template::plain(node.text(), node.place)
      .bind([&](const Slot& slot) {
        if (slot.name == "here") return std::optional(context.folder.string());
        const std::string* value = context.variables.find(slot.name);
        if (value == nullptr) {
          fail(node.place, "an axis's source can only use variables, and '{}' is none; {}", slot.name,
               suggest(slot.name, context.variables.names()));
        }
        add_once(context.used_variables, slot.name);
        return std::optional(*value);
      })
      .text();
}

AxisValue parse_axis_value(const Node& node) {
  if (!node.is_map()) return {node.text(), node.text()};
  const Node* name = node.find("name");
  if (name == nullptr) fail(node.place, "a value with fields needs a 'name'; if this is text, put it in quotes");
  return {name->text(), node.text_of("value", name->text()), node.keys().without({"name", "value"})};
}

AxisValue with_revision(AxisValue value, Revision revision) {
  value.fields.set("commit", revision.commit);
  value.revision = std::make_shared<Revision>(std::move(revision));
  return value;
}

Axis parse_axis(const Node& node, AxisContext& context) {
  Axis axis{node.name, node.is_map() ? values_from_source(node, context) : listed_values(node), {}, node.name_place};
  if (axis.values.empty()) fail(node.name_place, "the axis '{}' has no values; give it at least one", axis.name);
  for (const AxisValue& value : axis.values) keep_variable_private(axis.name, value.text);
  if (const Node* when = node.find("when")) axis.when = CellCondition::parse(*when);
  return axis;
}

}  // namespace furlong
