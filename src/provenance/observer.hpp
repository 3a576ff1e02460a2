#pragma once

#include "model/watched_files.hpp"
#include "provenance/candidates.hpp"
#include "provenance/open_watch.hpp"

namespace furlong {

/// Code that finished runs used has changed, so the plan must be made again before anything else runs.
struct CodeChanged : Error {
  explicit CodeChanged(const std::string& names) : Error(names + " changed while the campaign ran"), files(names) {}
  std::string files;
};

/// The project that a campaign belongs to.
struct ProjectFolders {
  Path campaign;
  Path root;  ///< Of its repository, or else the same.

  [[nodiscard]] bool holds(const Path& file) const;
  [[nodiscard]] bool belongs_to_system(const Path& file) const;
  /// As `WatchedFiles` has it.
  [[nodiscard]] std::string name_of(const Path& file) const;
};

/// As furlong has inherited them.
WatchedFiles watched_variables();

/// Learns which code the commands of one worker use, from outside them. docs/running.md has the method and its limits.
class Observer {
 public:
  using Files = std::set<Path>;
  /// Who was at work since the observer last looked.
  enum class Actor : std::uint8_t { nobody, hook, run };

  explicit Observer(std::function<void(const std::string&)> warn) : warn_(std::move(warn)) {}

  /// The digests that the plan's fingerprints were taken with, by path.
  void expect(const std::map<Path, std::string>& digests);
  /// What is unknown and older than this call was not made by the group's own commands.
  void begin_group(const ProjectFolders& project);
  void search(const Path& folder) { candidates_.search(folder); }
  /// Starts to watch what the command could use, and returns what counts as used whether or not it is seen.
  Files look_at(const Command& command, std::vector<Path>& all_named);

  /// Returns the code that has been opened, and notes what has changed among that and `also`.
  Files look(Actor actor, const Files& also = {});
  /// To be called now and then during a long run.
  void keep_up() { watch_.collect(); }
  /// Looks into the running processes, which finds code wherever it lies.
  void sample();
  /// The libraries of these programs.
  Files libraries(const Files& used, const Command& command);
  /// A change to the code among them will be refused from now on.
  WatchedFiles digests(const Files& used);

  /// Throws CodeChanged, once for each change.
  void refuse_changes();
  [[nodiscard]] bool can_observe() const { return can_observe_; }

 private:
  struct Known {
    std::optional<FileStamp> stamp{};
    std::string digest{};     ///< Taken when it is first needed. Once there is one, runs rely on it.
    bool is_product = false;  ///< The campaign's own commands write it, so its content says nothing.
    int changes = 0;
  };

  void watch(const Path& file);
  void watch_new_candidates();
  void check(const Path& file, Actor actor);
  [[nodiscard]] bool is_data(const Path& file) const;
  void give_up(const std::string& why);

  std::function<void(const std::string&)> warn_;
  ProjectFolders project_;
  int64_t group_began_ns_ = 0;
  Candidates candidates_;
  OpenWatch watch_;
  bool can_observe_ = true;
  std::unordered_map<std::string, Known> known_;
  std::map<Path, std::vector<Path>> libraries_;
  Keys library_variables_;  ///< That those were listed with.
  Files sampled_;
  Files changed_;
  Files changed_during_run_;
};

}  // namespace furlong
