#pragma once

#include "base/files.hpp"

namespace furlong {

/// Removes the builds of a results folder and of its repository, or of every repository. Returns their folders.
Strings free_builds(const Path& results, bool of_all_repositories);

}  // namespace furlong
