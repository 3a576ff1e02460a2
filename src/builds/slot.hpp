#pragma once

#include <set>

#include "model/watched_files.hpp"
#include "revisions/cache.hpp"

namespace furlong {

/// A checkout with its build. All have paths of equal length, since the length of a path can change a timing.
struct BuildSlot {
  Path folder;

  /// A build has several if it was made with different variables or tools.
  static BuildSlot numbered(const BuildCache& cache, const std::string& key, int number);
  /// That in which the build with this key was last made.
  static BuildSlot latest(const BuildCache& cache, const std::string& key);
  void note_as_latest(const std::string& key) const;
  /// That in which a head of this line of builds was last made, if there was one.
  static std::optional<BuildSlot> of_last_head(const BuildCache& cache, const std::string& line);
  void note_as_last_head(const std::string& line) const;
  /// Or else it is a plain checkout, or an older release made it.
  [[nodiscard]] bool is_numbered() const;

  [[nodiscard]] Path source() const { return folder / "src"; }
  [[nodiscard]] Path build() const { return folder / "build"; }
  [[nodiscard]] Path log() const { return folder / "build.log"; }
  /// The names of the files that the build added to the checkout, each closed by a NUL.
  [[nodiscard]] Path made() const { return folder / "made"; }
  [[nodiscard]] std::set<std::string> files_made() const;
  [[nodiscard]] Path cache() const { return folder / "cache"; }
  /// Files of the checkout that no run may use, each with the reason in place of a digest.
  [[nodiscard]] Path stand_ins() const { return folder / "stand-ins"; }
  /// What the build wrote outside the slot, as it left it.
  [[nodiscard]] Path installed() const { return folder / "installed"; }
  [[nodiscard]] Path inputs() const { return folder / "inputs"; }
  /// It changes with the data that the build has made, for runs of which nobody sees what they read.
  [[nodiscard]] Path data() const { return folder / "data"; }

  /// Empty if another furlong is at work on it.
  [[nodiscard]] Descriptor try_to_lock() const;
  [[nodiscard]] bool was_ever_used() const;
  /// Until this process ends.
  void note_use() const;
  [[nodiscard]] bool is_used_by_another() const;

  [[nodiscard]] bool is_finished() const;
  /// Whether it was given over to builds in place. Its name then says nothing of its files, and no other build uses it.
  [[nodiscard]] bool is_incremental() const;
  /// Until `finish` or `note_as_failed`, what it holds is not known.
  void begin_in_place() const;
  void note_as_failed() const;
  /// Whether its last build came to an end, so that a build tool can go on from there.
  [[nodiscard]] bool can_go_on() const;
  /// What a new build there would take the place of. It is to be asked before `clear`.
  struct Past {
    std::string data;
    bool has_departed = false;
  };
  [[nodiscard]] Past past() const;
  /// `replaced_leftovers` tells the build from one that took them for its own, even if the programs are the same.
  void finish(bool replaced_leftovers, const Past& past) const;
  /// Changes with the programs and libraries that it held when it was finished.
  [[nodiscard]] std::string identity() const;
  void clear() const;

  /// How runs have left it.
  struct Wear {
    std::vector<Path> added{};
    Strings changed{};  ///< Or gone.
  };
  [[nodiscard]] Wear wear() const;
  [[nodiscard]] bool knows_its_files() const;
};

/// From one of the lists that a slot holds. Empty if it is not there.
WatchedFiles files_listed_in(const Path& list);
/// The programs and shared libraries below a folder, in order. Links to folders are not followed.
std::vector<Path> programs_in(const Path& folder);
/// An object, program or library, or a Java class.
bool is_compiled(const Path& file);

}  // namespace furlong
