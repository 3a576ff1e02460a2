#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/results_flags.hpp"
#include "model/layout.hpp"
#include "runner/slurm/cluster.hpp"
#include "shell/words.hpp"

namespace furlong {
namespace {

/// That of the repository around the results folder, or else around the working folder.
std::vector<Path> caches_near(const Path& results) {
  for (const Path& folder : {absolute_path(results).parent_path(), absolute_path(".")}) {
    try {
      const Path cache = BuildCache::folder_of(Git(folder).common_folder());
      return contains(BuildCache::all(), cache) ? std::vector{cache} : std::vector<Path>{};
    } catch (const Error&) {
      continue;  // no repository, so no checkouts
    }
  }
  return {};
}

void refuse_if_jobs_remain(const Path& results) {
  collect_if_possible(results);
  if (SlurmBatch::all_in(results).empty()) return;
  fail("Slurm has jobs of {} that need the builds; wait for them, or stop them with 'furlong cancel {}'",
       short_path(results), shell_quote(short_path(results)));
}

ExitStatus clean(const Arguments& arguments) {
  const Path results = results_folder(arguments);
  const std::vector<Path> caches = arguments.has("all") ? BuildCache::all() : caches_near(results);
  refuse_if_jobs_remain(results);
  for (const Path& cache : caches) std::ranges::for_each(BuildCache::users_of(cache), refuse_if_jobs_remain);
  Strings freed;
  if (Store::exists(results) && is_folder(layout::builds(results))) {
    const FolderLock lock(results);
    remove_tree(layout::builds(results));
    freed.push_back(short_path(layout::builds(results)));
  }
  for (const Path& cache : caches) {
    BuildCache::clean(cache);
    freed.push_back(cache);
  }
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
