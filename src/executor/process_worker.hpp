#pragma once

#include "executor/group_scheduler.hpp"
#include "executor/run_maker.hpp"

namespace furlong {

/// Runs a group on this machine: its wrappers, `setup`, service and `cleanup`, and the runs between them.
class ProcessWorker : public Worker {
 public:
  ProcessWorker(const GroupPlan& plan, Host& host)
      : plan_(plan), host_(host), service_(host), observer_(plan, host), maker_(plan, host, service_, observer_) {}

  std::map<size_t, Run> open(const std::vector<size_t>& variants) override;
  Run run(size_t index, const RunRequest& request) override;
  void begin_round(const std::vector<std::pair<size_t, RunRequest>>& requests) override;
  void after_run() override;
  [[nodiscard]] bool takes_tests() const override { return plan_.variants.front().run.uses("undecided"); }
  [[nodiscard]] bool warms_up_itself() const override { return !plan_.shares_service; }
  void close() override;

 private:
  struct Failure {
    size_t variant;
    std::string status;
  };

  Run make(size_t index, const RunRequest& request);
  /// Runs `on-failure`. That waits until the run is stored, as it may well restart the machine.
  void recover_from(const Failure& failure);
  /// Why one of the variant's wrappers cannot be used, or nothing.
  std::string wrapper_failure(const Variant& variant, Strings& probed_again);
  /// Starts the service with its warm-up, unless it is running. Returns why it could not, or nothing.
  std::string bring_up_service(size_t index, bool warm_up);
  void keep_group_log(const std::string& name) const;

  const GroupPlan& plan_;
  Host& host_;
  Service service_;
  GroupObserver observer_;
  RunMaker maker_;
  std::map<size_t, Run> made_together_;  ///< By variant, until the scheduler asks for them.
  std::optional<Failure> failed_;        ///< Until `after_run` has dealt with it.
  bool opened_ = false;
};

}  // namespace furlong
