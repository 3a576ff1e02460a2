#include "cli/campaign_flags.hpp"
#include "cli/console.hpp"

namespace furlong {

Options revision_options() {
  return Options{{"build", "COMMAND", "How to build a revision, in its checkout"},
                 {"run", "COMMAND", "What to measure; with it, no campaign file is needed"},
                 {"read", "READER", "A built-in reader or a YAML file, to judge the output and not the time"},
                 {"overlay", "GLOB", "Give every revision these files of the working tree, such as a benchmark suite"},
                 {"same-output", "", "Fail a revision that prints something else than its baseline"},
                 {"build-args", "ARGS", "{build_args...} for every build", 0, {"cmake-args"}},
                 {"suite", "NAME", "The same as --set suite=NAME"},
                 {"build-config", "NAME", "The same as --set build_config=NAME"}} +
         campaign_options() + run_options();
}

CampaignText revision_campaign(const Arguments& arguments, const std::string& file, const std::string& command) {
  if (!file.empty() || (!arguments.has("run") && path_exists("furlong.yaml"))) {
    return CampaignText::read(file.empty() ? "furlong.yaml" : file);
  }
  if (!arguments.has("run")) {
    fail("there is no furlong.yaml here; name a campaign file, or say what to measure: --build make --run ./benchmark");
  }
  return {Node::of_kind(Node::Kind::map, Place::named("--run")), command, absolute_path(".")};
}

Overrides revision_overrides(const Arguments& arguments) {
  Overrides overrides = overrides_of(arguments);
  for (const char* name : {"build", "run", "read"}) {
    if (arguments.has(name)) overrides.settings.set(name, arguments.node(name));
  }
  if (arguments.has("same-output"))
    overrides.settings.set("same-output", Node::of_text("true", Place::named("--same-output")));
  if (arguments.has("overlay")) {
    Node globs = Node::of_kind(Node::Kind::list);
    for (const std::string& glob : arguments.all("overlay"))
      globs.items.push_back(Node::of_text(glob, Place::named("--overlay")));
    overrides.settings.set("overlay", std::move(globs));
  }
  for (const char* name : {"suite", "build-config"}) {
    if (arguments.has(name)) overrides.variables.set(replace_all(name, "-", "_"), arguments.text(name));
  }
  return overrides;
}

}  // namespace furlong
