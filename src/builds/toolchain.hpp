#pragma once

#include "shell/command.hpp"

namespace furlong {

/// What a build takes from its surroundings: by name, a digest of each compiler that it could find and of each
/// inherited variable that steers builds. No value is kept.
Keys toolchain_of(const Command& build);

/// The names that differ, or that only one has.
Strings toolchain_changes(const Keys& before, const Keys& now);

}  // namespace furlong
