#pragma once

#include "executor/campaign_scheduler.hpp"
#include "runner/pending_work.hpp"
#include "runner/slurm/cluster.hpp"
#include "store/running.hpp"

namespace furlong {

/// One `run` of a campaign: build, bring the store up to date with the plan, and make the runs that are missing.
class Session {
 public:
  Session(Plan& plan, StoreWriter& store, RunOptions options, Progress& progress);

  /// Returns false if it has left work with Slurm. Throws Interrupted after a signal. Whatever had finished is stored,
  /// however it ends.
  bool run();
  /// Whether `--fail-fast` ended it.
  [[nodiscard]] bool failed_fast() const { return failed_fast_; }
  [[nodiscard]] const std::vector<GroupScheduler>& schedules() const { return pending_.schedules; }

 private:
  void open_workplaces();
  [[nodiscard]] CampaignScheduler scheduler() const;
  [[nodiscard]] bool has_auto_rounds() const;
  [[nodiscard]] GroupPlan group_plan(size_t index) const;
  void play_here();
  /// Under `--fail-fast`, ends the session if the group has a selected regression.
  void stop_at_regression(const GroupScheduler& group, size_t comparisons) const;
  void suggest_undecided(const GroupScheduler& group, const GroupPlan& plan, size_t comparisons);
  void tell_nothing_to_run();
  void warn_if_out_of_budget(const CampaignScheduler& scheduler);

  // In slurm/session.cpp.
  bool play_on_slurm();
  [[nodiscard]] std::vector<Cluster::Request> requests_for(const std::vector<size_t>& groups) const;
  NodeTask task_for(const std::vector<size_t>& groups, const ComparisonCount& comparisons);

  Plan& plan_;
  StoreWriter& store_;
  RunOptions options_;
  Progress& progress_;
  std::optional<Pace::Clock::time_point> deadline_;
  std::vector<std::vector<int>> cpu_sets_;  ///< Empty for one job.
  std::deque<RunningFolder> running_;
  std::deque<Workplace> places_;
  Cluster cluster_;
  Invocation invocation_;
  Harmoniser harmoniser_;
  PendingWork pending_;
  bool failed_fast_ = false;
  bool has_suggested_undecided_ = false;
};

}  // namespace furlong
