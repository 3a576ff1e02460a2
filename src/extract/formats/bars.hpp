#pragma once

// The lines of tables whose columns are set apart by bars: Markdown, and drawn boxes.

#include "base/text.hpp"

namespace furlong {

bool is_rule(std::string_view line);

/// With `spaced`, a bar inside a word is text.
Strings markdown_cells(std::string_view line, bool spaced = false);

bool has_drawn_boxes(std::string_view text);

/// Boxes as Rich, DuckDB and their like draw them, in the signs that everyone else uses.
std::string with_plain_boxes(std::string_view text);

/// What tells the lines of one table from those of another.
struct BarLayout {
  size_t cells = 0;
  size_t first_width = 0;

  explicit BarLayout(std::string_view line)
      : cells(markdown_cells(line).size()), first_width(trim(line).find('|', 1)) {}
  bool operator==(const BarLayout&) const = default;
};

}  // namespace furlong
