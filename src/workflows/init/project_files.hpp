#pragma once

#include "base/files.hpp"

namespace furlong {

/// The sources of a project, without what tools have made or installed in it.
class ProjectFiles {
 public:
  explicit ProjectFiles(Path folder);

  [[nodiscard]] bool has(const std::string& name) const { return path_exists(folder_ / name); }
  /// Empty if it is not there.
  [[nodiscard]] std::string text_of(const std::string& name) const { return read_if_possible(folder_ / name); }
  /// Those whose path fits the first regular expression, and whose text has the second. The shallowest come first.
  [[nodiscard]] Strings find(const std::string& path, const std::string& text = {}) const;

 private:
  Path folder_;
  Strings names_;
};

/// What the group `it` takes in each match of a regular expression.
Strings captures(const std::string& pattern, std::string_view text);

}  // namespace furlong
