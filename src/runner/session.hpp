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
  /// Whether `--fail-fast` or `stop-after` ended it.
  [[nodiscard]] bool ended_early() const { return ended_early_; }
  [[nodiscard]] const std::vector<GroupScheduler>& schedules() const { return pending_.schedules; }

  // The steps of `run`, for the commands that need only some of them.

  /// Finishes what an earlier session left, and builds. Returns false if Slurm is still at work.
  bool begin();
  /// Brings the store up to date with the plan, and tells `progress`, if given, what that came across.
  void take_stock(Progress* progress);
  /// Under `picks_own_runs`, these are all groups with their current runs.
  [[nodiscard]] const std::vector<PendingWork::Entry>& groups() const { return pending_.entries; }
  /// Makes one more run of a variant of one of those, with its hooks, warm-ups and retries.
  void run_one(size_t group, size_t variant, const SingleRound& round);

 private:
  void refuse_shared_files() const;
  void open_hosts();
  [[nodiscard]] CampaignScheduler scheduler() const;
  [[nodiscard]] bool has_auto_rounds() const;
  [[nodiscard]] GroupPlan group_plan(size_t index) const;
  void play_here();
  /// Under `--fail-fast`, ends the session if the group has a selected regression.
  void stop_at_regression(const GroupScheduler& group, size_t comparisons) const;
  void stop_after_failures() const;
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
  std::optional<CampaignLimits::Clock::time_point> deadline_;
  std::vector<std::vector<int>> cpu_sets_;  ///< Empty for one job.
  std::deque<RunningFolder> running_;
  std::deque<Host> hosts_;
  Cluster cluster_;
  Invocation invocation_;
  Normaliser normaliser_;
  PendingWork pending_;
  bool ended_early_ = false;
  int failures_in_a_row_ = 0;
  bool has_suggested_undecided_ = false;
};

bool any_selected_run_failed(const Store& store, const Plan& plan);

}  // namespace furlong
