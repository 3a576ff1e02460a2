#pragma once

#include "base/error.hpp"
#include "model/commit.hpp"
#include "revisions/git.hpp"

namespace furlong {

/// Whether it is a range such as `v1..main`, or a glob of tags.
bool names_several_commits(const std::string& text);

/// The oldest first. A range, or a ref with all before it, follows first parents, and leaves out its start as git does.
/// Commits that came from a glob have their `tag`.
std::vector<Commit> list_commits(const Git& git, const std::string& range, const Place& place);

Commit look_up_commit(const Git& git, const std::string& hash);

}  // namespace furlong
