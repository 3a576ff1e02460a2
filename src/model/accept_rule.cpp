#include "model/accept_rule.hpp"

namespace furlong {

AcceptRule AcceptRule::parse(const Node& settings) {
  if (!settings.is_map())
    fail(settings.place, "write an acceptance as {{match: {{test: NAME}}, up-to: 10%, reason: TEXT}}");
  settings.allow({"match", "up-to", "reason"});
  const std::string reason(trim(settings.text_of("reason")));
  if (reason.empty()) fail(settings.place, "an acceptance needs a reason, which is shown beside it; add one");
  const Node* match = settings.find("match");
  const Node* size = settings.find("up-to");
  const Node terms = match != nullptr ? *match : Node::of_kind(Node::Kind::map);
  if (size == nullptr && terms.members().empty()) {
    fail(settings.place, "this acceptance names neither a test nor a size; add a match such as test=NAME, or 'up-to'");
  }
  return {settings, KeyPattern(terms), size != nullptr ? std::optional(size->percentage()) : std::nullopt, reason};
}

AcceptRule AcceptRule::of_trailer(std::string_view text, const Place& place) {
  Node settings = Node::of_kind(Node::Kind::map, place);
  Node match = Node::of_kind(Node::Kind::map, place);
  while (true) {
    text = trim(text);
    const size_t sign = text.find_first_of("= ");
    if (sign == text.npos || sign == 0 || text[sign] != '=') break;
    const std::string key(text.substr(0, sign));
    const bool is_quoted = text.substr(sign + 1).starts_with('"');
    text.remove_prefix(sign + (is_quoted ? 2 : 1));
    const size_t end = std::min(text.find(is_quoted ? '"' : ' '), text.size());
    (key == "up-to" ? settings : match).set(key, Node::of_text(std::string(text.substr(0, end)), place));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  settings.set("match", std::move(match));
  settings.set("reason", Node::of_text(std::string(text), place));
  return parse(settings);
}

std::string AcceptRule::text() const {
  return fmt::format("{}{} ({})", match.text(), up_to ? fmt::format(" up to {:g}%", *up_to * 100) : "", reason);
}

std::vector<AcceptRule> accept_rules_in(const Node& settings) {
  std::vector<AcceptRule> all;
  const Node* list = settings.find("accept");
  if (list == nullptr || list->is_null()) return all;
  for (const Node* each : list->elements()) all.push_back(AcceptRule::parse(*each));
  return all;
}

}  // namespace furlong
