#pragma once

#include "base/basics.hpp"

namespace furlong {

using Strings = std::vector<std::string>;

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_word(char c) { return is_letter(c) || is_digit(c) || c == '_'; }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }
constexpr bool has_text(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
/// The trimmed, non-empty parts of a comma-separated list.
Strings split_list(std::string_view text);
std::string join(const Strings& parts, std::string_view separator = ", ");
/// Joins the first few, and counts the rest.
std::string join_some(const Strings& parts, size_t most = 12);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
/// Puts a backslash before each of the `special` characters.
std::string escape_each(std::string_view text, std::string_view special);
/// "1 run", "2 runs".
std::string counted(size_t count, std::string_view noun);

/// Whether the name is a letter or underscore, then letters, digits, underscores and hyphens.
bool is_identifier(std::string_view name);
/// The words of "ns_per_op", "ns-per-op" or "nsPerOp", in lower case. Digits part words too.
Strings words_of_name(std::string_view name);
/// Column names match in any letter case, and with a space or hyphen for an underscore.
bool same_name(std::string_view a, std::string_view b);
/// Shell-style globs. A text always matches itself, so names with brackets need no escapes.
bool glob_match(const std::string& glob, const std::string& text);
bool any_glob_match(const Strings& globs, const std::string& text);
/// Orders runs of digits by their value: "d512" comes before "d4096".
bool natural_less(std::string_view a, std::string_view b);

/// The mend for an unknown name: the nearest known one, or else the list.
std::string suggest(std::string_view unknown, const Strings& known);

}  // namespace furlong
