#pragma once

#include <set>
#include "store/store.hpp"

namespace furlong {

/// What the stored runs of revisions wrote outside their slots. A cache outlives the run that filled it, and nothing
/// about the runs that read it later says so.
class EarlierWrites {
 public:
  explicit EarlierWrites(const Store& store);

  /// For each such run, what it wrote and what it used of its own revision.
  [[nodiscard]] const std::vector<WatchedFiles>& runs() const { return runs_; }
  /// What one `setup` made for several cells is no side's own product, so it becomes a file that they read.
  [[nodiscard]] WatchedFiles with_setups_as_inputs(WatchedFiles files) const;

 private:
  std::vector<WatchedFiles> runs_;
  std::set<std::pair<std::string, std::string>> of_setups_;  ///< Names and digests.
};

}  // namespace furlong
