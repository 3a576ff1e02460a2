#include "model/layout.hpp"

#include "base/hash.hpp"
#include "base/redaction.hpp"
#include "model/run.hpp"

namespace furlong::layout {

std::string run_logs(const std::string& benchmark, const Keys& cell, int round, const std::string& run_id) {
  // The name is for people and is exported, and the digest keeps apart the cells whose names look alike.
  const std::string name = slug(redacted(cell.empty() ? benchmark : join(cell.values(), " ")));
  return fmt::format("logs/{}/{}-{}/{}-{}", slug(benchmark), name, digest(cell_identity(benchmark, cell)).substr(0, 8),
                     round, run_id.substr(run_id.size() - 10));
}

bool is_run_logs(const std::string& folder) { return folder.starts_with("logs/") && !has_text(folder, "/../"); }

Path group_logs(const Path& results, const std::string& benchmark, const Keys& cell) {
  const std::string name =
      fmt::format("hooks-{}-{}", slug(join(cell.values(), "_")), digest(cell.identity()).substr(0, 8));
  return results / "logs" / slug(benchmark) / name;
}

Path user_cache() {
  for (const auto& [variable, below] :
       {std::pair{"FURLONG_CACHE", "."}, {"XDG_CACHE_HOME", "furlong"}, {"HOME", ".cache/furlong"}}) {
    if (const Path folder = environment().get(variable); !folder.empty()) return absolute_path(folder / below);
  }
  fail("there is no place for checkouts, as HOME is not set; name a folder in FURLONG_CACHE");
}

Path worker_folder(const Path& parent, size_t worker) {
  return parent / (worker == 0 ? "running" : fmt::format("running-{}", worker + 1));
}

std::vector<Path> worker_files(const Path& parent, const std::string& name) {
  return find_files(parent, "running*/" + name);
}

}  // namespace furlong::layout
