#pragma once

// What launchers and CI services put before each line of a program's output: "3: ", "[1,0]<stdout>:", a time stamp.

#include "extract/log/pattern.hpp"

namespace furlong {

/// Matches one label at the start of a line.
const Pattern& line_label();

/// A label as common as "3: " counts only if most lines have one.
bool has_labels(std::string_view text);

/// How many blanks all lines start with, as in a log that was quoted.
size_t common_indent(std::string_view text);

/// The same lines, without their labels or, if it is given, without the indent.
std::string without_labels(std::string text, size_t indent = 0);

}  // namespace furlong
