#pragma once

#include "executor/group_observer.hpp"
#include "executor/remote_files.hpp"
#include "executor/service.hpp"

namespace furlong {

/// Makes single runs of a group: the hooks around each, the measured command, its files, and the reading of them.
class RunMaker {
 public:
  RunMaker(const GroupPlan& plan, Workplace& place, Service& service, GroupObserver& observer)
      : plan_(plan), place_(place), service_(service), observer_(observer), specs_(plan.variants.size()) {}

  /// With a `service_failure`, nothing runs, and that is the result.
  Run make(size_t index, const Turn& turn, const std::string& service_failure);

 private:
  void run_commands(Run& run, size_t index, RunFiles& files, RemoteFiles& remote);
  /// Returns whether it succeeded, and ends the run with the reason if not.
  bool run_hook_of(Run& run, size_t index, const Command& command, const std::string& name);
  void measure(Run& run, size_t index, const Keys& late);
  [[nodiscard]] Supervision supervision_of(const Variant& variant) const;
  /// As hyperfine numbers a command's runs.
  std::string next_iteration(const Run& run, size_t index);
  void note_service(Run& run);
  void cut_unread_output(Run& run) const;
  void tidy_logs(Run& run) const;

  const GroupPlan& plan_;
  Workplace& place_;
  Service& service_;
  GroupObserver& observer_;
  std::vector<std::optional<ProcessSpec>> specs_;  ///< Of the variants whose command is the same in every run.
  std::map<size_t, int> warm_ups_;                 ///< How many each variant has had.
  bool has_logs_ = false;                          ///< The folder of the run in hand may exist.
};

}  // namespace furlong
