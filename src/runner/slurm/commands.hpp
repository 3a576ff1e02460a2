#pragma once

#include <cstdint>

#include "base/files.hpp"

namespace furlong {

// Slurm's own commands. Jobs are known by a mark in their name and in their folder. It exists before `sbatch` answers,
// so none can go astray, and it outlasts a renaming.

struct SlurmJobs {
  std::string name;    ///< It ends with a hyphen and the mark.
  std::string user{};  ///< Who submitted them, which need not be who asks.
  Strings clusters{};  ///< An empty name is the local one.

  struct Counts {
    size_t queued = 0;
    size_t running = 0;
    Strings obstacles{};  ///< Slurm's reasons for those that will not start unless somebody acts.
    [[nodiscard]] bool none() const { return queued + running == 0; }
  };
  /// Absent if the controller does not answer, which says nothing of the jobs.
  [[nodiscard]] std::optional<Counts> count(int tolerated_interrupts = 0) const;
  /// Whether the controller took the order.
  [[nodiscard]] bool cancel(int tolerated_interrupts = 0) const;
};

/// The most tasks of one job array; 0 where there are no arrays. Fails if Slurm does not answer.
size_t slurm_array_limit(const Strings& clusters);
/// Of the partition that these options of `sbatch` name, or of all.
size_t slurm_nodes(const Strings& options);
/// Those that a job with these options can go to; an empty name is the local one.
Strings slurm_clusters(const Strings& options);
/// The last value of `--NAME=VALUE` or `-LETTER VALUE` among options of `sbatch`.
std::string sbatch_option(const Strings& options, const std::string& name, char letter = 0);

struct Submission {
  enum class Answer : std::uint8_t {
    taken,
    refused,
    queue_full,
    none,  ///< So Slurm may have taken it.
  };
  Answer answer = Answer::none;
  std::string job{};      ///< Its id.
  std::string cluster{};  ///< Empty for the local one.
  std::string message{};  ///< Why it was not taken.
};
Submission sbatch(Strings options, const std::string& script, const Path& folder);

/// Whether Slurm has begun to preempt the job that this process is part of. Absent if it does not say.
std::optional<bool> own_job_is_preempted();

}  // namespace furlong
