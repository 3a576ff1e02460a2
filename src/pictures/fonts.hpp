// Text is set in an embedded font, so pictures come out the same on every machine and need no installed one. Characters
// that it lacks come from the machine's fonts.

#pragma once

#include <cairo.h>

#include "base/text.hpp"

namespace furlong {

double text_width(std::string_view text, double size);
double widest(const Strings& lines, double size);

/// Lines that are safe to show and no wider than `width`, broken after a space or a separator where that can be done.
/// Past a few lines the middle of the text is left out.
Strings wrap_to_width(std::string_view text, double width, double size);

/// From the current point, in the current colour.
void show_text(cairo_t* painter, std::string_view text, double size);

}  // namespace furlong
