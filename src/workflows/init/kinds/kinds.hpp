// Each file here knows where one kind of project keeps its benchmarks, its tests and its program, and how a checkout of
// it is built.

#pragma once

#include "workflows/init/recipe.hpp"

namespace furlong {

Recipe python_recipe(const ProjectFiles& files);
Recipe node_recipe(const ProjectFiles& files);
Recipe cargo_recipe(const ProjectFiles& files);
Recipe go_recipe(const ProjectFiles& files);
Recipe maven_recipe(const ProjectFiles& files);
Recipe cmake_recipe(const ProjectFiles& files);

/// The path of a script of benchmarks, without its ending.
inline const std::string benchmark_script =
    R"((?:(?:scripts|tools)/)?(?:(?:bench|benches|benchmarks?|perf)/[^/_][^/]*|bench[^/]*|[^/]*[._-]bench(?:mark)?))";

/// For a command, in which its braces are text.
std::string as_word(const std::string& text);
/// For `overlay`. A folder of benchmarks or tests goes as a whole, with its helpers and data.
Strings suite_of(const Strings& files);
/// Without those that run for a fixed time, whose own time would hide any change.
Strings of_fixed_work(const ProjectFiles& files, const Strings& scripts);
Recipe with_work(Recipe recipe, Recipe::Work work, std::vector<Recipe::Run> runs, Strings overlay = {});

}  // namespace furlong
