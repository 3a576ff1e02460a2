#include "workflows/init/kinds/kinds.hpp"

namespace furlong {

Recipe cmake_recipe(const ProjectFiles& files) {
  std::string all;
  for (const std::string& list : files.find("(.*/)?CMakeLists\\.txt")) all += files.text_of(list) + '\n';
  const Strings project = captures(R"((?i)^\s*project\s*\(\s*(?P<it>[\w.+-]+))", all);
  const Strings bin = captures(R"(CMAKE_RUNTIME_OUTPUT_DIRECTORY\s+"?\$\{\w+_BINARY_DIR\}(?P<it>[\w/.-]*))", all);
  std::vector<Recipe::Run> programs;
  std::vector<Recipe::Run> benchmarks;
  Strings suite;
  for (const Path list : files.find("(.*/)?CMakeLists\\.txt")) {
    const std::string text =
        replace_all(files.text_of(list), "${PROJECT_NAME}", project.empty() ? "" : project.front());
    for (const std::string& call : captures(R"((?i)^\s*add_executable\s*\(\s*(?P<it>[\w.+-]+\s[^)]*))", text)) {
      const std::string name = call.substr(0, call.find_first_of(" \t\r\n"));
      if (has_text(call, "IMPORTED") || has_text(call, "ALIAS")) continue;
      programs.push_back(
          {name, "{build}" + (bin.empty() ? '/' + as_word(list.parent_path() / name) : bin.front() + '/' + name)});
      if (!has_text(lower((list.parent_path() / name).native()), "bench")) continue;
      benchmarks.push_back(programs.back());
      for (const std::string& source : captures(R"((?P<it>[\w./-]+\.(?:cpp|cc|cxx|c))\b)", call)) {
        const std::string file = (list.parent_path() / source).lexically_normal();
        if (has_text(lower(file), "bench") && files.has(file)) suite.push_back(file);
        if (has_text(files.text_of(file), "benchmark/benchmark.h"))
          benchmarks.back() = {name, programs.back().command + " --benchmark_min_time=0.1", "google-benchmark"};
      }
    }
  }
  const auto build_of = [&](const std::vector<Recipe::Run>& targets, const std::string& topic) {
    std::string options;
    for (const std::string& option : captures(R"((?i)option\s*\(\s*(?P<it>\w*)" + topic + R"(\w*))", all))
      options += " -D" + option + "=ON";
    return Recipe{.build = fmt::format(
                      "cmake -S . -B {{build}} -DCMAKE_BUILD_TYPE=RelWithDebInfo{} {{build_args...}} && cmake --build "
                      "{{build}} -j $(nproc){}",
                      options, targets.empty() ? "" : " --target " + join(mapped(targets, &Recipe::Run::name), " "))};
  };
  if (!benchmarks.empty())
    return with_work(build_of(benchmarks, "BENCH"), Recipe::Work::benchmarks, benchmarks, suite_of(suite));
  if (!captures(R"((?i)^\s*(?P<it>add_test|\w+_discover_tests)\s*\()", all).empty())
    return with_work(build_of({}, "(?:BUILD|ENABLE)_\\w*TEST"), Recipe::Work::tests,
                     {{"tests", "ctest --test-dir {build} --no-tests=error"}}, suite_of(files.find("tests?/.*")));
  const Recipe::Work work = programs.empty() ? Recipe::Work::nothing : Recipe::Work::program;
  programs.resize(1, {"bench", "{build}/bench"});
  return with_work(build_of(programs, "BENCH"), work, programs);
}

}  // namespace furlong
