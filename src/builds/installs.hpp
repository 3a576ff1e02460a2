#pragma once

#include "base/files.hpp"

namespace furlong {

/// The programs and libraries that a build wrote outside its own folder, where the build of another revision overwrites
/// them. Only the places that `text`, its command and log, names by their whole path are looked at.
Strings installed_outside(const Path& own_folder, std::string_view text, int64_t started_ns);

}  // namespace furlong
