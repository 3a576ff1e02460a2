#pragma once

#include "builds/build_inputs.hpp"
#include "builds/leftovers.hpp"
#include "builds/slot.hpp"
#include "executor/progress.hpp"
#include "provenance/differences.hpp"
#include "provenance/file_check.hpp"
#include "provenance/fingerprinter.hpp"
#include "revisions/overlay.hpp"

namespace furlong {

/// Which builds may come from the cache.
enum class Rebuild : std::uint8_t { missing, all, none };

/// The revision that the others are compared with has failed to build.
struct NoBaseBuild : Error {
  using Error::Error;
};

/// The distinct builds of a campaign, and the checkouts of its revisions.
class Builds {
 public:
  struct Build {
    std::optional<Command> command{};  ///< Ready to run. A revision may need only its checkout.
    Path folder{};                     ///< `{build}`
    bool has_own_folder = false;
    Path log{};
    std::string label{};
    const Revision* revision = nullptr;
    BuildSlot slot{};        ///< Of a revision.
    Path base{};             ///< Where its cells' commands run.
    bool wanted = false;     ///< A selected cell needs it.
    std::string failure{};   ///< Empty unless it ran and failed.
    std::string products{};  ///< For a revision: changes with what was built, which a driver script would hide.
    std::string key{};
    Strings why_again{};  ///< What has changed since a revision was last built.
    bool is_cached = false;
    Observation inputs{};      ///< Of a build of the working tree, once it has run.
    bool is_given = false;     ///< The campaign has a build command, and a finished build stands for it.
    std::string line{};        ///< Of a head: the same for the builds of all edits of one working tree.
    bool is_in_place = false;  ///< Its slot holds an earlier head.

    [[nodiscard]] bool is_gone() const { return !is_folder(folder) || !is_folder(base); }
    /// What the finished build of a revision used. It has no files if there was nothing to run.
    [[nodiscard]] Observation stored_inputs() const;
  };

  /// Finds the commits of the campaign's revisions.
  Builds(Campaign& campaign, Path results, PathNames names);

  /// Notes the build of a cell, if it has one. Refuses builds that would overwrite each other.
  void add(const Cell& cell, const Commands& commands, bool wanted);
  /// Has their folders published as `{build}` and `{source}`.
  void keep_folders_private() const;
  /// Runs the wanted ones, in order. The commits in `rebuilt` may come from the cache in any case.
  void run(Progress& progress, Rebuild rebuild, const Strings& rebuilt);
  /// Notes in the cache that these results have work which outlives this process.
  void keep_for_jobs() const;

  /// Of the revisions that have been checked out and built. `passes` is asked of each file that differs, by its
  /// place in the working tree, whether to leave it out.
  using Passes = std::function<bool(const Path& file, bool is_added)>;
  /// Whether a command names this file of the working tree.
  using IsNamed = std::function<bool(const Path& file)>;
  [[nodiscard]] Differences differences(const Strings& shared_by_intent, const Passes& passes,
                                        const IsNamed& is_named) const;

  /// Those of the working tree that every revision gets.
  [[nodiscard]] std::vector<Path> overlaid_files() const;
  /// Those in which the revisions of these cells would differ otherwise.
  [[nodiscard]] Strings hidden_by_overlay(const Cell& first, const Cell& last) const;

  /// Null if the cell has neither a build nor a revision.
  [[nodiscard]] const Build* of(const Cell& cell) const;
  /// The values of `{build}` and `{source}`.
  [[nodiscard]] Keys placeholders(const Cell& cell) const;
  /// The cell's commands with those filled in, and moved to its checkout.
  [[nodiscard]] Commands placed(const Cell& cell, const Commands& commands) const;
  [[nodiscard]] const std::vector<Build>& all() const { return builds_; }

 private:
  void lay_over(Revision& revision);
  /// Empty if the cell has neither a build nor a revision.
  [[nodiscard]] std::string key_of(const Cell& cell) const;
  /// The files in which a revision differs from the first one, relative to the repository.
  [[nodiscard]] Strings differences_of(const Build& build) const;
  /// Moves a revision's build, whose command is this one, into a slot.
  void place(Build& build, const std::optional<Command>& command, const BuildSlot& slot) const;
  void choose_slot(Build& build);
  /// Unless its own build is cached, or something else needs that slot.
  void take_slot_of_last_head(Build& build, const Command& command);
  /// Returns false, having changed nothing that counts, if it must be made afresh.
  bool update_in_place(Build& build, Progress& progress, Rebuild rebuild);
  /// Of what the build in its slot has used.
  WatchedFiles changes_since(const Build& build);
  void make_in_working_tree(Build& build, Progress& progress);
  /// Makes the checkout what its build left, if the build can stand. Returns whether it can.
  bool reuse(Build& build, Progress& progress, Rebuild rebuild);
  [[nodiscard]] Leftovers::Evidence evidence_of_products() const;
  void make_revision(Build& build, Progress& progress, Rebuild rebuild);
  /// Adds to a failure the ignored folders of the working tree that the build looked for in its checkout.
  void tell_what_it_lacked(Build& build, const BuildInputs& inputs) const;
  /// Returns whether it replaced leftovers.
  bool check_out_and_build(Build& build, Progress& progress);

  Path results_;
  std::optional<Repository> repository_;
  std::optional<Overlay> overlay_;
  std::vector<Build> builds_;
  std::map<std::string, size_t> by_key_;
  std::map<Path, size_t> in_place_;  ///< The builds that write to the folder they run in.
  PathNames names_;
  FileCheck check_;  ///< Revisions name outside files by their whole paths, as the cache serves all worktrees.
  mutable std::map<Strings, std::string> distant_images_;  ///< By wrappers.
};

}  // namespace furlong
