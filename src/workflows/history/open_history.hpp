#pragma once

#include "executor/progress.hpp"
#include "revisions/git.hpp"
#include "workflows/history/files/history_store.hpp"
#include "workflows/history/files/peers.hpp"
#include "workflows/history/history_formats.hpp"

namespace furlong {

struct HistoryPlace {
  std::string name;  ///< A folder, or git:BRANCH.
  std::string remote;
  std::optional<std::string> branch;  ///< That orders the points.
  std::string flags{};                ///< That name all this on a command line, each with a space before it.
};

/// A history with the branch that orders it, if there is a repository in the folder.
class OpenHistory {
 public:
  OpenHistory(HistoryPlace place, const Path& folder, Progress& progress);

  /// Only the hash, if git does not know it. A point without a commit is named by its time.
  [[nodiscard]] Commit commit_named(const std::string& ref) const;
  /// Checked against the keys of the series.
  [[nodiscard]] Selection resolved(Selection selection) const;
  [[nodiscard]] HistoryView view(const Selection& selection, const std::string& title = {}) const;

  std::unique_ptr<HistoryStore> store;
  History history;
  CommitLine line;

 private:
  HistoryPlace place_;
  Progress& progress_;
  std::optional<Git> git_;
};

/// `known` more of its points were there already.
void add_points(HistoryStore& store, const std::string& name, const History& added, Progress& progress,
                size_t known = 0);
/// Reads the files of other tools. Nothing is added unless all can be read.
void import_histories(const Strings& paths, const ColumnChoices& choices, const std::optional<std::string>& testbed,
                      const HistoryPlace& place, Progress& progress);

}  // namespace furlong
