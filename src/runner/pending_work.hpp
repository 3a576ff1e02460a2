#pragma once

#include "executor/campaign_scheduler.hpp"
#include "runner/steps.hpp"

namespace furlong {

/// The groups of a plan that have runs to make or comparisons to count.
struct PendingWork {
  /// Refuses groups that would get each other's files.
  PendingWork(const BuiltPlan& built, AppliedPlan applied);

  [[nodiscard]] CampaignScheduler scheduler(const BuiltPlan& built) const;
  [[nodiscard]] GroupPlan group_plan(const Plan& plan, size_t index) const {
    return plan.group_plan(*groups[index].group, groups[index].fingerprints);
  }
  /// For each group, as its plan has it.
  [[nodiscard]] Strings reused_services(const Plan& plan) const;
  [[nodiscard]] bool has_auto_rounds() const;

  std::unique_ptr<Normaliser> normaliser;  ///< The schedulers share it.
  std::vector<GroupScheduler> schedules;
  std::vector<PlannedGroup> groups;  ///< One for each of those. They keep their runs only for Slurm.
  double seconds_each = 0;           ///< Of the stored runs.
};

}  // namespace furlong
