#pragma once

#include "provenance/differences.hpp"
#include "provenance/file_check.hpp"
#include "store/writer.hpp"

namespace furlong {

// Commands that only read a results folder have no plan. These let them tell that the results are out of date.

/// Stands among the refs for the working tree. No ref has a space in its name.
inline const std::string working_tree_ref = "working tree";

/// Changes with a file that the plan was read from, but not with its comments, its layout or what only shapes a report.
std::string digest_of_settings(const Path& file);

/// What a plan was made of. Files are named as its project names them.
struct PlanInputs {
  struct OfBenchmark {
    std::map<std::string, std::string> sources{};  ///< Of its builds in the working tree, with their digests.
    Strings ignored{};
    bool has_other_builds = false;  ///< Some were not selected, so their stored sources stand.
  };

  Path folder;
  std::string campaign;  ///< Its file, as its benchmarks name it.
  std::map<std::string, std::string> digests{};
  Differences differences{};
  Strings uncommitted{};  ///< The new files of the working tree, relative to its repository.
  std::map<std::string, OfBenchmark> benchmarks{};
  Keys refs{};  ///< With their commits.
};
void save_inputs(StoreWriter& store, const PlanInputs& inputs);

/// Finds the files that have changed since runs were made. It finds none once the results have left their campaign's
/// file behind.
class InputCheck {
 public:
  explicit InputCheck(const Store& store);
  /// Returns whether the run is out of date.
  bool look_at(const std::string& benchmark, const Observation& observation, const std::string& host);
  /// Those that have put runs out of date so far.
  [[nodiscard]] Strings changed() const { return shown_names(changed_); }
  /// Whether a change to these matters, only a plan can tell.
  [[nodiscard]] const Strings& changed_campaigns() const { return changed_campaigns_; }

 private:
  struct OfBenchmark {
    FileCheck* check;
    Surroundings surroundings{};
    bool is_built = false;
    WatchedFiles changed_sources{};
  };

  std::map<std::string, FileCheck> checks_;  ///< By campaign.
  std::map<std::string, OfBenchmark> benchmarks_;
  WatchedFiles changed_;
  Strings changed_campaigns_;
};

/// The same results without the runs that the check finds out of date. If `as_older`, a cell that has no others shows
/// them so.
Results without_changed_runs(Results results, const std::shared_ptr<InputCheck>& check, bool as_older);

/// The refs that name other commits by now, and the edited files of a working tree that was measured.
Strings moved_revisions(const Store& store);

// Of the last plan.
Path campaign_folder(const Store& store);
Differences differences_of_revisions(const Store& store, const std::string& campaign);
Strings uncommitted_files(const Store& store);

}  // namespace furlong
