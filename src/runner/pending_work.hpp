#pragma once

#include "executor/host.hpp"
#include "planner/plan.hpp"
#include "store/writer.hpp"

namespace furlong {

struct RunOptions {
  bool retry_failed = false;
  bool fresh = false;
  Rebuild rebuild = Rebuild::missing;
  Strings rebuilt{};  ///< Commits that an earlier step of `bisect` has built again already.
  size_t jobs = 1;
  bool on_slurm = false;
  bool detach = false;
  bool fail_fast = false;
  bool fill = false;
  /// In place of playing until the verdicts are in.
  std::shared_ptr<const StopRule> play{};
  /// This plan is one of a series, as in `bisect`, so runs that it leaves out or finds done are no news.
  bool is_step = false;
  /// Nothing is scheduled, and every group has an entry with its runs.
  bool picks_own_runs = false;
};

/// The groups that have runs to make or comparisons to count.
struct PendingWork {
  struct Entry {
    const Group* group;
    Strings fingerprints;
    std::vector<std::vector<Run>> runs;  ///< Kept only for Slurm, and under `picks_own_runs`.
  };
  std::vector<GroupScheduler> schedules;
  std::vector<Entry> entries;  ///< One for each schedule.
  double seconds_each = 0;     ///< Of the stored runs.
};

/// Brings the store up to date with a plan whose builds have run, and tells `progress`, if given, what that came
/// across. The schedulers refer to the normaliser, which is set to what the stored runs have settled.
PendingWork reconcile(Plan& plan, StoreWriter& store, const RunOptions& options, Host& host, Normaliser& normaliser,
                      Progress* progress);

}  // namespace furlong
