#include "provenance/listing.hpp"

#include "model/layout.hpp"
#include "provenance/places.hpp"

namespace furlong {
namespace {

const std::string of_folders = "folder";
const std::string of_none = "none";

}  // namespace

std::string Listing::ending_of(const std::string& entry, bool is_folder) {
  if (is_folder) return of_folders;
  const size_t dot = entry.rfind('.');
  return dot == entry.npos ? of_none : entry.substr(dot);
}

bool Listing::is_module(const std::string& entry) {
  return entry.ends_with(".py") || entry.ends_with(".pyc") || entry.ends_with(".so") || entry.ends_with(".pth");
}

std::string Listing::text() const {
  std::string text{takes_all ? 'a' : '-', has_modules ? 'm' : '-'};
  for (const std::set<std::string>* names : {&endings, &entries, &products}) {
    text += '/';
    for (const std::string& name : *names) text.append(name) += '/';
  }
  return text;
}

Listing Listing::from_text(std::string_view text) {
  Listing listing{text.starts_with('a'), text.substr(1).starts_with('m')};
  const std::array lists{&listing.endings, &listing.entries, &listing.products};
  size_t list = 0;
  for (const std::string_view name : split(text.substr(3), '/')) {
    if (name.empty()) {
      ++list;
    } else {
      lists.at(list)->emplace(name);
    }
  }
  return listing;
}

Listing::Difference Listing::update(const Path& folder) {
  std::set<std::string> now;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (!name.starts_with('.')) now.insert(name);
  }
  Strings different;
  std::ranges::set_symmetric_difference(entries, now, std::back_inserter(different));
  Difference difference;
  for (const std::string& name : different) {
    if (products.contains(name) || name == "__pycache__" || path_exists(layout::database(folder / name))) continue;
    const std::string ending = ending_of(name, is_folder(folder / name));
    const bool may_be_imported = has_modules && now.contains(name) && (is_module(name) || ending == of_folders);
    difference.matters |= takes_all || (endings.contains(ending) && (ending != of_none || !is_prose(name))) ||
                          (may_be_imported && ending == ".pth");
    if (may_be_imported) difference.clues.push_back({Clue::Kind::module, name.substr(0, name.find('.'))});
    if (ending.starts_with('.')) add_once(difference.clues, Clue{Clue::Kind::pattern, '*' + ending});
  }
  entries = std::move(now);
  return difference;
}

}  // namespace furlong
