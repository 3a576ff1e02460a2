#pragma once

#include "base/files.hpp"
#include "base/keys.hpp"

namespace furlong {

/// Where everything lies in a results folder. Stored runs refer to these names, so none may change.
namespace layout {

inline const std::string database_name = "furlong.db";
inline const std::string lock_name = "furlong.lock";
inline Path database(const Path& results) { return results / database_name; }
inline Path lock(const Path& results) { return results / lock_name; }
inline Path ignore_file(const Path& results) { return results / ".gitignore"; }
/// Where `diff` puts its pictures unless it is told otherwise.
inline Path report(const Path& results) { return results / "report"; }

/// Relative to the results folder.
std::string run_logs(const std::string& benchmark, const Keys& cell, int round, const std::string& run_id);
inline const std::string output_name = "stdout.log";
/// Whether a stored run's folder is one that `run_logs` could have given.
bool is_run_logs(const std::string& folder);
/// Of the hooks and the service of the group that starts with this cell.
Path group_logs(const Path& results, const std::string& benchmark, const Keys& cell);

inline Path profiles(const Path& results) { return results / "profiles"; }

inline Path builds(const Path& results) { return results / "builds"; }
inline Path build_log(const Path& results, const std::string& key) {
  return results / "logs/builds" / key / "build.log";
}

/// A worker's folder, in the results folder or in that of a Slurm task, holds the output of the run in hand.
Path worker_folder(const Path& parent, size_t worker);
inline const std::string run_note_name = "run.json";
inline const std::string journal_name = "finished.jsonl";
/// The file of this name in each worker's folder.
std::vector<Path> worker_files(const Path& parent, const std::string& name);

/// Outside any results: $FURLONG_CACHE, or `furlong` in the user's cache folder.
Path user_cache();

/// `SlurmBatch` has the layout below this.
inline Path slurm_batches(const Path& results) { return results / "slurm"; }
inline Path slurm_logs(const Path& results) { return results / "logs/slurm"; }

}  // namespace layout

}  // namespace furlong
