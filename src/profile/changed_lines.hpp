#pragma once

#include <map>

#include "base/text.hpp"

namespace furlong {

/// The lines of the newer side that a diff added or changed, and those after which it removed some.
class ChangedLines {
 public:
  ChangedLines() = default;
  /// From a patch without context or prefixes.
  explicit ChangedLines(std::string_view patch);

  [[nodiscard]] bool has(const std::string& file) const { return by_file_.contains(file); }
  /// The first and the last included.
  [[nodiscard]] std::vector<int> between(const std::string& file, std::pair<int, int> lines) const;
  /// Where a line of the older side has gone.
  [[nodiscard]] int line_after(const std::string& file, int line) const;

 private:
  struct Span {
    int first;
    int count;
  };
  struct Hunk {
    Span older;
    Span newer;
  };
  std::map<std::string, std::vector<Hunk>> by_file_;
};

/// The first and last line of a function in a language with braces, from lines that are known to be in it. They stay
/// as they are where its head cannot be found.
std::pair<int, int> extent_of_function(std::string_view source, std::string_view function, std::pair<int, int> known);
/// The last line of what starts at the line `first`, by its indentation. For 0, that of the file.
int end_of_indented_block(std::string_view source, int first);

}  // namespace furlong
