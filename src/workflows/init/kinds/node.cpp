#include "base/json.hpp"
#include "shell/words.hpp"
#include "workflows/init/kinds/kinds.hpp"

namespace furlong {

Recipe node_recipe(const ProjectFiles& files) {
  const std::string text = files.text_of("package.json");
  const Node manifest = parse_json_prefix(std::string_view(text).substr(std::min(text.find('{'), text.size()))).value;
  const auto entries = [&](const char* name) {
    const Node* list = manifest.is_map() ? manifest.find(name) : nullptr;
    return list != nullptr && list->is_map() ? list->keys() : Keys{};
  };
  const Keys scripts = entries("scripts");
  Strings steps;
  if (!entries("dependencies").empty() || !entries("devDependencies").empty()) {
    steps.emplace_back(files.has("pnpm-lock.yaml") ? "pnpm install"
                       : files.has("yarn.lock")    ? "yarn install"
                                                   : "npm install --no-audit --no-fund");
  }
  if (scripts.has("build")) steps.emplace_back("npm run build");
  const Recipe recipe{.build = join(steps, " && ")};

  const std::string ending = "\\.[cm]?js";
  if (const Strings suite = files.find(".*\\.bench\\.[cm]?[jt]s", "vitest"); !suite.empty())
    return with_work(recipe, Recipe::Work::benchmarks,
                     {{"vitest's benchmarks", "node_modules/.bin/vitest bench --run", "vitest"}}, suite_of(suite));
  Strings found = files.find(benchmark_script + ending);
  for (const std::string& own :
       captures(R"re("(?:main|module|exports|import|require|default|\.)"\s*:\s*"(?:\./)?(?P<it>[^"]+))re", text))
    std::erase_if(found, [&](const std::string& file) { return file == own || file == own + ".js"; });
  const Strings suite = of_fixed_work(files, found);
  const auto run_of = [&](const std::string& script) -> Recipe::Run {
    const bool has_reader = !captures(R"((?:require\(|from )["'](?P<it>benchmark)["'])", files.text_of(script)).empty();
    return {script, "node " + as_word(script), has_reader ? "benchmark.js" : ""};
  };
  for (const std::string name : {"bench", "benchmark", "perf"}) {
    const Strings words = split_words(scripts.get(name)).value_or(Strings{});
    if (words.empty() || suite != found) continue;
    const auto named = std::ranges::find_if(
        words, [&](const std::string& each) { return contains(suite, Path(each).lexically_normal()); });
    Recipe::Run run = named != words.end() ? run_of(*named) : Recipe::Run{"the script " + name, ""};
    if (words.size() != 2 || words.front() != "node" || named == words.end()) run.command = "npm run --silent " + name;
    return with_work(recipe, Recipe::Work::benchmarks, {run}, suite_of(suite));
  }
  if (!suite.empty()) return with_work(recipe, Recipe::Work::benchmarks, mapped(suite, run_of), suite_of(suite));
  if (scripts.has("test") && !has_text(scripts.get("test"), "no test specified"))
    return with_work(recipe, Recipe::Work::tests, {{"tests", "npm test --silent --ignore-scripts"}},
                     suite_of(files.find("tests?/.*|.*\\.test\\.[cm]?[jt]s")));
  Strings programs = listed(std::views::values(entries("bin")));
  if (const Node* bin = manifest.is_map() ? manifest.find("bin") : nullptr; bin != nullptr && bin->is_scalar())
    programs = {bin->scalar};
  append(programs, captures(R"(^node (?P<it>\S+)$)", scripts.get("start")));
  if (!programs.empty()) return with_work(recipe, Recipe::Work::program, {run_of(programs.front())});
  return with_work(recipe, Recipe::Work::nothing, {run_of("bench.js")}, {"bench.js"});
}

}  // namespace furlong
