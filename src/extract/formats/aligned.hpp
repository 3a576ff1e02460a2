#pragma once

#include "base/text.hpp"

namespace furlong {

/// A table whose columns are only set apart by blanks. Its header and first row together settle how lines are split.
class AlignedTable {
 public:
  /// Whether the line could be a header: it has words, and no numbers but in brackets.
  static bool could_be_header(std::string_view line);
  /// The ways to split a header into headings, the likeliest first.
  static std::vector<Strings> ways_to_split(std::string_view header);
  /// Absent unless the row fits under the headings.
  static std::optional<AlignedTable> start(std::string_view header, const Strings& headings,
                                           std::string_view first_row);

  [[nodiscard]] const Strings& headings() const { return headings_; }
  /// The cells of a row. Right below another row, a line with a bad number is still a row; elsewhere it is other
  /// output.
  [[nodiscard]] std::optional<Strings> cells(std::string_view line, bool below_a_row) const;
  /// Those of a row whose name was too long to share its line.
  [[nodiscard]] std::optional<Strings> wrapped_cells(std::string_view name, std::string_view rest) const;

  /// For lines with empty cells: each cell must stand under exactly one heading.
  [[nodiscard]] std::optional<Strings> under_headings(std::string_view line) const;

  /// Whether a line that is no row looks like the start of one.
  [[nodiscard]] bool is_broken_row(std::string_view line) const;

 private:
  Strings headings_;
  std::vector<std::pair<size_t, size_t>> spans_;  ///< Where each heading stands, if that is known.
  std::vector<bool> numeric_;
};

}  // namespace furlong
