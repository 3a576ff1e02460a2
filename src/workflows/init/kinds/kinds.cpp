#include "workflows/init/kinds/kinds.hpp"

#include "shell/words.hpp"

namespace furlong {

std::string as_word(const std::string& text) {
  return replace_all(replace_all(shell_quote(text), "{", "{{"), "}", "}}");
}

Strings suite_of(const Strings& files) {
  Strings globs;
  for (const std::string& file : files) {
    const std::string top = *Path(file).begin();
    const bool is_suite = any_glob_match({"bench", "benches", "benchmark", "benchmarks", "perf", "test", "tests"}, top);
    add_once(globs, is_suite ? top : escape_each(file, "*?[\\"));
  }
  return globs;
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
