#include "provenance/packages.hpp"

#include <set>

namespace furlong {
namespace {

std::string package_word(std::string_view name) { return replace_all(lower(name), "-", "_"); }

/// The lines that hold a version, each after the line that it is about: the last name, or the last that encloses it.
std::set<std::string> entries_of(const std::string& list) {
  std::set<std::string> entries;
  std::map<size_t, std::string_view> headings;  // by indentation
  std::string_view name;
  for (std::string_view line : split(list, '\n')) {
    const size_t depth = line.find_first_not_of(" \t");
    line = trim(line.substr(0, line.find('#')));
    line = line.substr(0, line.find_last_not_of(", \\") + 1);
    if (line.empty()) continue;
    if (line.starts_with('[')) name = {};
    if (line.starts_with("name =")) name = line;
    headings.erase(headings.lower_bound(depth), headings.end());
    const bool is_bare = line.starts_with("version") || line.starts_with("\"version\"");
    const std::string_view owner = headings.empty() ? name : headings.rbegin()->second;
    if (std::ranges::any_of(line, is_digit)) entries.insert(fmt::format("{} {}", is_bare ? owner : "", line));
    headings[depth] = line;
  }
  return entries;
}

/// Python's packages are imported by other names than they are installed by, which their records tell.
bool has_module_among(const Path& records, const std::set<std::string>& modules) {
  const std::string lines = read_if_possible(records / "RECORD");
  return std::ranges::any_of(split(lines, '\n'), [&](std::string_view line) {
    return modules.contains(package_word(line.substr(0, line.find_first_of("/.,"))));
  });
}

}  // namespace

std::pair<std::string, std::string> split_at_packages(const std::string& path) {
  size_t start = 0;
  for (const std::string_view folder : {"/site-packages/", "/dist-packages/", "/node_modules/"}) {
    if (const size_t at = path.rfind(folder); at != path.npos) start = std::max(start, at + folder.size());
  }
  return {path.substr(0, start), path.substr(start)};
}

bool is_installed_below(const Path& folder, const Path& file) {
  for (Path above = file.parent_path(); above != folder && above.has_relative_path(); above = above.parent_path()) {
    if (above.filename() == "node_modules" || above.filename() == "site-packages" ||
        path_exists(above / "pyvenv.cfg") || path_exists(above / "conda-meta"))
      return true;
  }
  return false;
}

bool is_bundled_with_a_tool(const std::string& path) {
  const size_t global = path.find("/lib/node_modules/");
  return global != path.npos && path.rfind("/node_modules/") > global + std::string_view("/lib").size();
}

bool lists_packages(const std::string& file) {
  static const Strings globs = split_list(
      "*requirements*.txt,*requirements*.in,*constraints*.txt,*requirements/*.txt,*.lock,*-lock.json,*-lock.yaml,"
      "*package.json,*pyproject.toml,*setup.py,*setup.cfg,*Pipfile,*environment*.yml");
  return any_glob_match(globs, file);
}

Strings words_of_changed_entries(const Strings& versions) {
  std::map<std::string, size_t> counts;
  for (const std::string& list : versions) {
    for (const std::string& entry : entries_of(list)) ++counts[entry];
  }
  std::set<std::string> words;
  for (const auto& [entry, count] : counts) {
    std::string text = count < versions.size() ? package_word(entry) : "";
    std::ranges::replace_if(text, std::not_fn(is_word), ' ');
    for (const std::string_view word : split(text, ' ')) {
      if (!word.empty() && !is_digit(word.front())) words.emplace(word);
    }
  }
  return listed(words);
}

Strings packages_that_differ(const Strings& files, const std::map<std::string, Strings>& words) {
  if (words.empty()) return {};
  std::map<std::string, std::set<std::string>> loaded;  // by the folder of packages
  for (const std::string& path : files) {
    const auto [folder, inside] = split_at_packages(path);
    // Python reads some of these whenever it starts.
    const bool is_bookkeeping = inside.ends_with(".pth") || inside.starts_with('_') || has_text(inside, "-info/");
    if (folder.empty() || is_bookkeeping || is_bundled_with_a_tool(path)) continue;
    const std::string_view rest = std::string_view(inside).substr(inside.starts_with('@') ? inside.find('/') + 1 : 0);
    loaded[folder].insert(package_word(rest.substr(0, rest.find_first_of("/."))));
  }
  Strings packages;
  for (const auto& [folder, modules] : loaded) {
    for (const std::string& name : modules) {
      if (words.contains(name)) add_once(packages, name);
    }
    std::error_code error;
    for (const Path& records : std::filesystem::directory_iterator(folder, error)) {
      const std::string file = records.filename();
      const std::string name = package_word(file.substr(0, file.find('-')));
      if (file.ends_with(".dist-info") && words.contains(name) && has_module_among(records, modules))
        add_once(packages, name);
    }
  }
  return packages;
}

}  // namespace furlong
