#include "workflows/init/kinds/kinds.hpp"

namespace furlong {

Recipe python_recipe(const ProjectFiles& files) {
  const Strings environments =
      filtered(Strings{".venv", "venv"}, [&](const std::string& name) { return files.has(name + "/bin/python"); });
  const std::string python = environments.empty() ? "python3" : "{here}/" + environments.front() + "/bin/python";
  Strings roots;
  for (const Path file : files.find(R"((src|lib|Lib|python)/(\w+/__init__|\w+)\.py)")) {
    if (!files.has(*file.begin() / "__init__.py")) add_once(roots, file.begin()->native());
  }
  roots.emplace_back(".");
  Recipe recipe{.env = {{"PYTHONPATH", join(roots, ":")}}};
  if (!files.find("pyproject\\.toml", "build-backend.*(maturin|scikit_build|mesonpy)").empty()) {
    recipe = {.build = python + " -m pip install --quiet --no-deps --upgrade --target {build} .",
              .env = {{"PYTHONPATH", "{build}"}}};
    recipe.env.set("PYTHONSAFEPATH", "1");
  } else if (!files.find("setup\\.py", "ext_modules|rust_extensions").empty() &&
             !files.find(R"(.*\.(c|cc|cpp|cu|pyx|rs))").empty()) {
    recipe.build = python + " setup.py build_ext --inplace";
  }
  const std::string pytest = python + " -m pytest -q -p no:cacheprovider";
  if (const Strings suite = files.find(".*\\.py", R"(def test\w*\([^)]*\bbenchmark\b)"); !suite.empty()) {
    const std::string flags = " --benchmark-only --benchmark-max-time=0.1 --benchmark-json={out}/times.json ";
    return with_work(recipe, Recipe::Work::benchmarks,
                     {{"pytest-benchmark's tests", pytest + flags + join(mapped(suite, as_word), " "),
                       "{use: pytest-benchmark, from: \"{out}/times.json\"}"}},
                     suite_of(suite));
  }
  Strings scripts =
      of_fixed_work(files, files.find(benchmark_script + "\\.py", R"(^(if __name__|for |print|[\w.]+\())"));
  const auto run_of = [&](const std::string& script) -> Recipe::Run {
    const bool is_pyperf = has_text(files.text_of(script), "pyperf");
    return {script,
            fmt::format("{} {}{}", python, as_word(script), is_pyperf ? " --fast --inherit-environ PYTHONPATH" : ""),
            is_pyperf ? "pyperf" : ""};
  };
  if (!scripts.empty()) return with_work(recipe, Recipe::Work::benchmarks, mapped(scripts, run_of), suite_of(scripts));
  if (const Strings tests = files.find("(.*/)?(test_[^/]*|[^/]*_test)\\.py"); !tests.empty()) {
    const bool needs_pytest = !files.find(".*\\.py", "^(def test|import pytest)").empty();
    const std::string start =
        Path(tests.front()).has_parent_path() ? " -s " + as_word(Path(tests.front()).parent_path()) : "";
    return with_work(recipe, Recipe::Work::tests,
                     {{"tests", needs_pytest ? pytest : python + " -m unittest discover -q -p '*test*.py'" + start}},
                     suite_of(tests));
  }
  if (const Strings mains = files.find("(src/)?\\w+/__main__\\.py"); !mains.empty()) {
    const std::string package = Path(mains.front()).parent_path().filename();
    return with_work(recipe, Recipe::Work::program, {{package, python + " -m " + package}});
  }
  scripts = files.find("[^/]*\\.py", "^if __name__");
  std::erase(scripts, "setup.py");
  if (!scripts.empty()) return with_work(recipe, Recipe::Work::program, {run_of(scripts.front())});
  return with_work(recipe, Recipe::Work::nothing, {run_of("bench.py")}, {"bench.py"});
}

}  // namespace furlong
