#include "process/process_spec.hpp"
#include "revisions/git.hpp"

namespace furlong {
namespace {

/// Most campaigns are in no repository, and this spares them a process.
bool has_git_folder_above(Path folder) {
  for (; !path_exists(folder / ".git"); folder = folder.parent_path()) {
    if (folder == folder.parent_path()) return false;
  }
  return true;
}

}  // namespace

std::optional<CheckedOut> checked_out(const Path& folder) {
  if (!has_git_folder_above(absolute_path(folder)) || !file_stamp(find_program("git", {}))) return std::nullopt;
  // To compare an edited file, Git LFS stores it, and installs its hooks.
  const TemporaryFolder scratch;
  const ToolAnswer answer =
      run_tool({{"git", "--no-optional-locks", "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null", "-c",
                 "lfs.storage=" + scratch.path().string(), "status", "--porcelain=v2", "--branch", "--no-ahead-behind",
                 "--untracked-files=no"},
                folder});
  if (!answer) return std::nullopt;
  constexpr std::string_view commit_line = "# branch.oid ";
  CheckedOut head;
  for (const std::string_view line : split(answer.output, '\n')) {
    if (line.starts_with(commit_line)) head.commit = line.substr(commit_line.size());
    head.dirty |= !line.empty() && !line.starts_with('#');
  }
  return head.commit.empty() || head.commit == "(initial)" ? std::nullopt : std::optional(head);
}

}  // namespace furlong
