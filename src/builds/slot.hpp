#pragma once

#include "revisions/cache.hpp"
#include "shell/command.hpp"

namespace furlong {

/// A checkout with its build. All have paths of equal length, since the length of a path can change a timing.
struct BuildSlot {
  Path folder;

  /// That of the build with this key that is made with this toolchain.
  static BuildSlot of(const BuildCache& cache, const std::string& key, const Keys& toolchain);
  /// That in which the build with this key was last made, with any toolchain.
  static BuildSlot latest(const BuildCache& cache, const std::string& key);
  void note_as_latest(const std::string& key) const;

  [[nodiscard]] Path source() const { return folder / "src"; }
  [[nodiscard]] Path build() const { return folder / "build"; }
  [[nodiscard]] Path log() const { return folder / "build.log"; }
  /// The names of the files that the build added to the checkout, each closed by a NUL.
  [[nodiscard]] Path made() const { return folder / "made"; }
  /// What each user of the build is to be warned of, one to a line.
  [[nodiscard]] Path warnings() const { return folder / "warnings"; }
  [[nodiscard]] Keys toolchain() const;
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

bool is_program_or_library(const Path& file);
/// The programs and shared libraries below a folder, in order. Links to folders are not followed.
std::vector<Path> programs_in(const Path& folder);

/// What a build takes from its surroundings: by name, a digest of each compiler that it could find and of each
/// inherited variable that steers builds. No value is kept.
Keys toolchain_of(const Command& build);

/// The programs and libraries that a build wrote outside its own folder, where the build of another revision overwrites
/// them. Only the places that `text`, its command and log, names by their whole path are looked at.
Strings installed_outside(const Path& own_folder, std::string_view text, int64_t started_ns);

}  // namespace furlong
