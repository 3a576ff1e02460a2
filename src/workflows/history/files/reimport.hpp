#pragma once

#include <set>

#include "workflows/history/files/history_store.hpp"
#include "workflows/history/files/peers.hpp"

namespace furlong {

/// Fits an import to a history that may hold some of its values, so that each is there once.
///
/// A stored value is outdated if the import has it at the same commit or date, and reads it otherwise: in a series that
/// was split or joined since, with another direction, or at another place in the order.
class Reimport {
 public:
  Reimport(ImportedHistory imported, const History& stored);

  /// What the history lacks. That includes the rest of each point that is replaced.
  [[nodiscard]] const History& additions() const { return imported_.history; }
  [[nodiscard]] size_t known_points() const { return known_points_; }
  /// To be stored with the additions. Absent if no value is outdated, and none comes back that was.
  [[nodiscard]] std::optional<Replacement> replacement() const;

 private:
  ImportedHistory imported_;
  size_t known_points_ = 0;
  Strings outdated_;
  std::set<std::string> replaced_before_;
};

}  // namespace furlong
