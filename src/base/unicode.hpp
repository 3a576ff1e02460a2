#pragma once

#include <cstdint>

#include "base/redaction.hpp"

namespace furlong {

enum class Encoding : std::uint8_t { utf8, utf16_little, utf16_big, utf32_little, utf32_big };

/// Removes the byte-order mark from the first bytes of a file, and returns what it stands for. Without one it is UTF-8.
Encoding take_encoding(std::string_view& head);

/// Converts whole code units to UTF-8 and removes them from `bytes`, which keeps a unit that was cut in two.
std::string take_utf8(std::string_view& bytes, Encoding encoding);

/// The text with every byte that is not UTF-8 read as Windows-1252, which is where such bytes usually come from.
std::string valid_utf8(std::string_view text);

/// A saved text file as UTF-8 with LF line ends, whatever its encoding and line ends were. Refuses NULs.
std::string decode_text(std::string_view bytes, const std::string& name);
constexpr std::string_view unmarked_wide_text =
    "it holds NUL bytes, so it is not a text file, or is UTF-16 without a byte-order mark; save it as text in UTF-8";

/// One line that is safe to show: it is redacted, and control characters become visible escapes.
std::string printable(std::string_view whole, Audience audience = Audience::everyone);
/// The lines with a backslash in whatever a CI runner would take for a command to itself, such as "::error::".
std::string without_runner_commands(std::string_view lines);

/// Terminal columns.
size_t display_width(std::string_view text);

/// Cuts the middle out of a text that is wider than `width`, since names tend to differ at either end.
std::string shorten(std::string_view text, size_t width);

/// Breaks at spaces only, so a word that is too wide has a line of its own, and can still be copied.
Strings wrap(std::string_view text, size_t width);

}  // namespace furlong
