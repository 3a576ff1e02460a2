#include "workflows/diff/campaign_changes.hpp"

#include <set>
#include "base/json.hpp"
#include "base/unicode.hpp"
#include "campaign/cell.hpp"

namespace furlong {
namespace {

std::string setting_text(const Node& node) {
  return shorten(replace_all(redacted(node.is_scalar() ? std::string(trim(node.scalar)) : to_json(node)), "\n", " "),
                 80);
}

/// No run has used the base's values, so nothing else knows that they are secret.
void keep_secrets_private(const Node& node) {
  if (node.is_scalar()) keep_variable_private(node.name, node.scalar);
  std::ranges::for_each(node.items, keep_secrets_private);
}

void add_changes(Strings& changes, const std::string& path, const Node* then, const Node* now) {
  if (then != nullptr && now != nullptr && then->is_map() && now->is_map()) {
    Strings names = mapped(now->items, &Node::name);
    for (const Node& member : then->items) add_once(names, member.name);
    for (const std::string& name : names)
      add_changes(changes, path.empty() ? name : path + '.' + name, then->find(name), now->find(name));
  } else if (then == nullptr) {
    changes.push_back(fmt::format("adds '{}' as {}", path, setting_text(*now)));
  } else if (now == nullptr) {
    changes.push_back(fmt::format("removes '{}', which was {}", path, setting_text(*then)));
  } else if (to_json(*then) != to_json(*now)) {
    changes.push_back(fmt::format("changes '{}' from {} to {}", path, setting_text(*then), setting_text(*now)));
  }
}

std::set<std::string> labels_of(const Campaign& campaign) {
  std::set<std::string> labels;
  for (const Group& group : expand(campaign))
    labels.insert(cell_label(group.front().benchmark().name, group.front().keys().without({revision_axis})));
  return labels;
}

}  // namespace

Campaign::AgainstBase against_base(const CampaignText& text, const Overrides& overrides, const Campaign& campaign,
                                   const BaseCampaign& base) {
  const std::string name = text.file.filename();
  Campaign::AgainstBase result{.is_new = base.is_absent};
  if (base.is_added) result.changes = {fmt::format("The change adds {}.", name)};
  if (!base.text) return result;
  Strings changes;
  try {
    CampaignText older = text;
    older.root = parse_yaml(*base.text, name);
    for (const Node* root : {&std::as_const(older).root, &text.root}) keep_secrets_private(*root);
    add_changes(changes, "", &older.root, &text.root);
    if (changes.empty()) return result;
    std::ranges::set_difference(labels_of(campaign), labels_of(make_campaign(older, overrides, campaign.file_names)),
                                std::back_inserter(result.new_cells));
  } catch (const Error&) {
    if (changes.empty()) changes = {"replaces one that cannot be read"};  // and nothing counts as new
  }
  result.changes = {fmt::format("Both sides are measured by today's {}, which {}.", name, join(changes, "; "))};
  return result;
}

}  // namespace furlong
