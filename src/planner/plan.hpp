#pragma once

#include "builds/builds.hpp"
#include "executor/group_plan.hpp"
#include "provenance/inputs.hpp"

namespace furlong {

/// A campaign's cells and builds, checked so that nothing in the file can go wrong once commands run.
class Plan : Immovable {
 public:
  /// `stored_output_keys` may be selected on, beside those that the readers declare.
  Plan(Campaign campaign, Selection selection, const Path& results, const Strings& stored_output_keys);

  [[nodiscard]] const Campaign& campaign() const { return campaign_; }
  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }
  [[nodiscard]] const Selection& selection() const { return selection_; }
  [[nodiscard]] const Path& results() const { return results_; }
  [[nodiscard]] const std::vector<BenchmarkInfo>& definitions() const { return definitions_; }
  [[nodiscard]] const BenchmarkInfo& definition(const Benchmark& benchmark) const;
  [[nodiscard]] FileCheck& file_check() { return file_check_; }
  [[nodiscard]] Builds& builds() { return builds_; }
  [[nodiscard]] const Builds& builds() const { return builds_; }
  [[nodiscard]] Probes& probes() { return probes_; }
  [[nodiscard]] const Fingerprinter& fingerprinter() const { return fingerprinter_; }
  [[nodiscard]] PathNames path_names() const { return {project(), results_}; }
  [[nodiscard]] ProjectFolders project() const;
  /// Once every group has been resolved.
  [[nodiscard]] PlanInputs inputs() const;
  /// What a build of the working tree may make is looked for only once that `is_built`.
  void refuse_empty_depends(bool is_built);
  [[nodiscard]] bool selects(const Cell& cell) const;

  /// A group as the disk has it now. After the builds, this is what runs.
  struct Resolved {
    GroupPlan plan;  ///< Without the digests of its fingerprints.
    std::vector<Fingerprint> fingerprints;
  };
  /// Wrappers are entered only if `probe`.
  Resolved resolve(const Group& group, bool probe);
  /// The next `resolve` looks at the disk again.
  void forget_files();
  /// So does the `file_check`. `written` are the products and the state of the current runs.
  void start_file_check(WatchedFiles written);
  /// The same commands, with fingerprints that were taken before anything ran.
  [[nodiscard]] GroupPlan group_plan(const Group& group, const Strings& fingerprints) const;
  /// With these runs of each variant.
  [[nodiscard]] GroupScheduler scheduler(const Group& group, const std::vector<std::vector<Run>>& runs, bool only_fill,
                                         Normaliser& normaliser) const;

  /// As far as it can be told before running. The groups whose output can add to it count as unseen too.
  [[nodiscard]] ComparisonCount least_comparisons() const;

 private:
  [[nodiscard]] std::vector<Commands> built_commands(const Group& group) const;
  [[nodiscard]] GroupPlan assemble(const Group& group, std::vector<Commands> commands,
                                   const Strings& fingerprints) const;

  Campaign campaign_;
  Selection selection_;
  Path results_;
  std::vector<Group> groups_;
  std::vector<BenchmarkInfo> definitions_;
  Builds builds_;
  mutable Fingerprinter fingerprinter_;
  FileCheck file_check_;
  Probes probes_{results_};
};

/// With the statuses and output keys that are stored, for the selection.
std::unique_ptr<Plan> plan_of(Campaign campaign, const Selection& selection, const Path& results);
/// If a plan's gate could not fail, what to say before it runs; otherwise empty.
std::string rounds_warning(const Plan& plan);

/// Other campaign files may share a results folder, and their regressions must not vanish from it.
struct OtherCampaigns {
  OtherCampaigns(const Campaign& campaign, const Store* store);

  Strings benchmarks;
  std::map<std::string, Path>
      namesakes;  ///< Their benchmarks that have the name of one of this campaign's, with their files.
};

}  // namespace furlong
