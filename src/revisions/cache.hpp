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

  [[nodiscard]] const Path& folder() const { return folder_; }
  /// Its presence in a folder of the cache says that the build there is whole.
  static inline const std::string finished_name = "finished";

 private:
  Path folder_;
  Descriptor use_;
};

/// `kind` is that of flock. A file system without locks gets the benefit of the doubt.
bool take_lock(const Descriptor& file, int kind);

}  // namespace furlong
