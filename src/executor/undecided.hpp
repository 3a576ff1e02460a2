#pragma once

#include "shell/command.hpp"

namespace furlong {

/// Fills in `{undecided}` with a regular expression for these tests, and `{undecided...}` with their names. Absent
/// tests are all of them, which is a pattern that matches anything, and no words.
Command with_undecided(const Command& command, const std::optional<Strings>& tests);

}  // namespace furlong
