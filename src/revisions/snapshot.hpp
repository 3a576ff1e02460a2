#pragma once

#include "revisions/git.hpp"

namespace furlong {

/// The working tree as a commit that only furlong's objects hold.
struct Snapshot {
  std::string parent;    ///< HEAD.
  std::string commit{};  ///< HEAD itself, if nothing differs from it.
  Strings untracked{};   ///< The untracked files that went in.
  Strings added{};       ///< The files that no commit has yet, staged or not.
  Strings left_out{};    ///< Untracked repositories.
};

/// Takes uncommitted edits, also in submodules, and the untracked files that are not ignored or `unwanted`.
Snapshot take_snapshot(const Git& git, const std::function<bool(const Path&)>& unwanted);

/// The files of the ref that the working tree has changed or lost, with a NUL after each. `added` are those of them
/// that git may not track.
ToolAnswer edited_since(const Git& git, const std::string& ref, const Strings& added);

/// The same tree always gives the same commit, and the parent's own gives the parent.
std::string commit_of_tree(const Git& git, const std::string& tree, const std::string& parent);

}  // namespace furlong
