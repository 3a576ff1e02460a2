#include "workflows/init/recipe.hpp"

#include "base/json.hpp"

namespace furlong {
namespace {

std::string yaml_text(const std::string& text, std::string_view special = "") {
  const bool is_plain = (is_word(text.front()) || text.front() == '.') && !has_text(text, ": ") &&
                        !has_text(text, " #") && !text.ends_with(':') &&
                        text.find_first_of(std::string(special) + "\n\t") == text.npos;
  return is_plain ? text : to_json(text);
}

std::string runs_text(const Recipe& recipe) {
  const std::vector<Recipe::Run>& runs = recipe.runs;
  // Tests print their own times, which are no change of output.
  const std::string redirection = recipe.work == Recipe::Work::tests ? " >&2" : "";
  std::string text = runs.size() > 1 ? "benchmarks:\n" : "";
  const std::string indent = runs.size() > 1 ? "    " : "";
  for (const Recipe::Run& run : runs) {
    if (runs.size() > 1) text += fmt::format("  {}:\n", yaml_text(run.name));
    text += fmt::format("{}run: {}\n", indent, yaml_text(run.command + redirection));
    if (!run.read.empty()) text += fmt::format("{}read: {}\n", indent, run.read);
  }
  return text;
}

/// In a few words, and then as advice.
std::pair<std::string, std::string> what_runs(const Recipe& recipe) {
  const std::string names = join_some(mapped(recipe.runs, &Recipe::Run::name), 3);
  switch (recipe.work) {
    case Recipe::Work::benchmarks:
      return {"it measures " + names,
              "Without 'read', the time of the whole command is judged, so it must do a fixed amount of work."};
    case Recipe::Work::tests:
      return {"no benchmark of a fixed amount of work was found, so the time of its tests is measured",
              "This times the tests. A benchmark of what matters would say more."};
    case Recipe::Work::program:
      return {"no benchmark of a fixed amount of work was found, so the time of " + names + " is measured",
              "This times the program. Give it arguments that make it work for a while."};
    default:
      return {"nothing in it can be run yet, so write " + names + " or edit 'run'",
              "Nothing to run was found. Write this benchmark, or name your own."};
  }
}

ProjectCampaign campaign_from(const std::string& kind, const Recipe& recipe) {
  const auto [summary, advice] = what_runs(recipe);
  std::string text =
      "# 'furlong diff' runs these commands in a checkout of each side, and compares the two.\n"
      "# Add --explain for the cause of a change, and --incremental while you edit.\n";
  if (!recipe.build.empty()) text += fmt::format("\nbuild: {}\n", yaml_text(recipe.build));
  if (!recipe.env.empty()) text += "\nenv:\n";
  for (const auto& [name, value] : recipe.env) text += fmt::format("  {}: {}\n", name, to_json(value));
  text += fmt::format("\n# {}\n{}", advice, runs_text(recipe));
  if (!recipe.overlay.empty()) {
    const Strings globs = mapped(recipe.overlay, [](const std::string& each) { return yaml_text(each, ",[]{}"); });
    text += fmt::format(
        "\n# Both sides get today's copy of these, so an older revision is measured in the same way.\n"
        "# Take out what uses code that the base lacks.\n"
        "overlay: [{}]\n",
        join(globs));
  }
  return {text, fmt::format("for a {} project; {}", kind, summary)};
}

}  // namespace

std::optional<ProjectCampaign> project_campaign(const Path& folder, const std::string& kind) {
  const std::vector<ProjectKind> kinds = filtered(project_kinds(), [&](const ProjectKind& each) {
    return (kind.empty() || kind == lower(each.name)) &&
           std::ranges::any_of(each.manifests, [&](const std::string& name) { return path_exists(folder / name); });
  });
  if (kinds.empty()) return std::nullopt;
  const ProjectFiles files(folder);
  const std::vector<Recipe> recipes = mapped(kinds, [&](const ProjectKind& each) { return each.recipe_for(files); });
  const auto best = std::ranges::min_element(recipes, {}, &Recipe::work);
  return campaign_from(kinds[best - recipes.begin()].name, *best);
}

}  // namespace furlong
