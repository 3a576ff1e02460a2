#pragma once

#include <map>

#include "revisions/repository.hpp"
#include "workflows/history/files/history_store.hpp"

namespace furlong {

/// A history on an orphan branch of the remote. It is fetched and pushed with the repository's own settings and
/// credentials, but all objects go to furlong's cache and no ref is written here.
class BranchHistory : public HistoryStore {
 public:
  BranchHistory(std::string branch, const Path& near, const std::string& remote);

  /// If the push fails, the records wait in the cache for the next one.
  size_t add(const Strings& records) override;

 private:
  struct Tip {
    std::string commit;                        ///< Empty if the branch does not exist yet.
    std::map<std::string, std::string> blobs;  ///< By path.
  };

  void for_each_file(const VisitFile& visit) override;
  [[nodiscard]] Tip fetch_tip() const;
  [[nodiscard]] std::string commit_onto(const Tip& tip, const std::map<std::string, std::string>& files) const;

  Repository repository_;
  std::string branch_;
  std::string address_;  ///< A push to a remote's name would write its tracking branch.
  Path folder_;          ///< In the cache.
  FolderHistory waiting_;
};

}  // namespace furlong
