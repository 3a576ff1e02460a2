#include "workflows/init/project_files.hpp"

#include "extract/log/pattern.hpp"

namespace furlong {

ProjectFiles::ProjectFiles(Path folder) : folder_(std::move(folder)) {
  namespace fs = std::filesystem;
  static const Strings foreign{".*", "node_modules", "target", "dist", "vendor", "third_party", "*.results"};
  for (fs::recursive_directory_iterator entry(folder_, fs::directory_options::skip_permission_denied), end;
       entry != end; ++entry) {
    const Path& path = entry->path();
    if (!is_folder(path)) {
      names_.push_back(path.lexically_relative(folder_));
    } else if (any_glob_match(foreign, path.filename()) ||
               std::ranges::any_of(Strings{"pyvenv.cfg", "conda-meta", "CMakeCache.txt", ".git"},
                                   [&](const std::string& mark) { return path_exists(path / mark); })) {
      entry.disable_recursion_pending();
    }
  }
  std::ranges::sort(names_, {}, [](const std::string& name) { return std::pair(std::ranges::count(name, '/'), name); });
}

Strings ProjectFiles::find(const std::string& path, const std::string& text) const {
  const Pattern of_path("^(?:" + path + ")$");
  const Pattern of_text(text);
  return filtered(names_, [&](const std::string& name) {
    return of_path.occurs_in(name) && (text.empty() || of_text.occurs_in(text_of(name)));
  });
}

Strings captures(const std::string& pattern, std::string_view text) {
  const Pattern compiled(pattern);
  Strings found;
  for (auto match = compiled.find(text); match; match = compiled.next(text, *match)) {
    if (!match->groups.empty()) found.emplace_back(match->groups.front().second);
  }
  return found;
}

}  // namespace furlong
