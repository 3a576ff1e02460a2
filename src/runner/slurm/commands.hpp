#pragma once

#include <optional>
#include "base/files.hpp"

namespace furlong {

// Slurm's own commands. Jobs are known by their name, which exists before `sbatch` answers, so none can go astray.

struct SlurmJobs {
  std::string name;
  std::string user{};  ///< Who submitted them, which need not be who asks.
  Strings clusters{};  ///< An empty name is the local one.

  struct Counts {
    size_t queued = 0;
    size_t running = 0;
    [[nodiscard]] bool none() const { return queued + running == 0; }
  };
  /// Absent if the controller does not answer, which says nothing of the jobs.
  [[nodiscard]] std::optional<Counts> count(int tolerated_interrupts = 0) const;
  /// Whether the controller took the order.
  [[nodiscard]] bool cancel(int tolerated_interrupts = 0) const;
};

/// The most tasks of one job array; 0 where there are no arrays. Fails if Slurm does not answer.
size_t slurm_array_limit();
/// Of the partition that these options of `sbatch` name, or of all.
size_t slurm_nodes(const Strings& options);
/// Those that a job with these options can go to; an empty name is the local one.
Strings slurm_clusters(const Strings& options);
/// The last value of `--NAME=VALUE` or `-LETTER VALUE` among options of `sbatch`.
std::string sbatch_option(const Strings& options, const std::string& name, char letter = 0);

struct Submission {
  std::string job;      ///< Its id; empty unless Slurm said that it took it.
  std::string refusal;  ///< Empty too if Slurm did not answer, and so may have taken it.
};
Submission sbatch(Strings options, const std::string& script, const Path& folder);

}  // namespace furlong
