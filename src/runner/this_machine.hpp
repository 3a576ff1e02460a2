#pragma once

#include "executor/host.hpp"
#include "runner/pending_work.hpp"
#include "runner/store_recorder.hpp"

namespace furlong {

/// The campaign has failed, so the rest of it is not run. The message says why.
struct EndedEarly : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Plays groups here, and stores their runs. Whatever had finished is stored, however it ends.
class ThisMachine : Immovable {
 public:
  explicit ThisMachine(const BuiltPlan& built);
  ~ThisMachine();

  /// Plays the groups that want more, as far as the budget goes. Throws EndedEarly under `--fail-fast` and
  /// `stop-after`.
  void play(PendingWork& work, CampaignScheduler& scheduler);
  /// For a command that chooses its groups itself. The worker must be at `host()`.
  void play(GroupScheduler& group, Worker& worker, const CampaignLimits& limits,
            const StoreRecorder::Listener& listener);
  [[nodiscard]] Host& host() { return hosts_.front(); }

 private:
  void play_and_commit(GroupScheduler& group, Worker& worker, StoreRecorder& recorder, const CampaignLimits& limits,
                       size_t job);
  void stop_at_regression(const GroupScheduler& group, size_t comparisons) const;
  void stop_kept_services();
  void store_amendments(size_t job);
  void stop_after_failures() const;

  const BuiltPlan& built_;
  std::vector<std::vector<int>> cpu_sets_;  ///< Empty for one job.
  std::deque<RunningFolder> running_;
  std::deque<Host> hosts_;
  std::shared_ptr<Observer> observer_;
  std::map<size_t, std::vector<Amendment>> amendments_;  ///< By job. They wait until their runs are stored.
  int failures_in_a_row_ = 0;
};

}  // namespace furlong
