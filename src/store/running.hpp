#pragma once

#include "store/writer.hpp"

namespace furlong {

/// A run that has begun and is not stored.
struct UnfinishedRun {
  Run run;
  std::string boot_id;
  Path folder;  ///< Where its output is.
};

/// The folder where one worker's commands write while they run, with a note of the run in hand. If furlong or the
/// machine dies, that note is how the next writer learns what was going on.
class RunningFolder : Immovable {
 public:
  RunningFolder(const Path& results, size_t worker, std::string boot_id);
  ~RunningFolder();

  [[nodiscard]] const Path& path() const { return path_; }
  void note(const Run& run);
  /// Whether to leave the folder for whoever comes next.
  void keep(bool wanted) { keep_ = wanted; }

 private:
  Path path_;
  std::string boot_id_;
  Descriptor note_;
  std::chrono::steady_clock::time_point synced_;
  bool keep_ = false;
};

/// The runs that the notes of the workers in `folder` name, stored or not.
std::vector<UnfinishedRun> noted_runs(const Path& folder);
std::vector<UnfinishedRun> unfinished_runs(const Store& store);
/// Gives it a status, and moves its output to its folder in `results`.
Run settle_unfinished(UnfinishedRun unfinished, const Path& results, const std::string& status, const std::string& why);

/// Stores what a dead writer left: as `lost` if the machine has restarted since, else as `interrupted`.
std::vector<Run> recover_unfinished(StoreWriter& store, const std::string& boot_id);

}  // namespace furlong
