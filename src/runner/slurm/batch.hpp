#pragma once

#include "executor/node_task.hpp"
#include "runner/slurm/commands.hpp"
#include "store/run_record.hpp"
#include "store/writer.hpp"

namespace furlong {

constexpr size_t largest_batch_file = size_t{4} << 30U;

/// Tasks that were submitted together, as a folder below the results that all nodes see. Nodes never open the database:
/// each run becomes one whole file here, which the folder's one writer takes in.
///
///     slurm/ID/furlong            the program, so that an upgrade cannot change it under queued jobs
///     slurm/ID/jobs.json          their name and clusters, and how many tasks there are
///     slurm/ID/cancelled          the user wants no more
///     slurm/ID/TASK/task.json     what to run
///     slurm/ID/TASK/N.json        the records, from 0
///     slurm/ID/TASK/running/      the run in hand
///     slurm/ID/TASK/done
class SlurmBatch {
 public:
  explicit SlurmBatch(Path folder);
  static SlurmBatch create(const Path& results, const std::string& name, const Strings& clusters, size_t tasks);
  static std::vector<SlurmBatch> all_in(const Path& results);

  [[nodiscard]] const Path& folder() const { return folder_; }
  [[nodiscard]] Path results() const { return folder_.parent_path().parent_path(); }
  [[nodiscard]] Path program() const { return folder_ / "furlong"; }
  [[nodiscard]] const SlurmJobs& jobs() const { return jobs_; }
  [[nodiscard]] size_t tasks() const { return taken_.size(); }
  [[nodiscard]] Path task_folder(size_t task) const { return folder_ / std::to_string(task); }
  [[nodiscard]] Path task_file(size_t task) const { return task_folder(task) / "task.json"; }
  [[nodiscard]] Path record_file(size_t task, size_t number) const {
    return task_folder(task) / fmt::format("{}.json", number);
  }

  /// One that sbatch has sent a job to.
  void add_cluster(const std::string& cluster);
  void mark_done(size_t task) const { write_file(task_folder(task) / "done", "", true); }
  void mark_cancelled() const { write_file(folder_ / "cancelled", ""); }
  [[nodiscard]] bool is_cancelled() const { return path_exists(folder_ / "cancelled"); }

  using Stored = std::function<void(const RunRecord&)>;
  /// Stores the records that are new.
  void collect(StoreWriter& store, const Stored& stored);
  /// As of the last `collect`.
  [[nodiscard]] size_t tasks_done() const { return static_cast<size_t>(std::ranges::count(done_, true)); }
  /// Whether a task has told of a run that was preempted or suspended.
  [[nodiscard]] bool was_disturbed() const { return was_disturbed_; }
  /// Once no job is left: stores the last records and the runs that were cut off, and removes the folder. Returns what
  /// the jobs and Slurm printed, which is kept among the logs.
  std::vector<Path> finish(StoreWriter& store, const Stored& stored);

 private:
  Path folder_;
  SlurmJobs jobs_;
  std::vector<size_t> taken_;  ///< How many records of each task have been looked at.
  std::vector<bool> done_;
  bool was_disturbed_ = false;
};

RunRecord read_record(const Path& file);
/// Plays one task, on its node. After a requeue it goes on from its own records.
void work_on_task(const SlurmBatch& batch, size_t number, const std::function<void(const std::string&)>& warn);

}  // namespace furlong
