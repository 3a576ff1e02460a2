#include "workflows/init/kinds/kinds.hpp"

namespace furlong {

Recipe go_recipe(const ProjectFiles& files) {
  // With these, the same sources give the same bytes in any checkout.
  const std::string flags = "-trimpath -buildvcs=false {build_args...}";
  const auto for_tests = [&](Recipe::Work work, const Strings& suite, const std::string& arguments,
                             const std::string& read) {
    Strings packages;
    for (const Path file : suite) add_once(packages, (Path(".") / file).parent_path().native());
    Recipe recipe{work};
    Strings steps;
    for (const std::string& package : packages) {
      const std::string program = fmt::format("{{build}}/{}.test", steps.size() + 1);
      steps.push_back(fmt::format("go test -c {} -o {} {}", flags, program, as_word(package)));
      recipe.runs.push_back({package == "." ? "the root package" : package.substr(2),
                             (package == "." ? "" : "cd " + as_word(package) + " && ") + program + arguments, read});
    }
    recipe.build = join(steps, " && ");
    recipe.overlay =
        mapped(suite, [](const std::string& file) { return escape_each(file, "*?[\\"); });  // they lie among the code
    return recipe;
  };
  const std::string benchmarks = " -test.run '^$' -test.bench . -test.benchtime 100ms";
  if (const Strings suite = files.find(".*_test\\.go", "^func Benchmark"); !suite.empty())
    return for_tests(Recipe::Work::benchmarks, suite, benchmarks, "go");
  if (const Strings suite = files.find(".*_test\\.go", "^func Test"); !suite.empty())
    return for_tests(Recipe::Work::tests, suite, "", "");
  const Strings mains = files.find(".*\\.go", R"(^func main\()");
  if (mains.empty()) {
    Recipe recipe = for_tests(Recipe::Work::nothing, {"bench_test.go"}, benchmarks, "go");
    recipe.runs.front().name = "bench_test.go";
    return recipe;
  }
  return {.work = Recipe::Work::program,
          .build = fmt::format("go build {} -o {{build}}/program {}", flags,
                               as_word((Path(".") / mains.front()).parent_path())),
          .runs = {{mains.front(), "{build}/program"}}};
}

}  // namespace furlong
