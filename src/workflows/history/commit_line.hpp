#pragma once

#include <map>

#include "workflows/history/history.hpp"

namespace furlong {

/// Fewer digits name no commit.
constexpr size_t shortest_hash = 7;

/// The first parents of the branch that a history follows, the oldest first. It is empty without git.
class CommitLine {
 public:
  explicit CommitLine(std::vector<Commit> commits = {});

  /// Tells where a tag on another branch has left this one.
  void add_fork(const std::string& tagged, const std::string& fork);

  /// After a rebase a commit is known by its tree. A tag on another branch stands at its fork, or else at its date.
  [[nodiscard]] std::optional<size_t> position_of(const Commit& commit) const;
  /// As it is on the branch now, or else as it was stored.
  [[nodiscard]] const Commit& present(const Commit& commit) const;
  /// Also across a rebase, or if one hash is cut short. A point without a commit is known by its date.
  [[nodiscard]] bool are_same(const Commit& a, const Commit& b) const;
  [[nodiscard]] bool ends_with(const Commit& commit) const {
    return !commits_.empty() && are_same(commit, commits_.back());
  }

 private:
  [[nodiscard]] std::optional<size_t> exact_position_of(const Commit& commit) const;

  std::vector<Commit> commits_;
  std::map<std::string, size_t> by_hash_;
  std::map<std::string, size_t> forks_;
  std::unordered_multimap<std::string, size_t> by_tree_;
};

}  // namespace furlong
