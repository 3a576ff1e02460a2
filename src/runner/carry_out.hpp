#pragma once

#include "runner/pending_work.hpp"

namespace furlong {

/// How the runs of a plan went.
struct Played {
  enum class End : std::uint8_t { finished, left_with_slurm, ended_early };

  End end = End::finished;
  std::optional<PendingWork> work{};
  bool had_work = false;
  std::vector<size_t> unfinished{};  ///< The schedules that want more runs.
};

/// The last step: makes the runs that are missing, here or on Slurm. Throws Interrupted after a signal.
Played play_plan(const BuiltPlan& built, AppliedPlan applied);

/// All steps in turn, with what a user wants to know of each.
Played::End carry_out(Plan& plan, StoreWriter& store, const RunOptions& options, Progress& progress);

bool any_selected_run_failed(const Store& store, const Plan& plan);

/// Submits the groups that want more, and again after each pass, until none does.
Played play_on_slurm(const BuiltPlan& built, AppliedPlan applied);

}  // namespace furlong
