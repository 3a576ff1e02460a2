#pragma once

#include <string>
#include <unordered_map>

#include "../protocol.hpp"

namespace furlong::launcher {

/// What traced processes have done with each path, and how they found it. Each call is noted before it takes effect.
class Ledger {
 public:
  Ledger() { begin(); }
  /// What is written from now on is fresh.
  void begin();

  /// Paths are absolute. `how` is one of `protocol::use`.
  void look(const std::string& path, uint16_t how);
  void write(const std::string& path, uint16_t how);

  [[nodiscard]] bool is_full() const;
  /// As `protocol::PathRecord` describes it.
  [[nodiscard]] std::string records() const;

 private:
  struct Entry {
    protocol::PathRecord record{};
    std::string place{};
    std::string entries{};
  };

  int64_t began_ns_ = 0;
  std::unordered_map<std::string, Entry> looks_;   ///< By the path as it was named.
  std::unordered_map<std::string, Entry> writes_;  ///< By its place.
  std::string of_former_links_;                    ///< The records of looks through links that were then replaced.
};

/// Empty if it is no link.
std::string link_target(const std::string& path);

}  // namespace furlong::launcher
