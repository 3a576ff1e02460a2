#include "revisions/snapshot.hpp"

namespace furlong {
namespace {

/// A copy of the user's index knows which files are unchanged, so they need not be read.
Git with_copy_of_index(const Git& git, const Path& copy) {
  if (const Path index = git.own_folder() / "index"; path_exists(index)) {
    const auto written = std::filesystem::last_write_time(index);
    std::filesystem::copy_file(index, copy);
    std::filesystem::last_write_time(copy, written);  // git distrusts entries as young as their index
  }
  Git staging = git.with_index(copy);
  std::string overlooked;
  for (const std::string& entry : staging.list({"ls-files", "-v", "-z"})) {
    // What a sparse checkout leaves out is not there, and was not deleted.
    const bool is_skipped = is_one_of(entry[0], "Ss") && path_exists(git.work_tree() / entry.substr(2));
    if (entry.starts_with("h ") || is_skipped) overlooked += entry.substr(2) + '\0';
  }
  for (const char* flag : {"--no-assume-unchanged", "--no-skip-worktree"}) {
    if (!overlooked.empty()) staging.run({"update-index", flag, "-z", "--stdin"}, overlooked);
  }
  return staging;
}

}  // namespace

std::string commit_of_tree(const Git& git, const std::string& tree, const std::string& parent) {
  const std::string known = git.run({"log", "-1", "--no-show-signature", "--format=%T @%ct +0000", parent, "--"});
  if (known.starts_with(tree)) return parent;
  return git.commit_as_furlong(tree, parent, "Uncommitted changes", known.substr(known.find('@')));
}

ToolAnswer edited_since(const Git& git, const std::string& ref, const Strings& added) {
  const TemporaryFolder scratch;  // git diff refreshes the index, even without optional locks
  const Git staging = with_copy_of_index(git, scratch.path() / "index");
  if (!added.empty()) {
    (void)staging.ask({"update-index", "--add", "--remove", "--replace", "-z", "--stdin"}, as_records(added));
  }
  return staging.ask({"diff", "--name-only", "--no-renames", "--diff-filter=DMT", "-z", ref, "--"});
}

Snapshot take_snapshot(const Git& git, const std::function<bool(const Path&)>& unwanted) {
  const std::optional<std::string> head = git.find_commit("HEAD");
  if (!head) fail("{} has no commit yet; commit something to compare with", git.work_tree().string());
  const TemporaryFolder scratch;
  const Git staging = with_copy_of_index(git, scratch.path() / "index");
  staging.run({"add", "--update"});

  Snapshot snapshot{.parent = *head};
  std::string added;
  for (const std::string& name : staging.list({"ls-files", "--others", "--exclude-standard", "-z"})) {
    if (unwanted(git.work_tree() / name)) continue;
    if (name.ends_with('/')) {
      snapshot.left_out.push_back(name);
    } else {
      snapshot.untracked.push_back(name);
      added += name + '\0';
    }
  }
  if (!added.empty()) staging.run({"update-index", "--add", "--remove", "--replace", "-z", "--stdin"}, added);
  snapshot.added = staging.list({"diff-index", "--cached", "--diff-filter=A", "--name-only", "-z", *head, "--"});

  for (const auto& [path, recorded] : submodules_in(staging.list({"ls-files", "--stage", "-z"}))) {
    const std::optional<Git> submodule = git.submodule(git.work_tree() / path);
    if (!submodule) continue;
    const Snapshot inner = take_snapshot(*submodule, unwanted);
    if (inner.commit != recorded) staging.run({"update-index", "--cacheinfo", "160000", inner.commit, path});
    for (const std::string& name : inner.untracked) snapshot.untracked.push_back(path + '/' + name);
    for (const std::string& name : inner.added) snapshot.added.push_back(path + '/' + name);
  }
  snapshot.commit = commit_of_tree(git, staging.run({"write-tree"}), *head);
  return snapshot;
}

}  // namespace furlong
