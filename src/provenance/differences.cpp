#include "provenance/differences.hpp"
#include "provenance/places.hpp"

namespace furlong {
namespace {

Node list_of(const Strings& texts) {
  Node node = Node::of_kind(Node::Kind::list);
  for (const std::string& text : texts) node.items.push_back(Node::of_text(text));
  return node;
}

const std::map<std::string, Differences::Table Differences::*> tables{
    {"versions", &Differences::versions},
    {"folders", &Differences::folders},
    {"packages", &Differences::packages},
    {"installed", &Differences::installed},
    {"functions", &Differences::functions},
    {"libraries", &Differences::libraries},
    {"literals", &Differences::literals},
    {"importers", &Differences::importers},
    {"copies_in_builds", &Differences::copies_in_builds}};
const std::map<std::string, Strings Differences::*> lists{{"own_packages", &Differences::own_packages},
                                                          {"python_packages", &Differences::python_packages},
                                                          {"slots", &Differences::slots},
                                                          {"programs", &Differences::programs},
                                                          {"products", &Differences::products},
                                                          {"alike", &Differences::alike},
                                                          {"built_by_hand", &Differences::built_by_hand},
                                                          {"only_built_by_hand", &Differences::only_built_by_hand},
                                                          {"built_in", &Differences::built_in},
                                                          {"drivers", &Differences::drivers},
                                                          {"lacking_packages", &Differences::lacking_packages},
                                                          {"ignored", &Differences::ignored},
                                                          {"built_from", &Differences::built_from},
                                                          {"may_be_built", &Differences::may_be_built},
                                                          {"shared_by_intent", &Differences::shared_by_intent},
                                                          {"doubts", &Differences::doubts},
                                                          {"remarks", &Differences::remarks},
                                                          {"scripts", &Differences::scripts},
                                                          {"new_cells", &Differences::new_cells}};

}  // namespace

bool Differences::is_edited_source(const std::string& file) const {
  return !is_added(file) && !file.starts_with('.') && !is_prose(Path(file).filename().native());
}

Node Differences::stored() const {
  Node node = Node::of_kind(Node::Kind::map);
  node.set("work_tree", Node::of_text(work_tree));
  node.set("has_new_campaign", Node::of_text(has_new_campaign ? "true" : "false"));
  for (const auto& [name, member] : lists) node.set(name, list_of(this->*member));
  for (const auto& [name, member] : tables) {
    Node table = Node::of_kind(Node::Kind::map);
    for (const auto& [key, texts] : this->*member) table.items.emplace_back(list_of(texts)).name = key;
    node.set(name, std::move(table));
  }
  return node;
}

Differences Differences::from_stored(const Node& stored) {
  if (!stored.is_map()) return {};
  Differences differences{.work_tree = stored.text_of("work_tree"),
                          .has_new_campaign = stored.at("has_new_campaign").boolean()};
  for (const auto& [name, member] : lists) differences.*member = stored.at(name).texts();
  for (const auto& [name, member] : tables) {
    for (const Node& entry : stored.at(name).items) (differences.*member)[entry.name] = entry.texts();
  }
  return differences;
}

Strings missed_among(const Strings& names, const WatchedFiles& used) {
  return filtered(names, [&](const std::string& name) {
    const std::string place = PathNames::of_source + '/' + name;
    return !has_text(name, "__pycache__") && std::ranges::any_of(used, [&](const auto& file) {
      return file.second.kind == WatchedFile::Kind::absent && (file.first == place || is_below(file.first, place));
    });
  });
}

std::string advice_on_lacking(const Strings& names) {
  return fmt::format(
      "The checkouts lack the working tree's {}, as git does not track it. Make it with 'build', as in --build 'npm "
      "install' or "
      "--build 'python3 -m venv .venv && .venv/bin/pip install .'. If both sides may share it, name it as "
      "{{here}}/PATH.",
      join_some(names, 3));
}

bool was_used(const WatchedFile& entry) {
  using enum WatchedFile::Kind;
  return contains(std::array{file, given, named, dated, behind, older_code, older_data}, entry.kind) ||
         (entry.kind == state && entry.digest == WatchedFile::borrowed);
}

}  // namespace furlong
