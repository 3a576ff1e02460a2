#pragma once

#include "executor/group_scheduler.hpp"

namespace furlong {

/// Notices that Slurm preempts this job. With a grace time it signals the steps of `srun` and not furlong, and a
/// program that stops cleanly looks like one that has finished. Only the controller knows the difference.
class PreemptionWatch {
 public:
  PreemptionWatch();

  /// Whether the job is being preempted. The controller serves a whole site, so it is asked only if `srun` was started
  /// since the last look, which has asked more of it already, or if something `failed`.
  bool look(bool failed);
  [[nodiscard]] bool has_seen_it() const { return preempted_; }
  /// For the run in hand, once a look has said so.
  [[nodiscard]] std::string cause() const;
  /// Ends the task if a look has said so.
  void stop_if_preempted() const;

 private:
  [[nodiscard]] bool srun_was_started() const;

  bool can_ask_ = false;
  Descriptor srun_openings_;  ///< Scripts and mpirun start it too, so the command's text would not tell.
  bool preempted_ = false;
  bool is_unknown_ = false;  ///< Slurm did not say, and the run may have been cut short.
};

/// Makes another worker's run `lost` if the job was preempted during it, and then makes no more.
class PreemptibleWorker : public Worker {
 public:
  PreemptibleWorker(Worker& worker, PreemptionWatch& watch) : worker_(worker), watch_(watch) {}

  void open(const std::vector<size_t>& variants, const Take& take) override;
  void run_round(const RoundRequest& round, const Take& take) override;
  void close() override { worker_.close(); }

 private:
  Worker& worker_;
  PreemptionWatch& watch_;
};

}  // namespace furlong
