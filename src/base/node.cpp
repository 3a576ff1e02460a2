#include "base/node.hpp"

#include "base/numbers.hpp"

namespace furlong {
namespace {

std::string subject(const Node& node) { return node.name.empty() ? "this value" : "'" + node.name + "'"; }

}  // namespace

Node Node::of_text(std::string text, Place place) {
  return {.quoted = true, .scalar = std::move(text), .place = std::move(place)};
}

Node Node::of_kind(Kind kind, Place place) { return {.kind = kind, .place = std::move(place)}; }

bool Node::is_null() const {
  return is_blank() || (is_scalar() && !quoted && (scalar == "~" || lower(scalar) == "null"));
}

const Node* Node::find(std::string_view member) const {
  if (!is_map()) return nullptr;
  const auto found = std::ranges::find(items, member, &Node::name);
  return found == items.end() ? nullptr : &*found;
}

const Node& Node::at(std::string_view member) const {
  const Node* found = find(member);
  if (found == nullptr) fail(place, "{} needs the setting '{}'", subject(*this), member);
  return *found;
}

std::string Node::text_of(std::string_view member, std::string_view otherwise) const {
  const Node* found = find(member);
  return found != nullptr ? found->text() : std::string(otherwise);
}

void Node::set(std::string member, Node value) {
  kind = Kind::map;
  value.name = std::move(member);
  const auto found = std::ranges::find(items, value.name, &Node::name);
  if (found == items.end()) {
    items.push_back(std::move(value));
  } else {
    *found = std::move(value);
  }
}

const std::string& Node::text() const {
  if (is_map() && items.size() == 1 && items[0].is_blank()) {
    fail(place, "YAML reads {{{0}}} as a mapping; put it in quotes: \"{{{0}}}\"", items[0].name);
  }
  if (!is_scalar()) {
    fail(place, "{} must be one value, not a {}; if this is text, put it in quotes", subject(*this),
         is_map() ? "mapping" : "list");
  }
  return scalar;
}

bool Node::boolean() const {
  const std::string word = lower(text());
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  fail(place, "{} must be true or false, not '{}'", subject(*this), scalar);
}

int Node::count(int least) const {
  const std::optional<int64_t> number = parse_integer(text());
  if (!number || *number < least || *number > 1'000'000'000) {
    fail(place, "{} must be a whole number from {} to 1000000000, not '{}'", subject(*this), least, scalar);
  }
  return static_cast<int>(*number);
}

double Node::duration() const {
  const std::optional<double> seconds = parse_duration(text());
  if (!seconds) {
    fail(place, "{} must be a duration with a unit, such as 500ms, 90s, 30m or 2h, not '{}'", subject(*this), scalar);
  }
  return *seconds;
}

double Node::percentage() const {
  const std::string_view given = trim(text());
  const auto number = parse_double(trim(given.substr(0, given.size() - (given.ends_with('%') ? 1 : 0))));
  if (!number || *number < 0 || (*number != 0 && !given.ends_with('%'))) {
    fail(place, "{} must be a percentage such as 2%, not '{}'", subject(*this), scalar);
  }
  return *number / 100;
}

size_t Node::choice(const Strings& choices) const {
  const auto found = std::ranges::find(choices, lower(text()));
  if (found == choices.end()) fail(place, "{} cannot be '{}'; {}", subject(*this), scalar, suggest(scalar, choices));
  return static_cast<size_t>(found - choices.begin());
}

const std::vector<Node>& Node::members() const {
  if (!is_map() && !is_null()) fail(place, "{} must be a mapping of the form 'name: value'", subject(*this));
  return items;
}

std::vector<const Node*> Node::elements() const {
  std::vector<const Node*> result;
  if (is_list()) {
    for (const Node& item : items) result.push_back(&item);
  } else if (!is_blank()) {
    result.push_back(this);
  }
  return result;
}

Strings Node::texts() const { return mapped(elements(), &Node::text); }

Keys Node::keys() const {
  Keys result;
  for (const Node& member : members()) result.set(member.name, member.text());
  return result;
}

void Node::allow(const Strings& names) const {
  for (const Node& member : members()) {
    if (!contains(names, member.name) && !member.name.starts_with("x-")) {
      fail(member.name_place, "unknown setting '{}'; {}", member.name, suggest(member.name, names));
    }
  }
}

}  // namespace furlong
