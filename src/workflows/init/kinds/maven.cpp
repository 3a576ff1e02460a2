#include "workflows/init/kinds/kinds.hpp"

namespace furlong {

Recipe maven_recipe(const ProjectFiles& files) {
  const std::string maven = files.has("mvnw") ? "./mvnw -B -q" : "mvn -B -q";
  const auto running = [&](Recipe::Work work, const std::string& file, const std::string& start,
                           const std::string& read) {
    const bool is_test = has_text(file, "src/test/");
    const std::string target = as_word(file.substr(0, file.find("src/")) + "target");
    Recipe recipe{work, fmt::format("{} {} {{build_args...}}", maven, is_test ? "test-compile" : "compile")};
    std::string classes = target + "/classes" + (is_test ? ':' + target + "/test-classes" : "");
    if (!files
             .find(
                 "(.*/)?pom\\.xml",
                 is_test
                     ? "<dependency>"
                     : R"(<dependency>(?s:.*?)(</version>|</artifactId>)\s*</dependency>|<scope>(compile|runtime|provided))")
             .empty()) {
      recipe.build += " dependency:build-classpath -Dmdep.outputFile=target/classpath";
      classes += ":\"$(cat " + target + "/classpath)\"";
    }
    recipe.runs = {{Path(file).stem(), fmt::format("java -cp {} {}", classes, start), read}};
    return recipe;
  };
  const auto class_in = [&](const std::string& file) {
    Strings parts = captures(R"(^\s*package\s+(?P<it>[\w.]+))", files.text_of(file));
    parts.push_back(Path(file).stem());
    return as_word(join(parts, "."));
  };
  const std::string has_main = R"(static\s+void\s+main\s*\()";
  const Strings jmh = files.find("(.*/)?src/.*\\.java", R"(^\s*@Benchmark\b)");
  const Strings suite = jmh.empty() ? files.find("(.*/)?src/(.*/)?\\w*Bench\\w*\\.java", has_main) : jmh;
  if (!suite.empty()) {
    Recipe recipe = jmh.empty() ? running(Recipe::Work::benchmarks, suite.front(), class_in(suite.front()), "")
                                : running(Recipe::Work::benchmarks, suite.front(),
                                          "org.openjdk.jmh.Main -f 1 -wi 2 -w 500ms -i 2 -r 500ms", "jmh");
    recipe.overlay = suite_of(suite);
    return recipe;
  }
  if (const Strings mains = files.find("(.*/)?src/main/.*\\.java", has_main);
      !mains.empty())  // Maven's own start would hide most changes in its tests
    return running(Recipe::Work::program, mains.front(), class_in(mains.front()), "");
  if (files.has("src/test"))
    return {Recipe::Work::tests,
            maven + " test-compile {build_args...}",
            {},
            {{"tests", maven + " surefire:test"}},
            {"src/test"}};
  Recipe recipe = running(Recipe::Work::nothing, "src/test/java/Bench.java", "Bench", "");
  recipe.overlay = {recipe.runs.front().name = "src/test/java/Bench.java"};
  return recipe;
}

}  // namespace furlong
