// What the text around a match says about the test that it belongs to.
#pragma once

#include "extract/log/pattern.hpp"

namespace furlong {

/// The text around a match. True repeats differ there only in counters, times and measured numbers.
class Wording {
 public:
  /// `from` is where the match before this one ended.
  Wording(std::string_view text, const Pattern::Match& match, size_t from);

  /// Whether a later match is of the same test as this one and those that were followed since.
  bool is_followed_by(const Wording& later);

 private:
  /// What is left of the text without all that differs between repeats.
  struct Words {
    std::string before;
    std::string after;
    std::string heading;
    std::optional<int64_t> line_counter;
  };
  [[nodiscard]] Words words() const;

  Strings pieces_;       ///< Its line, cut where the groups are.
  std::string heading_;  ///< The nearest line above it, unless that holds another match.
  bool shares_line_ = false;
  std::optional<Words> words_;  ///< Most rows are never repeated, so these are worked out late.
};

/// Whether a whole number of this name only counts the repeats, or tells their time.
bool names_a_counter(std::string_view name);
/// Whether a whole number of this name is a setting of the benchmark, such as `threads`.
bool names_a_setting(std::string_view name);

}  // namespace furlong
