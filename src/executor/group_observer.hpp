#pragma once

#include "executor/cell_inputs.hpp"
#include "executor/service.hpp"

namespace furlong {

/// Decides which commands of a group are traced, and gives each variant what concerns it. Without an observer on the
/// host, nothing is traced.
///
/// A traced process stays so for life. If a service, or a daemon of a hook, is slowed by that during a run, it is
/// started again without.
class GroupObserver : Immovable {
 public:
  GroupObserver(const GroupPlan& plan, Host& host, Service& service);
  ~GroupObserver();

  // Each of these two throws InputChanged if what earlier runs used is no longer as it was.
  void before_group(const std::vector<size_t>& variants);
  void before_run(size_t index);
  /// Once all its processes have ended.
  void after_group();

  /// As `Host::run_hook`. `index` is absent for a hook of the whole group.
  Outcome run_hook(const Hook& hook, std::optional<size_t> index);
  /// A run that rests on an earlier one's `verify` depends on all that this used.
  void skip_verify(size_t index, const Observation& verified);
  /// To be asked as the variant's service is started.
  bool traces_service(size_t index);
  /// In its place, where an earlier group has started the service.
  void adopt_service();
  /// An input that the service opened during a run, if it was then started again without tracing. What it opens for
  /// another group would go unseen.
  [[nodiscard]] const std::string& read_on_request() const { return read_on_request_; }
  /// For a service that outlives the group: what is left of `after_group` once that has stopped. It refers to the plan.
  std::function<void()> leave_service();
  /// Whether a service that has just failed did so for want of privileges.
  bool service_needs_privileges(size_t index);

  [[nodiscard]] bool traces(size_t index) const;
  /// The variants that have yet to be traced for the first time.
  [[nodiscard]] std::vector<size_t> unseen() const;
  void before_command(size_t index) { take_helpers(index); }
  /// Returns whether the run counts, and is not to be made again with less tracing.
  bool after_command(size_t index, const Run& run, const Outcome& outcome);
  /// Whether the service, and what `setup` left running, are to be started again. Each holds once.
  bool must_restart_service() { return std::exchange(restarts_service_, false); }
  bool must_restart_setup() { return std::exchange(restarts_setup_, false); }

  Observation observation(size_t index, const Run& run);
  /// As a run has it, once its observation was taken.
  [[nodiscard]] std::string conduct(size_t index) const {
    return host_.observer ? variants_[index].inputs->conduct() : "";
  }

 private:
  struct OfVariant {
    std::optional<CellInputs> inputs;  ///< Absent unless it is to run.
    bool may_trace_run = false;
    bool was_seen = false;
    bool is_known = false;  ///< A traced run of it went to its end.
    bool depends_on_round = false;
    bool repeats_untraced = false;
    bool traces_service = true;
    bool has_untraced_prepare = false;
    std::map<std::string, bool> traces_hook;  ///< By name.
  };
  /// Of processes that outlive their commands, or are still running.
  struct Helpers {
    FileTrace of_setup;
    FileTrace of_prepare;
    std::vector<FileTrace> of_service;
  };

  Helpers take_helpers(size_t index);
  void add(std::optional<size_t> index, const Command& command, const FileTrace* trace, UsedFiles::Actor actor);
  /// To every variant.
  void add_writes(const FileTrace& trace);
  void note(const FileTrace& trace);
  /// Returns whether any was slowed.
  bool untrace_slowed(size_t index, const Helpers& helpers, const Outcome& outcome);
  [[nodiscard]] std::optional<size_t> user_of_service(size_t index) const;

  const GroupPlan& plan_;
  Host& host_;
  Service& service_;
  std::vector<OfVariant> variants_;
  std::map<std::string, bool> traces_hook_;
  SideBySide::Group* beside_others_ = nullptr;
  std::string read_on_request_;
  bool has_untraced_setup_ = false;
  bool restarts_service_ = false;
  bool restarts_setup_ = false;
};

}  // namespace furlong
