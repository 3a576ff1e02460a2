#pragma once

#include "history/history_store.hpp"
#include "history/peers.hpp"

namespace furlong {

/// Fits an import to a history that may hold some of its values, so that each is there once.
///
/// A stored value is outdated if the import has it at the same commit or date, and reads it otherwise: in a series that
/// was split or joined since, with another direction, or at another place in the order.
class Reimport {
 public:
  /// Fails if outdated values are on a branch, from which furlong removes nothing.
  Reimport(ImportedHistory imported, HistoryStore& store, const std::string& store_name);

  /// What the history lacks. That includes the rest of each file that `remove_outdated` removes.
  [[nodiscard]] const History& additions() const { return imported_.history; }
  [[nodiscard]] size_t known_points() const { return known_points_; }
  /// Call it once the additions are stored. Returns how many points it removed.
  size_t remove_outdated();

 private:
  ImportedHistory imported_;
  size_t known_points_ = 0;
  std::vector<Path> outdated_files_;
};

}  // namespace furlong
