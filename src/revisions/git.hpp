#pragma once

#include "process/tool.hpp"

namespace furlong {

/// Runs git on a repository of the user's without changing it: new objects go to a folder of furlong's, from where git
/// also sees the repository's own, and nothing here writes a ref or the index.
class Git {
 public:
  /// The repository that `folder` is in. Fails if there is none.
  explicit Git(const Path& folder);
  /// The repository of a submodule, if `place` is its populated folder or its git folder.
  [[nodiscard]] std::optional<Git> submodule(const Path& place) const;

  void write_objects_to(Path folder) { own_objects_ = std::move(folder); }
  /// The same repository, with another index, and with another work tree if one is given.
  [[nodiscard]] Git with_index(Path index, const Path& work_tree = {}) const;

  [[nodiscard]] ToolAnswer ask(const Strings& arguments, std::string input = {}, Keys variables = {},
                               std::optional<double> timeout = {}) const;
  /// Returns the output without its closing newline. Fails with git's message.
  std::string run(const Strings& arguments, std::string input = {}, Keys variables = {}) const;
  /// The records of a command that was given -z.
  [[nodiscard]] Strings list(const Strings& arguments) const;
  /// The full hash of a commit that is here.
  [[nodiscard]] std::optional<std::string> find_commit(const std::string& ref) const;
  /// Brings the objects of a remote's ref or commit, and no more.
  [[nodiscard]] ToolAnswer fetch(const std::string& remote, const std::string& what,
                                 const std::optional<std::string>& known_commit = std::nullopt) const;
  /// Never by force.
  [[nodiscard]] ToolAnswer push(const std::string& address, const std::string& commit, const std::string& branch) const;
  /// Without a date it takes the present one. `parent` may be empty.
  [[nodiscard]] std::string commit_as_furlong(const std::string& tree, const std::string& parent,
                                              const std::string& message, const std::string& date = {}) const;

  [[nodiscard]] const Path& work_tree() const { return work_tree_; }
  [[nodiscard]] const Strings& remotes() const { return remotes_; }
  [[nodiscard]] const Path& own_folder() const { return own_folder_; }
  /// The git folder that linked worktrees share.
  [[nodiscard]] const Path& common_folder() const { return common_folder_; }
  [[nodiscard]] const Path& own_objects() const { return own_objects_; }
  /// Where Git LFS is to keep its objects. It still reads those of the repository.
  [[nodiscard]] Path own_large_files() const { return own_objects_ / "lfs"; }
  /// `git`, with the options that keep the user's hooks from running.
  [[nodiscard]] ToolCall call_without_hooks(const Path& folder) const;
  [[nodiscard]] bool is_shallow() const { return path_exists(common_folder_ / "shallow"); }
  /// A sentence with a space before it, or nothing. The remote may be empty.
  [[nodiscard]] std::string advice_if_shallow(const std::string& remote) const;

 private:
  Git() = default;
  ToolAnswer locate(const Path& folder, const Strings& options);

  Path work_tree_;
  Path own_folder_;
  Path common_folder_;
  Path own_objects_;
  Path index_;
  Strings remotes_;
  Strings configured_hooks_;  ///< As "hook.NAME".
};

/// The paths and commits of the submodules in a listing by `ls-tree` or `ls-files --stage`.
Keys submodules_in(const Strings& entries);
/// For a command that is given -z and --stdin.
inline std::string as_records(const Strings& names) {
  std::string records;
  for (const std::string& name : names) records += name + '\0';
  return records;
}
/// As people know a commit.
inline std::string short_hash(const std::string& commit) { return commit.substr(0, 10); }

/// What a git working tree holds.
struct CheckedOut {
  std::string commit;
  bool dirty = false;  ///< Tracked files differ from the commit.
};

/// Absent outside a repository, before its first commit, and where git is not installed.
std::optional<CheckedOut> checked_out(const Path& folder);

}  // namespace furlong
