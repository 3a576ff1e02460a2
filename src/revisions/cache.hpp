#pragma once

#include "base/files.hpp"
#include "base/keys.hpp"

namespace furlong {

/// Where one repository's checkouts, builds and snapshots are kept. It is outside the repository, and cannot be
/// cleaned while this object lives.
class BuildCache {
 public:
  /// `repository` is the git folder that all its worktrees share.
  explicit BuildCache(const Path& repository);

  /// $FURLONG_CACHE, or `furlong` in the user's cache folder.
  static Path root();
  static Path folder_of(const Path& repository);
  /// The folders of all repositories.
  static std::vector<Path> all();
  /// Empties one of them, unless it is in use. Its `histories` stay, as they may be the only copy of results.
  static void clean(const Path& folder);

  /// Jobs on other machines hold no lock here, so the results folders that have had any are noted.
  void add_user(const Path& results) const;
  static std::vector<Path> users_of(const Path& folder);

  /// Git objects that furlong made or fetched.
  [[nodiscard]] Path objects() const { return folder_ / "objects"; }

  /// What `history` keeps here: records that wait for a push, and the runs of its proofs.
  [[nodiscard]] Path histories() const;

  /// A checkout with its build. All have paths of equal length, since the length of a path can change a timing.
  struct Slot {
    Path folder;

    [[nodiscard]] Path source() const { return folder / "src"; }
    [[nodiscard]] Path build() const { return folder / "build"; }
    [[nodiscard]] Path log() const { return folder / "build.log"; }
    /// The names of the files that the build added to the checkout, each closed by a NUL.
    [[nodiscard]] Path made() const { return folder / "made"; }
    /// What each user of the build is to be warned of, one to a line.
    [[nodiscard]] Path warnings() const { return folder / "warnings"; }
    /// Absent for a build that was made before toolchains were noted.
    [[nodiscard]] std::optional<Keys> toolchain() const;
    void note_toolchain(const Keys& toolchain) const;
    /// Empty if another furlong is at work on it.
    [[nodiscard]] Descriptor try_to_lock() const;
    [[nodiscard]] bool is_finished() const;
    /// `replaced_leftovers` tells the build from one that took them for its own, even if the programs are the same.
    void finish(bool replaced_leftovers) const;
    /// The digest of the programs and libraries that it held when it was finished.
    [[nodiscard]] std::string products() const;
    void clear() const;
  };
  [[nodiscard]] Slot slot(const std::string& key) const;
  /// The slot of the build with this key that was made with this toolchain.
  [[nodiscard]] Slot slot(const std::string& key, const Keys& toolchain) const;
  /// The slot in which the build with this key was last made, with any toolchain.
  [[nodiscard]] Slot latest(const std::string& key) const;
  void note_latest(const std::string& key, const Slot& slot) const;

 private:
  Path folder_;
  Descriptor use_;
};

bool is_program_or_library(const Path& file);
/// The programs and shared libraries below a folder, in order. Links to folders are not followed.
std::vector<Path> programs_in(const Path& folder);

}  // namespace furlong
