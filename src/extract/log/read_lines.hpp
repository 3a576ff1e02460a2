#pragma once

#include "extract/log/log.hpp"
#include "extract/log/pattern.hpp"

namespace furlong {

/// Numbers the lines of places that come mostly in order, without counting from the start each time.
class LineCounter {
 public:
  size_t line_of(const Spot& spot);

 private:
  Spot last_;
  size_t line_ = 0;
};

/// Which lines of one log some reader has made a row of.
class ReadLines {
 public:
  /// Both are included.
  void add(size_t first, size_t last);
  [[nodiscard]] bool has(size_t line) const { return line < read_.size() && read_[line]; }
  [[nodiscard]] bool has_any_after(size_t line) const { return last_ > line; }

  /// Visits the matches that start on a line that was not read, until `visit` returns false.
  void for_each_unread(const Pattern& pattern, const Log& log,
                       const std::function<bool(const Spot&, const Pattern::Match&)>& visit) const;

 private:
  std::vector<bool> read_;
  size_t last_ = 0;
};

}  // namespace furlong
