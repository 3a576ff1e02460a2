#pragma once

#include "executor/progress.hpp"
#include "runner/slurm/batch.hpp"

namespace furlong {

/// Hands groups to Slurm, and takes their runs in.
class Cluster {
 public:
  Cluster(StoreWriter& store, Progress& progress) : store_(store), progress_(progress) {}

  /// Groups that ask Slurm for the same.
  struct Request {
    Strings options;
    size_t groups_per_task = 0;
    std::vector<size_t> groups{};
  };
  /// `share` is the part of the cluster's time that the task can expect to have.
  using MakeTask = std::function<NodeTask(const std::vector<size_t>& groups, double share)>;
  /// Returns false if the queue was too full for any task, which is worth trying again.
  bool submit(const std::vector<Request>& requests, const MakeTask& make_task);

  /// Takes in what is there, and tells whether any job is left.
  bool catch_up();
  /// Takes runs in until no job is left. Ctrl-C cancels the jobs. Fails if the user has cancelled them.
  void wait();
  /// The ends of the last logs that Slurm and the jobs wrote.
  [[nodiscard]] const std::string& last_words() const { return last_words_; }
  /// Whether a run of the last jobs was preempted or suspended.
  [[nodiscard]] bool was_disturbed() const { return was_disturbed_; }

 private:
  void wait_for_end(SlurmBatch& batch, int tolerated_interrupts);
  void finish(SlurmBatch& batch);
  void warn_of_obstacles(const SlurmJobs::Counts& counts);
  [[nodiscard]] SlurmBatch::Stored tell_progress() const;

  StoreWriter& store_;
  Progress& progress_;
  Strings obstacles_;  ///< Those that the user has been told of.
  std::string last_words_;
  bool was_disturbed_ = false;
};

/// For commands that read: takes in the runs that jobs or a killed furlong have finished, unless the folder has a
/// writer or cannot be written.
void collect_if_possible(const Path& results);

/// Ends all jobs of a results folder, and stores their finished runs unless another furlong is there to do it.
void cancel_jobs(const Path& results, Progress& progress);

}  // namespace furlong
