#pragma once

#include "revisions/git.hpp"

namespace furlong {

/// Writes a commit with its submodules into a new folder. The folder is a repository of its own that borrows the user's
/// objects, so a build can ask `git describe`, and the user's repository does not know of it.
/// Returns the files that are only Git LFS pointers there, though the working tree has their content.
Strings check_out(const Git& git, const std::string& commit, const Path& folder);

/// The files in which a commit differs from the checkout in the folder. Absent if only a new checkout can get them
/// right, as for a change in a submodule, in Git LFS or in attributes.
std::optional<Strings> plain_changes_to(const Git& git, const std::string& commit, const Path& folder);
/// Writes or removes these files as the commit has them, and leaves all others as they are.
void move_checkout(const Git& git, const std::string& commit, const Path& folder, const Strings& files);

/// Those of a file that is gone, up to the checkout.
void remove_empty_folders_above(const Path& checkout, const std::string& name);

/// Replaces the Git LFS pointers of a fresh checkout. Where the working tree has a file's content, the checkout gets
/// its own from the objects that are here, even if the user's filters skip that. The rest is left to those filters.
/// Returns the files that are still pointers though the working tree has content.
Strings fill_in_large_files(const Git& user, const Git& checkout);

}  // namespace furlong
