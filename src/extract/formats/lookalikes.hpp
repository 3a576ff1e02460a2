#pragma once

// Patterns for the lines that a reader would have read, had they not been changed a little.

#include "extract/formats/row.hpp"

namespace furlong {

/// The pattern with room for an indent, a time stamp or a label wherever it has `^`. Empty if it has none.
std::string with_any_prefix(const Pattern& pattern);

/// Whether the pattern spells out a word, and so does not fit just any line.
bool spells_a_word(const Pattern& pattern);

/// For lines like the one that matched: with other numbers, units or blanks, text around them, or split by other
/// output. What the pattern spells out stays, since that is how it picks its lines. Empty if too little would stay.
Lookalike lines_like_match(const Pattern& pattern, std::string_view text, const Pattern::Match& match);

/// For lines with the same order of words and numbers as this row of a table. Empty if it has few numbers.
Lookalike lines_like_row(std::string_view line);

}  // namespace furlong
