#pragma once

#include "base/files.hpp"
#include "workflows/history/history.hpp"

namespace furlong {

/// A set of files that are named by their content, so that writers never clash and two stores merge as a union.
class HistoryStore : public Interface {
 public:
  /// A folder, or `git:BRANCH` on the remote of the repository that `near` is in.
  static std::unique_ptr<HistoryStore> open(const std::string& name, const Path& near, const std::string& remote);

  [[nodiscard]] History load();
  /// Returns how many of the records are new.
  virtual size_t add(const Strings& records) = 0;

 protected:
  using VisitFile = std::function<void(const std::string& name, std::string_view text)>;
  virtual void for_each_file(const VisitFile& visit) = 0;
};

class FolderHistory : public HistoryStore {
 public:
  explicit FolderHistory(Path folder) : folder_(std::move(folder)) {}

  size_t add(const Strings& records) override;
  void for_each_file(const VisitFile& visit) override;

 private:
  Path folder_;
};

}  // namespace furlong
