#include "workflows/clean/clean.hpp"

#include "model/layout.hpp"
#include "revisions/cache.hpp"
#include "revisions/git.hpp"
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

}  // namespace

Strings free_builds(const Path& results, bool of_all_repositories) {
  const std::vector<Path> caches = of_all_repositories ? BuildCache::all() : caches_near(results);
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
  return freed;
}

}  // namespace furlong
