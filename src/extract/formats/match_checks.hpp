#pragma once

#include "extract/formats/row.hpp"

namespace furlong {

/// Finds the matches of a reader's pattern that took a piece of a number, or parts of two rows.
class MatchChecks {
 public:
  explicit MatchChecks(const Pattern& pattern);

  /// Adds the flaws of a match in `text` to its row.
  void check(std::string_view text, const Pattern::Match& match, Row& row) const;

 private:
  void check_numbers(std::string_view text, const Pattern::Match& match, Row& row) const;
  void check_for_second_row(std::string_view text, const Pattern::Match& match, Row& row) const;

  const Pattern& pattern_;
  /// The groups with something like `.*` before them, and after them, which can take a number's other digits.
  Strings open_before_;
  Strings open_after_;
};

}  // namespace furlong
