#pragma once

#include "base/text.hpp"

namespace furlong {

/// Whether a shell takes the text as one word with no special meaning.
bool is_plain_word(std::string_view text);
/// The text as one shell word, in quotes only where it needs them.
std::string shell_quote(std::string_view text);
std::string shell_join(const Strings& words);

/// Splits by the shell's quoting rules and expands nothing. Absent if a quote is not closed.
std::optional<Strings> split_words(std::string_view text);

/// Fills in a leading `~`, `$NAME`, `${NAME}` and `${NAME:-default}`. What `lookup` does not know stays as it is.
std::string expand_word(std::string_view word,
                        const std::function<std::optional<std::string>(const std::string&)>& lookup);

/// Whether the command is more than a program and its arguments.
bool needs_shell(std::string_view command);

/// The words of each simple command in a script, as far as they can be told without running it.
std::vector<Strings> simple_commands(std::string_view script);

/// The same, with those that pipes join together.
using Pipeline = std::vector<Strings>;
std::vector<Pipeline> pipelines(std::string_view script);

}  // namespace furlong
