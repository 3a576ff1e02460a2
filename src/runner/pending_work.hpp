#pragma once

#include "executor/workplace.hpp"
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
  /// For `bisect`, whose every step changes the plan: it ends a group in place of the verdicts.
  GroupScheduler::Enough enough{};
};

/// The groups that have runs to make or comparisons to count.
struct PendingWork {
  struct Entry {
    const Group* group;
    Strings fingerprints;
    std::vector<std::vector<Run>> runs;  ///< Kept only to be sent to Slurm.
  };
  std::vector<GroupScheduler> schedules;
  std::vector<Entry> entries;  ///< One for each schedule.
  double seconds_each = 0;     ///< Of the stored runs.
};

/// Brings the store up to date with a plan whose builds have run, and tells `progress`, if given, what that came
/// across.
PendingWork reconcile(Plan& plan, StoreWriter& store, const RunOptions& options, Workplace& place, Progress* progress);

}  // namespace furlong
