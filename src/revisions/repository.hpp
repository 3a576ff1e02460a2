#pragma once

#include "model/commit.hpp"
#include "revisions/cache.hpp"
#include "revisions/git.hpp"

namespace furlong {

/// The repository of a campaign: what its refs and branches mean, and where its builds are kept.
class Repository {
 public:
  /// `campaign_file` may be empty.
  Repository(const Path& folder, const Path& campaign_file, std::string remote = {});

  [[nodiscard]] const Git& git() const { return git_; }
  [[nodiscard]] const std::string& remote() const { return remote_; }
  [[nodiscard]] const BuildCache& cache() const { return cache_; }
  /// The campaign's folder, below the root.
  [[nodiscard]] const Path& subfolder() const { return subfolder_; }
  [[nodiscard]] bool is_campaign_file(const Path& path) const { return path == git_.work_tree() / campaign_file_; }

  /// The text of the campaign's file. Absent if the commit lacks it.
  [[nodiscard]] std::optional<std::string> campaign_at(const std::string& commit) const;
  /// The outermost files and folders of the working tree that git ignores.
  [[nodiscard]] Strings ignored() const;
  /// Whether no other branch is checked out.
  [[nodiscard]] bool is_on(const std::string& branch) const;
  /// The first one. Absent for a root.
  [[nodiscard]] std::optional<std::string> parent_of(const std::string& commit) const;

  /// A branch that only the remote has will do too.
  [[nodiscard]] std::string commit_of(const std::string& ref, const Place& place) const;
  /// Equal for commits whose files are, apart from the campaign file.
  [[nodiscard]] std::string content_of(const std::string& commit) const;
  /// "1a2b3c4d5e Speed up the parser"
  [[nodiscard]] std::string describe(const std::string& commit) const;

  /// The remote's default branch, or else develop, main or master.
  [[nodiscard]] std::string default_branch() const;
  /// Fetches the head of a pull request or merge request, and returns its commit.
  [[nodiscard]] std::string fetch_request(int number) const;
  /// The commit that the branch has on the remote now, fetched; else the one that it has here.
  [[nodiscard]] std::string fetch_branch(const std::string& branch, const Place& place) const;
  /// `branch` is for messages.
  [[nodiscard]] std::string merge_base(const std::string& head, const std::string& tip,
                                       const std::string& branch) const;
  /// The default branch of another remote, or the local copy of `branch`, that shares more history with `head` than
  /// `base`.
  [[nodiscard]] std::optional<std::string> branch_with_newer_base(const std::string& head, const std::string& base,
                                                                  const std::string& branch) const;
  /// From `good` to `bad` along first parents, both included.
  [[nodiscard]] Strings line_of_commits(const std::string& good, const std::string& bad) const;

 private:
  /// The commit of the first of these refs that the remote has.
  [[nodiscard]] std::optional<std::string> fetch_first(const Strings& refs) const;
  [[nodiscard]] std::string advice_if_shallow() const { return git_.advice_if_shallow(remote_); }

  Git git_;
  BuildCache cache_;
  Path subfolder_;
  Path campaign_file_;
  std::string remote_;
  mutable std::unordered_map<std::string, std::string> contents_;  ///< By commit.
};

/// Whether it is a range such as `v1..main`, or a glob of tags.
bool names_several_commits(const std::string& text);

/// The oldest first. A range, or a ref with all before it, follows first parents, and leaves out its start as git does.
/// Commits that came from a glob have their `tag`.
std::vector<Commit> list_commits(const Git& git, const std::string& range, const Place& place);

Commit look_up_commit(const Git& git, const std::string& hash);

}  // namespace furlong
