#include "workflows/clean/clean.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/results_flags.hpp"

namespace furlong {
namespace {

ExitStatus clean(const Arguments& arguments) {
  const Strings freed = free_builds(results_folder(arguments), arguments.has("all"));
  tell_line(freed.empty() ? "there are no checkouts or builds to free" : "freed " + join(freed));
  return ExitStatus::fine;
}

}  // namespace

Subcommand clean_command() {
  return {"clean",
          "[DIR]",
          "Free checkouts and builds, and keep the results",
          "This command removes the cached checkouts and builds of this repository. It also removes the {build} "
          "folders in DIR. Points of a history that wait for a push stay. DIR defaults to furlong.results.",
          {{"all", "", "Free the checkouts and builds of every repository"},
           {"results", "DIR", "The results folder, in place of DIR", 'o'}},
          {"furlong clean", "furlong clean --all"},
          clean};
}

}  // namespace furlong
