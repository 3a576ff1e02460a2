#pragma once

#include <cstdint>
#include <string>

namespace furlong {

/// What a run was made from. It is stored as `text` gives it.
struct CommitLabel {
  std::string commit{};  ///< Empty outside a repository.
  bool dirty = false;    ///< The working tree differed from that commit.

  static CommitLabel parse(const std::string& text) {
    const size_t mark = text.find('-');
    return {text.substr(0, mark), mark != std::string::npos};
  }
  [[nodiscard]] std::string text() const { return dirty ? commit + "-dirty" : commit; }
};

struct Commit {
  std::string hash{};  ///< Empty for results without git.
  std::string tree{};
  int64_t date_ms = 0;
  std::string subject{};
  std::string tag{};
};

}  // namespace furlong
