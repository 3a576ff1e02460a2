#pragma once

#include "planner/current_runs.hpp"

namespace furlong {

/// What the user wants measured again, although it is current.
struct Repeats {
  bool retry_failed = false;
  bool fresh = false;
};

/// What is to be written of stored runs. Those that are only named are given by their ids.
struct RunChanges {
  Strings outdated;  ///< A file that they used has changed.
  Strings revived;   ///< It is again as it was.
  Strings set_aside;
  Strings replaced;
  std::vector<Round> rounds;
  std::vector<Run> updated;  ///< They were read again, or have joined one of those rounds.
};

/// How a group's stored runs stand against the plan.
struct GroupState {
  struct OfCell {
    Fingerprint fingerprint;
    std::string status{};  ///< Of its last failed run, or else of its last run; empty if it has none.
    std::string reason{};  ///< Why it would run again, if it has to.
    std::string kept_despite{};
    Observation last_seen{};                      ///< Of its last run, current or not.
    const Builds::Build* failed_build = nullptr;  ///< If it is selected.
  };

  GroupPlan plan;
  std::vector<OfCell> cells{};
  std::vector<std::vector<Run>> runs{};  ///< The current ones of each cell, once the changes are made.
  RunChanges changes{};
};

/// The cells that stay in the plan although the campaign does not give them.
struct OtherCells {
  std::vector<StoredCell> cells;
  RunChanges changes;
};

/// Works out what a plan makes of the stored runs, one group at a time. It writes nothing: `plan` prints what it
/// finds, and `run` applies that.
class Reconciler {
 public:
  /// `store` is null for a folder without results. `invocation` is the one that asks, if it may have made runs.
  Reconciler(Plan& plan, const Store* store, Repeats repeats = {}, std::string invocation = {});

  GroupState of_group(const Group& group);
  /// After all groups.
  OtherCells of_other_cells();
  [[nodiscard]] const CurrentRuns& current_runs() const { return current_; }

  /// What it has come across so far.
  struct News {
    std::map<std::string, size_t> out_of_date;  ///< Runs, by reason.
    FinishedWork to_repeat;
    Strings notes;
  };
  [[nodiscard]] News news() const;

 private:
  void take_cell(const Cell& cell, size_t index, GroupState& state);
  /// Reads a run again if the settings for that have changed.
  void refresh(Run& run, const Benchmark& benchmark, const Keys& placeholders, const Path& base, RunChanges& changes);
  /// The inputs that have changed, but for files that are gone.
  Strings changes_beside_its_file(const std::vector<Run>& runs);
  [[nodiscard]] bool loses_its_partners(const Benchmark& benchmark, const Run& run) const;

  Plan& plan_;
  const Store* store_;
  Repeats repeats_;
  std::string invocation_;
  CurrentRuns current_;
  OtherCampaigns others_;
  std::vector<StoredCell> of_others_;
  std::set<std::string> revisions_{""};  ///< Those of the plan.
  News news_;
  bool has_new_cells_ = false;
  size_t reread_ = 0;
  size_t without_logs_ = 0;
};

}  // namespace furlong
