#pragma once

#include "base/files.hpp"

namespace furlong {

/// What a git working tree holds.
struct CheckedOut {
  std::string commit;
  bool dirty = false;  ///< Tracked files differ from the commit.
};

/// Absent outside a repository, before its first commit, and where git is not installed.
std::optional<CheckedOut> checked_out(const Path& folder);

/// Those of the files, which are relative to the folder, that its repository tracks.
Strings tracked_among(const Path& folder, const Strings& files);

}  // namespace furlong
