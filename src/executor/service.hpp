#pragma once

#include "executor/host.hpp"
#include "sensors/process_tree.hpp"

namespace furlong {

/// A server that is kept alive while clients are measured.
class Service {
 public:
  explicit Service(Host& host) : host_(host) {}

  /// Starts the variant's service and waits until it is ready. Returns why not.
  SetupFailure start(const GroupPlan& plan, const Variant& variant, bool is_traced);
  [[nodiscard]] bool is_started() const { return launcher_.has_value(); }
  [[nodiscard]] bool is_traced() const { return supervision_.is_traced; }
  [[nodiscard]] bool dies_within(double seconds) const { return launcher_->ends_within(seconds); }
  /// Returns how it had ended by itself, with the end of its log, unless it was alive.
  SetupFailure stop();

  // What it uses during one run. These do nothing unless it is started.
  void begin_run();
  void poll();
  std::vector<Measurement> end_run();
  Readings unused_memory;  ///< Of the GPUs, before it and the hooks before it started.

  /// What it has done since this was last asked, if it is traced.
  std::vector<FileTrace> take_traces();
  /// Under `reuse`, all that was taken so far, which the next group depends on too.
  [[nodiscard]] const std::vector<FileTrace>& earlier_traces() const { return earlier_traces_; }
  FileTrace peek() { return launcher_ ? launcher_->trace(protocol::TraceOrder::peek) : FileTrace{}; }

  [[nodiscard]] Path log() const { return host_.capture / "service.log"; }

 private:
  Outcome ask_if_ready(const Command& ready, double most_seconds);
  SetupFailure wait_until_ready(const Command& ready, double patience);
  void find_processes(const Command& command);

  Host& host_;
  ProcessSpec spec_;
  Supervision supervision_;
  std::optional<Launcher> launcher_;
  std::optional<ProcessTree> processes_;
  std::optional<double> start_seconds_;
  bool is_reused_ = false;
  std::vector<FileTrace> last_traces_;  ///< Of those that were stopped.
  std::vector<FileTrace> earlier_traces_;
};

}  // namespace furlong
