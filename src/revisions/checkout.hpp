#pragma once

#include "revisions/git.hpp"

namespace furlong {

/// Writes a commit with its submodules into a new folder. The folder is a repository of its own that borrows the user's
/// objects, so a build can ask `git describe`, and the user's repository does not know of it.
/// Returns the files that are only Git LFS pointers there, though the working tree has their content.
Strings check_out(const Git& git, const std::string& commit, const Path& folder);

}  // namespace furlong
