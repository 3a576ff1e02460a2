#include "workflows/init/kinds/kinds.hpp"

namespace furlong {

Recipe cargo_recipe(const ProjectFiles& files) {
  Recipe recipe{.env = {{"CARGO_PROFILE_RELEASE_DEBUG", "true"}}};
  if (const Strings suite = files.find("benches/([^/]*|[^/]*/main)\\.rs", R"(fn main|_main!|#\[bench\])");
      !suite.empty()) {
    const auto run_of = [&](const Path& file) -> Recipe::Run {
      const std::string name =
          file.stem() == "main" && file.parent_path() != "benches" ? file.parent_path().filename() : file.stem();
      const std::string text = files.text_of(file);
      const std::string command = "cargo bench --quiet {build_args...} --bench " + as_word(name);
      if (has_text(text, "criterion"))
        return {name, command + " -- --noplot --warm-up-time 0.1 --measurement-time 0.3 --nresamples 2000",
                "criterion"};
      if (has_text(text, "#[bench]")) return {name, replace_all(command, " --quiet", ""), "cargo-bench"};
      return {name, command, has_text(text, "divan") ? "divan" : ""};
    };
    recipe.build = "cargo bench --no-run {build_args...}";
    return with_work(recipe, Recipe::Work::benchmarks, mapped(suite, run_of), {"benches"});
  }
  if (!files.find(".*\\.rs", R"(#\[test\])").empty()) {
    recipe.build = "cargo test --release --no-run {build_args...}";
    return with_work(recipe, Recipe::Work::tests, {{"tests", "cargo test --release --quiet --tests {build_args...}"}},
                     suite_of(files.find("tests/.*")));
  }
  Strings programs = captures(R"(\[\[bin\]\][^\[]*?^name\s*=\s*"(?P<it>[\w-]+))", files.text_of("Cargo.toml"));
  if (files.has("src/main.rs"))
    append(programs, captures(R"(\[package\](?s:.*?)^name\s*=\s*"(?P<it>[\w-]+))", files.text_of("Cargo.toml")));
  for (const Path file : files.find("src/bin/[\\w-]+\\.rs")) programs.push_back(file.stem());
  recipe.build = "cargo build --release --target-dir {build} {build_args...}";
  if (!programs.empty())
    return with_work(recipe, Recipe::Work::program, {{programs.front(), "{build}/release/" + programs.front()}});
  const Strings examples = files.find("examples/[\\w-]+\\.rs");
  const std::string example = examples.empty() ? "bench" : Path(examples.front()).stem();
  const std::string source = "examples/" + example + ".rs";
  recipe.build += " --example " + example;
  return with_work(recipe, examples.empty() ? Recipe::Work::nothing : Recipe::Work::program,
                   {{source, "{build}/release/examples/" + example}}, {source});
}

}  // namespace furlong
