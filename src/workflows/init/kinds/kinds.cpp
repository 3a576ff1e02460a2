#include "workflows/init/kinds/kinds.hpp"

#include "shell/words.hpp"

namespace furlong {

std::string as_word(const std::string& text) {
  return replace_all(replace_all(shell_quote(text), "{", "{{"), "}", "}}");
}

Strings suite_of(const Strings& files) {
  Strings globs;
  for (const std::string& file : files) {
    // Further down, a folder with such a name may be a part of the library.
    const Strings folder = captures(R"(^(?P<it>bench|benches|benchmarks?|perf|(?:[^/]+/)*?tests?)/)", file);
    add_once(globs, escape_each(folder.empty() ? file : folder.front(), "*?[\\"));
  }
  return globs;
}

Strings of_fixed_work(const ProjectFiles& files, const Strings& scripts) {
  const std::string fixed_time =
      R"((?P<it>["'](?:tinybench|mitata|benny)["']|\.autorange\(|\b(?:while|until)\b.*\b(?:now|time|hrtime|perf_counter|monotonic)\w*[.(]))";
  return filtered(scripts, [&](const std::string& file) { return captures(fixed_time, files.text_of(file)).empty(); });
}

Recipe with_work(Recipe recipe, Recipe::Work work, std::vector<Recipe::Run> runs, Strings overlay) {
  return {work, std::move(recipe.build), std::move(recipe.env), std::move(runs), std::move(overlay)};
}

const std::vector<ProjectKind>& project_kinds() {
  static const std::vector<ProjectKind> kinds{
      {"Python", {"pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"}, python_recipe},
      {"Cargo", {"Cargo.toml"}, cargo_recipe},
      {"Go", {"go.mod"}, go_recipe},
      {"Maven", {"pom.xml"}, maven_recipe},
      {"CMake", {"CMakeLists.txt"}, cmake_recipe},
      {"Node", {"package.json"}, node_recipe}};
  return kinds;
}

}  // namespace furlong
