#pragma once

#include <chrono>

#include "executor/host.hpp"

namespace furlong {

/// What the runs of one variant have used so far, with its hooks and its service.
class CellInputs {
 public:
  /// Before any of its commands runs.
  CellInputs(const GroupPlan& plan, const Variant& variant, Observer& observer);

  /// `trace` is null for a command that was not traced.
  void add(const Command& command, const FileTrace* trace, UsedFiles::Actor actor);
  /// Of a command that has no part in a result.
  void add_writes(const FileTrace& trace) { used_.add_writes(trace, UsedFiles::Actor::hook); }
  void inherit(const WatchedFiles& files) {
    for (const auto& [name, file] : files) used_.add_entry(name, file);
  }
  /// Before its first run, since a hook may be what starts the container.
  void look_behind_wrapper(Probes& probes);
  /// Tells the observer of inputs that have changed, and returns them. It looks only now and then.
  WatchedFiles check();

  /// With all that was used so far, in the warm-ups too.
  Observation observation(const Run& run);
  /// As `Run::conduct`, for the last observation.
  [[nodiscard]] const std::string& conduct() const { return conduct_; }
  /// The last run, if inputs of it have since turned out to be state, as when a server saves its data at its end.
  std::optional<Amendment> amendment();
  /// Whether a file that it used has this round's number in its name.
  [[nodiscard]] bool depends_on_round(int round);

 private:
  void add_files_behind_wrapper(const Run& run);
  WatchedFiles changes_of(const std::shared_ptr<const WatchedFiles>& files);
  void take_files();
  void take_conduct();

  const Variant& variant_;
  Observer& observer_;
  Named named_;
  UsedFiles used_;
  bool has_named_ = false;  ///< The fixed rule has been applied.
  bool wants_named_ = false;
  bool has_untraced_ = false;
  int64_t began_ns_ = 0;
  std::optional<std::map<std::string, std::string>> behind_wrapper_;  ///< Before its first run.
  bool has_files_behind_ = false;
  Observation observation_{Observation::Method::observed};
  /// Its commands, without the place of its checkout. Empty if they may do what no trace has shown.
  std::string commands_;
  std::string conduct_;
  Amendment last_run_;
  std::chrono::steady_clock::time_point next_check_;
};

/// What can be known without running anything, for a log that was made elsewhere.
Observation inputs_by_name(const GroupPlan& plan, const Variant& variant, Observer& observer, Probes& probes);

}  // namespace furlong
